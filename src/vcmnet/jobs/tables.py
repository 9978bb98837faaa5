from pathlib import Path
from typing import Any

import pandas as pd

from vcmnet.features.wide import write_wide
from vcmnet.files import atomic
from vcmnet.segments import write_clips


def feature_table(job: Any) -> None:
    table = pd.read_parquet(job.input.vocalisations)
    shards = {Path(path).stem: path for path in job.input.shards}
    write_wide(job.output[0], job.wildcards.name, table, shards)


def clips(job: Any) -> None:
    with atomic(job.output[0]) as scratch:
        write_clips(pd.read_parquet(job.input.vocalisations), scratch)
