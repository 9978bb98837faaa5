"""The 2018 paper's end-to-end model: convolutions on chunks of the waveform, then GRU layers."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, max_pool2d, pad

from vcmnet.audio import SAMPLE_RATE
from vcmnet.config.neural import Convolution, EndToEndSettings
from vcmnet.models.family import Fitted, Tensors, Training
from vcmnet.models.neural.loop import train
from vcmnet.models.neural.network import Network, load_network
from vcmnet.models.neural.sequences import LastState, SequenceTrunk
from vcmnet.models.neural.trunk import Domain

# Compression is linear below this share of a piece's level, and logarithmic above.
COMPRESSION_KNEE = 0.01
SILENCE = 1e-6


class ConvolutionBlock(nn.Module):
    """Convolution, max pooling and ReLU on [chunks, channels, 1, steps]."""

    def __init__(self, channels: int, shape: Convolution) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(channels, shape.filters, shape.width)
        nn.init.zeros_(self.convolution.get_parameter("bias"))
        self._shape = shape

    def steps_from(self, steps: int) -> int:
        return -(-steps // (self._shape.stride * self._shape.pool))

    def forward(self, chunks: Tensor) -> Tensor:
        width, stride, pool = self._shape.width, self._shape.stride, self._shape.pool
        # As images with the channels last, for which PyTorch has its fast CPU kernels.
        padded = pad(chunks, ((width - 1) // 2, width // 2))
        filtered = conv2d(
            padded.contiguous(memory_format=torch.channels_last),
            self.convolution.weight.unsqueeze(2).to(memory_format=torch.channels_last),
            self.convolution.bias,
            stride=(1, stride),
        )
        return max_pool2d(filtered, (1, pool), ceil_mode=True).relu()


class WaveformTrunk(SequenceTrunk):
    def __init__(self, settings: EndToEndSettings) -> None:
        super().__init__(SAMPLE_RATE, settings.window_ms)
        self.width = settings.units
        self._chunk = settings.chunk_ms * SAMPLE_RATE // 1000
        self._compress = settings.compress
        self.blocks = nn.ModuleList()
        channels, steps = 1, self._chunk
        for shape in settings.convolutions:
            block = ConvolutionBlock(channels, shape)
            self.blocks.append(block)
            channels, steps = shape.filters, block.steps_from(steps)
        self.recurrent = LastState(
            channels * steps, settings.units, settings.layers, settings.dropout
        )

    def transform(
        self, piece: np.ndarray, domain: Domain, random: np.random.Generator | None
    ) -> np.ndarray:
        # Each piece by its own level: recorders differ in gain.
        return (piece - piece.mean()) / (piece.std() + SILENCE)

    def encode(self, padded: Tensor, lengths: Tensor) -> Tensor:
        samples = pad(padded.squeeze(2), (0, -padded.shape[1] % self._chunk))
        chunks = samples.reshape(len(samples), -1, self._chunk)
        counts = (lengths + self._chunk - 1) // self._chunk
        is_real = torch.arange(chunks.shape[1], device=chunks.device) < counts[:, None]
        features = self._convolve(chunks[is_real])
        sequences = features.new_zeros((*is_real.shape, features.shape[1]))
        sequences[is_real] = features
        return self.recurrent(sequences, counts)

    def _convolve(self, chunks: Tensor) -> Tensor:
        first, *others = self.blocks
        features = first(chunks[:, None, None, :])
        if self._compress:
            features = torch.log(features + COMPRESSION_KNEE)
        for block in others:
            features = block(features)
        return features.flatten(1)


def fit(training: Training, settings: EndToEndSettings) -> Fitted:
    return train(training, settings, lambda: WaveformTrunk(settings))


def Predictor(
    tensors: Tensors, settings: EndToEndSettings, encoders: Mapping[str, Path]
) -> Network:
    return load_network(WaveformTrunk(settings), tensors, settings)
