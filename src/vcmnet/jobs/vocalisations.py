from pathlib import Path
from typing import Any

import pandas as pd

from vcmnet.config.load import load_config
from vcmnet.errors import InputError
from vcmnet.files import read_json
from vcmnet.planning.sources import corpus_sources
from vcmnet.planning.units import group_units
from vcmnet.segments.joining import shared_audio, source_table, vocalisation_table
from vcmnet.tables import write_parquet


def by_unit(paths: list[str]) -> dict[str, str]:
    return {Path(path).stem: path for path in paths}


def collect(job: Any) -> None:
    config = load_config(job.config)
    grouped = group_units(corpus_sources(config), config.cache)
    units = {name: unit.sources for name, unit in grouped.items()}
    facts = {unit: read_json(path)["audio"] for unit, path in by_unit(job.input.facts).items()}
    if units.keys() != facts.keys():
        raise InputError("The recordings table changed during this run. Start the run again.")
    if problems := list(shared_audio(units, facts)):
        raise InputError(*problems)
    table = source_table(units, facts)
    segments = {unit: pd.read_parquet(path) for unit, path in by_unit(job.input.segments).items()}
    write_parquet(job.output.sources, table.drop(columns="clip_label"))
    write_parquet(job.output.vocalisations, vocalisation_table(table, segments))
