"""Standardising features, with outliers bounded."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from vcmnet.features.store import FeatureStore

BLOCK_VALUES = 2_000_000


def row_blocks(store: FeatureStore, rows: np.ndarray) -> Iterator[np.ndarray]:
    """`rows` in order, in pieces that take a few megabytes each once read."""
    if not len(rows):
        return
    frames = np.asarray(store.lengths)[rows] if store.is_sequence else np.ones(len(rows), int)
    block_of_row = np.cumsum(frames, dtype=np.int64) * store.width // BLOCK_VALUES
    yield from np.split(rows, np.flatnonzero(np.diff(block_of_row)) + 1)


@dataclass(frozen=True)
class Standardiser:
    """Maps each feature to its z-score, cut off at ±bound.

    On real audio an unseen ComParE value can lie thousands of deviations from the mean.
    """

    mean: np.ndarray
    scale: np.ndarray
    bound: float | None

    @classmethod
    def fit(cls, store: FeatureStore, rows: np.ndarray, bound: float | None) -> Self:
        """From the vectors of `rows`, or from all their frames, a block at a time."""
        blocks = (store.take(block) for block in row_blocks(store, rows))
        return cls.from_blocks(
            (np.concatenate(block) if store.is_sequence else np.asarray(block) for block in blocks),
            bound,
        )

    @classmethod
    def from_blocks(cls, blocks: Iterable[np.ndarray], bound: float | None) -> Self:
        count, origin, total, squares = 0, np.zeros(0), np.zeros(0), np.zeros(0)
        for block in filter(len, blocks):
            if not count:
                # Summing around a real row keeps the variance of large values accurate.
                origin = block[0].astype(np.float64)
                total, squares = np.zeros_like(origin), np.zeros_like(origin)
            shifted = block - origin
            count += len(block)
            total += shifted.sum(axis=0)
            squares += np.einsum("ij,ij->j", shifted, shifted)
        if not count:
            raise ValueError("A standardiser needs at least one row.")
        mean = origin + total / count
        deviation = np.sqrt(np.maximum(squares / count - (total / count) ** 2, 0))
        # What varies by no more than float32's rounding is constant.
        constant = deviation <= 1e-6 * np.abs(mean) + 1e-30
        scale = np.where(constant, 1, deviation)
        return cls(mean.astype(np.float32), scale.astype(np.float32), bound)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """A standardised float32 copy of `values`, whose last axis holds the features."""
        scores = np.subtract(values, self.mean, dtype=np.float32)
        with np.errstate(over="ignore"):
            scores /= self.scale
        if self.bound is not None:
            np.clip(scores, -self.bound, self.bound, out=scores)
        return scores

    def tensors(self, prefix: str = "scaler") -> dict[str, np.ndarray]:
        return {f"{prefix}.mean": self.mean, f"{prefix}.scale": self.scale}

    @classmethod
    def from_tensors(
        cls, tensors: Mapping[str, np.ndarray], bound: float | None, prefix: str = "scaler"
    ) -> Self:
        return cls(tensors[f"{prefix}.mean"], tensors[f"{prefix}.scale"], bound)
