"""Carrying on after a kill, a full disk or a damaged file, with no flags to remember."""

from collections.abc import Iterable, Iterator
from typing import Any

from vcmnet.files import PathLike
from vcmnet.jobs.seals import is_intact, is_stale, seal, sealed_outputs
from vcmnet.planning.digests import digest


def seal_job(job: Any) -> None:
    seal(job.output, _params_digest(job))


def recover(workflow: Any, folders: Iterable[PathLike]) -> None:
    """Have Snakemake's `workflow` remake what is damaged, stale or unfinished under `folders`."""
    if not workflow.is_main_process:
        return
    from snakemake.logging import logger
    from snakemake.settings.enums import RerunTrigger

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
        if RerunTrigger.PARAMS in workflow.rerun_triggers:
            _force_stale_outputs(workflow.dag)

    workflow._prepare_dag = prepare_dag_and_recover


def _force_stale_outputs(dag: Any) -> None:
    """Snakemake compares params with its records in .snakemake. Those know nothing of a cache
    that was copied or is shared, and are gone once that folder is deleted."""
    update_needrun = dag.update_needrun

    async def force_and_update(*args: Any, **kwargs: Any) -> None:
        dag.update_needrun = update_needrun
        for job in dag.jobs:
            if job.output and is_stale(str(job.output[0]), _params_digest(job)):
                dag.forcefiles.add(str(job.output[0]))
        await update_needrun(*args, **kwargs)

    dag.update_needrun = force_and_update


def _params_digest(job: Any) -> str:
    return digest(dict(job.params.items()))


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
