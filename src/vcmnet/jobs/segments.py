from typing import Any

from vcmnet.config.readers import ReaderSettings
from vcmnet.config.segments import SegmentSettings
from vcmnet.files import write_json
from vcmnet.planning.reuse import boundaries_digest, fingerprints
from vcmnet.planning.units import sources_of
from vcmnet.segments import screen
from vcmnet.synthetic.layout import is_synthetic
from vcmnet.tables import write_parquet


def read(job: Any) -> None:
    reading, settings = job.params.reading, job.params.settings
    readers = ReaderSettings(**settings["readers"])
    receipt = fingerprints(reading, settings["readers"], settings["segments"])
    table, facts = screen(sources_of(reading), readers, SegmentSettings(**settings["segments"]))
    for audio, known in facts.items():
        known["synthetic"] = is_synthetic(audio)
    receipt["boundaries"] = boundaries_digest(reading, readers)
    write_parquet(job.output.segments, table)
    write_json(job.output.facts, {"receipt": receipt, "audio": facts})
