"""Sorting vocalisations into layers, within which nothing is counted twice.

A layer is what humans, or one automatic system, segmented in one recording. A recording can
have several, which describe the same sounds: they are compared, never added up.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vcmnet.config.measures import MeasureSettings
from vcmnet.segments import spans

HUMAN = "human"
CLIPS = "(clips)"
_SOURCE_COLUMNS = {
    *("unit", "audio", "recording", "child", "format", "supervision"),
    *("imposed", "selected", "synthetic", "content_key", "duration_ms", "regions"),
}


@dataclass(frozen=True)
class Layer:
    child: str
    recording: str
    # Empty for a child's pre-cut clips, which are pooled and have no time line.
    audio: str
    # HUMAN, or the automatic system's name.
    segments: str
    format: str
    regions: spans.Spans
    rows: pd.DataFrame
    extra: Mapping[str, str]

    @property
    def is_clips(self) -> bool:
        return self.format == "clip"

    def within(self, regions: spans.Spans) -> pd.DataFrame:
        """The rows that reach into the regions, with the `duration_ms` that they spend there."""
        times = spans.spans_of(self.rows)
        if self.is_clips:
            return self.rows.assign(duration_ms=spans.lengths(times))
        inside = spans.covered_ms(times, regions)
        # A row without a length, such as one with no time alignment, cannot be placed outside.
        return self.rows.assign(duration_ms=inside)[(inside > 0) | (spans.lengths(times) <= 0)]


def segmenter(table: pd.DataFrame) -> pd.Series:
    """Who made each row's segments: HUMAN, else its `system`, ChildProject set or format."""
    name = table["format"].astype(str)
    if "set" in table:
        name = name.mask((name == "childproject") & (table["set"] != ""), table["set"])
    if "system" in table:
        name = name.mask(table["system"].fillna("") != "", table["system"])
    return name.mask(table["supervision"] == "strong", HUMAN)


def extra_columns(sources: pd.DataFrame) -> list[str]:
    return [column for column in sources if column not in _SOURCE_COLUMNS]


def agreed(table: pd.DataFrame) -> dict[str, str]:
    """Each column's value where the rows that have one agree on it, otherwise nothing."""
    values = {column: set(table[column].dropna().unique()) - {""} for column in table}
    return {column: found.pop() if len(found) == 1 else "" for column, found in values.items()}


def split_layers(
    rows: pd.DataFrame, sources: pd.DataFrame, settings: MeasureSettings
) -> list[Layer]:
    """Every layer of the corpus, silent ones too. What a model selected is in none of them."""
    extras = extra_columns(sources)
    sources = sources[~sources["selected"].astype(bool)]
    rows = rows[~rows["selected"].astype(bool)]
    is_clip = sources["format"] == "clip"
    return [
        *_annotated_layers(rows[rows["format"] != "clip"], sources[~is_clip], extras, settings),
        *_clip_layers(rows[rows["format"] == "clip"], sources[is_clip], extras, settings),
    ]


def by_recording(layers: Sequence[Layer], settings: MeasureSettings) -> list[list[Layer]]:
    """Each recording's layers, led by the one to measure.

    Automatic segments come first because they cover the whole day, and humans a sample of it.
    """

    def rank(layer: Layer) -> tuple[bool, int]:
        places = [i for i, n in enumerate(settings.prefer) if n in (layer.segments, layer.format)]
        return layer.segments == HUMAN, min(places, default=len(settings.prefer))

    groups = defaultdict(list)
    for layer in layers:
        ages = [layer.extra.get(column, "") for column in settings.by] if layer.is_clips else []
        groups[layer.child, layer.audio, *ages].append(layer)
    return [sorted(group, key=rank) for group in groups.values()]


def _annotated_layers(
    rows: pd.DataFrame, sources: pd.DataFrame, extras: list[str], settings: MeasureSettings
) -> list[Layer]:
    positions = rows.groupby("unit", sort=False).indices
    layers = []
    for (child, audio), files in sources.groupby(["child", "audio"], sort=False):
        extra = agreed(files[extras])
        for name, units in files.groupby(segmenter(files), sort=False):
            parts = [rows.iloc[positions.get(unit, [])] for unit in units["unit"]]
            layers.append(
                Layer(
                    child=child,
                    recording=files["recording"].iloc[0],
                    audio=audio,
                    segments=name,
                    format=units["format"].iloc[0],
                    regions=spans.union(units["regions"]),
                    rows=_without_repeats(parts, settings.min_overlap),
                    extra=extra,
                )
            )
    return layers


def _without_repeats(parts: list[pd.DataFrame], min_overlap: float) -> pd.DataFrame:
    """Where two files hold the same vocalisation, keep that of the file with more labels."""
    parts = sorted(parts, key=lambda part: -(part["label"] != "").sum())
    return spans.join_once(parts, min_overlap).sort_values("onset_ms", kind="stable")


def _clip_layers(
    rows: pd.DataFrame, sources: pd.DataFrame, extras: list[str], settings: MeasureSettings
) -> list[Layer]:
    """One layer per child and age: a single clip has no proportion."""
    by = [column for column in settings.by if column in extras]
    # A clip can be listed twice, with a human label and with an automatic one.
    sources = sources.sort_values("supervision", key=lambda s: s != "strong", kind="stable")
    sources = sources.drop_duplicates(["child", "audio"]).assign(_segments=segmenter)
    keys = ["child", "audio", "supervision"]
    rows = rows.drop(columns=extras, errors="ignore").drop_duplicates(keys)
    rows = rows.merge(sources[[*keys, "_segments", *extras]], on=keys)
    nowhere = np.empty((0, 2), dtype=np.int64)
    return [
        Layer(child, CLIPS, "", name, "clip", nowhere, clips, agreed(clips[extras]))
        for (child, name, *_), clips in rows.groupby(
            ["child", "_segments", *by], sort=False, dropna=False
        )
    ]


def counted_layers(recording: Sequence[Layer]) -> Sequence[Layer]:
    """The layers that add up to a recording. Only clips, being distinct sounds, have several."""
    return recording if recording[0].is_clips else recording[:1]
