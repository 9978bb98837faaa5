"""What every reader is given."""

from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from vcmnet.config.readers import ReaderSettings
from vcmnet.errors import InputError


@dataclass(frozen=True)
class Request:
    path: Path
    settings: ReaderSettings
    # Which recording to take from a file that covers several.
    filter: str = ""
    # The audio that will be cut, where it is known.
    audio: str = ""
    # What ChildProject added to a raw file's times when it converted them.
    time_seek_ms: int = 0
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.path}: {text}")

    def error(self, text: str, place: str = "") -> InputError:
        return InputError(f"{self.path}, {place}: {text}" if place else f"{self.path}: {text}")


def stem(path: str) -> str:
    """A file's name without folder or extension, whichever system wrote the path."""
    return PureWindowsPath(path).stem
