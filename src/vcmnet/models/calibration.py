"""Turn scores into probabilities with one temperature, which never changes the predicted class."""

import numpy as np

_LOG_TEMPERATURES = np.linspace(-5, 5, 401)
# A prior on the log temperature, so that a handful of dev vocalisations cannot move it far.
_PRIOR_DEVIATION = 0.5


def softmax(logits: np.ndarray, temperature: float = 1.0) -> np.ndarray:
    scaled = logits.astype(np.float64) / temperature
    weights = np.exp(scaled - scaled.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def log_loss(logits: np.ndarray, targets: np.ndarray, temperature: float) -> float:
    """Summed over the rows."""
    right = softmax(logits, temperature)[np.arange(len(targets)), targets]
    return float(-np.log(np.maximum(right, 1e-12)).sum())


def fit_temperature(logits: np.ndarray, targets: np.ndarray) -> float:
    losses = np.array([log_loss(logits, targets, t) for t in np.exp(_LOG_TEMPERATURES)])
    prior = 0.5 * (_LOG_TEMPERATURES / _PRIOR_DEVIATION) ** 2
    return float(np.exp(_LOG_TEMPERATURES[np.argmin(losses + prior)]))
