from pathlib import Path
from typing import Any

import pandas as pd

from vcmnet.files import read_json
from vcmnet.jobs.context import encoders_of, load_inputs
from vcmnet.models.storage import Model, load_model
from vcmnet.prediction.audio import predict_from_audio
from vcmnet.prediction.table import is_usable, predict, refuse_synthetic_model
from vcmnet.tables import write_parquet


def classify_unit(job: Any) -> None:
    table = pd.read_parquet(job.input.vocalisations, filters=[("unit", "==", job.wildcards.unit)])
    if job.params.borrowed:
        predictions = predict_from_audio(load_model(job.params.borrowed["folder"]), table)
    else:
        groups = list(table.groupby(_model_folders(job, table))) or [(job.input.model, table)]
        parts = [
            _from_features(job, load_model(folder, encoders_of(job)), rows)
            for folder, rows in groups
        ]
        predictions = pd.concat(parts).sort_index()
    write_parquet(job.output[0], predictions)


def _model_folders(job: Any, table: pd.DataFrame) -> pd.Series:
    """Each row's model. An annotated child gets the fold that never met it: a model that had
    would repeat its labels, and the errors learnt on new children would not apply."""
    fold_of_child = {
        child: str(fold)
        for repeat in job.input.folds
        for fold in sorted(Path(repeat).glob("fold*"))
        for child in read_json(fold / "unseen.json")
    }
    return table["child"].map(lambda child: fold_of_child.get(child, job.input.model))


def _from_features(job: Any, model: Model, table: pd.DataFrame) -> pd.DataFrame:
    refuse_synthetic_model(model, table)
    rows = table[is_usable(table)].reset_index(drop=True)
    return predict(model, table, load_inputs(job, model.strategy.input, rows) if len(rows) else {})
