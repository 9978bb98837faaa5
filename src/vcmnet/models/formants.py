"""The phonetician's baseline: a threshold on the share of frames with measurable formants.

This is our reading of "missing formants" in Zhang et al. (2018); see docs/papers.md.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from vcmnet.config.classical import FormantSettings
from vcmnet.errors import InputError
from vcmnet.models.family import Fitted, Inputs, Tensors, Training


def fit(training: Training, settings: FormantSettings) -> Fitted:
    if len(training.classes) != 2:
        raise InputError(
            f"The formants model is one threshold, so it needs a task of two classes, and this "
            f"one has {len(training.classes)}. Set `task: linguistic`, or use another strategy."
        )
    shares = _shares(training.inputs, training.train.rows, settings)
    values = np.unique(shares)
    cuts = (values[:-1] + values[1:]) / 2 if len(values) > 1 else values
    first, second = (np.sort(shares[training.train.targets == k]) for k in (0, 1))
    # With the second class above a cut, the training UAR is (1 + gap) / 2.
    gap = np.searchsorted(first, cuts) / len(first) - np.searchsorted(second, cuts) / len(second)
    best = np.abs(gap).argmax()
    above = int(gap[best] > 0)
    return Fitted(
        {"threshold": cuts[[best]], "sides": np.where(np.arange(2) == above, 1.0, -1.0)},
        notes={"threshold": float(cuts[best]), "class_above": training.classes[above]},
    )


class Predictor:
    def __init__(
        self, tensors: Tensors, settings: FormantSettings, encoders: Mapping[str, Path]
    ) -> None:
        self._tensors = tensors
        self._settings = settings

    def logits(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        margins = _shares(inputs, rows, self._settings) - self._tensors["threshold"]
        return np.outer(margins, self._tensors["sides"])


def _shares(inputs: Inputs, rows: np.ndarray, settings: FormantSettings) -> np.ndarray:
    for store in inputs.values():
        if set(settings.descriptors) <= set(store.names):
            columns = [store.names.index(name) for name in settings.descriptors]
            return np.array(
                [(frames[:, columns] > 0).all(axis=1).mean() for frames in store.each(rows)]
            )
    raise InputError(
        f"The formants model reads {', '.join(settings.descriptors)}, and "
        f"{' and '.join(inputs)} does not have them all. Use `input: egemaps_lld`, or correct "
        "`descriptors`."
    )
