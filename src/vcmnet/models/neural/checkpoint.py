"""The state of training after an epoch, so that a killed job goes on from there."""

import hashlib
import json
import logging
import time
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from vcmnet.config.neural import NetworkSettings
from vcmnet.files import atomic
from vcmnet.models.family import Training
from vcmnet.models.scaling import row_blocks

log = logging.getLogger(__name__)

# Quicker epochs are cheaper to redo than to save.
SAVE_EVERY_SECONDS = 1.0
FINGERPRINT_ROWS = 64

State = Mapping[str, Mapping[str, Tensor]]


class Checkpoint:
    """Saves and restores `state`, which is groups of live tensors, with the history."""

    def __init__(self, training: Training, settings: NetworkSettings, state: State) -> None:
        self._path = training.checkpoints / "epoch.safetensors"
        self._fingerprint = _fingerprint(training, settings)
        self._tensors = {
            f"{group}/{name}": value
            for group, tensors in state.items()
            for name, value in tensors.items()
        }
        self._saved_at = time.monotonic()

    def resume(self) -> list[dict[str, float]]:
        """The history so far. It is empty unless a sound checkpoint of this very fit exists."""
        if not self._path.exists():
            return []
        try:
            with safe_open(self._path, framework="pt") as file:
                metadata = file.metadata() or {}
                saved = {name: file.get_tensor(name) for name in self._tensors}
        except SafetensorError:
            metadata, saved = {}, {}
        history = metadata.get("history", "")
        if metadata.get("digest") != self._digest(saved, history):
            log.warning("The checkpoint is damaged or from other inputs: training starts again.")
            return []
        for name, value in self._tensors.items():
            value.copy_(saved[name])
        epochs = json.loads(history)
        log.info("Resuming after epoch %d.", len(epochs))
        return epochs

    def save(self, history: list[dict[str, float]]) -> None:
        if time.monotonic() - self._saved_at < SAVE_EVERY_SECONDS:
            return
        tensors = {name: value.cpu().contiguous() for name, value in self._tensors.items()}
        text = json.dumps(history)
        with atomic(self._path) as scratch:
            save_file(tensors, scratch, {"history": text, "digest": self._digest(tensors, text)})
        self._saved_at = time.monotonic()

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

    def _digest(self, tensors: Mapping[str, Tensor], history: str) -> str:
        digest = hashlib.sha256(self._fingerprint + history.encode())
        for value in tensors.values():
            digest.update(value.reshape(-1).view(torch.uint8).numpy().data)
        return digest.hexdigest()


def _fingerprint(training: Training, settings: NetworkSettings) -> bytes:
    """Changes with the settings, the code, the rows, their labels and a sample of features."""
    described = (settings, training.objective, training.seed, training.classes, torch.__version__)
    digest = hashlib.sha256(repr(described).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    for examples in (training.train, training.dev, training.weak, training.unlabelled):
        digest.update(examples.rows.tobytes() + examples.targets.tobytes())
        sample = examples.rows[:: len(examples) // FINGERPRINT_ROWS + 1]
        for store in training.inputs.values():
            for block in row_blocks(store, sample):
                for features in store.take(block):
                    digest.update(features.tobytes())
    return digest.digest()
