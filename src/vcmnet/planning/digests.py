"""Digests of the things whose changes Snakemake cannot see: our source, libraries, users' files."""

import hashlib
import importlib.metadata
import json
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from vcmnet.location import PACKAGE

# Import name -> distribution, for the libraries that can change a result.
LIBRARIES = {
    "numpy": "numpy",
    "opensmile": "opensmile",
    "praatio": "praatio",
    "pympi": "pympi-ling",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "soundfile": "soundfile",
    "soxr": "soxr",
    "torch": "torch",
    "transformers": "transformers",
}
# Settings reach a job as values, and the planner decides only which jobs run.
_WITHOUT_EFFECT = ("config", "planning", "errors", "files")
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
# Registries name the modules that they load late as strings.
_NAMED_MODULE = re.compile(r'"(vcmnet\.[\w.]+)')
_LARGEST_HASHED_BYTES = 1_000_000


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


@cache
def code_digest(*modules: str, without: tuple[str, ...] = ()) -> str:
    """Covers these modules of ours, all that they import, and those libraries' versions."""
    ignored = tuple(f"vcmnet.{name}." for name in _WITHOUT_EFFECT + without)
    parts: dict[str, str] = {}
    waiting = [f"vcmnet.{module}" for module in modules]
    while waiting:
        name = waiting.pop()
        if name in parts or f"{name}.".startswith(ignored):
            continue
        if (library := name.partition(".")[0]) in LIBRARIES:
            parts[library] = library_version(library)
        elif name.startswith("vcmnet.") and (found := _module(name)):
            parts[name], imported = found
            waiting += imported
    return digest(sorted(parts.items()))


@cache
def library_version(library: str) -> str:
    return importlib.metadata.version(LIBRARIES[library])


@cache
def _module(name: str) -> tuple[str, list[str]] | None:
    """The digest of a module's files and the names that it imports."""
    stem = PACKAGE.joinpath(*name.split(".")[1:])
    path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    if not path.is_file():
        return None
    source = path.read_text(encoding="utf-8")
    imported = _NAMED_MODULE.findall(source)
    for package, members, plain in _IMPORT.findall(source):
        imported += [plain or package, *(f"{package}.{m}" for m in re.findall(r"\w+", members))]
    return digest([source, *_data_files(path.parent)]), imported


@cache
def _data_files(folder: Path) -> list[str]:
    """Templates and the like, which count as part of the modules beside them."""
    return [
        hashlib.sha256(path.read_bytes()).hexdigest()
        for path in sorted(folder.glob("[!.]*.*")) + sorted(folder.glob("templates/*"))
        if path.suffix != ".py" and path.is_file()
    ]


def stat_digest(paths: Iterable[str]) -> str:
    """Changes when a file is replaced, even by an older one, without reading it."""
    return digest([_stat(path) for path in paths])


def content_digest(path: str) -> str:
    """As `stat_digest`, but a small file that was only copied or saved again stays the same."""
    stat = _stat(path)
    if stat is None or stat[0] > _LARGEST_HASHED_BYTES or not os.path.isfile(path):
        return digest(stat)
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]


def _stat(path: str) -> tuple[int, int] | None:
    try:
        stat = os.stat(path)
    except OSError:
        return None  # The job that reads the file explains what is wrong with it.
    return stat.st_size, stat.st_mtime_ns
