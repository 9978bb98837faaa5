"""What a trunk provides: it reads vocalisations and turns each into one vector."""

from collections.abc import Iterator, Mapping
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from vcmnet.models.family import Inputs

Domain = Literal["strong", "weak", "unlabelled"]
# Rows of the inputs by domain. A trunk's output follows this order.
Batch = Mapping[Domain, np.ndarray]


class Trunk(nn.Module):
    """The paper's feature extractor. Its buffers and trainable parameters are saved."""

    # The size of the vector that the heads read.
    width: int
    # Whether `embed` returns a loss that needs no labels.
    self_supervised = False

    def prepare(self, inputs: Inputs, rows: Batch) -> None:
        """See all the training rows once, before the first batch."""

    def lengths(self, inputs: Inputs) -> np.ndarray | None:
        """Each row's length, where batches should hold rows of like length."""
        return None

    def embed(
        self, inputs: Inputs, batch: Batch, random: np.random.Generator
    ) -> tuple[Tensor, Tensor | float]:
        """For training: a vector per row, and the trunk's own loss."""
        raise NotImplementedError

    def views(self, inputs: Inputs, rows: np.ndarray) -> Iterator[tuple[np.ndarray, Tensor]]:
        """For prediction: positions in `rows`, and their vectors. A row may have several."""
        raise NotImplementedError

    def learning_rate(self, parameter: str, default: float) -> float:
        """The rate for the parameter of that name. Pretrained layers want a lower one."""
        return default

    def on_device(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(next(self.parameters()).device)
