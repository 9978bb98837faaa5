"""What a weak label and a model's opinion together say about a vocalisation's class."""

from collections.abc import Sequence

import numpy as np

# Before any evidence, a class gets its own weak label this many times as often as each other one.
_PRIOR_ODDS = 4.0
# That belief counts as much as this many vocalisations of each class.
_PRIOR_VOCALISATIONS = 20.0
_ITERATIONS = 10


def pseudo_labels(
    probabilities: np.ndarray, labels: np.ndarray, weak_class_of: Sequence[int], weak_classes: int
) -> np.ndarray:
    """Class probabilities of each row, given also its weak label.

    How often each class gets each weak label is estimated alongside, by expectation maximisation.
    So a label counts for as much as it proves to be worth, and it may be coarser than the classes.
    `probabilities` must come from a model that never saw these rows.
    """
    prior = np.where(np.equal.outer(weak_class_of, np.arange(weak_classes)), _PRIOR_ODDS, 1.0)
    prior *= _PRIOR_VOCALISATIONS / prior.sum(axis=1, keepdims=True)
    given = np.eye(weak_classes)[labels]
    counts = prior
    for _ in range(_ITERATIONS):
        label_given_class = counts / counts.sum(axis=1, keepdims=True)
        posterior = probabilities * label_given_class.T[labels]
        posterior /= posterior.sum(axis=1, keepdims=True)
        counts = prior + posterior.T @ given
    return posterior
