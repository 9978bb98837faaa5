import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from vcmnet.config.measures import MeasureSettings
from vcmnet.files import read_json, write_json
from vcmnet.labels import Task
from vcmnet.measures.systems import score_systems
from vcmnet.measures.tables import measure
from vcmnet.measures.validation import summarise, validate
from vcmnet.tables import write_csv

log = logging.getLogger(__name__)

COUNTED_COLUMNS = [
    *("unit", "audio", "child", "format", "supervision", "selected"),
    *("onset_ms", "offset_ms", "label", "predicted"),
]


def write_measures(job: Any) -> None:
    settings, task = settings_of(job), task_of(job)
    sources = pd.read_parquet(job.input.sources)
    validation = validate(_held_out(job), sources, task, settings)
    predictions = read_predictions(job.input.predictions, COUNTED_COLUMNS)
    recordings, children = measure(predictions, sources, validation, task, settings)
    for note in sorted({*recordings.get("cp_n_note", []), *recordings.get("lp_n_note", [])}):
        if "no interval" in note or "leaves out" in note:
            log.warning("Some proportions have this note: %s.", note)
    tables = {
        job.output.recordings: recordings,
        job.output.children: children,
        job.output.validation: validation,
        job.output.summary: summarise(validation, settings.level),
    }
    for path, table in tables.items():
        write_csv(path, table.assign(synthetic=bool(sources["synthetic"].any())))


def write_systems(job: Any) -> None:
    sources = pd.read_parquet(job.input.sources)
    scores = score_systems(_held_out(job), sources, task_of(job), settings_of(job), job.params.seed)
    mark = {"synthetic": bool(sources["synthetic"].any())}
    write_json(job.output[0], {name: mark | figures for name, figures in scores.items()})


def settings_of(job: Any) -> MeasureSettings:
    return MeasureSettings(**job.params.settings["measures"])


def task_of(job: Any) -> Task:
    """A borrowed model brings its own classes."""
    if borrowed := job.params.borrowed:
        return read_json(Path(borrowed["folder"], "model.json"))["task"]
    return job.params.settings["task"]


def read_predictions(paths: Iterable[str], columns: list[str] | None = None) -> pd.DataFrame:
    parts = [pd.read_parquet(path, columns=columns) for path in paths]
    return pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)


def _held_out(job: Any) -> pd.DataFrame:
    """Where too few children are annotated to cross-validate, their rows with no prediction."""
    if job.input.held_out:
        return read_predictions(job.input.held_out)
    rows = pd.read_parquet(job.input.vocalisations)
    annotated = rows.loc[rows["supervision"] == "strong", "audio"]
    return rows[rows["audio"].isin(annotated)].assign(predicted="")
