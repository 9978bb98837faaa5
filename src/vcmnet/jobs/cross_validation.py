import logging
import time
from functools import partial
from pathlib import Path
from shutil import copytree
from typing import Any

import numpy as np
import pandas as pd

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
    recipe, points = recipe_of(job, seed_offset=repeat), job.params.points
    read = [*job.params.recipe["partitions"], "test"]
    folds = _stages_of_folds(job, recipe)
    needed = np.any([table["partition"].isin(read) for fold in folds for table in fold], axis=0)
    everything = folds[0][0][needed].reset_index(drop=True)
    inputs = load_inputs(job, recipe.strategy.input, everything)
    with checkpoints(job) as resume, atomic(job.output[0]) as folder:
        for number, fold in enumerate(folds):
            log.info("Fold %d of %d", number + 1, len(folds))
            finished = resume / f"fold{number}"
            if not finished.is_dir():
                tables = [t[needed].reset_index(drop=True).assign(repeat=repeat) for t in fold]
                for table in tables:
                    table.loc[~table["partition"].isin(read), "partition"] = ""
                _run_fold(recipe, points, tables, inputs, finished)
            copytree(finished, folder / finished.name)
        write_json(folder / "provenance.json", provenance(job, everything))


def _stages_of_folds(job: Any, recipe: Recipe) -> list[tuple[pd.DataFrame, ...]]:
    """Each fold's split with inner dev children, its split without, or one after the other."""
    splitting, dev_use = job.params.splitting, job.params.dev_use
    split = partial(
        split_folds,
        pd.read_parquet(job.input.vocalisations),
        recipe.task,
        recipe.weak_task,
        SplitSettings(**splitting["split"]),
        CrossValidationSettings(**splitting["cross_validation"]),
        recipe.seed,
    )
    stages = []
    if dev_use != "none" or len(job.params.points) > 1:
        stages.append(split(with_dev=True))
    if dev_use != "stopping":
        stages.append(split(with_dev=False))
    return list(zip(*stages, strict=True))


def _run_fold(
    recipe: Recipe,
    points: list[dict[str, Any]],
    tables: list[pd.DataFrame],
    inputs: Inputs,
    to: Path,
) -> None:
    started = time.process_time()
    table = tables[0]
    trials = [
        train(recipe, point, table, inputs, to.with_name(f"{to.name}-trial{number}"))
        for number, point in enumerate(points)
    ]
    model, removed = trials[choose([model for model, _ in trials])]
    for table in tables[1:]:
        # The inner dev children have chosen the settings and the temperature, and now train too.
        chosen = model.description
        resume = to.with_name(f"{to.name}-refit")
        model, removed = train(recipe, chosen["search_point"], table, inputs, resume)
        model.description["temperature"] = chosen["temperature"]
    log.info("Trained in %.1f s of CPU time", time.process_time() - started)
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
