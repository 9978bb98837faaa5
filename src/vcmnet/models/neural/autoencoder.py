"""The 2019 network with a decoder, through which unlabelled vocalisations also train the trunk."""

from dataclasses import replace

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import linear, mse_loss

from vcmnet.config.neural import AutoencoderSettings
from vcmnet.models.family import Fitted, Inputs, Training
from vcmnet.models.neural.layers import dense_layers
from vcmnet.models.neural.loop import train
from vcmnet.models.neural.mlp import DenseTrunk, Predictor
from vcmnet.models.neural.trunk import Batch

__all__ = ["Predictor", "fit"]


class ReconstructingTrunk(DenseTrunk):
    self_supervised = True

    def __init__(self, widths: list[int], settings: AutoencoderSettings) -> None:
        super().__init__(widths, settings)
        self.decoder_hidden = nn.Sequential(
            *dense_layers(settings.units, settings.units, settings.head_layers, dropout=0)
        )
        self.decoder_output = nn.Linear(settings.units, sum(widths))
        self._reconstruction = settings.reconstruction

    def embed(
        self, inputs: Inputs, batch: Batch, random: np.random.Generator
    ) -> tuple[Tensor, Tensor]:
        features = self.read_batch(inputs, batch)
        vectors = self.encode(features)
        operands = (self.decoder_hidden(vectors), *self.decoder_output.parameters())
        rebuilt = linear(*(operand.to(features.dtype) for operand in operands))
        return vectors, self._reconstruction * mse_loss(rebuilt, features).float()


def fit(training: Training, settings: AutoencoderSettings) -> Fitted:
    widths = [store.width for store in training.inputs.values()]
    fitted = train(training, settings, lambda: ReconstructingTrunk(widths, settings))
    # Prediction has no use for the decoder.
    tensors = {k: v for k, v in fitted.tensors.items() if not k.startswith("trunk.decoder")}
    return replace(fitted, tensors=tensors)
