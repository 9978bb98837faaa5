"""Carrying on after a kill, a full disk or a damaged file, with no flags to remember."""

from collections.abc import Iterable, Iterator
from typing import Any

from vcmnet.files import PathLike
from vcmnet.jobs.seals import is_intact, seal, sealed_outputs

__all__ = ["recover", "seal"]


def recover(workflow: Any, folders: Iterable[PathLike]) -> None:
    """Have Snakemake's `workflow` remake what is damaged or unfinished under `folders`."""
    if not workflow.is_main_process:
        return
    from snakemake.logging import logger

    from vcmnet.jobs.locks import mark_run, release_dead_lock

    # Snakemake has no hook between reading the Snakefile and planning the jobs. Forcing a job
    # there deletes nothing, so a dry run stays harmless and shows what would be remade.
    prepare_dag = workflow._prepare_dag
    folders = list(dict.fromkeys(folders))

    def prepare_dag_and_recover(*args: Any, **kwargs: Any) -> None:
        prepare_dag(*args, **kwargs)
        release_dead_lock(workflow.persistence.path, logger.warning)
        mark_run(workflow.persistence.path)
        workflow.dag_settings.force_incomplete = True
        workflow.dag.forcefiles.update(_lost_outputs(folders))

    workflow._prepare_dag = prepare_dag_and_recover


def _lost_outputs(folders: Iterable[PathLike]) -> Iterator[str]:
    from snakemake.logging import logger

    for folder in folders:
        for output in sealed_outputs(folder):
            if not output.exists():
                # A failed job loses its output, yet Snakemake records its new settings as done,
                # and would then accept results that were made under the old ones.
                yield str(output)
            elif not is_intact(output):
                logger.warning(f"{output} is damaged. It is made again when a target needs it.")
                yield str(output)
