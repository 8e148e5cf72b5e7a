"""Trains the letter network: from nothing, from a checkpoint, or on the texts of one editor."""
