"""Building blocks of the trunks and heads."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from vcmnet.features.store import FeatureStore
from vcmnet.models.neural.trunk import Batch, Domain
from vcmnet.models.scaling import Standardiser


def dense_layers(inputs: int, units: int, count: int, dropout: float) -> list[nn.Module]:
    layers: list[nn.Module] = []
    for width in [inputs, *[units] * count][:count]:
        layers += [nn.Linear(width, units), nn.ReLU(), nn.Dropout(dropout)]
    return layers


class _ReversedGradient(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor) -> Tensor:
        return values.view_as(values)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        return -gradient


def reverse_gradient(values: Tensor) -> Tensor:
    """The same values, through which the layers below learn to raise the loss."""
    return _ReversedGradient.apply(values)


class DomainScalers(nn.Module):
    """Standardises each dataset by its own training part. The strong one's figures are saved."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int, bound: float | None) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))
        self._bound = bound
        self._fitted: dict[Domain, Standardiser] = {}

    def fit(self, store: FeatureStore, rows: Batch) -> None:
        self._fitted = {
            domain: Standardiser.fit(store, part, self._bound) for domain, part in rows.items()
        }
        strong = self._fitted.pop("strong")
        self.mean.copy_(torch.from_numpy(strong.mean))
        self.scale.copy_(torch.from_numpy(strong.scale))

    def forward(self, values: np.ndarray, domain: Domain = "strong") -> np.ndarray:
        if domain != "strong":
            return self._fitted[domain](values)
        return Standardiser(self.mean.cpu().numpy(), self.scale.cpu().numpy(), self._bound)(values)
