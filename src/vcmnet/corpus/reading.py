"""Reading a corpus, and putting each annotation on its audio's time line."""

import logging
from dataclasses import replace
from pathlib import Path

from vcmnet.annotations import Annotation, Region, read_annotation
from vcmnet.annotations.times import part_inside, trim, union
from vcmnet.config.readers import ReaderSettings
from vcmnet.corpus.childproject import read_dataset
from vcmnet.corpus.conflicts import find_conflicts
from vcmnet.corpus.source import Source
from vcmnet.corpus.table import read_recordings_table
from vcmnet.errors import InputError
from vcmnet.files import PathLike

logger = logging.getLogger(__name__)

_MOST_PROBLEMS_SHOWN = 200
_ENDLESS = 2**62


def read_corpus(path: PathLike, settings: ReaderSettings) -> list[Source]:
    """The rows of a recordings table or a ChildProject dataset. Raises all problems at once."""
    path = Path(path)
    sources, problems = (
        read_dataset(path, settings) if path.is_dir() else read_recordings_table(path)
    )
    problems += find_conflicts(sources)
    if len(problems) > _MOST_PROBLEMS_SHOWN:
        hidden = len(problems) - _MOST_PROBLEMS_SHOWN
        problems[_MOST_PROBLEMS_SHOWN:] = [f"{path}: {hidden:,} more problems follow these."]
    if problems:
        raise InputError(*problems)
    if not sources:
        raise InputError(f"{path}: it lists no recordings. Add one per annotation file or clip.")
    return sources


def read_source(source: Source, settings: ReaderSettings) -> Annotation:
    """A source's annotation in audio time, with its offset and range applied."""
    annotation = read_annotation(
        source.annotation,
        settings,
        source.format,
        source.filter,
        audio=source.audio,
        time_seek_ms=source.time_seek_ms,
    )
    shift = source.offset_ms
    if source.format == "its" and source.filter and not shift and annotation.regions:
        # The audio is that Recording alone, while ITS times run on from the one before.
        shift = -annotation.regions[0][0]
    if shift:
        annotation = _shifted(annotation, shift)
    annotation = _confined(annotation, (0, _ENDLESS), "before the audio")
    if source.range_ms:
        _check_range(source, source.range_ms, annotation)
        if annotation.regions is None:
            annotation = replace(annotation, regions=[source.range_ms])
        return _confined(annotation, source.range_ms, "outside the annotated range")
    if annotation.regions is None and shift > 0:
        note = (
            f"{source.place}: the annotation is an excerpt of unknown length, so it gives no rates "
            "per hour. Fill in range_onset_ms and range_offset_ms."
        )
        logger.warning("%s", note)
        return replace(annotation, regions=[], notes=(*annotation.notes, note))
    return annotation


def _shifted(annotation: Annotation, shift: int) -> Annotation:
    regions, end = annotation.regions, annotation.audio_end_ms
    return replace(
        annotation,
        segments=[
            segment._replace(onset_ms=segment.onset_ms + shift, offset_ms=segment.offset_ms + shift)
            for segment in annotation.segments
        ],
        regions=regions and [(onset + shift, offset + shift) for onset, offset in regions],
        audio_end_ms=None if end is None else end + shift,
    )


def _confined(annotation: Annotation, bounds: Region, problem: str) -> Annotation:
    first, last = bounds
    return replace(
        annotation,
        segments=[trim(segment, [bounds], problem) for segment in annotation.segments],
        regions=annotation.regions
        and union((max(onset, first), min(offset, last)) for onset, offset in annotation.regions),
    )


def _check_range(source: Source, bounds: Region, annotation: Annotation) -> None:
    """ChildProject trims to the range, so a row outside it was never shifted."""
    if source.time_seek_ms and not all(
        segment.problem or part_inside(segment, [bounds]) for segment in annotation.segments
    ):
        raise InputError(
            f"{source.annotation}: it has rows outside its range ({source.place}), as imports "
            "from before mid-2021 do when time_seek is not 0. Import the set again."
        )
