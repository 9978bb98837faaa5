"""Classify infant vocalisations in daylong recordings, and measure them per child."""

import importlib
from typing import Any

# Loaded on first use, because they bring in pandas and the command line must start quickly.
_PUBLIC = {
    "classify": "prediction.recording",
    "load_config": "config.load",
    "load_model": "models.storage",
    "InputError": "errors",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"vcmnet.{_PUBLIC[name]}"), name)
