"""The inputs that a strategy can name. A new feature set is one extractor and one entry here."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Protocol

import numpy as np

from vcmnet.errors import InputError
from vcmnet.features.smile.extractor import Descriptors, Functionals
from vcmnet.features.smile.sets import FEATURE_SETS
from vcmnet.files import PathLike

WAVEFORM = "waveform"


class Extractor(Protocol):
    @property
    def names(self) -> list[str]: ...

    def extract(self, signals: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """For each 16 kHz signal, in order, a float32 vector or a [frames, width] array."""


class Waveform:
    is_sequence = True

    @property
    def names(self) -> list[str]:
        return ["sample"]

    def extract(self, signals: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        return (np.asarray(signal, np.float32)[:, None] for signal in signals)


EXTRACTORS: dict[str, Callable[[], Extractor]] = {
    "compare": lambda: Functionals(FEATURE_SETS["compare"]),
    "egemaps": lambda: Functionals(FEATURE_SETS["egemaps"]),
    "compare_lld": lambda: Descriptors(FEATURE_SETS["compare"]),
    "egemaps_lld": lambda: Descriptors(FEATURE_SETS["egemaps"]),
    WAVEFORM: Waveform,
}


def make_extractor(name: str, encoder_folder: PathLike | None = None) -> Extractor:
    """The extractor of a built-in input, or else of the pretrained encoder in that folder."""
    if name in EXTRACTORS:
        return EXTRACTORS[name]()
    if encoder_folder is None:
        raise InputError(
            f"The input '{name}' is unknown. Use {', '.join(EXTRACTORS)}, or a key of `encoders`."
        )
    from vcmnet.features.encoders import PooledEncoder

    return PooledEncoder(Path(encoder_folder))


def gives_sequences(extractor: Extractor) -> bool:
    return getattr(extractor, "is_sequence", False)
