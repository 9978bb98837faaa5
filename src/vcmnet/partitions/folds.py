"""Cross-validation: every child, or every corpus, is tested once in each repeat."""

import numpy as np
import pandas as pd

from vcmnet.config.splits import CrossValidationSettings, SplitSettings
from vcmnet.errors import InputError
from vcmnet.labels import Task
from vcmnet.partitions.coverage import require_trainable
from vcmnet.partitions.pool import DEV, HELD_OUT_CHILD, NONE, TEST, TRAIN, Pool


def split_folds(
    vocalisations: pd.DataFrame,
    task: Task,
    weak_task: Task,
    split: SplitSettings,
    cv: CrossValidationSettings,
    seed: int,
    with_dev: bool = True,
) -> list[pd.DataFrame]:
    """A partitions table per repeat and fold, with their numbers in `repeat` and `fold`.

    Partitions imposed by the table play no part, and dev is always whole children.
    """
    pool = Pool(vocalisations, task, weak_task)
    tables = []
    for repeat in range(cv.repeats):
        rng = np.random.default_rng([seed, repeat])
        folds = _by_corpus(pool) if cv.by == "corpus" else _by_child(pool, cv.folds, rng)
        for fold, (name, left_out) in enumerate(folds.items()):
            table = _hold_out(pool, left_out, split if with_dev else None, rng)
            where = f"Cross-validation, leaving out {name}: "
            require_trainable(table, pool.classes, where, with_dev)
            tables.append(table.assign(repeat=repeat, fold=fold))
    return tables


def _hold_out(
    pool: Pool, left_out: np.ndarray, split: SplitSettings | None, rng: np.random.Generator
) -> pd.DataFrame:
    placed = np.where(left_out & pool.scorable, TEST, NONE)
    if split is not None:
        rest = pool.scorable & ~pool.of_same_children(placed == TEST)
        parts = pool.deal_children(rest, [split.train, split.dev], rng)
        placed[rest] = np.take([TRAIN, DEV], parts)
    held_out = pool.of_same_children(np.isin(placed, (DEV, TEST)))
    return pool.partitions(placed, {HELD_OUT_CHILD: held_out, "corpus is left out": left_out})


def _by_child(pool: Pool, folds: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    children = len(np.unique(pool.child[pool.scorable]))
    if children < max(folds, 3):
        remedy = (
            f"Set `cross_validation: {{folds: {children}}}`."
            if children >= 3
            else "It takes three, one each to train, dev and test: label more children."
        )
        raise InputError(
            f"Cross-validation in {folds} folds needs more children with usable human labels "
            f"than the {children} in the corpus. {remedy}"
        )
    fold_of_row = np.full(len(pool.child), -1)
    fold_of_row[pool.scorable] = pool.deal_children(pool.scorable, [1] * folds, rng)
    return {f"fold {fold}": fold_of_row == fold for fold in range(folds)}


def _by_corpus(pool: Pool) -> dict[str, np.ndarray]:
    corpus = pool.table.get("corpus", pd.Series("", index=pool.table.index)).fillna("")
    names = sorted(corpus[pool.scorable].unique())
    if "" in names:
        example = pool.table["recording"][pool.scorable & (corpus == "")].iloc[0]
        raise InputError(
            f"`cross_validation: {{by: corpus}}` needs the corpus of every labelled recording, and "
            f"{example} has none. Fill in the `corpus` column of the recordings table."
        )
    if len(names) < 2:
        raise InputError(
            f"`cross_validation: {{by: corpus}}` needs two corpora with usable human labels, and "
            f"the `corpus` column names {len(names)}. Use `by: child`."
        )
    return {f"corpus {name}": (corpus == name).to_numpy(dtype=bool) for name in names}
