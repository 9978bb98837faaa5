"""Everything that a run produced, as the sections of the report read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

EVALUATION_NAMES = {"dev": "development set", "test": "test set", "cv": "cross-validation"}
# The reference systems of the 2019 and the 2018 paper.
_BASELINES = ("baseline", "formants")


class Evaluation(NamedTuple):
    scores: dict[str, Any]
    predictions: pd.DataFrame


class Measures(NamedTuple):
    children: pd.DataFrame
    validation: pd.DataFrame
    summary: pd.DataFrame
    systems: dict[str, dict[str, Any]]
    predictions: pd.DataFrame


@dataclass(frozen=True)
class Run:
    settings: dict[str, Any]
    # What was asked for and is missing, with the reason.
    notes: list[str]
    # With `partition` and `target` where a strategy was trained.
    vocalisations: pd.DataFrame
    sources: pd.DataFrame
    # Each strategy's model.json.
    models: dict[str, dict[str, Any]]
    # By dev, test or cv, and then by strategy.
    evaluations: dict[str, dict[str, Evaluation]]
    measures: Measures | None

    @cached_property
    def synthetic(self) -> bool:
        return bool(self.sources["synthetic"].any())

    @property
    def classes(self) -> list[str]:
        return list(self.settings["task"])

    @property
    def main_evaluation(self) -> str:
        return "cv" if "cv" in self.evaluations else "test"

    @property
    def baseline(self) -> str:
        return next(name for name in (*_BASELINES, *self.models) if name in self.models)

    @property
    def best_on_dev(self) -> str:
        return max(self.models, key=lambda name: self.evaluations["dev"][name].scores["uar"])

    def shares_children(self, evaluation: str) -> bool:
        return any(each.scores["shares_children"] for each in self.evaluations[evaluation].values())
