"""Endless shuffled batches. Each follows from the seed and its number, so training can resume."""

from collections.abc import Sequence

import numpy as np

# Rows are sorted by length only among this many batches, which keeps the batches varied.
BATCHES_PER_POOL = 16


class BatchStream:
    """Positions 0 to `count`, pass after pass. With `lengths`, a batch holds like lengths."""

    def __init__(
        self, count: int, size: int, seed: Sequence[int], lengths: np.ndarray | None = None
    ) -> None:
        self.per_pass = -(-count // size)
        self._count, self._seed, self._lengths = count, seed, lengths
        self._pass = -1
        self._batches: list[np.ndarray] = []

    def __getitem__(self, step: int) -> np.ndarray:
        number, place = divmod(step, self.per_pass)
        if number != self._pass:
            self._pass, self._batches = number, self._shuffled(number)
        return self._batches[place]

    def _shuffled(self, number: int) -> list[np.ndarray]:
        random = np.random.default_rng([*self._seed, number])
        batches = np.array_split(random.permutation(self._count), self.per_pass)
        if self._lengths is None:
            return batches
        bucketed: list[np.ndarray] = []
        for first in range(0, len(batches), BATCHES_PER_POOL):
            members = batches[first : first + BATCHES_PER_POOL]
            pool = np.concatenate(members)
            by_length = pool[np.argsort(self._lengths[pool], kind="stable")]
            bucketed += np.array_split(by_length, len(members))
        return [bucketed[place] for place in random.permutation(len(bucketed))]
