from pathlib import Path
from typing import Any

import pandas as pd

from vcmnet.errors import InputError
from vcmnet.files import read_json, write_json
from vcmnet.jobs.context import load_inputs
from vcmnet.models.storage import load_model
from vcmnet.prediction.table import predict
from vcmnet.scoring import score
from vcmnet.tables import write_parquet


def score_partition(job: Any) -> None:
    model = load_model(job.input.model)
    table = pd.read_parquet(job.input.partitions)
    trained_on = set(table.loc[table["partition"] == "train", "child"])
    table = table[table["partition"] == job.wildcards.partition].reset_index(drop=True)
    predictions = predict(model, table, load_inputs(job, model.strategy.input, table))
    made = model.description["provenance"] | {"chosen": model.description["search_point"]}
    _write(job, predictions, made, model.description["synthetic"], trained_on)


def score_cross_validation(job: Any) -> None:
    repeats = [Path(folder) for folder in job.input.repeats]
    folds = [fold for repeat in repeats for fold in sorted(repeat.glob("fold*"))]
    predictions = pd.concat([pd.read_parquet(fold / "predictions.parquet") for fold in folds])
    models = [read_json(fold / "model.json") for fold in folds]
    made = read_json(repeats[0] / "provenance.json")
    for name in made["settings"]["task"]:
        if any(name not in model["data"]["train"]["per_class"] for model in models):
            raise InputError(
                f"No score: one fold holds all of the class {name}, so the others cannot teach it. "
                "Label it in more children, or merge it with another class in `task`."
            )
    made["settings"]["cross_validation"] |= {
        "folds": len(folds) // len(repeats),
        "repeats": len(repeats),
    }
    made["chosen"] = [model["search_point"] for model in models]
    synthetic = any(model["synthetic"] for model in models)
    _write(job, predictions.reset_index(drop=True), made, synthetic, set())


def _write(
    job: Any, predictions: pd.DataFrame, made: dict[str, Any], synthetic: bool, trained_on: set[str]
) -> None:
    settings = made["settings"]
    write_parquet(job.output.predictions, predictions)
    write_json(
        job.output.scores,
        {
            "strategy": job.wildcards.strategy,
            "synthetic": synthetic or bool(predictions["synthetic"].any()),
            "shares_children": not trained_on.isdisjoint(predictions["child"]),
            **score(predictions, list(settings["task"]), settings["seed"]),
            "provenance": made,
        },
    )
