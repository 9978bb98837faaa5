"""Weighted ridge regression for changing targets, with scores from models that held a fold out."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np

from vcmnet.features.store import FeatureStore
from vcmnet.models.scaling import row_blocks


class RidgeSolver:
    """Minimises Σ weight · |target - vector · W|² + penalty · |W|².

    The costly part does not depend on the targets, and is done once. Rows are read a block at a
    time, so memory grows with the square of the width and not with their number.
    """

    def __init__(
        self, blocks: Iterable[np.ndarray], weights: np.ndarray, folds: np.ndarray, penalty: float
    ) -> None:
        vectors = chain.from_iterable(blocks)
        first = next(vectors)
        self._vectors = FeatureStore.from_arrays(chain([first], vectors), [""] * len(first))
        self._basis = None
        if 2 * len(self._vectors) < self._vectors.width:
            # The solution lies in the span of the rows, which is the smaller space.
            self._basis, triangle = np.linalg.qr(self._vectors.take(slice(None)).T)
            self._vectors = FeatureStore.from_arrays(triangle.T, [""] * len(triangle))
        self._weights = weights.astype(np.float32)[:, None]
        self._folds = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
        grams = [self._gram(fold) for fold in self._folds]
        total = sum(grams, penalty * np.eye(self._vectors.width))
        self._without_fold = [_factorise(total - grams.pop(0)) for _ in self._folds]
        self._whole = _factorise(total)

    def solve(self, targets: np.ndarray) -> np.ndarray:
        """W, as [width, targets]."""
        solution = self._whole(sum(self._moments(targets)))
        return solution if self._basis is None else self._basis @ solution

    def held_out(self, targets: np.ndarray) -> np.ndarray:
        """Each row's scores from the solution for the other folds."""
        moments = self._moments(targets)
        scores = np.empty(targets.shape)
        for fold, solve, own in zip(self._folds, self._without_fold, moments, strict=True):
            solution = solve(sum(moments) - own)
            for rows, vectors in self._blocks(fold):
                scores[rows] = vectors @ solution
        return scores

    def _gram(self, fold: np.ndarray) -> np.ndarray:
        gram = np.zeros((self._vectors.width,) * 2)
        # Fewer, larger products: each one ends in a pass over the whole matrix.
        for rows in np.array_split(fold, 1 + len(fold) // self._vectors.width):
            scaled = self._vectors.take(rows) * np.sqrt(self._weights[rows])
            gram += scaled.T @ scaled
        return gram

    def _moments(self, targets: np.ndarray) -> list[np.ndarray]:
        weighted = targets.astype(np.float32) * self._weights
        return [
            np.sum([vectors.T @ weighted[rows] for rows, vectors in self._blocks(fold)], axis=0)
            for fold in self._folds
        ]

    def _blocks(self, fold: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return ((rows, self._vectors.take(rows)) for rows in row_blocks(self._vectors, fold))


def _factorise(matrix: np.ndarray) -> Callable[..., np.ndarray]:
    """A function that solves the linear system for any right-hand side."""
    from scipy.linalg import cho_factor, cho_solve

    factor, is_lower = cho_factor(matrix.T, overwrite_a=True, check_finite=False)
    return partial(cho_solve, (factor.astype(np.float32), is_lower), check_finite=False)
