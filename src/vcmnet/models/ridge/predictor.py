"""A linear model over the strategy's inputs."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from vcmnet.config.encoders import RidgeSettings
from vcmnet.models.family import Inputs, Tensors
from vcmnet.models.scaling import Standardiser, row_blocks


def design_blocks(
    inputs: Inputs, rows: np.ndarray, scalers: Mapping[str, Standardiser]
) -> Iterator[np.ndarray]:
    """The inputs side by side, and a constant. Together they have a variance of about one, in
    equal shares, so that the same penalty suits any input."""
    for block in row_blocks(max(inputs.values(), key=lambda store: store.width), rows):
        parts = [
            scalers[name](store.take(block)) / np.float32(np.sqrt(store.width * len(inputs)))
            for name, store in inputs.items()
        ]
        yield np.hstack([*parts, np.ones((len(block), 1), np.float32)])


class Predictor:
    def __init__(
        self, tensors: Tensors, settings: RidgeSettings, encoders: Mapping[str, Path]
    ) -> None:
        self._tensors = tensors
        self._bound = settings.bound

    def logits(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        weight = self._tensors["weight"]
        scalers = {
            name: Standardiser.from_tensors(self._tensors, self._bound, f"scaler.{name}")
            for name in inputs
        }
        scores = [block @ weight for block in design_blocks(inputs, rows, scalers)]
        return np.concatenate([np.zeros((0, weight.shape[1])), *scores])
