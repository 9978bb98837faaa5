"""The script that every rule runs."""

import os
from pathlib import Path

_SCRIPT = "from vcmnet.jobs.run import run_job\n\nrun_job(snakemake)\n"


def job_script() -> str:
    """Snakemake redoes every output older than its script, so a reinstall would redo everything.

    This copy is dated 1970. Real changes to the code reach Snakemake as digests in `params`.
    """
    path = Path(".snakemake/vcmnet_job.py").absolute()
    if not path.is_file() or path.stat().st_mtime != 1 or path.read_text() != _SCRIPT:
        path.parent.mkdir(exist_ok=True)
        path.write_text(_SCRIPT)
        os.utime(path, (1, 1))
    return str(path)
