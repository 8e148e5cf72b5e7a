"""Leiden notation as it is printed and typed."""

from kalamos.formats.leiden.reader import read
from kalamos.formats.leiden.writer import write

__all__ = ["read", "write"]
