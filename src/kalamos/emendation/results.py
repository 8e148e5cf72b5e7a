"""What `emend` returns."""

from dataclasses import dataclass
from typing import Any, Literal

from kalamos.retrieval.results import Citation

# The least probability of each tier.
TIERS = {"likely": 0.6, "possible": 0.2, "faint": 0.05}


def tier_of(probability: float) -> str:
    return next((name for name, least in TIERS.items() if probability >= least), "faint")


@dataclass(frozen=True)
class Suggestion:
    text: str
    letters: str
    operation: str
    probability: float
    """Its share among the suggestions, if the word is wrong."""
    attested: bool
    citations: tuple[Citation, ...] = ()
    """Parallels in the corpus that read so."""


@dataclass(frozen=True)
class Flag:
    start: int
    end: int
    word: str
    line: str
    place: str
    before: str
    after: str
    probability: float
    """That the word is miscopied."""
    tier: str
    kind: Literal["sense", "spelling"]
    """A spelling variant sounds like its first suggestion, and is no other word."""
    chance: float
    confidence: float
    """The network's probabilities, in this context, of the written word and of the first suggestion."""
    ratio: float
    """Chance over confidence."""
    suggestions: tuple[Suggestion, ...]
    language: str


@dataclass(frozen=True)
class Emendation:
    version: str
    model: str
    model_hash: str
    settings: dict[str, Any]
    language: str
    costs: str
    error_rate: float
    words: int
    """How many were examined."""
    rescored: int
    flags: list[Flag]
    """Most suspect first."""
