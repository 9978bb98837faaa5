"""Dealing whole children into parts, so that each part gets its share of every class.

scikit-learn's StratifiedGroupKFold makes equal parts only, and can leave a part without a rare
class that there were enough children for.
"""

from collections.abc import Sequence

import numpy as np

_MOST_ATTEMPTS = 32
# One attempt balances many children well, so the attempts share a fixed amount of work.
_PLACEMENTS = 2000


def deal(counts: np.ndarray, shares: Sequence[float], rng: np.random.Generator) -> np.ndarray:
    """The part of each child, from `counts[child, class]`.

    A class with too few children to reach every part goes to the earliest parts.
    """
    if not len(counts):
        return np.zeros(0, dtype=int)
    counts = counts[:, counts.any(axis=0)]
    # The head count is balanced too: intervals come from resampling children.
    sizes = np.column_stack([counts, np.ones(len(counts))])
    sizes /= sizes.sum(axis=0)
    wanted = np.array(shares) / sum(shares)

    def badness(parts: np.ndarray) -> tuple[float, ...]:
        filled = np.eye(len(wanted))[parts].T @ sizes
        gaps = (filled == 0).sum(axis=1)
        return gaps[0], gaps.sum(), ((filled / wanted[:, None] - 1) ** 2).sum()

    attempts = np.clip(_PLACEMENTS // len(counts), 1, _MOST_ATTEMPTS)
    return min((_attempt(sizes, wanted, rng) for _ in range(attempts)), key=badness)


def _attempt(sizes: np.ndarray, wanted: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    parts = np.full(len(sizes), -1)
    filled = np.zeros((len(wanted), sizes.shape[1]))
    # First every part gets every class, beginning with the class that fewest children have.
    for column in np.argsort((sizes > 0).sum(axis=0), kind="stable"):
        for part in np.flatnonzero(filled[:, column] == 0):
            holders = np.flatnonzero((sizes[:, column] > 0) & (parts < 0))
            if len(holders):
                child = rng.choice(holders)
                parts[child] = part
                filled[part] += sizes[child]
    # Large children go first, so that small ones can even out. Jitter makes repeats differ.
    order = np.argsort(-sizes.max(axis=1) * rng.uniform(0.3, 1, len(sizes)))
    for child in order[parts[order] < 0]:
        size = sizes[child]
        parts[child] = part = np.argmin((filled + size / 2) @ size / wanted)
        filled[part] += size
    return parts


def deal_rows(classes: np.ndarray, shares: Sequence[float], rng: np.random.Generator) -> np.ndarray:
    """The part of each vocalisation, at random within its class and regardless of its child."""
    parts = np.zeros(len(classes), dtype=int)
    for name in np.unique(classes):
        rows = rng.permutation(np.flatnonzero(classes == name))
        # However rare the class, each part gets one, the earliest parts first.
        sizes = (np.arange(len(shares)) < len(rows)).astype(int)
        edges = np.rint(np.cumsum(shares) / sum(shares) * (len(rows) - sizes.sum())).astype(int)
        parts[rows] = np.repeat(np.arange(len(shares)), sizes + np.diff(edges, prepend=0))
    return parts
