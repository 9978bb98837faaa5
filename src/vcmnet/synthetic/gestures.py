"""How each kind of sound moves the voice: pitch, voicing, breath and formants over time.

The classes overlap on purpose. A marginal syllable shades into a canonical one, and fussing into
crying, as they do in real infants.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# An infant's first three formants, in Hz.
VOWELS = np.array(
    [[1100, 2000, 4300], [850, 2700, 4400], [550, 3200, 4700], [600, 1400, 4000], [800, 2200, 4200]]
)
# Where the formants start from after a closure at the lips, the gums or the soft palate.
CONSONANTS = np.array([[330, 1200, 3700], [330, 2900, 4700], [330, 3300, 3900]])


class Voice(NamedTuple):
    pitch_hz: float
    # Formant frequencies relative to an average infant's.
    tract: float
    breathiness: float
    syllables_per_s: float


ADULT = Voice(pitch_hz=210, tract=0.68, breathiness=0.05, syllables_per_s=4.8)
SIBLING = Voice(pitch_hz=300, tract=0.85, breathiness=0.07, syllables_per_s=3.8)


@dataclass
class Gesture:
    """One value per frame; `formants` has three."""

    pitch_hz: np.ndarray
    voicing: np.ndarray
    breath: np.ndarray
    formants: np.ndarray
    # The depth of the subharmonic that makes a voice harsh.
    roughness: float = 0.0
    gain_db: float = 0.0


def draw_voice(age_months: int, rng: np.random.Generator) -> Voice:
    return Voice(
        pitch_hz=(420 - 4 * age_months) * rng.lognormal(0, 0.1),
        tract=(1.08 - 0.007 * age_months) * rng.lognormal(0, 0.05),
        breathiness=rng.uniform(0.03, 0.2),
        syllables_per_s=rng.uniform(2.4, 3.6),
    )


def draw_gesture(kind: str, voice: Voice, times: np.ndarray, rng: np.random.Generator) -> Gesture:
    """`times` holds each frame's time in seconds, from zero."""
    speaker = {"adult": ADULT, "sibling": SIBLING}.get(kind, voice)
    gesture = _vowel(speaker, times, rng)
    _SHAPES[kind](gesture, speaker, times, rng)
    gesture.formants *= speaker.tract
    return gesture


def _vowel(voice: Voice, times: np.ndarray, rng: np.random.Generator) -> Gesture:
    progress = times / times[-1]
    first, last = VOWELS[rng.integers(len(VOWELS), size=2)] * rng.lognormal(0, 0.07, (2, 3))
    melody = np.interp(progress, np.linspace(0, 1, 4), rng.normal(0, 0.09, 4))
    jitter = rng.normal(0, 0.008, len(times))
    swell = np.interp(progress, np.linspace(0, 1, 5), rng.uniform(0.5, 1, 5))
    voicing = swell * np.minimum(1, np.minimum(times / 0.04, (times[-1] - times) / 0.07))
    return Gesture(
        pitch_hz=voice.pitch_hz * np.exp(rng.normal(0, 0.12) + melody + jitter),
        voicing=voicing,
        breath=voicing * voice.breathiness * rng.lognormal(0, 0.4),
        formants=first + np.outer(progress * rng.uniform(0, 0.6), last - first),
    )


def _add_syllables(
    gesture: Gesture,
    rate: float,
    times: np.ndarray,
    rng: np.random.Generator,
    closure: float,
    transition_s: float,
) -> None:
    """Close the mouth by `closure` (0 to 1) once a syllable, and open it in `transition_s`."""
    period = rng.lognormal(0, 0.15) / rate
    since_release = (times - rng.uniform(0.04, 0.12) + period / 3) % period - period / 3
    opening = np.clip(1 - since_release / transition_s, 0, 1)
    closing = np.clip((since_release + period / 3) / min(transition_s, period / 4), 0, 1)
    shut = closure * np.where(since_release < 0, closing, opening)
    consonant = CONSONANTS[rng.integers(len(CONSONANTS))]
    gesture.formants += shut[:, None] * (consonant - gesture.formants)
    burst = (since_release >= 0) & (since_release < 0.016)
    gesture.breath *= 1 - shut
    gesture.breath += burst * gesture.voicing * closure**4 * rng.uniform(0, 0.7)
    gesture.voicing *= 1 - 0.95 * shut


