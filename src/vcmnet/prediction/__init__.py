"""Applying a trained model. Every strategy gives the same table."""
