"""Classify infant vocalisations in daylong recordings, and measure them per child."""
