from typing import Any

import pandas as pd

from vcmnet.export.annotate_next import write_annotate_next
from vcmnet.export.formats import export
from vcmnet.jobs.measures import read_predictions, settings_of, task_of


def write_export(job: Any) -> None:
    export(job.output[0], job.wildcards.format, *_corpus(job))


def choose_next(job: Any) -> None:
    write_annotate_next(job.output[0], *_corpus(job))


def _corpus(job: Any) -> tuple[pd.DataFrame, pd.DataFrame, list[str], Any]:
    sources = pd.read_parquet(job.input.sources)
    return read_predictions(job.input.predictions), sources, list(task_of(job)), settings_of(job)
