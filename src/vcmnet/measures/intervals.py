"""A proportion's interval, learnt from how far the classifier was off for other children.

Errors differ between children, so the child is the unit: this is a jackknife prediction interval
over children. It works on the arcsine-root scale, where a proportion's noise is the same at 0.05
as at 0.5.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

# Keeps 0.9 * 20 from rounding up to 19.
_ROUNDING = 1e-9


class Estimate(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan


def children_needed(level: float) -> int:
    """With fewer, not even the largest error seen bounds a new child's at this level."""
    return max(3, math.ceil(level / (1 - level) - _ROUNDING))


@dataclass(frozen=True)
class ErrorModel:
    level: float
    children: int
    # Both on the arcsine-root scale. The shift is 0 unless correcting wins.
    shift: float
    half_width: float
    # The median size of the samples on which those errors were seen.
    typical_n: float

    @classmethod
    def fit(
        cls, human: ArrayLike, predicted: ArrayLike, effective_n: ArrayLike, level: float
    ) -> "ErrorModel | None":
        """Learn from one pair of proportions per child. None if the children are too few."""
        truth, counted = np.asarray(human, dtype=float), np.asarray(predicted, dtype=float)
        children = len(truth)
        if children < children_needed(level):
            return None
        errors = _to_angle(truth) - _to_angle(counted)
        others_shift = (errors.sum() - errors) / (children - 1)
        corrected = _to_proportion(_to_angle(counted) + others_shift)
        gain = np.abs(counted - truth) - np.abs(corrected - truth)
        # A win within its own standard error is as likely to be luck.
        wins = gain.mean() > gain.std(ddof=1) / math.sqrt(children) + _ROUNDING
        misses = np.sort(np.abs(errors - others_shift if wins else errors))
        rank = math.ceil(level * (children + 1) - _ROUNDING)
        shift = float(errors.mean()) if wins else 0.0
        typical_n = float(np.median(np.asarray(effective_n)))
        return cls(level, children, shift, float(misses[rank - 1]), typical_n)

    def estimate(self, counted: float, effective_n: float) -> Estimate:
        if math.isnan(counted):
            return Estimate(math.nan)
        angle = _to_angle(counted) + self.shift
        value = float(_to_proportion(angle)) if self.shift else counted
        z = NormalDist().inv_cdf((1 + self.level) / 2)
        # A smaller sample than those learnt from adds its noise. A larger one earns nothing,
        # because no human label shows that the error shrinks.
        extra_noise = z**2 / 4 * max(1 / effective_n - 1 / self.typical_n, 0)
        half_width = math.sqrt(self.half_width**2 + extra_noise)
        # Even a faultless classifier has heard only a sample of the child.
        sampling_low, sampling_high = wilson(value, effective_n, z)
        low = min(float(_to_proportion(angle - half_width)), sampling_low, value)
        high = max(float(_to_proportion(angle + half_width)), sampling_high, value)
        return Estimate(value, low, high)


def leave_one_out(
    human: ArrayLike, predicted: ArrayLike, effective_n: ArrayLike, level: float
) -> list[Estimate]:
    """Each child's estimate when everything, the choice to correct too, comes from the others."""
    pairs = np.column_stack([human, predicted, effective_n]).astype(float)
    estimates = []
    for child, (_, counted, n) in enumerate(pairs):
        others = np.delete(pairs, child, axis=0)
        model = ErrorModel.fit(others[:, 0], others[:, 1], others[:, 2], level)
        estimates.append(model.estimate(counted, n) if model else Estimate(counted))
    return estimates


def wilson(value: float, n: float, z: float) -> tuple[float, float]:
    """The binomial interval, which knows of sampling and nothing of the classifier."""
    centre = (value + z**2 / (2 * n)) / (1 + z**2 / n)
    half_width = z * math.sqrt(value * (1 - value) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    return max(centre - half_width, 0.0), min(centre + half_width, 1.0)


def _to_angle(proportion: np.ndarray | float) -> np.ndarray:
    return np.arcsin(np.sqrt(proportion))


def _to_proportion(angle: np.ndarray) -> np.ndarray:
    return np.sin(np.clip(angle, 0, np.pi / 2)) ** 2
