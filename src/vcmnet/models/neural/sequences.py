"""The base of trunks that read frames or waveforms: windows, padding and batches by length."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from vcmnet.features.store import FeatureStore
from vcmnet.models.family import Inputs
from vcmnet.models.neural.trunk import Batch, Domain, Trunk

# How much audio, padding included, one batch holds in prediction.
PREDICTION_MS = 100_000


class SequenceTrunk(Trunk):
    """A subclass gives `encode`, and may change each piece in `transform`."""

    def __init__(self, frames_per_second: int, window_ms: int | None) -> None:
        super().__init__()
        self._window = None if window_ms is None else window_ms * frames_per_second // 1000
        self._prediction_frames = PREDICTION_MS * frames_per_second // 1000

    def encode(self, padded: Tensor, lengths: Tensor) -> Tensor:
        """[n, frames, width], filled up with zeros, to [n, self.width]. Padding must not count."""
        raise NotImplementedError

    def transform(
        self, piece: np.ndarray, domain: Domain, random: np.random.Generator | None
    ) -> np.ndarray:
        """Standardise or augment one [frames, width] piece. `random` is None in prediction."""
        return piece

    def lengths(self, inputs: Inputs) -> np.ndarray:
        lengths = only_store(inputs).lengths
        return lengths if self._window is None else np.minimum(lengths, self._window)

    def embed(
        self, inputs: Inputs, batch: Batch, random: np.random.Generator
    ) -> tuple[Tensor, Tensor | float]:
        # Domain by domain, since their batches come from different length buckets.
        vectors = []
        for domain, rows in batch.items():
            pieces = (self._crop(whole, random) for whole in only_store(inputs).take(rows))
            vectors.append(self._encode([self.transform(p, domain, random) for p in pieces]))
        return torch.cat(vectors), 0.0

    def views(self, inputs: Inputs, rows: np.ndarray) -> Iterator[tuple[np.ndarray, Tensor]]:
        store = only_store(inputs)
        positions: list[int] = []
        pieces: list[np.ndarray] = []
        for position in np.argsort(store.lengths[rows], kind="stable").tolist():
            for piece in self._windows(store.take([rows[position]])[0]):
                positions.append(position)
                pieces.append(self.transform(piece, "strong", None))
                if len(pieces) * len(piece) >= self._prediction_frames:
                    yield np.array(positions), self._encode(pieces)
                    positions, pieces = [], []
        if pieces:
            yield np.array(positions), self._encode(pieces)

    def _crop(self, whole: np.ndarray, random: np.random.Generator) -> np.ndarray:
        if self._window is None or len(whole) <= self._window:
            return whole
        start = random.integers(len(whole) - self._window + 1)
        return whole[start : start + self._window]

    def _windows(self, whole: np.ndarray) -> list[np.ndarray]:
        """The fewest evenly spaced windows that cover the sequence."""
        if self._window is None or len(whole) <= self._window:
            return [whole]
        count = -(-len(whole) // self._window)
        starts = np.linspace(0, len(whole) - self._window, count).round().astype(int)
        return [whole[start : start + self._window] for start in starts]

    def _encode(self, pieces: list[np.ndarray]) -> Tensor:
        # A sequence without frames is read as one frame of zeros.
        lengths = np.array([max(len(piece), 1) for piece in pieces])
        padded = np.zeros((len(pieces), lengths.max(), pieces[0].shape[1]), np.float32)
        for row, piece in zip(padded, pieces, strict=True):
            row[: len(piece)] = piece
        return self.encode(self.on_device(padded), self.on_device(lengths))


class LastState(nn.Module):
    """GRU layers, read at each sequence's true last step."""

    def __init__(self, width: int, units: int, layers: int, dropout: float) -> None:
        super().__init__()
        between_layers = dropout if layers > 1 else 0
        self.gru = nn.GRU(width, units, layers, batch_first=True, dropout=between_layers)
        self.dropout = nn.Dropout(dropout)

    def forward(self, padded: Tensor, lengths: Tensor) -> Tensor:
        # A step sees only earlier ones, so padding cannot reach it. Packing is slower on a CPU.
        states, _ = self.gru(padded)
        return self.dropout(states[torch.arange(len(states), device=states.device), lengths - 1])


def only_store(inputs: Inputs) -> FeatureStore:
    (store,) = inputs.values()
    return store