def _add_distress(
    gesture: Gesture, times: np.ndarray, rng: np.random.Generator, distress: float
) -> None:
    """A raised, arched and trembling pitch in a loud, harsh voice with the mouth wide open."""
    arch = np.sin(np.pi * times / times[-1])
    tremor = np.sin(2 * np.pi * rng.uniform(6, 10) * times)
    gesture.pitch_hz *= np.exp(distress * (0.15 + 0.25 * arch + 0.04 * tremor))
    gesture.formants += distress * (1.1 * VOWELS[0] - gesture.formants)
    gesture.breath *= 1 + distress
    gesture.roughness = distress * rng.uniform(0.2, 0.8)
    gesture.gain_db = 8 * distress


def _add_mirth(gesture: Gesture, times: np.ndarray, rng: np.random.Generator, mirth: float) -> None:
    """Quick breathy pulses from the chest, while the mouth stays still."""
    pulses = (0.5 + 0.5 * np.sin(2 * np.pi * rng.uniform(4.5, 6.5) * times)) ** 2
    gesture.breath += gesture.voicing * mirth * rng.uniform(0, 0.4) * (0.3 + 0.7 * pulses)
    gesture.voicing *= 1 - mirth * (1 - pulses)
    gesture.pitch_hz *= 1 + 0.15 * mirth * pulses


def _canonical(gesture: Gesture, voice: Voice, times: np.ndarray, rng: np.random.Generator) -> None:
    closure, transition_s = rng.uniform(0.6, 1), rng.uniform(0.03, 0.11)
    _add_syllables(gesture, voice.syllables_per_s, times, rng, closure, transition_s)
    if rng.random() < 0.1:
        _add_distress(gesture, times, rng, rng.uniform(0, 0.4))


def _non_canonical(
    gesture: Gesture, voice: Voice, times: np.ndarray, rng: np.random.Generator
) -> None:
    style = rng.choice(
        ["vowel", "marginal", "fuss", "squeal", "growl", "smile"],
        p=[0.4, 0.25, 0.16, 0.06, 0.06, 0.07],
    )
    if style == "marginal":
        closure, transition_s = rng.uniform(0.25, 0.8), rng.uniform(0.1, 0.25)
        _add_syllables(gesture, 0.8 * voice.syllables_per_s, times, rng, closure, transition_s)
    elif style == "fuss":
        _add_distress(gesture, times, rng, rng.uniform(0.1, 0.7))
    elif style == "smile":
        _add_mirth(gesture, times, rng, rng.uniform(0.1, 0.55))
    elif style == "squeal":
        gesture.pitch_hz *= rng.uniform(1.5, 2.2)
    elif style == "growl":
        gesture.pitch_hz *= 0.65
        gesture.roughness = rng.uniform(0.3, 0.8)


def _cry(gesture: Gesture, voice: Voice, times: np.ndarray, rng: np.random.Generator) -> None:
    _add_distress(gesture, times, rng, rng.uniform(0.3, 1))


def _laugh(gesture: Gesture, voice: Voice, times: np.ndarray, rng: np.random.Generator) -> None:
    _add_mirth(gesture, times, rng, rng.uniform(0.3, 0.9))


def _cough(gesture: Gesture, voice: Voice, times: np.ndarray, rng: np.random.Generator) -> None:
    decay = np.exp(-rng.uniform(1.5, 4) * times / times[-1])
    gesture.breath = gesture.voicing * decay
    gesture.voicing *= decay * rng.uniform(0, 0.6)
    gesture.roughness = 0.8


def _speech(gesture: Gesture, voice: Voice, times: np.ndarray, rng: np.random.Generator) -> None:
    _add_syllables(gesture, voice.syllables_per_s, times, rng, rng.uniform(0.2, 1), 0.07)
    # Other speakers are further from the microphone.
    gesture.gain_db = -6


_SHAPES = {
    "canonical": _canonical,
    "non_canonical": _non_canonical,
    "crying": _cry,
    "laughing": _laugh,
    "vegetative": _cough,
    "sibling": _speech,
    "adult": _speech,
}
