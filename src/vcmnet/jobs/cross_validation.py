import logging
import time
from pathlib import Path
from shutil import copytree
from typing import Any

import numpy as np
import pandas as pd

from vcmnet.config.families import FAMILIES
from vcmnet.config.splits import CrossValidationSettings, SplitSettings
from vcmnet.files import atomic, write_json
from vcmnet.jobs.context import checkpoints, load_inputs, provenance, recipe_of
from vcmnet.models.family import Inputs
from vcmnet.models.training import Recipe, choose, train
from vcmnet.partitions import split_folds
from vcmnet.prediction.table import with_probabilities
from vcmnet.tables import write_csv, write_parquet

log = logging.getLogger(__name__)


def cross_validate(job: Any) -> None:
    """One repeat. The search runs again inside each fold, so no test child shapes a setting."""
    repeat = int(job.wildcards.repeat)
    recipe, splitting = recipe_of(job, seed_offset=repeat), job.params.splitting
    folds = split_folds(
        pd.read_parquet(job.input.vocalisations),
        recipe.task,
        recipe.weak_task,
        SplitSettings(**splitting["split"]),
        CrossValidationSettings(**splitting["cross_validation"]),
        recipe.seed,
        with_dev=FAMILIES[recipe.strategy.model].uses_dev or len(job.params.points) > 1,
    )
    read = [*job.params.recipe["partitions"], "test"]
    needed = np.any([fold["partition"].isin(read) for fold in folds], axis=0)
    everything = folds[0][needed].reset_index(drop=True)
    inputs = load_inputs(job, recipe.strategy.input, everything)
    with checkpoints(job) as resume, atomic(job.output[0]) as folder:
        for number, fold in enumerate(folds):
            log.info("Fold %d of %d", number + 1, len(folds))
            finished = resume / f"fold{number}"
            if not finished.is_dir():
                table = fold[needed].reset_index(drop=True).assign(repeat=repeat, fold=number)
                table["partition"] = table["partition"].where(table["partition"].isin(read), "")
                _run_fold(recipe, job.params.points, table, inputs, finished)
            copytree(finished, folder / finished.name)
        write_json(folder / "provenance.json", provenance(job, everything))


def _run_fold(
    recipe: Recipe, points: list[dict[str, Any]], table: pd.DataFrame, inputs: Inputs, to: Path
) -> None:
    started = time.process_time()
    trials = [
        train(recipe, point, table, inputs, to.with_name(f"{to.name}-trial{number}"))
        for number, point in enumerate(points)
    ]
    log.info("Trained in %.1f s of CPU time", time.process_time() - started)
    model, removed = trials[choose([model for model, _ in trials])]
    test = table[table["partition"] == "test"]
    probabilities = model.probabilities(inputs, test.index.to_numpy())
    with atomic(to) as folder:
        model.save(folder)
        write_csv(folder / "removed.csv", removed)
        write_json(folder / "unseen.json", _unseen_children(table))
        write_parquet(
            folder / "predictions.parquet",
            with_probabilities(test, model.classes, slice(None), probabilities),
        )


def _unseen_children(table: pd.DataFrame) -> list[str]:
    """The annotated children that this fold can classify as it would a new one."""
    met = table["child"][~table["partition"].isin(["", "test"])]
    return sorted(set(table["child"][table["supervision"] == "strong"]) - set(met))
