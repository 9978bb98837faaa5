from pathlib import Path
from typing import Any

import pandas as pd

from vcmnet.jobs.context import encoders_of, load_inputs
from vcmnet.models.storage import Model, load_model
from vcmnet.prediction.audio import predict_from_audio
from vcmnet.prediction.table import predict, refuse_synthetic_model, usable
from vcmnet.tables import write_parquet


def classify_unit(job: Any) -> None:
    table = _vocalisations(job, [job.wildcards.unit])
    if job.params.borrowed:
        predictions = predict_from_audio(load_model(job.params.borrowed["folder"]), table)
    else:
        predictions = _from_features(job, load_model(job.input.model[0]), table)
    write_parquet(job.output[0], predictions)


def held_out(job: Any) -> None:
    """Each annotated recording, as classified by a model that never met its child."""
    if job.params.borrowed:
        parts = [pd.read_parquet(path) for path in job.input.predictions]
        write_parquet(job.output[0], pd.concat(parts, ignore_index=True))
        return
    table = _vocalisations(job, job.params.units)
    parts = []
    for fold in sorted(Path(job.input.folds[0]).glob("fold*")):
        tested = table["child"].isin(pd.read_parquet(fold / "predictions.parquet")["child"])
        parts.append(_from_features(job, load_model(fold, encoders_of(job)), table[tested]))
        table = table[~tested]
    if len(table):
        parts.append(table.assign(predicted="", reason="child is in no test fold"))
    write_parquet(job.output[0], pd.concat(parts, ignore_index=True))


def _vocalisations(job: Any, units: list[str]) -> pd.DataFrame:
    filters = [("unit", "in", units)] if units else None
    return pd.read_parquet(job.input.vocalisations, filters=filters)


def _from_features(job: Any, model: Model, table: pd.DataFrame) -> pd.DataFrame:
    refuse_synthetic_model(model, table)
    rows = table[usable(table)].reset_index(drop=True)
    return predict(model, table, load_inputs(job, model.strategy.input, rows) if len(rows) else {})
