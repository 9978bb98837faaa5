"""The readers by name, and the one way to call them."""

import logging
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from vcmnet.annotations.csv import peek_layout, read_csv
from vcmnet.annotations.eaf import read_eaf
from vcmnet.annotations.its import read_its
from vcmnet.annotations.limits import check_vocalisations
from vcmnet.annotations.request import Request
from vcmnet.annotations.rttm import read_rttm
from vcmnet.annotations.segment import Annotation, Segment
from vcmnet.annotations.textgrid import read_textgrid
from vcmnet.config.readers import ReaderSettings
from vcmnet.files import PathLike

logger = logging.getLogger(__name__)

FORMATS: dict[str, Callable[[Request], Annotation]] = {
    "eaf": read_eaf,
    "its": read_its,
    "textgrid": read_textgrid,
    "rttm": read_rttm,
    "vcm": read_rttm,
    "vtc_csv": read_csv,
    "csv": read_csv,
    "childproject": read_csv,
}
EXTENSIONS = (".eaf", ".its", ".textgrid", ".rttm", ".vcm", ".csv", ".tsv")
UNKNOWN_FORMAT = f"Use a file that ends in {', '.join(EXTENSIONS)}, or name its format."


def format_of(path: PathLike) -> str:
    """The format that the extension names, or "". Only a table is opened, for its header."""
    extension = os.path.splitext(path)[1].lower()
    if extension in (".csv", ".tsv"):
        return peek_layout(Path(path)) or "csv"
    return extension[1:] if extension in EXTENSIONS else ""


def read_annotation(
    path: PathLike,
    settings: ReaderSettings,
    format: str = "",
    filter: str = "",
    *,
    audio: PathLike = "",
    time_seek_ms: int = 0,
) -> Annotation:
    """The key child's vocalisations in time order. The file's notes are also logged.

    `filter` picks a recording from an RTTM or ITS file that covers several. `audio` is never
    opened: its name picks an RTTM's recording or an EAF's linked media.
    """
    request = Request(Path(path), settings, filter, os.fspath(audio), time_seek_ms)
    reader = FORMATS.get(format or format_of(path))
    if reader is None:
        raise request.error(f"its format is not one of {', '.join(FORMATS)}. {UNKNOWN_FORMAT}")
    try:
        annotation = reader(request)
        check_vocalisations(len(annotation.segments))
    except ValueError as error:
        raise request.error(str(error)) from None
    segments = _flag_faults(annotation.segments)
    for problem, count in Counter(segment.problem for segment in segments).items():
        if problem:
            request.note(f"{count} vocalisations cannot be used: {problem}.")
    for note in request.notes:
        logger.warning("%s", note)
    return replace(annotation, segments=segments, notes=tuple(request.notes))


def _flag_faults(segments: list[Segment]) -> list[Segment]:
    # Of two rows with the same times, the labelled one comes first and is kept.
    ordered = sorted(segments, key=lambda segment: (*segment[:2], not segment.label, *segment[2:]))
    labels: dict[tuple[int, int], set[str]] = {}
    for segment in ordered:
        if segment.label:
            labels.setdefault(segment[:2], set()).add(segment.label)
    flagged: list[Segment] = []
    for segment in ordered:
        if segment.problem:
            problem = segment.problem
        elif segment.offset_ms <= segment.onset_ms:
            problem = "no duration"
        elif flagged and flagged[-1][:2] == segment[:2]:
            problem = "listed twice"
        else:
            problem = ""
        # Where such rows disagree, neither label is believed.
        label = segment.label if len(labels.get(segment[:2], ())) < 2 or problem else ""
        flagged.append(Segment(segment.onset_ms, segment.offset_ms, label, problem))
    return flagged
