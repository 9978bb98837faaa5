from pathlib import Path
from typing import Any

from vcmnet.config.encoders import EncoderSettings
from vcmnet.features.encoders import fetch


def download(job: Any) -> None:
    fetch(EncoderSettings(**job.params.settings), Path(job.output[0]))
