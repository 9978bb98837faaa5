"""Random changes of the kinds that tell one home and recorder from another."""

import numpy as np

from vcmnet.audio import SAMPLE_RATE
from vcmnet.config.encoders import Augmentation

_REVERBERATION_SECONDS = (0.1, 0.7)
_DIRECT_TO_REVERBERANT_DB = (0, 15)
_SIGNAL_TO_NOISE_DB = (10, 40)
_LOW_CUT_HZ = (20, 400)
_HIGH_CUT_HZ = (3000, 8000)
_GAIN_DB = (-15, 6)


def augment(signal: np.ndarray, chances: Augmentation, random: np.random.Generator) -> np.ndarray:
    """A signal of the same length within ±1. The changes follow the sound's way to the file."""
    for chance, change in (
        (chances.reverberation, _reverberate),
        (chances.noise, _add_noise),
        (chances.bandwidth, _limit_band),
        (chances.gain, _change_gain),
    ):
        if random.random() < chance:
            signal = change(signal, random)
    return signal.clip(-1, 1).astype(np.float32)


def _reverberate(signal: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The room is the direct sound, then noise that dies away by 60 dB."""
    length = int(random.uniform(*_REVERBERATION_SECONDS) * SAMPLE_RATE)
    room = random.standard_normal(length) * np.logspace(0, -3, length)
    room *= _amplitude(-random.uniform(*_DIRECT_TO_REVERBERANT_DB)) / np.linalg.norm(room)
    room[0] = 1
    size = _transform_size(len(signal) + length)
    return _filter(signal, np.fft.rfft(room / np.linalg.norm(room), size))


def _add_noise(signal: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Of any colour from white to brown."""
    slope = np.maximum(_frequencies(len(signal)), 50) ** -random.uniform(0, 1)
    noise = _filter(random.standard_normal(len(signal)), slope)
    level = _amplitude(-random.uniform(*_SIGNAL_TO_NOISE_DB)) * np.linalg.norm(signal)
    return signal + noise * level / np.linalg.norm(noise)


def _limit_band(signal: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Butterworth slopes: gentle below, as a microphone's, and steep above, as a codec's."""
    hertz = np.maximum(_frequencies(len(signal)), 1)
    low, high = random.uniform(*_LOW_CUT_HZ), random.uniform(*_HIGH_CUT_HZ)
    return _filter(signal, ((1 + (low / hertz) ** 4) * (1 + (hertz / high) ** 32)) ** -0.5)


def _change_gain(signal: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return signal * _amplitude(random.uniform(*_GAIN_DB))


def _filter(signal: np.ndarray, response: np.ndarray) -> np.ndarray:
    spectrum = np.fft.rfft(signal, 2 * (len(response) - 1))
    return np.fft.irfft(spectrum * response)[: len(signal)]


def _frequencies(samples: int) -> np.ndarray:
    return np.fft.rfftfreq(_transform_size(samples), 1 / SAMPLE_RATE)


def _transform_size(samples: int) -> int:
    return 1 << samples.bit_length()


def _amplitude(decibels: float) -> float:
    return 10 ** (decibels / 20)
