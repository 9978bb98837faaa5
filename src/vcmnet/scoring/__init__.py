"""Scores, intervals and significance, from any strategy's prediction table."""

from vcmnet.scoring.scores import score

__all__ = ["score"]
