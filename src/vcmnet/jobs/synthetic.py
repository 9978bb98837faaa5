from typing import Any

from vcmnet.config.synthetic import SyntheticSettings
from vcmnet.synthetic.generate import write_corpus


def generate(job: Any) -> None:
    write_corpus(SyntheticSettings(**job.params.settings["synthetic"]), job.params.folder)
