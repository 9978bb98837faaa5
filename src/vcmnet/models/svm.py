"""A linear support vector machine on standardised vectors, one class against the rest."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from vcmnet.config.classical import SvmSettings
from vcmnet.models.family import Fitted, Inputs, Tensors, Training
from vcmnet.models.scaling import Standardiser, row_blocks

# liblinear shrinks the intercept like any weight. A large constant feature all but frees it.
_INTERCEPT_SCALING = 10


def fit(training: Training, settings: SvmSettings) -> Fitted:
    train = training.train
    return Fitted(fit_linear(training.inputs, train.rows, train.targets, settings))


def fit_linear(
    inputs: Inputs, rows: np.ndarray, targets: np.ndarray, settings: SvmSettings
) -> Tensors:
    from sklearn.svm import LinearSVC
    from sklearn.utils.class_weight import compute_sample_weight

    scalers = {
        name: Standardiser.fit(store, rows, settings.bound) for name, store in inputs.items()
    }
    # The primal solver draws no random numbers.
    svm = LinearSVC(C=settings.complexity, dual=False, intercept_scaling=_INTERCEPT_SCALING)
    # Not `class_weight`, which leaves the rest unweighted in one against the rest.
    weights = compute_sample_weight("balanced" if settings.balanced else None, targets)
    svm.fit(_vectors(inputs, rows, scalers), targets, sample_weight=weights)
    # Two classes share one boundary, but each needs a score.
    sides = np.array([[-0.5], [0.5]]) if len(svm.classes_) == 2 else np.eye(len(svm.classes_))
    tensors = {"weight": sides @ svm.coef_, "bias": sides @ svm.intercept_}
    for name, scaler in scalers.items():
        tensors |= scaler.tensors(f"scaler.{name}")
    return tensors


class Predictor:
    def __init__(
        self, tensors: Tensors, settings: SvmSettings, encoders: Mapping[str, Path]
    ) -> None:
        self._tensors = tensors
        self._bound = settings.bound

    def logits(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        weight, bias = self._tensors["weight"], self._tensors["bias"]
        scalers = {
            name: Standardiser.from_tensors(self._tensors, self._bound, f"scaler.{name}")
            for name in inputs
        }
        widest = max(inputs.values(), key=lambda store: store.width)
        scores = [_vectors(inputs, block, scalers) @ weight.T for block in row_blocks(widest, rows)]
        return np.concatenate([np.zeros((0, len(bias))), *scores]) + bias


def _vectors(inputs: Inputs, rows: np.ndarray, scalers: Mapping[str, Standardiser]) -> np.ndarray:
    return np.hstack([scalers[name](store.take(rows)) for name, store in inputs.items()])
