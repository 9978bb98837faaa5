"""Memory and time for a job. Both grow with its inputs, and with each further attempt."""

import os
from collections.abc import Callable
from typing import Any

Resource = Callable[..., int]


def allowance(base: int, per_input_gb: int = 0, most: int | None = None) -> Resource:
    # Snakemake passes these arguments by name.
    def amount(wildcards: Any, input: Any, attempt: int) -> int:
        paths = [str(path) for path in input] if per_input_gb else []
        gigabytes = sum(os.path.getsize(path) for path in paths if os.path.isfile(path)) / 1e9
        first = base + round(per_input_gb * gigabytes)
        return min(first, most or first) * attempt

    return amount
