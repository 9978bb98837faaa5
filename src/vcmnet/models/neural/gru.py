"""The 2018 paper's dynamic model: GRU layers over low-level descriptors."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from torch import Tensor

from vcmnet.config.neural import GruSettings
from vcmnet.models.family import Fitted, Inputs, Tensors, Training
from vcmnet.models.neural.layers import DomainScalers
from vcmnet.models.neural.loop import train
from vcmnet.models.neural.network import Network, load_network
from vcmnet.models.neural.sequences import LastState, SequenceTrunk, only_store
from vcmnet.models.neural.trunk import Batch, Domain

# openSMILE gives its descriptors every 10 ms.
FRAMES_PER_SECOND = 100


class GruTrunk(SequenceTrunk):
    def __init__(self, descriptors: int, settings: GruSettings) -> None:
        super().__init__(FRAMES_PER_SECOND, settings.window_ms)
        self.width = settings.units
        self.scalers = DomainScalers(descriptors, settings.bound)
        self.recurrent = LastState(descriptors, settings.units, settings.layers, settings.dropout)

    def prepare(self, inputs: Inputs, rows: Batch) -> None:
        self.scalers.fit(only_store(inputs), rows)

    def transform(
        self, piece: np.ndarray, domain: Domain, random: np.random.Generator | None
    ) -> np.ndarray:
        return self.scalers(piece, domain)

    def encode(self, padded: Tensor, lengths: Tensor) -> Tensor:
        return self.recurrent(padded, lengths)


def fit(training: Training, settings: GruSettings) -> Fitted:
    return train(training, settings, lambda: GruTrunk(only_store(training.inputs).width, settings))


def Predictor(tensors: Tensors, settings: GruSettings, encoders: Mapping[str, Path]) -> Network:
    return load_network(GruTrunk(len(tensors["trunk.scalers.mean"]), settings), tensors, settings)
