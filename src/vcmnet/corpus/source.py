"""One row of the corpus, whether it came from a table or from a ChildProject dataset."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Supervision = Literal["strong", "weak", "none"]


class Source(NamedTuple):
    """An annotation file with its audio, or one pre-cut clip."""

    child: str
    # The audio as the user named it. It identifies the recording in every output.
    recording: str
    # Paths that open from the working directory. A clip has no annotation.
    audio: str
    annotation: str
    # A reader's name, or "clip".
    format: str
    # A clip's label, normalised.
    label: str
    supervision: Supervision
    # "train", "dev", "test" or "".
    partition: str
    # Where the annotation's time zero lies in the audio.
    offset_ms: int
    # Which recording to take from an annotation file that covers several.
    filter: str
    # The annotated stretch in audio time, where the corpus states one.
    range_ms: tuple[int, int] | None
    # Further columns, as text: age_months, corpus and any other.
    extra: Mapping[str, str]
    # For messages, such as "recordings.csv, line 4".
    place: str
    # What ChildProject added to the raw file's times. Its LENA lists still lack it.
    time_seek_ms: int = 0

    @staticmethod
    def unnamed(
        audio: str,
        annotation: str,
        format: str,
        offset_ms: int,
        filter: str,
        range_ms: tuple[int, int] | None,
        time_seek_ms: int = 0,
    ) -> "Source":
        """A source that can be read and cut, and says nothing of who or what is in it."""
        place = annotation or audio
        return Source(
            "",
            audio,
            audio,
            annotation,
            format,
            "",
            "none",
            "",
            offset_ms,
            filter,
            range_ms,
            {},
            place,
            time_seek_ms,
        )
