"""Group the corpus into units of work: one annotation file, or one shard of clips."""

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from vcmnet.corpus.source import Source
from vcmnet.errors import InputError
from vcmnet.planning.digests import digest

_CLIPS_PER_SHARD = 256
_MOST_SHARDS = 256

# What a unit's vocalisations depend on, as plain data. Children, labels and splits are not in it.
Reading = dict[str, Any]


@dataclass(frozen=True)
class Unit:
    sources: list[Source]
    cache: str

    @cached_property
    def reading(self) -> Reading:
        first = self.sources[0]
        return {
            "audio": sorted(source.audio for source in self.sources),
            "annotation": first.annotation,
            "format": first.format,
            "offset_ms": first.offset_ms,
            "filter": first.filter,
            "time_seek_ms": first.time_seek_ms,
            "range_ms": list(first.range_ms) if first.range_ms else None,
        }

    @cached_property
    def name(self) -> str:
        """Safe in a path, and the same in every experiment that reads the same files."""
        first = self.sources[0]
        stem = os.path.splitext(os.path.basename(first.audio))[0] if first.annotation else "clips"
        # Two studies that share a cache may each have their own audio/day1.wav.
        key = digest([self.reading, os.path.relpath(self.reading["audio"][0], self.cache)])
        return f"{re.sub('[^A-Za-z0-9]+', '_', stem)[:40]}-{key[:12]}"

    @cached_property
    def supervisions(self) -> set[str]:
        return {source.supervision for source in self.sources}


def sources_of(reading: Reading) -> list[Source]:
    keys = ("annotation", "format", "offset_ms", "filter", "time_seek_ms")
    shared = {key: reading[key] for key in keys}
    range_ms = tuple(reading["range_ms"]) if reading["range_ms"] else None
    return [Source.unnamed(audio, **shared, range_ms=range_ms) for audio in reading["audio"]]


def group_units(sources: list[Source], cache: str) -> dict[str, Unit]:
    if problems := list(repeated_sources(sources)):
        raise InputError(*problems)
    clips = [source for source in sources if not source.annotation]
    units = [Unit([source], cache) for source in sources if source.annotation]
    units += [Unit(shard, cache) for shard in _shards(clips)]
    return dict(sorted((unit.name, unit) for unit in units))


def _shards(clips: list[Source]) -> Iterable[list[Source]]:
    """Shard by a hash of the path, so that one more clip changes one shard."""
    count = min(1 << (len(clips) // _CLIPS_PER_SHARD).bit_length(), _MOST_SHARDS)
    shards = defaultdict(list)
    for clip in clips:
        shards[zlib.crc32(os.fsencode(clip.recording)) % count].append(clip)
    return shards.values()


def repeated_sources(sources: list[Source]) -> Iterator[str]:
    seen: dict[object, Source] = {}
    for source in sources:
        key = (source.audio, source.annotation, source.offset_ms, source.filter, source.range_ms)
        first = seen.setdefault(key, source)
        if first is not source:
            yield (
                f"{source.place}: repeats {first.place} ({source.recording}), so its "
                "vocalisations would count twice. Remove one of the rows."
            )
