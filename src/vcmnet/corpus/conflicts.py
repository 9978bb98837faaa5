"""Rows that are fine alone but not together."""

import os

from vcmnet.corpus.source import Source


def find_conflicts(sources: list[Source]) -> list[str]:
    problems = []
    first_of_child: dict[str, Source] = {}
    rows_of_audio: dict[str, list[Source]] = {}
    spellings = set()
    here = os.getcwd()
    for source in sources:
        if source.child not in spellings:
            spellings.add(source.child)
            first = first_of_child.setdefault(source.child.casefold(), source)
            if first is not source:
                problems.append(
                    f"{source.place}: child {source.child!r} differs from {first.child!r} "
                    f"({first.place}) only in case. Spell one child one way, or rename one of two."
                )
        audio = source.audio if source.audio.startswith("/") else f"{here}/{source.audio}"
        earlier = rows_of_audio.setdefault(os.path.normpath(audio) if ".." in audio else audio, [])
        for other in earlier:
            if conflict := _conflict(source, other):
                problems.append(f"{source.place}: {source.recording} {conflict}")
                break
        else:
            earlier.append(source)
    return problems


def _conflict(source: Source, other: Source) -> str:
    """What is wrong with two rows that name the same audio."""
    if source.child != other.child:
        return (
            f"is listed under child {source.child!r} and under {other.child!r} ({other.place}), "
            "which would leak between partitions. Give it one child."
        )
    if "clip" in (source.format, other.format):
        return f"is a clip, and is listed before ({other.place}). Keep one row."
    same_file = (source.annotation, source.filter, source.offset_ms) == (
        other.annotation,
        other.filter,
        other.offset_ms,
    )
    if source.range_ms and other.range_ms:
        if max(source.range_ms[0], other.range_ms[0]) >= min(source.range_ms[1], other.range_ms[1]):
            return ""
        if source.supervision == other.supervision:
            return (
                f"has this stretch annotated twice as {source.supervision} (also {other.place}), "
                "which would count its vocalisations twice. Keep one."
            )
    if same_file:
        return f"is listed with this annotation before ({other.place}). Keep one row."
    return ""
