"""Every problem with a corpus at once, and what a run would use. Nothing is written."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from vcmnet.config.schema import Config
from vcmnet.corpus.source import Source
from vcmnet.errors import InputError
from vcmnet.models.storage import load_model
from vcmnet.partitions import missing_classes, split_main
from vcmnet.planning.sources import corpus_sources
from vcmnet.planning.units import repeated_sources
from vcmnet.segments import screen
from vcmnet.segments.joining import shared_audio, source_table, vocalisation_table
from vcmnet.synthetic.layout import is_synthetic


def check_corpus(config: Config) -> tuple[str, list[str]]:
    """A summary to print, and the problems."""
    if config.recordings is None:
        return "No `recordings` is set, so a run uses the built-in synthetic corpus.", []
    sources = corpus_sources(config)
    problems = list(repeated_sources(sources))
    # Each source is screened alone, so that a bad clip hides none of its shard's.
    units: dict[str, list[Source]] = {}
    segments: dict[str, pd.DataFrame] = {}
    facts: dict[str, Any] = {}
    for unit, source in ((str(number), source) for number, source in enumerate(sources)):
        try:
            segments[unit], facts[unit] = screen([source], config.readers, config.segments)
        except InputError as error:
            problems += error.problems
            continue
        facts[unit][source.audio]["synthetic"] = is_synthetic(source.audio)
        units[unit] = [source]
    problems += shared_audio(units, facts)
    if not units:
        return "Nothing can be used.", list(dict.fromkeys(problems))
    table = vocalisation_table(source_table(units, facts), segments)
    try:
        if config.prediction.model:
            load_model(config.prediction.model)
        else:
            table = split_main(table, config.task, config.weak_task, config.split, config.seed)
            problems += missing_classes(table, list(config.task))
    except InputError as error:
        problems += error.problems
    lines = [*_summary(table, len(units)), *([] if problems else ["\nNo problems."])]
    return "\n".join(lines), list(dict.fromkeys(problems))


def _summary(table: pd.DataFrame, readable: int) -> Iterator[str]:
    children = table["child"].nunique()
    yield f"{readable} readable rows, {children} children, {len(table)} vocalisations"
    used = table[table["reason"] == ""]
    kind = "target" if "target" in table else "label"
    for supervision, rows in used.groupby("supervision"):
        by = [rows[column] for column in ("child", "partition") if column in rows]
        counts = pd.crosstab(by, rows[kind].replace("", "no label"), colnames=[""])
        yield f"\nUsable, with supervision {supervision}:\n{counts.to_string()}"
    if len(used) < len(table):
        reasons = table.loc[table["reason"] != "", "reason"].value_counts()
        yield f"\nLeft out:\n{reasons.to_string(header=False)}"
