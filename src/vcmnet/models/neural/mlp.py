"""The 2019 paper's network: dense layers on one vector of features per vocalisation."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, linear

from vcmnet.config.neural import MlpSettings
from vcmnet.features.precision import has_fast_bfloat16
from vcmnet.models.family import Fitted, Inputs, Tensors, Training
from vcmnet.models.neural.layers import DomainScalers, dense_layers
from vcmnet.models.neural.loop import train
from vcmnet.models.neural.network import Network, load_network
from vcmnet.models.neural.trunk import Batch, Domain, Trunk
from vcmnet.models.scaling import row_blocks

# Up to this size a dataset is standardised once and kept. A larger one is read batch by batch.
CACHE_BYTES = 800 * 2**20
PREDICTION_ROWS = 512


class DenseTrunk(Trunk):
    """Reads the strategy's inputs side by side. `widths` are theirs, in order."""

    def __init__(self, widths: list[int], settings: MlpSettings) -> None:
        super().__init__()
        self.width = settings.units
        self.scalers = nn.ModuleList(DomainScalers(width, settings.bound) for width in widths)
        self.first = nn.Linear(sum(widths), settings.units)
        self.rest = nn.Sequential(
            nn.ReLU(),
            nn.Dropout(settings.dropout),
            *dense_layers(settings.units, settings.units, settings.layers - 1, settings.dropout),
        )
        self._settings = settings
        self._dtype = torch.float32
        # For each cached dataset: the place of every row in the matrix, and the matrix.
        self._cache: dict[Domain, tuple[np.ndarray, Tensor]] = {}

    def prepare(self, inputs: Inputs, rows: Batch) -> None:
        if self._settings.precision == "auto" and self.first.weight.is_cpu and has_fast_bfloat16():
            self._dtype = torch.bfloat16
        for scalers, store in zip(self.scalers, inputs.values(), strict=True):
            assert isinstance(scalers, DomainScalers)
            scalers.fit(store, {**rows, "strong": _topped_up(rows, self._settings.scaler_rows)})
        for domain, part in rows.items():
            if len(part) * self.first.in_features * self._dtype.itemsize <= CACHE_BYTES:
                self._cache[domain] = self._standardise_all(inputs, part, domain)

    def embed(
        self, inputs: Inputs, batch: Batch, random: np.random.Generator
    ) -> tuple[Tensor, Tensor | float]:
        return self.encode(self.read_batch(inputs, batch)), 0.0

    def views(self, inputs: Inputs, rows: np.ndarray) -> Iterator[tuple[np.ndarray, Tensor]]:
        for first in range(0, len(rows), PREDICTION_ROWS):
            positions = np.arange(first, min(first + PREDICTION_ROWS, len(rows)))
            yield positions, self.encode(self._standardise(inputs, rows[positions], "strong"))

    def encode(self, features: Tensor) -> Tensor:
        weight = self.first.weight
        if self.training and self._settings.input_dropout:
            weight = weight * dropout(torch.ones_like(weight[0]), self._settings.input_dropout)
        # Nearly all of the network's arithmetic is in this product.
        return self.rest(linear(features, weight.to(features.dtype)).float() + self.first.bias)

    def read_batch(self, inputs: Inputs, batch: Batch) -> Tensor:
        sizes = [len(rows) for rows in batch.values()]
        features = self._empty(sum(sizes))
        for (domain, rows), part in zip(batch.items(), features.split(sizes), strict=True):
            if domain in self._cache:
                places, matrix = self._cache[domain]
                torch.index_select(matrix, 0, self.on_device(places[rows]), out=part)
            else:
                part.copy_(self._standardise(inputs, rows, domain))
        return features

    def _standardise(self, inputs: Inputs, rows: np.ndarray, domain: Domain) -> Tensor:
        pairs = zip(self.scalers, inputs.values(), strict=True)
        parts = [scalers(store.take(rows), domain) for scalers, store in pairs]
        return self.on_device(parts[0] if len(parts) == 1 else np.hstack(parts))

    def _standardise_all(
        self, inputs: Inputs, rows: np.ndarray, domain: Domain
    ) -> tuple[np.ndarray, Tensor]:
        widest = max(inputs.values(), key=lambda store: store.width)
        blocks, matrix = list(row_blocks(widest, rows)), self._empty(len(rows))
        for block, part in zip(blocks, matrix.split([len(b) for b in blocks]), strict=True):
            part.copy_(self._standardise(inputs, block, domain))
        places = np.zeros(len(widest), np.int64)
        places[rows] = np.arange(len(rows))
        return places, matrix

    def _empty(self, rows: int) -> Tensor:
        return self.first.weight.new_empty((rows, self.first.in_features), dtype=self._dtype)


def _topped_up(rows: Batch, wanted: int) -> np.ndarray:
    """The strong rows, and evenly spaced weak ones for as many as they fall short of `wanted`."""
    strong = rows["strong"]
    weak = rows.get("weak", strong[:0])
    count = np.clip(wanted - len(strong), 0, len(weak))
    return np.concatenate([strong, weak[np.linspace(0, len(weak) - 1, count).astype(int)]])


def fit(training: Training, settings: MlpSettings) -> Fitted:
    widths = [store.width for store in training.inputs.values()]
    return train(training, settings, lambda: DenseTrunk(widths, settings))


def Predictor(tensors: Tensors, settings: MlpSettings, encoders: Mapping[str, Path]) -> Network:
    count = sum(name.endswith(".mean") for name in tensors)
    widths = [len(tensors[f"trunk.scalers.{number}.mean"]) for number in range(count)]
    return load_network(DenseTrunk(widths, settings), tensors, settings)
