"""The prediction table: a row for every vocalisation, with probabilities or a reason."""

import numpy as np
import pandas as pd

from vcmnet.errors import InputError
from vcmnet.models.family import Inputs
from vcmnet.models.storage import Model


def with_probabilities(
    table: pd.DataFrame, classes: list[str], scored: np.ndarray | slice, probabilities: np.ndarray
) -> pd.DataFrame:
    """Add `predicted` and `p_<class>`, for the rows where `scored` is true."""
    full = np.full((len(table), len(classes)), np.nan)
    full[scored] = probabilities
    predicted = np.full(len(table), "", dtype=object)
    predicted[scored] = np.array(classes, dtype=object)[probabilities.argmax(axis=1)]
    columns = {f"p_{name}": full[:, number] for number, name in enumerate(classes)}
    return table.assign(predicted=predicted.astype(str), **columns)


def is_usable(table: pd.DataFrame) -> np.ndarray:
    return (table["reason"] == "").to_numpy(dtype=bool)


def predict(model: Model, table: pd.DataFrame, inputs: Inputs) -> pd.DataFrame:
    """`inputs` holds the usable rows of `table`, in order."""
    scored = is_usable(table)
    probabilities = model.probabilities(inputs, np.arange(scored.sum()))
    return with_probabilities(table, model.classes, scored, probabilities)


def refuse_synthetic_model(model: Model, table: pd.DataFrame) -> None:
    real = table.loc[~table["synthetic"].astype(bool), "audio"]
    if model.description["synthetic"] and len(real):
        raise InputError(
            f"{real.iloc[0]}: the model `{model.description['strategy']}` was trained on the "
            "synthetic corpus, so its answers on other audio would mean nothing. "
            "Train one on real labels."
        )
