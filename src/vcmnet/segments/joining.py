"""Join what the corpus says about each source with the vocalisations found in it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from vcmnet.corpus.source import Source

Facts = Mapping[str, Mapping[str, Any]]

# A user's column of the same name gains `_given`, so that it cannot be taken for ours.
_OUR_COLUMNS = {
    *("unit", "recording", "format", "imposed", "selected", "synthetic", "duration_ms", "regions"),
    *("onset_ms", "reason", "trimmed", "target", "predicted", "repeat", "fold", "clip_label"),
    "content_key",
}


def source_table(units: Mapping[str, Sequence[Source]], facts: Mapping[str, Facts]) -> pd.DataFrame:
    rows, extras = [], []
    for unit, sources in units.items():
        for source in sources:
            known = facts[unit][source.audio]
            rows.append(
                {
                    "unit": unit,
                    "audio": source.audio,
                    "recording": source.recording,
                    "child": source.child,
                    "format": source.format,
                    "supervision": source.supervision,
                    "imposed": source.partition,
                    "selected": known["selected"],
                    "synthetic": known["synthetic"],
                    "content_key": known["content_key"],
                    "clip_label": source.label,
                    "duration_ms": known["duration_ms"],
                    "regions": known["regions"],
                }
            )
            extras.append(dict(source.extra))
    extra = pd.DataFrame(extras, index=range(len(rows)), dtype=object).fillna("").astype(str)
    taken = {n: f"{n}_given" for n in extra if n in _OUR_COLUMNS or n.startswith("p_")}
    table = pd.concat([pd.DataFrame(rows), extra.rename(columns=taken)], axis=1)
    return table.sort_values(["recording", "format"], kind="stable", ignore_index=True)


def vocalisation_table(sources: pd.DataFrame, segments: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """In the order of the recordings' names, so that results do not depend on where files lie."""
    tables = [table.assign(unit=unit) for unit, table in segments.items()]
    found = pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)
    table = sources.drop(columns=["duration_ms", "regions"]).merge(found, on=["unit", "audio"])
    table["label"] = table["label"].where(table["format"] != "clip", table.pop("clip_label"))
    return table


def shared_audio(
    units: Mapping[str, Sequence[Source]], facts: Mapping[str, Facts]
) -> Iterator[str]:
    """A problem for each sound that two children have, even under two file names."""
    owners: dict[str, dict[str, Source]] = defaultdict(dict)
    for unit, sources in units.items():
        for source in sources:
            known = facts[unit][source.audio]
            if known["duration_ms"] and known["content_key"]:
                owners[known["content_key"]].setdefault(source.child, source)
    for first, *others in (children.values() for children in owners.values()):
        for other in others:
            yield (
                f"{other.place}: {other.recording} is the same audio as {first.recording} "
                f"({first.place}), but under another child, so it would leak between partitions. "
                "Correct the child, or remove one of the rows."
            )
