"""An audio file, from which windows are cut by seeking. Memory does not depend on its length."""

import hashlib
import math
import os
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import soundfile
import soxr

from vcmnet.audio.decoder import Decoder
from vcmnet.errors import InputError
from vcmnet.files import PathLike

SAMPLE_RATE = 16_000
_SAMPLES_PER_MS = SAMPLE_RATE // 1000
_RATE_RANGE = range(4_000, 384_001)
# Context on both sides of a window, longer than the resampling filter.
_MARGIN_SAMPLES = 50 * _SAMPLES_PER_MS
# Float samples up to 30 dB over full scale are clipped. Beyond that, the scale itself is wrong.
_LOUDEST = 32.0
_PCM16_SCALE = 32_768
_BLOCK_FRAMES = 2**16
_KEY_WINDOWS, _KEY_WINDOW_FRAMES = 64, 2**14


def to_pcm16(signal: np.ndarray) -> np.ndarray:
    """Truncate as openSMILE's Python package does, but clip: it would wrap +1.0 to −32768."""
    return np.clip(signal * _PCM16_SCALE, -_PCM16_SCALE, _PCM16_SCALE - 1).astype(np.int16)


class Recording:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self._decoder = Decoder(self.path)
        self._rate = self._decoder.rate
        if self._rate not in _RATE_RANGE:
            self._decoder.close()
            raise InputError(
                f"{self.path}: its sample rate is {self._rate} Hz, outside {_RATE_RANGE[0]} to "
                f"{_RATE_RANGE[-1]} Hz. Repair its header, or resample it to {SAMPLE_RATE} Hz."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._decoder.close()

    @property
    def duration_ms(self) -> int:
        return self._frame_count * 1000 // self._rate

    def cut(self, onset_ms: int, offset_ms: int) -> np.ndarray:
        """Float32 mono within ±1: that slice of the whole file, decoded and resampled."""
        start, stop = self._frames_of(onset_ms, offset_ms)
        if self._rate == SAMPLE_RATE:
            return self._read(start, stop)
        first, last = int(onset_ms) * _SAMPLES_PER_MS, int(offset_ms) * _SAMPLES_PER_MS
        # Start at an instant that both rates sample, so that the window is not shifted.
        period = SAMPLE_RATE // math.gcd(SAMPLE_RATE, self._rate)
        origin = max(first - _MARGIN_SAMPLES, 0) // period * period
        margin = _MARGIN_SAMPLES * self._rate // SAMPLE_RATE
        context = self._read(origin * self._rate // SAMPLE_RATE, stop, margin)
        resampled = soxr.resample(context, self._rate, SAMPLE_RATE)
        return np.asarray(np.clip(resampled[first - origin : last - origin], -1, 1))

    def is_silent(self, onset_ms: int, offset_ms: int) -> bool:
        """Digital silence: the window does not move by one step of 16-bit audio."""
        return _is_flat(self._read(*self._frames_of(onset_ms, offset_ms)))

    def content_key(self) -> str:
        """A digest of windows spread over the audio: equal for copies, even from WAV to FLAC."""
        digest = hashlib.sha256(f"{self._rate} {self._frame_count}".encode())
        step = max(self._frame_count // _KEY_WINDOWS, _KEY_WINDOW_FRAMES)
        silent = True
        for start in range(0, self._frame_count, step):
            window = self._read(start, min(start + _KEY_WINDOW_FRAMES, self._frame_count))
            silent = silent and _is_flat(window)
            digest.update(to_pcm16(window).data)
        if silent:
            # Two silent files are no evidence of a copy.
            digest.update(os.fsencode(self.path.resolve()))
        return digest.hexdigest()[:32]

    @cached_property
    def _frame_count(self) -> int:
        return self._decoder.count_frames()

    def _frames_of(self, onset_ms: int, offset_ms: int) -> tuple[int, int]:
        if not 0 <= onset_ms < offset_ms:
            raise ValueError(f"{onset_ms} to {offset_ms} ms is not a window of {self.path}")
        return int(onset_ms) * self._rate // 1000, -(-int(offset_ms) * self._rate // 1000)

    def _read(self, start: int, stop: int, margin: int = 0) -> np.ndarray:
        """Mono frames up to `stop`, and up to `margin` more where the file has them."""
        end = max(stop, min(stop + margin, self._frame_count)) if margin else stop
        # In blocks, so that many channels at a high rate take no more memory.
        edges = range(start, end, _BLOCK_FRAMES)
        return np.concatenate([self._read_block(at, min(at + _BLOCK_FRAMES, end)) for at in edges])

    def _read_block(self, start: int, stop: int) -> np.ndarray:
        place = f"{self.path}, near {start / self._rate:.1f} s"
        try:
            frames = self._decoder.read(start, stop)
        except soundfile.SoundFileError:
            frames = np.empty(0)
        if len(frames) < stop - start:
            raise InputError(f"{place}: the audio is damaged or ends early. Restore the file.")
        peak = np.abs(frames).max()
        if not peak <= _LOUDEST:
            raise InputError(
                f"{place}: a sample is {peak:g}, where full scale is 1. "
                "Export the audio again, scaled to ±1 or as integers."
            )
        if peak > 1:
            frames = np.clip(frames, -1, 1)
        # Summing columns is many times faster than a mean over the short axis.
        return np.asarray(sum(frames.T[1:], frames[:, 0]) / np.float32(frames.shape[1]))


def _is_flat(signal: np.ndarray) -> bool:
    return bool(np.ptp(signal) < 1 / _PCM16_SCALE)
