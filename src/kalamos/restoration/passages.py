"""A passage: the text as the network reads it, with the holes that it serves."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np

from kalamos.model.ngrams import HISTORY
from kalamos.model.recall import Surroundings
from kalamos.model.tokens import HIDDEN_MARKS, mark_ids
from kalamos.model.tree import Letters
from kalamos.restoration.holes import Hole
from kalamos.restoration.page import Page
from kalamos.restoration.scribe import Scribe
from kalamos.retrieval.search import Neighbourhood
from kalamos.text.alphabet import (
    FIRST_LETTER,
    OTHER,
    UNKNOWN,
    Language,
)
from kalamos.text.conventions import Conventions
from kalamos.text.document import Column

# Letters read on each side of a hole. On dev, twice as many gain 0.02 nats a gap, and half as many lose 0.1.
REACH = 112
# Holes this close are filled together.
NEAR = HISTORY - 6
T = TypeVar("T")

# How a hole is searched. At a broken edge, nothing shows where the loss ends, so only the nearest word is restored.
Mode = Literal["counted", "open", "next word", "previous word"]
EDGES = ("next word", "previous word")
# Letters for spans of tokens.
Fills = dict[tuple[int, int], Letters]


@dataclass(frozen=True)
class Stretch:
    """Consecutive tokens: rows of letter ids, boundaries and marks."""

    rows: Column

    @classmethod
    def of_letters(cls, letters: Letters, before: int = UNKNOWN) -> "Stretch":
        rows = np.array([letters, [UNKNOWN] * len(letters), [HIDDEN_MARKS] * len(letters)], np.int16)
        rows[1, 0] = before
        return cls(rows)

    def __len__(self) -> int:
        return int(self.rows.shape[1])

    def __getitem__(self, part: slice) -> "Stretch":
        return Stretch(self.rows[:, part])

    def __add__(self, other: "Stretch") -> "Stretch":
        return Stretch(np.hstack([self.rows, other.rows]))

    @property
    def letter(self) -> Column:
        return self.rows[0]  # type: ignore[no-any-return]

    @property
    def boundary(self) -> Column:
        return self.rows[1]  # type: ignore[no-any-return]

    @property
    def marks(self) -> Column:
        return self.rows[2]  # type: ignore[no-any-return]

    def tokens(self, language: Language) -> tuple[Column, Column, Column]:
        """The network's input. It learned holes without their boundary, and reads a GAP that has one as whole words."""
        marks = np.where(self.marks & HIDDEN_MARKS, 0, mark_ids(language.code)[self.marks & ~HIDDEN_MARKS])
        return self.letter, np.where(self.letter < OTHER, UNKNOWN, self.boundary), marks

    def whole_start(self) -> "Stretch":
        """The letters before the first thing that is not one."""
        return self[: np.append(self.letter < FIRST_LETTER, True).argmax()]

    def whole_end(self) -> "Stretch":
        return self[::-1].whole_start()[::-1]


@dataclass(frozen=True)
class Site:
    """A hole at the tokens `start:stop` of its passage. `mode` is None if it cannot be searched."""

    hole: Hole
    start: int
    stop: int
    mode: Mode | None
    wanted: bool


@dataclass(frozen=True)
class Passage:
    text: Stretch
    sites: tuple[Site, ...]
    conventions: Conventions
    surroundings: Surroundings
    scribe: Scribe
    page: Page
    lines: Column
    """The line of each token."""
    metre: str | None
    corpus: Callable[[], Neighbourhood] | None
    """Searches it for this passage, if there is one."""
    memory: dict[Hashable, Any] | None = None
    """What has been worked out, if the passage is kept open for more questions."""

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        if self.memory is None:
            return work()
        if key not in self.memory:
            self.memory[key] = work()
        found: T = self.memory[key]
        return found

    def line_around(self, site: Site) -> tuple[int, int]:
        line = self.lines[site.start]
        return int(self.lines.searchsorted(line)), int(self.lines.searchsorted(line, "right"))

    def around(self, start: int, stop: int, fills: Fills) -> tuple[Stretch, Stretch]:
        """The text on each side of `start:stop`, with other spans of tokens filled."""
        return self._filled(0, start, fills), self._filled(stop, len(self.text), fills)

    def _filled(self, start: int, stop: int, fills: Fills) -> Stretch:
        pieces, at = [], start
        for (first, last), letters in sorted(fills.items()):
            if start <= first and last <= stop:
                pieces += [self.text[at:first].rows, Stretch.of_letters(letters, self.text.boundary[first]).rows]
                at = last
        return Stretch(np.hstack([*pieces, self.text[at:stop].rows]))
