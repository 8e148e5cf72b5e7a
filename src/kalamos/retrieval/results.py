"""What the corpus and `parallels` return. JSON output has the same field names."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Source:
    """A text of the corpus."""

    name: str
    file: str
    """The path that it was added from. A text without one has a key of its own here."""
    date: str = ""
    earliest: int | None = None
    """In years; negative before the common era."""
    latest: int | None = None
    origin: str = ""


@dataclass(frozen=True)
class Listed:
    source: Source
    letters: int


@dataclass(frozen=True)
class Failure:
    file: str
    error: str


@dataclass(frozen=True)
class Added:
    """How many files were new, had changed, were as before, or had no Greek or Coptic text."""

    new: int
    changed: int
    unchanged: int
    empty: int
    failed: tuple[Failure, ...]


@dataclass(frozen=True)
class Citation:
    source: Source
    place: str
    """By folio, column and line, as far as its text gives them."""
    before: str
    wording: str
    """What the parallel has for the fill or the word, in printed Leiden."""
    after: str
    restored: bool
    """Whether an editor supplied any of the wording, so that it is no witness."""
    exact: bool
    """Whether it has just the letters that it is cited for."""


@dataclass(frozen=True)
class Pair:
    """A stretch of the passage, beside that of its parallel."""

    passage: str
    parallel: str
    relation: Literal["same", "variant", "lost"]
    """`lost` if either side has a gap."""


@dataclass(frozen=True)
class Parallel:
    source: Source
    place: str
    start: int
    """Code points in the file that was asked about."""
    end: int
    line: str
    """Where that is."""
    passage: str
    wording: str
    restored: bool
    """Whether an editor supplied any of the wording."""
    shared: int
    """How many letters agree."""
    score: float
    """Grows with the length and the rarity of what agrees. It is no probability."""
    alignment: tuple[Pair, ...]


@dataclass(frozen=True)
class Parallels:
    parallels: tuple[Parallel, ...]
    """Best first."""
    left_out: tuple[str, ...]
    """The names of the texts that were taken for this one itself."""
    version: str
    settings: dict[str, Any]
