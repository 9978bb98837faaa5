"""Fit the ridge model. Its confidence and its use of weak data are settled on held-out children."""

import logging
from typing import NamedTuple

import numpy as np

from vcmnet.config.encoders import RidgeSettings
from vcmnet.errors import InputError
from vcmnet.models.calibration import softmax
from vcmnet.models.family import Examples, Fitted, Tensors, Training
from vcmnet.models.ridge.predictor import Predictor, design_blocks
from vcmnet.models.ridge.solver import RidgeSolver
from vcmnet.models.scaling import Standardiser

log = logging.getLogger(__name__)

_FOLDS = 5
_NEVER_WRONG = 1e-6
# Regression scores times a scale are logits. The prior on it matters only with very few rows.
_SCALES = np.geomspace(0.5, 50, 100)
_SCALE_PENALTIES = 2 * np.log(_SCALES / 4) ** 2


class _Solution(NamedTuple):
    tensors: Tensors
    # The class-weighted log loss of each strong row, by a model that did not see its child.
    losses: np.ndarray


def fit(training: Training, settings: RidgeSettings) -> Fitted:
    if training.objective.beta or training.objective.clean:
        raise InputError(
            "The model `ridge` has no adversary and weighs each weak label itself. "
            "Remove `beta` and `clean` from the strategy's objective, or use the model `mlp`."
        )
    alone = _solve(training, settings, teacher=None)
    if not (training.objective.alpha and len(training.weak)):
        return Fitted(alone.tensors, notes={"held_out_loss": float(alone.losses.mean())})
    taught = _solve(training, settings, Predictor(alone.tensors, settings, {}))
    # Weak data is the better bet, so it goes only if it does harm by over two standard errors.
    harm = taught.losses - alone.losses
    is_kept = bool(harm.mean() <= 2 * harm.std() / np.sqrt(len(harm)))
    if not is_kept:
        log.warning("The weak data made the model worse on held-out children, and is left out.")
    notes = {
        "held_out_loss": float(alone.losses.mean()),
        "held_out_loss_with_weak_data": float(taught.losses.mean()),
        "weak_data_kept": is_kept,
    }
    return Fitted((taught if is_kept else alone).tensors, notes=notes)


def _solve(training: Training, settings: RidgeSettings, teacher: Predictor | None) -> _Solution:
    """From the strong rows, and with a teacher for their first pseudo-labels, the weak ones."""
    strong, weak, inputs = training.train, training.weak, training.inputs
    parts = [(strong, 1.0), (weak, training.objective.alpha)] if teacher else [(strong, 1.0)]
    rows = np.concatenate([part.rows for part, _ in parts])
    weights = np.concatenate([share * _weights(part, settings.balanced) for part, share in parts])
    folds = _folds([part for part, _ in parts], training.seed)
    scalers = {name: Standardiser.fit(x, rows, settings.bound) for name, x in inputs.items()}
    solver = RidgeSolver(design_blocks(inputs, rows, scalers), weights, folds, settings.penalty)

    count, classes = len(strong), len(training.classes)
    targets = np.zeros((len(rows), classes))
    targets[np.arange(count), strong.targets] = 1
    # At first the weak labels stand, and the teacher only chooses among the classes within each.
    # Were it free to overrule them, a teacher with little data would pass on its mistakes.
    weak_logits = teacher.logits(inputs, weak.rows) if teacher else None
    for error_rate in [_NEVER_WRONG, *[settings.weak_error_rate] * settings.rounds * bool(teacher)]:
        if weak_logits is not None:
            targets[count:] = softmax(weak_logits + _log_likelihoods(training, error_rate))
        scores = solver.held_out(targets - 1 / classes)
        scale, losses = _calibrate(scores[:count], strong.targets, weights[:count])
        weak_logits = scale * scores[count:] if teacher else None
    tensors = {"weight": (scale * solver.solve(targets - 1 / classes)).astype(np.float32)}
    for name, scaler in scalers.items():
        tensors |= scaler.tensors(f"scaler.{name}")
    return _Solution(tensors, losses)


def _log_likelihoods(training: Training, error_rate: float) -> np.ndarray:
    """For each weak row and class: how likely that class is to get the row's weak label."""
    holder, labels = np.array(training.weak_class_of), len(training.weak_classes)
    agrees = training.weak.targets[:, None] == holder
    likelihoods = np.where(agrees, 1 - error_rate, error_rate / max(1, labels - 1))
    return np.log(np.where(holder < 0, 1 / labels, likelihoods))


def _weights(part: Examples, balanced: bool) -> np.ndarray:
    _, class_of_row, counts = np.unique(part.targets, return_inverse=True, return_counts=True)
    return np.where(balanced, counts.mean() / counts, 1.0)[class_of_row]


def _folds(parts: list[Examples], seed: int) -> np.ndarray:
    """Whole children, dealt in turn. The strong part's get the same folds with or without weak."""
    random = np.random.default_rng(seed)
    fold_of: dict[str, int] = {}
    if len(set(parts[0].children)) == 1:
        return np.concatenate([random.permutation(len(part)) % _FOLDS for part in parts])
    for part in parts:
        for child in random.permutation(np.unique(part.children)):
            fold_of.setdefault(child, len(fold_of) % _FOLDS)
    return np.array([fold_of[child] for part in parts for child in part.children])


def _calibrate(
    scores: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[float, np.ndarray]:
    """The scale with the least log loss, and each row's loss at that scale."""

    def losses(scale: float) -> np.ndarray:
        right = softmax(scale * scores)[np.arange(len(targets)), targets]
        return -weights * np.log(np.maximum(right, 1e-12))

    best = _SCALES[np.argmin([losses(scale).sum() for scale in _SCALES] + _SCALE_PENALTIES)]
    return float(best), losses(best)
