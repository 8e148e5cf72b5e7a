"""Tunes a model to the texts of one editor."""
