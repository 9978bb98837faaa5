"""A trunk with the three heads of the 2019 paper, and prediction with it."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from vcmnet.config.neural import NetworkSettings
from vcmnet.models.family import Inputs, Tensors
from vcmnet.models.neural.layers import dense_layers
from vcmnet.models.neural.trunk import Trunk


class Head(nn.Module):
    def __init__(self, width: int, classes: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.hidden = nn.Sequential(
            *dense_layers(width, settings.units, settings.head_layers, settings.dropout)
        )
        self.output = nn.Linear(settings.units if settings.head_layers else width, classes)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.output(self.hidden(vectors))


class Network(nn.Module):
    """`classes` gives the size of each head: strong, and for training also weak and domain."""

    def __init__(self, trunk: Trunk, classes: Mapping[str, int], settings: NetworkSettings) -> None:
        super().__init__()
        self.trunk = trunk
        self.classes = classes["strong"]
        self.heads = nn.ModuleDict(
            {name: Head(trunk.width, count, settings) for name, count in classes.items()}
        )

    @torch.no_grad()
    def twin_heads(self, weak_class_of: Sequence[int]) -> None:
        """Start the strong head as the weak one, so that both pull the trunk the same way."""
        strong, weak = self.heads["strong"], self.heads["weak"]
        assert isinstance(strong, Head) and isinstance(weak, Head)
        strong.hidden.load_state_dict(weak.hidden.state_dict())
        for own, holder in enumerate(weak_class_of):
            if holder >= 0:
                strong.output.weight[own] = weak.output.weight[holder]
                strong.output.bias[own] = weak.output.bias[holder]

    def logits(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        """The strong head's scores, averaged over each row's views."""
        self.eval()
        totals, counts = np.zeros((len(rows), self.classes)), np.zeros((len(rows), 1))
        with torch.no_grad():
            for positions, vectors in self.trunk.views(inputs, rows):
                np.add.at(totals, positions, self.heads["strong"](vectors).cpu().numpy())
                np.add.at(counts, positions, 1)
        return (totals / counts).astype(np.float32)

    def learnt(self) -> dict[str, Tensor]:
        """The live tensors that training changes: all but the frozen parameters."""
        frozen = {name for name, value in self.named_parameters() if not value.requires_grad}
        return {name: value for name, value in self.state_dict().items() if name not in frozen}

    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        for name, value in self.learnt().items():
            value.copy_(tensors[name])

    def tensors(self) -> Tensors:
        """What prediction needs."""
        return {
            name: value.cpu().contiguous().numpy().copy()
            for name, value in self.learnt().items()
            if name.startswith(("trunk.", "heads.strong."))
        }


def load_network(trunk: Trunk, tensors: Tensors, settings: NetworkSettings) -> Network:
    """The predictor for a fresh trunk and the tensors that training gave."""
    network = Network(trunk, {"strong": len(tensors["heads.strong.output.bias"])}, settings)
    network.restore({name: torch.tensor(value) for name, value in tensors.items()})
    return network.eval()
