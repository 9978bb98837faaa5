"""Reading a corpus, and putting each annotation on its audio's time line."""

import logging
from dataclasses import replace
from itertools import islice
from pathlib import Path

from vcmnet.annotations import Annotation, Region, read_annotation
from vcmnet.annotations.limits import MAX_PROBLEMS
from vcmnet.annotations.times import OUTSIDE_RANGE, part_inside, trim, union
from vcmnet.config.readers import ReaderSettings
from vcmnet.corpus.childproject import read_dataset
from vcmnet.corpus.conflicts import find_conflicts
from vcmnet.corpus.source import Source
from vcmnet.corpus.table import read_recordings_table
from vcmnet.errors import InputError
from vcmnet.files import PathLike

logger = logging.getLogger(__name__)


def read_corpus(path: PathLike, settings: ReaderSettings) -> list[Source]:
    """The rows of a recordings table or a ChildProject dataset. Raises all problems at once."""
    path = Path(path)
    sources, problems = (
        read_dataset(path, settings) if path.is_dir() else read_recordings_table(path)
    )
    problems += islice(find_conflicts(sources), MAX_PROBLEMS)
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
    if source.range_ms:
        _check_range(source, source.range_ms, annotation)
        return _confined(annotation, source.range_ms)
    if annotation.regions is None and shift > 0:
        return _as_excerpt(source, annotation)
    return annotation


def _as_excerpt(source: Source, annotation: Annotation) -> Annotation:
    """Counting the rest of a daylong recording as silence would be far more wrong than this."""
    note = (
        f"{source.place}: the excerpt's length is unknown, so it is taken to end with its last "
        "vocalisation. For exact rates per hour, fill in range_onset_ms and range_offset_ms."
    )
    logger.warning("%s", note)
    end = max((segment.offset_ms for segment in annotation.segments), default=0)
    regions = union([(source.offset_ms, end)])
    return replace(annotation, regions=regions, notes=(*annotation.notes, note))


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


def _confined(annotation: Annotation, bounds: Region) -> Annotation:
    first, last = bounds
    regions = [bounds] if annotation.regions is None else annotation.regions
    return replace(
        annotation,
        segments=[trim(segment, [bounds], OUTSIDE_RANGE) for segment in annotation.segments],
        regions=union((max(onset, first), min(offset, last)) for onset, offset in regions),
        audio_end_ms=annotation.audio_end_ms and min(annotation.audio_end_ms, last),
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
