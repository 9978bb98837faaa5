import logging
from typing import Any

import pandas as pd

from vcmnet.config.splits import SplitSettings
from vcmnet.partitions import missing_classes, split_main
from vcmnet.tables import write_csv, write_parquet

log = logging.getLogger(__name__)


def partition(job: Any) -> None:
    settings = job.params.settings
    table = split_main(
        pd.read_parquet(job.input.vocalisations),
        settings["task"],
        settings["weak_task"],
        SplitSettings(**settings["split"]),
        settings["seed"],
    )
    for problem in missing_classes(table, list(settings["task"])):
        log.warning(problem)
    write_parquet(job.output.partitions, table)
    write_csv(job.output.account, table.drop(columns=["unit", "audio", "imposed", "content_key"]))
