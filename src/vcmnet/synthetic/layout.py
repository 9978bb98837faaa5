"""Which files the built-in corpus has. The workflow asks before they exist, so this is pure."""

from pathlib import Path
from typing import NamedTuple

from vcmnet.config.synthetic import SyntheticSettings
from vcmnet.corpus.source import Source, Supervision
from vcmnet.files import PathLike

TABLE_NAME = "recordings.csv"
AUDIO_COMMENT = "synthetic audio made by vcmnet; no child was recorded"
YOUNGEST_MONTHS, OLDEST_MONTHS = 4, 22
SITES = ("synthetic_a", "synthetic_b", "synthetic_c")

_SUFFIXES = {"eaf": "eaf", "textgrid": "TextGrid", "its": "its", "rttm": "rttm"}
_SUPERVISION: dict[str, Supervision] = {
    "eaf": "strong",
    "textgrid": "strong",
    "its": "weak",
    "rttm": "none",
}
# Steps of the golden ratio spread the ages evenly, however many children there are.
_GOLDEN_RATIO = 0.6180339887
_HEADER_BYTES = 4096


class Child(NamedTuple):
    number: int
    age_months: int
    site: int
    # The formats of the annotation files that come with this child's recording.
    formats: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"synthetic_{self.number + 1:02d}"

    @property
    def audio(self) -> str:
        return f"audio/{self.name}.wav"

    def annotation(self, file_format: str) -> str:
        return f"annotations/{self.name}.{_SUFFIXES[file_format]}"


def plan_children(settings: SyntheticSettings) -> list[Child]:
    annotated = round(settings.children * settings.annotated_share)
    children = []
    for number in range(settings.children):
        human = "textgrid" if number % 9 == 8 else "eaf"
        automatic = "rttm" if number % 7 == 2 else "its"
        maturity = (0.5 + number * _GOLDEN_RATIO) % 1
        children.append(
            Child(
                number=number,
                age_months=round(YOUNGEST_MONTHS + maturity * (OLDEST_MONTHS - YOUNGEST_MONTHS)),
                site=number % len(SITES),
                formats=(human, automatic) if number < annotated else (automatic,),
            )
        )
    return children


def plan_sources(settings: SyntheticSettings, folder: PathLike) -> list[Source]:
    """The rows of the table that `write_corpus` puts in `folder`."""
    root = Path(folder)
    files = [(child, name) for child in plan_children(settings) for name in child.formats]
    return [
        Source(
            child=child.name,
            recording=child.audio,
            audio=str(root / child.audio),
            annotation=str(root / child.annotation(file_format)),
            format=file_format,
            label="",
            supervision=_SUPERVISION[file_format],
            partition="",
            offset_ms=0,
            filter="",
            range_ms=None,
            extra={"age_months": str(child.age_months), "corpus": SITES[child.site]},
            place=f"{root / TABLE_NAME}, line {line}",
        )
        for line, (child, file_format) in enumerate(files, start=2)
    ]


def is_synthetic(audio_path: PathLike) -> bool:
    """Whether the file's header has our comment, which survives copying and renaming."""
    try:
        with open(audio_path, "rb") as audio:
            return AUDIO_COMMENT.encode() in audio.read(_HEADER_BYTES)
    except OSError:
        return False
