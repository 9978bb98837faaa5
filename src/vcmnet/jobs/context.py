"""What the jobs that train or apply a model all take from their rule."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from vcmnet.config.strategies import Strategy
from vcmnet.features.store import load_store
from vcmnet.files import remove
from vcmnet.models.family import Inputs
from vcmnet.models.training import Recipe
from vcmnet.planning.digests import LIBRARIES, digest, library_version, stat_digest


def recipe_of(job: Any, seed_offset: int = 0) -> Recipe:
    given = job.params.recipe
    return Recipe(
        name=given["name"],
        strategy=Strategy(**given["strategy"]),
        task=given["task"],
        weak_task=given["weak_task"],
        seed=given["seed"] + seed_offset,
        device=given["device"],
        encoders=encoders_of(job),
    )


def encoders_of(job: Any) -> dict[str, Path]:
    return {_input_name(Path(folder)): Path(folder) for folder in job.input.encoders}


def load_inputs(job: Any, names: list[str], table: pd.DataFrame) -> Inputs:
    """The named inputs for the rows of `table`, from the shards that the rule lists."""
    shards: dict[str, dict[str, Path]] = {name: {} for name in names}
    for path in map(Path, job.input.shards):
        shards[_input_name(path.parent)][path.stem] = path
    return {name: load_store(name, table, shards[name]) for name in names}


def _input_name(folder: Path) -> str:
    return folder.name.partition("-")[0]


@contextmanager
def checkpoints(job: Any) -> Iterator[Path]:
    """A folder that outlives a killed job, for as long as its inputs and settings stay the same."""
    output = Path(job.output[0])
    parent = output.with_name(f".checkpoints.{output.name}")
    folder = parent / digest([dict(job.params.items()), stat_digest(job.input)])
    if not folder.is_dir():
        remove(parent)
        folder.mkdir(parents=True)
    yield folder
    remove(parent)


def provenance(job: Any, table: pd.DataFrame) -> dict[str, Any]:
    """Settings, versions and a digest of the data. No path and no child's id."""
    columns = ["recording", "child", "supervision", "onset_ms", "offset_ms", "label"]
    rows = pd.util.hash_pandas_object(table[columns], index=False)
    return {
        "settings": job.params.recipe | job.params.splitting,
        "versions": {"vcmnet": version("vcmnet"), "python": platform.python_version()}
        | {library: library_version(library) for library in LIBRARIES},
        "code_digest": job.params.code,
        "data_digest": digest([rows.tolist(), sorted(set(table["content_key"]))]),
    }
