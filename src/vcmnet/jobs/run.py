"""Run one job: its log, its progress, and errors that a user can read."""

import importlib
import logging
import sys
import time
from typing import Any

from vcmnet.errors import InputError
from vcmnet.jobs.recovery import seal_job

_SECONDS_BETWEEN_PROGRESS_LINES = 15


def run_job(job: Any) -> None:
    """Call the function that the rule names in `params.job`, such as `models.train_trial`."""
    log = _start_log(job)
    module, _, function = job.params.job.rpartition(".")
    try:
        getattr(importlib.import_module(f"vcmnet.jobs.{module}"), function)(job)
        seal_job(job)
    except (InputError, OSError) as error:
        log.error("%s", error)
        sys.exit(1)
    except Exception:
        log.exception("This is a fault in vcmnet. Please report it.")
        sys.exit(1)
    log.debug("Finished.")


def _start_log(job: Any) -> logging.Logger:
    """All goes to the rule's log. Warnings, and progress now and then, reach the terminal."""
    to_file = logging.FileHandler(job.log[0], mode="w", encoding="utf-8")
    to_file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    to_terminal = logging.StreamHandler()
    to_terminal.setFormatter(
        logging.Formatter(f"{' '.join([job.rule, *job.wildcards])}: %(message)s")
    )
    to_terminal.addFilter(_Occasionally())
    log = logging.getLogger("vcmnet")
    log.handlers = [to_file, to_terminal]
    log.propagate = False
    log.setLevel(logging.DEBUG)
    return log


class _Occasionally(logging.Filter):
    def __init__(self) -> None:
        super().__init__()
        self.last_shown = time.time()

    def filter(self, record: logging.LogRecord) -> bool:
        due = record.created - self.last_shown > _SECONDS_BETWEEN_PROGRESS_LINES
        shown = record.levelno >= (logging.INFO if due else logging.WARNING)
        if shown:
            self.last_shown = record.created
        return shown
