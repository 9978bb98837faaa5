"""Bag of audio words: each vocalisation's histogram over a codebook of frames, then an SVM."""

import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from vcmnet.config.classical import BoawSettings
from vcmnet.features.store import FeatureStore
from vcmnet.models import svm
from vcmnet.models.family import Fitted, Inputs, Tensors, Training
from vcmnet.models.scaling import Standardiser

log = logging.getLogger(__name__)


class Codebook:
    """Words are points among the standardised frames."""

    def __init__(self, words: np.ndarray, scaler: Standardiser, assignments: int) -> None:
        self._scaler = scaler
        self._last = min(assignments, len(words)) - 1
        # |x - w|² = |x|² - 2 x·w + |w|², and |x|² does not change which words are nearest.
        self._weights = np.ascontiguousarray(-2 * words.T, dtype=np.float32)
        self._norms = np.square(words, dtype=np.float32).sum(axis=1)

    def histogram(self, frames: np.ndarray) -> np.ndarray:
        """Each word's share of the assignments. Words that tie for the last place all count."""
        distances = self._scaler(frames) @ self._weights
        distances += self._norms
        # Selecting values and comparing is several times faster than selecting indices.
        farthest = np.partition(distances, self._last, axis=1)[:, self._last, None]
        counts = (distances <= farthest).sum(axis=0, dtype=np.int32)
        return (counts / max(counts.sum(), 1)).astype(np.float32)

    def encode(self, store: FeatureStore, rows: np.ndarray) -> FeatureStore:
        # One vocalisation at a time: it fits the cache, and no other row affects its rounding.
        names = [f"word {number}" for number in range(len(self._norms))]
        return FeatureStore.from_arrays(map(self.histogram, store.each(rows)), names)


def fit(training: Training, settings: BoawSettings) -> Fitted:
    (store,) = training.inputs.values()
    train = training.train
    rng = np.random.default_rng(training.seed)
    log.info("Making a codebook of %d words", settings.codebook_size)
    scaler = Standardiser.fit(store, train.rows, settings.bound)
    frames = scaler(_sample_frames(store, train.rows, settings.codebook_frames, rng))
    words = _choose_words(frames, settings, rng)
    log.info("Encoding %d vocalisations", len(train))
    histograms = Codebook(words, scaler, settings.assignments).encode(store, train.rows)
    linear = svm.fit_linear(
        {"words": histograms}, np.arange(len(train)), train.targets, len(training.classes), settings
    )
    tensors = {"words": words, **scaler.tensors("frames"), **linear.tensors}
    return Fitted(tensors, notes={"words": len(words), **linear.notes})


class Predictor:
    def __init__(
        self, tensors: Tensors, settings: BoawSettings, encoders: Mapping[str, Path]
    ) -> None:
        scaler = Standardiser.from_tensors(tensors, settings.bound, "frames")
        self._codebook = Codebook(tensors["words"], scaler, settings.assignments)
        self._svm = svm.Predictor(tensors, settings, encoders)

    def logits(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        (store,) = inputs.values()
        return self._svm.logits({"words": self._codebook.encode(store, rows)}, np.arange(len(rows)))


def _sample_frames(
    store: FeatureStore, rows: np.ndarray, limit: int, rng: np.random.Generator
) -> np.ndarray:
    """Frames drawn evenly from all those of `rows`, which need not fit in memory."""
    lengths = store.lengths[rows]
    drawn = rng.multivariate_hypergeometric(lengths, min(limit, lengths.sum()))
    chosen = zip(store.each(rows[drawn > 0]), drawn[drawn > 0], strict=True)
    return np.concatenate([rng.choice(frames, count, replace=False) for frames, count in chosen])


def _choose_words(
    frames: np.ndarray, settings: BoawSettings, rng: np.random.Generator
) -> np.ndarray:
    """Distinct frames at random, which k-means then moves. A tiny corpus has fewer words."""
    as_bytes = frames.view(f"V{frames.strides[0]}").ravel()
    distinct = np.unique(as_bytes, return_index=True)[1]
    words = frames[rng.permutation(distinct)[: settings.codebook_size]]
    if settings.codebook == "random":
        return words
    from sklearn.cluster import MiniBatchKMeans

    kmeans = MiniBatchKMeans(
        len(words),
        init=words,
        n_init=1,
        max_iter=10,
        compute_labels=False,
        random_state=rng.integers(2**32),
    )
    return kmeans.fit(frames).cluster_centers_
