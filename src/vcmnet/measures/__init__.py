"""From predictions to per-child measures, with evidence of how far to trust them."""
