"""How vocalisations are divided into train, dev and test."""

from typing import Literal, Self

from pydantic import Field, model_validator

from vcmnet.config.base import Settings

# To split by child takes one each for train, dev and test.
FEWEST_CHILDREN = 3


class SplitSettings(Settings):
    by: Literal["child", "random"]
    dev: float = Field(gt=0, lt=1)
    test: float = Field(gt=0, lt=1)

    @property
    def train(self) -> float:
        return 1 - self.dev - self.test

    @model_validator(mode="after")
    def _leave_some_to_train(self) -> Self:
        if self.dev + self.test >= 1:
            raise ValueError("dev and test leave nothing to train on: keep their sum below 1")
        return self


class CrossValidationSettings(Settings):
    by: Literal["child", "corpus"]
    folds: int = Field(ge=2)
    repeats: int = Field(ge=1)
