from pathlib import Path
from typing import Any

import pandas as pd

from vcmnet.files import read_json
from vcmnet.jobs.measures import COUNTED_COLUMNS, read_predictions
from vcmnet.report.page import write_page
from vcmnet.report.run import Evaluation, Measures, Run


def write_report(job: Any) -> None:
    evaluations: dict[str, dict[str, Evaluation]] = {}
    for scores, scored in zip(job.input.scores, job.input.scored, strict=True):
        strategy, _, name = Path(scores).stem.rpartition("_")
        evaluation = Evaluation(read_json(scores), pd.read_parquet(scored))
        evaluations.setdefault(name, {})[strategy] = evaluation
    run = Run(
        settings=job.params.contents["settings"],
        notes=job.params.contents["notes"],
        vocalisations=pd.read_parquet(job.input.vocalisations),
        sources=pd.read_parquet(job.input.sources),
        models={Path(path).name: read_json(Path(path, "model.json")) for path in job.input.models},
        evaluations=evaluations,
        measures=_measures(job) if job.input.get("measures") else None,
    )
    write_page(run, job.output.page, job.output.tables, job.output.figures)


def _measures(job: Any) -> Measures:
    return Measures(
        # As text, so that a child called 007 or NA keeps that name.
        children=pd.read_csv(job.input.measures, dtype=str, keep_default_na=False),
        validation=pd.read_csv(job.input.validation, converters={"child": str, "segments": str}),
        summary=pd.read_csv(job.input.validation_summary, converters={"segments": str}),
        systems=read_json(job.input.systems),
        predictions=read_predictions(job.input.predictions, COUNTED_COLUMNS),
    )
