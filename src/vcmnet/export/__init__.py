"""Predictions in the formats of the field's tools, and the choice of what to annotate next."""
