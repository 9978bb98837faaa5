"""Exact random access to the samples of an audio file, around libsndfile's blind spots."""

import bisect
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path

import numpy as np
import soundfile

from vcmnet.audio.riff import Samples, header_is_wrong
from vcmnet.errors import InputError

# An MP3 frame may keep its data in up to 85 earlier frames of 576 samples, and the decoder does
# not go back that far when it seeks. Opus only converges on the full decode after a seek.
_RUN_UP_FRAMES = {"MPEG_LAYER_III": 57_600, "MPEG_LAYER_II": 4608, "OPUS": 57_600}
# In Ogg files, libsndfile misplaces forward seeks of up to 2 s. Such gaps are read through.
_OGG_READ_THROUGH_SECONDS = 3
# libsndfile measures these by the size of the file. Other formats' headers may promise too much.
_MEASURED_FORMATS = {"WAV", "WAVEX", "RF64", "W64", "AIFF", "RAW"}
_TRAILING_TAG_BYTES = 2**14
_POINTER_STARTS = (b"/annex/objects/", b"version https://git-lfs")


class _SoundFile(soundfile.SoundFile):
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which resets an MP3 decoder.
        return False


class Decoder:
    """Reads [frames, channels] float32 at the file's own rate."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._resources = ExitStack()
        self._file = self._open()
        self._position = 0
        self.rate: int = self._file.samplerate

    def close(self) -> None:
        self._resources.close()

    def read(self, start: int, stop: int) -> np.ndarray:
        """Those frames, or fewer where the file ends. Raises SoundFileError at damaged data."""
        run_up = _RUN_UP_FRAMES.get(self._file.subtype, 0)
        seconds = _OGG_READ_THROUGH_SECONDS if self._file.format == "OGG" else 0
        reach = run_up + seconds * self.rate
        start = min(start, self._file.frames)
        with _quiet_stderr() if self._file.format == "MP3" else nullcontext():
            if not start - reach <= self._position <= start:
                self._position = self._file.seek(max(start - run_up, 0))
            skipped = start - self._position
            frames = self._file.read(max(stop - self._position, 0), "float32", always_2d=True)
        self._position += len(frames)
        return np.asarray(frames[skipped:])

    def count_frames(self) -> int:
        """The frames that are really there: fewer than promised, in a file that was cut short."""
        promised: int = self._file.frames
        if not promised or self._file.format in _MEASURED_FORMATS:
            return promised
        if self._has_frame(promised - 1):
            if self._file.format == "MP3":
                self._check_nothing_follows(promised)
            return promised
        return bisect.bisect(range(promised), False, key=lambda at: not self._has_frame(at))

    def _check_nothing_follows(self, frames: int) -> None:
        """libsndfile stops at an MP3's stated or guessed length, even where the audio goes on."""
        descriptor = self._file.name
        unread = os.fstat(descriptor).st_size - os.lseek(descriptor, 0, os.SEEK_CUR)
        if unread > _TRAILING_TAG_BYTES:
            raise InputError(
                f"{self._path}: goes on after the {frames / self.rate:.1f} s that its header "
                "gives, as do joined MP3s and some with a variable bitrate. Convert it to WAV or "
                "FLAC, as with `ffmpeg -i IN.mp3 OUT.flac`."
            )

    def _has_frame(self, frame: int) -> bool:
        try:
            if len(self.read(frame, frame + 1)):
                return True
        except soundfile.SoundFileError:
            pass
        # A decoder does not recover from running off the end.
        self.close()
        self._file, self._position = self._open(), 0
        return False

    def _open(self) -> soundfile.SoundFile:
        try:
            status = self._path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise InputError(f"{self._path}: is not a file. Give the path of an audio file.")
            descriptor = os.open(self._path, os.O_RDONLY)
            # By descriptor, so that the content decides the format and any file name works.
            with _quiet_stderr():
                file = self._resources.enter_context(_SoundFile(descriptor))
        except OSError as error:
            raise InputError(self._explain_absence(error)) from None
        except soundfile.LibsndfileError as error:
            raise InputError(self._explain_content(error)) from None
        if not header_is_wrong(file, status.st_size):
            return file
        samples = self._resources.enter_context(closing(Samples(self._path)))
        layout = (file.samplerate, file.channels, file.subtype)
        return self._resources.enter_context(_SoundFile(samples, "r", *layout, "LITTLE", "RAW"))

    def _explain_absence(self, error: OSError) -> str:
        if os.path.islink(self._path) and not os.path.exists(self._path):
            return f"{self._path}: is a link to absent content. Fetch it, as with `datalad get`."
        return f"{self._path}: cannot be opened ({error.strerror}). Check its path and permissions."

    def _explain_content(self, error: soundfile.LibsndfileError) -> str:
        with self._path.open("rb") as file:
            if file.read(64).startswith(_POINTER_STARTS):
                return (
                    f"{self._path}: is a pointer to absent content. "
                    "Fetch it with `datalad get`, `git annex get` or `git lfs pull`."
                )
        return (
            f"{self._path}: cannot be read as audio ({error.error_string.rstrip('.')}). "
            "Restore it, or convert it to WAV, FLAC, OGG or MP3."
        )


@contextmanager
def _quiet_stderr() -> Iterator[None]:
    """libmpg123 prints errors about the frames of a run-up, which are thrown away."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as sink:
            os.dup2(sink.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
