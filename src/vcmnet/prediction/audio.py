"""Classify straight from audio, with nothing stored on the way."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from vcmnet.features import make_extractor
from vcmnet.features.store import FeatureStore
from vcmnet.models.storage import Model
from vcmnet.prediction.table import refuse_synthetic_model, usable, with_probabilities
from vcmnet.segments import cut_signals

# Enough for an encoder to fill batches of similar length, while memory stays small.
_VOCALISATIONS_AT_ONCE = 1024


def predict_from_audio(model: Model, table: pd.DataFrame) -> pd.DataFrame:
    refuse_synthetic_model(model, table)
    scored = usable(table)
    blocks = [np.empty((0, len(model.classes))), *_probabilities(model, table[scored])]
    return with_probabilities(table, model.classes, scored, np.concatenate(blocks))


def _probabilities(model: Model, table: pd.DataFrame) -> Iterator[np.ndarray]:
    extractors = {n: make_extractor(n, model.encoders.get(n)) for n in model.strategy.input}
    signals = cut_signals(table)
    while block := list(islice(signals, _VOCALISATIONS_AT_ONCE)):
        inputs = {
            name: FeatureStore.from_arrays(extractor.extract(block), extractor.names)
            for name, extractor in extractors.items()
        }
        yield model.probabilities(inputs, np.arange(len(block)))
