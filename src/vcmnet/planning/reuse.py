"""Decide whether features outlive an edit to their annotation.

Snakemake reruns all that follows a job. A corrected label reruns the reader but moves no boundary,
so the planner compares boundaries itself, with receipts that the jobs leave beside their outputs.
"""

from functools import cache
from pathlib import Path
from typing import Any

from vcmnet.config.readers import ReaderSettings
from vcmnet.corpus import read_source
from vcmnet.errors import InputError
from vcmnet.files import read_json
from vcmnet.planning.digests import code_digest, content_digest, digest, stat_digest
from vcmnet.planning.units import Reading, sources_of

Receipt = dict[str, str]


@cache
def reader_code() -> str:
    return code_digest("jobs.segments", without=("synthetic", "tables"))


def fingerprints(reading: Reading, readers: dict[str, Any], limits: dict[str, Any]) -> Receipt:
    """`sound` covers all that shapes the cut signals except their boundaries."""
    annotation = reading["annotation"]
    return {
        "sound": digest([stat_digest(reading["audio"]), limits, reader_code()]),
        "annotation": annotation and digest([content_digest(annotation), readers]),
    }


def boundaries_digest(reading: Reading, readers: ReaderSettings) -> str:
    if not reading["annotation"]:
        return ""
    segments = read_source(sources_of(reading)[0], readers).segments
    return digest(sorted({(s.onset_ms, s.offset_ms, s.problem) for s in segments}))


def features_hold(
    reading: Reading, now: Receipt, readers: ReaderSettings, segments: str, features: str
) -> bool:
    """`segments` and `features` are the paths of those two stages' receipts."""
    if not (Path(features).is_file() and Path(segments).is_file()):
        return False
    try:
        made_from, last_read = read_json(features), read_json(segments)["receipt"]
        if made_from["sound"] != now["sound"]:
            return False
        if last_read["annotation"] == now["annotation"]:
            return bool(made_from["boundaries"] == last_read["boundaries"])
        return bool(made_from["boundaries"] == boundaries_digest(reading, readers))
    except (InputError, ValueError):
        return False  # The reader's job reports a broken annotation.
