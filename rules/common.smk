import re
import sys

from vcmnet.errors import InputError
from vcmnet.jobs.recovery import recover
from vcmnet.planning.allowances import allowance
from vcmnet.planning.digests import code_digest
from vcmnet.planning.launcher import job_script
from vcmnet.planning.plan import Plan


def explained(function, *arguments):
    """Stop on a problem that the user can fix with its message alone, and no traceback."""
    try:
        return function(*arguments)
    except InputError as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


plan = explained(Plan, config)

RESULTS = plan.results
CACHE = plan.cache
VOCALISATIONS = f"{RESULTS}/vocalisations.parquet"
PARTITIONS = f"{RESULTS}/partitions.parquet"
ENV = "../envs/vcmnet.yaml"
# Every rule runs this script, which calls the function of `vcmnet.jobs` named in `params.job`.
JOB = job_script()

recover(workflow, [CACHE, RESULTS])


wildcard_constraints:
    unit=r"\w*-[0-9a-f]{12}",
    strategy=one_of(plan.config.strategies),
    trial=r"\d+",
    repeat=r"\d+",
