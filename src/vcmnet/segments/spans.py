"""Arithmetic on stretches of time, held as [n, 2] arrays of onset and offset in ms."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

Spans = np.ndarray


def spans_of(rows: pd.DataFrame) -> Spans:
    return np.column_stack([rows["onset_ms"], rows["offset_ms"]]).astype(np.int64)


def union(groups: Iterable[Iterable[Sequence[int]]]) -> Spans:
    """Everything that any of the groups covers, as sorted, disjoint regions."""
    merged: list[list[int]] = []
    for onset, offset in sorted((span[0], span[1]) for group in groups for span in group):
        if merged and onset <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], offset)
        elif offset > onset:
            merged.append([onset, offset])
    return np.array(merged, dtype=np.int64).reshape(-1, 2)


def intersection(first: Spans, second: Spans) -> Spans:
    left, right, _ = overlapping_pairs(first, second)
    onsets = np.maximum(first[left, 0], second[right, 0])
    return np.column_stack([onsets, np.minimum(first[left, 1], second[right, 1])])


def lengths(spans: Spans) -> np.ndarray:
    return spans[:, 1] - spans[:, 0]


def covered_ms(spans: Spans, regions: Spans) -> np.ndarray:
    """How much of each span lies in the (disjoint) regions."""
    index, _, shared = overlapping_pairs(spans, regions)
    return np.bincount(index, weights=shared, minlength=len(spans)).astype(np.int64)


def overlapping_pairs(first: Spans, second: Spans) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Positions in `first` and `second` of the spans that overlap, and the ms that they share."""
    order = np.argsort(second[:, 0], kind="stable")
    reach = np.maximum.accumulate(second[order, 1])
    starts = np.searchsorted(reach, first[:, 0], side="right")
    counts = np.maximum(np.searchsorted(second[order, 0], first[:, 1]) - starts, 0)
    left = np.repeat(np.arange(len(first)), counts)
    right = order[np.arange(len(left)) + np.repeat(starts - (counts.cumsum() - counts), counts)]
    onsets = np.maximum(first[left, 0], second[right, 0])
    shared = np.minimum(first[left, 1], second[right, 1]) - onsets
    return left[shared > 0], right[shared > 0], shared[shared > 0]


def best_match(spans: Spans, others: Spans, min_overlap: float) -> np.ndarray:
    """For each span, the position of the other one that it overlaps most, or -1.

    A match shares at least `min_overlap` of the shorter of the two.
    """
    left, right, shared = overlapping_pairs(spans, others)
    enough = shared >= min_overlap * np.minimum(lengths(spans)[left], lengths(others)[right])
    left, right, shared = left[enough], right[enough], shared[enough]
    order = np.lexsort((-shared, left))
    matched, first = np.unique(left[order], return_index=True)
    best = np.full(len(spans), -1)
    best[matched] = right[order][first]
    return best


def join_once(parts: Sequence[pd.DataFrame], min_overlap: float) -> pd.DataFrame:
    """The rows of all parts, except those that match a row of an earlier part."""
    kept, *others = parts
    for part in others:
        kept = pd.concat([kept, part[best_match(spans_of(part), spans_of(kept), min_overlap) < 0]])
    return kept
