"""Writing tables: Parquet for programs, CSV for spreadsheets."""

import re

import pandas as pd

from vcmnet.files import PathLike, atomic

_FORMULA_START = re.compile(r"[\t\r]|\s*[=+\-@]")


def write_parquet(path: PathLike, table: pd.DataFrame) -> None:
    with atomic(path) as scratch:
        table.to_parquet(scratch, index=False)


def csv_text(table: pd.DataFrame) -> str:
    """CSV in which users' text stays text: a cell like a formula gains a leading apostrophe."""
    safe = table.rename(columns=_inert)
    for column in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[column]):
            safe[column] = safe[column].map(_inert)
    return str(safe.to_csv(index=False, lineterminator="\n", float_format="%.10g"))


def write_csv(path: PathLike, table: pd.DataFrame) -> None:
    with atomic(path) as scratch:
        scratch.write_text(csv_text(table), encoding="utf-8")


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA_START.match(cell) else cell
