"""Protocols and metrics behind `kalamos evaluate`."""
