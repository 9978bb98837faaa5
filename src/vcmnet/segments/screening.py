"""Holding each vocalisation against its audio. It is usable, or its row says why not."""

import logging
import os
from collections.abc import Sequence
from typing import Any

import pandas as pd

from vcmnet.annotations.segment import Annotation, Segment
from vcmnet.audio import Recording
from vcmnet.config.readers import ReaderSettings
from vcmnet.config.segments import SegmentSettings
from vcmnet.corpus import read_source
from vcmnet.corpus.source import Source
from vcmnet.errors import InputError

log = logging.getLogger(__name__)

_COLUMNS = {
    "audio": "str",
    "onset_ms": "int64",
    "offset_ms": "int64",
    "label": "str",
    "reason": "str",
    "trimmed": "bool",
}
_MS_PER_HOUR = 3_600_000
Row = tuple[str, int, int, str, str, bool]
Facts = dict[str, Any]


def screen(
    sources: Sequence[Source], readers: ReaderSettings, settings: SegmentSettings
) -> tuple[pd.DataFrame, dict[str, Facts]]:
    """A row for each vocalisation, in order, and facts about each audio file.

    A clip gives exactly one row. The error names every bad file among the sources.
    """
    rows: list[Row] = []
    facts: dict[str, Facts] = {}
    problems: list[str] = []
    for source in sources:
        try:
            source_rows, facts[source.audio] = _screen_source(source, readers, settings)
            rows += source_rows
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS), facts


def _screen_source(
    source: Source, readers: ReaderSettings, settings: SegmentSettings
) -> tuple[list[Row], Facts]:
    if not source.annotation and os.path.isfile(source.audio) and not os.path.getsize(source.audio):
        # Of thousands of clips a few are always empty. They are counted, and stop nothing.
        key = f"empty:{os.path.realpath(source.audio)}"
        return [(source.audio, 0, 0, "", "empty audio", False)], _facts(0, key, [], False)

    with Recording(source.audio) as recording:
        duration_ms = recording.duration_ms
        if duration_ms > settings.max_recording_hours * _MS_PER_HOUR:
            raise InputError(
                f"{source.audio}: lasts {duration_ms / _MS_PER_HOUR:.1f} hours, over the limit of "
                f"{settings.max_recording_hours:g}. Split the file, "
                "or raise segments.max_recording_hours."
            )
        if source.annotation:
            annotation = read_source(source, readers)
            _check_fit(source, annotation, duration_ms, settings.overrun_ms)
        else:
            annotation = Annotation([Segment(0, duration_ms, "")])
        rows = [_row(source.audio, segment, recording, settings) for segment in annotation.segments]
        regions = _regions(source, annotation, duration_ms)
        return rows, _facts(duration_ms, recording.content_key(), regions, annotation.selected)


def _facts(duration_ms: int, content_key: str, regions: list[list[int]], selected: bool) -> Facts:
    return {
        "duration_ms": duration_ms,
        "content_key": content_key,
        "regions": regions,
        "selected": selected,
    }


def _check_fit(source: Source, annotation: Annotation, duration_ms: int, overrun_ms: int) -> None:
    timed = [segment for segment in annotation.segments if not segment.problem]
    start_ms = min((segment.onset_ms for segment in timed), default=0)
    end_ms = max([annotation.audio_end_ms or 0, *(segment.offset_ms for segment in timed)])
    if start_ms < -overrun_ms or end_ms > (duration_ms + overrun_ms if duration_ms else 0):
        raise InputError(
            f"{source.annotation} ({source.place}): runs from {min(start_ms, 0) / 1000:.1f} s to "
            f"{end_ms / 1000:.1f} s, but {source.audio} lasts {duration_ms / 1000:.1f} s. Check "
            "that the two belong together, that the audio is complete, and offset_ms."
        )
    if annotation.audio_end_ms and not source.range_ms and end_ms < duration_ms - overrun_ms:
        log.warning(
            "%s ends at %.1f s, but %s lasts %.1f s. Check that the two belong together.",
            source.annotation,
            end_ms / 1000,
            source.audio,
            duration_ms / 1000,
        )


def _row(audio: str, segment: Segment, recording: Recording, settings: SegmentSettings) -> Row:
    onset_ms, offset_ms = max(segment.onset_ms, 0), min(segment.offset_ms, recording.duration_ms)
    if reason := segment.problem or _reason_outside(segment, recording.duration_ms):
        return audio, segment.onset_ms, segment.offset_ms, segment.label, reason, False
    if offset_ms - onset_ms < settings.min_ms:
        reason = "too short"
    elif offset_ms - onset_ms > settings.max_ms:
        reason = "too long"
    elif recording.is_silent(onset_ms, offset_ms):
        reason = "silent"
    trimmed = (onset_ms, offset_ms) != (segment.onset_ms, segment.offset_ms)
    return audio, onset_ms, offset_ms, segment.label, reason, trimmed


def _reason_outside(segment: Segment, duration_ms: int) -> str:
    if not duration_ms:
        return "empty audio"
    return "beyond the audio" if segment.onset_ms >= duration_ms or segment.offset_ms < 0 else ""


def _regions(source: Source, annotation: Annotation, duration_ms: int) -> list[list[int]]:
    """What was listened to, within the audio. By default, all that the annotation spans."""
    regions = annotation.regions
    if regions is None:
        regions = [source.range_ms or (source.offset_ms, annotation.audio_end_ms or duration_ms)]
    inside = ([max(start, 0), min(end, duration_ms)] for start, end in regions)
    return [region for region in inside if region[0] < region[1]]
