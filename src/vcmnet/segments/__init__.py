"""Where annotations meet audio: which vocalisations are usable, and their signals."""

from vcmnet.segments.cutting import WINDOW, cut_signals, usable, write_clips
from vcmnet.segments.screening import screen

__all__ = ["WINDOW", "cut_signals", "screen", "usable", "write_clips"]
