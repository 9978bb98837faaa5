import logging
import time
from pathlib import Path
from shutil import copyfile
from typing import Any

import pandas as pd

from vcmnet.files import atomic
from vcmnet.jobs.context import checkpoints, encoders_of, load_inputs, provenance, recipe_of
from vcmnet.models.card import card_text
from vcmnet.models.storage import load_model
from vcmnet.models.training import choose, train
from vcmnet.tables import write_csv

log = logging.getLogger(__name__)


def train_trial(job: Any) -> None:
    recipe = recipe_of(job)
    table = pd.read_parquet(job.input.partitions)
    table = table[table["partition"].isin(job.params.recipe["partitions"])].reset_index(drop=True)
    inputs = load_inputs(job, recipe.strategy.input, table)
    with checkpoints(job) as resume, atomic(job.output[0]) as folder:
        started = time.process_time()
        model, removed = train(recipe, job.params.point, table, inputs, resume)
        log.info("Trained in %.1f s of CPU time", time.process_time() - started)
        dev = table[table["partition"] == "dev"]
        model.description.update(
            # Over the classes that dev has: one that it lacks is no reason to go without a model.
            dev={
                "uar": model.description["dev_uar"],
                "war": model.description["dev_war"],
                "n": len(dev),
                "classes": int(dev["target"].nunique()),
            },
            segments=job.params.recipe["segments"],
            provenance=provenance(job, table),
        )
        model.save(folder)
        write_csv(folder / "removed.csv", removed)


def keep_best(job: Any) -> None:
    trials = [load_model(folder, encoders_of(job)) for folder in job.input.trials]
    best = choose(trials)
    model = trials[best]
    model.description["search"] = [
        {"point": t.description["search_point"], "dev_uar": t.description["dev_uar"]}
        | {"chosen": t is model}
        for t in trials
    ]
    with atomic(job.output.model) as folder:
        model.save(folder, with_encoders=True)
        (folder / "CARD.md").write_text(card_text(model.description), encoding="utf-8")
    with atomic(job.output.removed) as scratch:
        copyfile(Path(job.input.trials[best]) / "removed.csv", scratch)
