from pathlib import Path
from shutil import copyfile
from typing import Any

import pandas as pd

from vcmnet.features.shards import write_shard
from vcmnet.files import atomic, read_json, write_json
from vcmnet.jobs.seals import is_intact


def extract(job: Any) -> None:
    receipt = _receipt(job)
    by_product = _by_product(job, receipt)
    if by_product:
        with atomic(job.output.shard) as scratch:
            copyfile(by_product, scratch)
    else:
        write_shard(
            job.output.shard,
            job.params.name,
            pd.read_parquet(job.input.segments),
            encoder_folder=Path(job.input.encoder[0]) if job.input.encoder else None,
            functionals_path=job.output.get("functionals"),
        )
    write_json(job.output.receipt, receipt)


def _receipt(job: Any) -> dict[str, str]:
    read = read_json(job.input.facts)["receipt"]
    return {"sound": read["sound"], "boundaries": read["boundaries"], "code": job.params.code}


def _by_product(job: Any, receipt: dict[str, str]) -> Path | None:
    """The functionals that came out of the same pass as these vocalisations' frames, if any did."""
    if "frames" not in job.params.keys():  # noqa: SIM118
        return None
    made_from, functionals = (Path(job.params.frames + end) for end in (".json", ".pooled.parquet"))
    present = all(path.is_file() and is_intact(path) for path in (made_from, functionals))
    return functionals if present and read_json(made_from) == receipt else None
