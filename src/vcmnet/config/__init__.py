"""Settings: their types, their defaults, and how layers of them merge."""
