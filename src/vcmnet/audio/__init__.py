"""Windows of audio files of any format, rate and length, as 16 kHz mono."""

from vcmnet.audio.recording import SAMPLE_RATE, Recording, to_pcm16

__all__ = ["SAMPLE_RATE", "Recording", "to_pcm16"]
