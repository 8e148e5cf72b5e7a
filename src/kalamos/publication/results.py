"""What `publish` returns."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Note:
    """One supplement in the apparatus."""

    folio: str
    column: str
    line: str
    words: str
    """The whole words, with the supplement in brackets."""
    proposer: str
    probability: float | None
    """If it is from the restoration that was given."""


@dataclass(frozen=True)
class Occurrence:
    folio: str
    column: str
    line: str
    restored: bool
    """Whether most of the word is an editor's."""


@dataclass(frozen=True)
class Entry:
    word: str
    """In Greek a form, and in Coptic a lemma."""
    language: str
    places: tuple[Occurrence, ...]


@dataclass(frozen=True)
class Publication:
    diplomatic: str
    reading: str
    apparatus: tuple[Note, ...]
    index: tuple[Entry, ...]
    version: str
    model: str
    model_hash: str
    settings: dict[str, Any]
