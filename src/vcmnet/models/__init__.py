"""Families of models, and how one is trained, stored and applied."""
