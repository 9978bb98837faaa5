"""WAV files whose header misstates their length, which libsndfile would cut short silently."""

import io
import struct
from pathlib import Path

import soundfile

_LARGEST_RIFF_BYTES = 2**32 + 7
# More than any header and tags: a file of this size is not empty, whatever it says.
_SURELY_AUDIO_BYTES = 2**16
_PLAIN_SUBTYPES = {"PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW"}


def header_is_wrong(file: soundfile.SoundFile, size: int) -> bool:
    """Whether its 32-bit length overflowed, or the recorder stopped before filling it in."""
    return (
        file.format in ("WAV", "WAVEX")
        and file.subtype in _PLAIN_SUBTYPES
        and file.endian != "BIG"
        and (size > _LARGEST_RIFF_BYTES or (not file.frames and size > _SURELY_AUDIO_BYTES))
    )


class Samples(io.FileIO):
    """A WAV file from its first sample to its last byte, as if that were all of it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        super().seek(len(b"RIFFsizeWAVE"))
        while True:
            name, size = struct.unpack("<4sI", self.read(8))
            if name == b"data":
                break
            super().seek(size + size % 2, io.SEEK_CUR)
        self._start = super().tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        shift = self._start if whence == io.SEEK_SET else 0
        return super().seek(offset + shift, whence) - self._start

    def tell(self) -> int:
        return super().tell() - self._start
