"""What `divide` returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kalamos.text.origin import Edit

# A choice is listed if its rival has at least this probability.
DOUBTFUL = 0.1


# A kind of doubt, with the span in the file of the letter after a boundary, or of a word that is marked.
Choice = tuple[str, int, int]


@dataclass(frozen=True)
class Doubt:
    start: int
    end: int
    line: str
    kind: Literal["division", "marks", "punctuation"]
    reading: str
    alternative: str
    probability: float
    """That the reading is right, rather than the alternative."""
    choice: Choice = field(default=("", 0, 0), repr=False, metadata={"reported": False})
    """By which the editor can overrule it."""


@dataclass(frozen=True)
class Division:
    text: str
    """In printed Leiden."""
    doubts: tuple[Doubt, ...]
    language: str
    version: str
    model: str
    model_hash: str
    settings: dict[str, Any]
    edits: tuple[Edit, ...] = field(default=(), repr=False, metadata={"reported": False})
