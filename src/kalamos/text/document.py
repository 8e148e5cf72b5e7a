"""The document that every format reads into: the text, and a row of letters and gaps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntFlag
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kalamos.text.alphabet import FIRST_LETTER, GAP, LANGUAGES, Language, Mark
from kalamos.text.origin import TAGGED, Origin

Column = NDArray[np.integer]


def runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The start and stop of each run of true flags."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


class State(IntFlag):
    """What the editor says of a letter."""

    RESTORED = 1
    DOUBTFUL = 2
    EXPANDED = 4
    OMITTED = 8
    SURPLUS = 16
    DELETED = 32
    ADDED = 64
    CORRECTED = 128
    NUMERAL = 256
    DISCUSSED = 512
    """The apparatus has another reading for it."""


@dataclass(frozen=True)
class Extent:
    """How many letters are lost. `most` is None when nobody knows."""

    kind: Literal["exact", "approximate", "range", "unknown", "lines"]
    least: int = 1
    most: int | None = None
    estimate: int | None = None

    @classmethod
    def exactly(cls, length: int) -> "Extent":
        return cls("exact", length, length)

    @classmethod
    def between(cls, least: int, most: int) -> "Extent":
        return cls("exact" if least == most else "range", least, most)

    @classmethod
    def about(cls, estimate: int) -> "Extent":
        slack = max(2, round(estimate / 5))
        return cls("approximate", max(1, estimate - slack), estimate + slack, estimate)

    def admits(self, length: int) -> bool:
        return self.least <= length <= (self.most or length)

    def __str__(self) -> str:
        return {
            "exact": f"{self.least} letter{'s' * (self.least > 1)}",
            "approximate": f"about {self.estimate} letter{'s' * (self.estimate != 1)}",
            "range": f"{self.least}–{self.most} letters",
            "unknown": "unknown length",
            "lines": "lost lines",
        }[self.kind]


@dataclass(frozen=True)
class Trace:
    """Ink at one lost letter, counted from 1: it is one of `letters` or, with `exclude`, none of them."""

    position: int
    letters: str
    exclude: bool = False


@dataclass(frozen=True)
class Gap:
    """Letters that nobody has read or restored. `start:end` is the sign for them in the source."""

    start: int
    end: int
    extent: Extent
    illegible: bool = False
    traces: tuple[Trace, ...] = ()


@dataclass(frozen=True)
class Supplement:
    """Printed letters to be written into a gap. A leading or trailing space divides them from their neighbour."""

    gap: Gap
    text: str
    rest: Literal["before", "after"] | None = None
    """Where the loss goes on, if the letters fill only one edge of it."""
    probability: float = 1.0
    closes: bool = False
    """Whether it fills a broken edge right up to the margin."""
    runs_on: bool = False
    """Whether its last word goes on after it."""


@dataclass(frozen=True)
class Line:
    label: str
    start: int
    folio: str = ""
    """As it is cited, such as fol. 12r, p. 63 or fr. 2."""
    column: str = ""
    unit: str = "line"

    @property
    def citation(self) -> str:
        return ", ".join(filter(None, (self.folio, self.column, f"{self.unit} {self.label}")))


@dataclass(frozen=True)
class Credit:
    """Who proposed the supplement at `start:end` of the source."""

    start: int
    end: int
    name: str


@dataclass(frozen=True)
class Letter:
    """One letter of the row. `boundary` is what stands before it."""

    letter: str
    start: int
    end: int
    boundary: int
    marks: Mark
    state: State


@dataclass(frozen=True, eq=False)
class Document:
    """A text, and the row of its letters and gaps.

    The row is kept as columns, since a book has a million entries. `letters()` gives it as records.
    """

    source: str
    """In printed Leiden, whatever the format of the file. The offsets of the row count its code points."""
    letter: Column
    """Letter ids; GAP for each of `gaps`, in their order."""
    start: Column
    end: Column
    boundary: Column
    """What stands before each entry, and lastly what ends the text."""
    marks: Column
    state: Column
    script: Column
    """Each entry's index in LANGUAGES."""
    gaps: tuple[Gap, ...]
    lines: tuple[Line, ...]
    origin: Origin | None = None
    credits: tuple[Credit, ...] = ()
    path: str = ""
    """The file that it was read from, if any, by which the corpus knows it."""

    @property
    def form(self) -> str:
        return self.origin.form if self.origin else "leiden"

    @property
    def is_tagged(self) -> bool:
        return self.form in TAGGED

    @property
    def typed(self) -> str:
        """The text of the file."""
        return self.origin.typed if self.origin else self.source

    @property
    def file(self) -> str | bytes:
        return self.origin.package if self.origin and self.origin.package else self.typed

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a part of `source` is in `typed`."""
        return self.origin.span(start, end) if self.origin else (start, end)

    def __repr__(self) -> str:
        return f"<Document: {self.language.name}, {len(self.lines)} lines, {len(self.gaps)} gaps>"

    @cached_property
    def language(self) -> Language:
        """The language of most of the letters."""
        return LANGUAGES[np.bincount(self.script, minlength=1).argmax()]

    @property
    def languages(self) -> list[Language]:
        """Those of which it has any letters."""
        return [LANGUAGES[at] for at in np.unique(self.written.script[self.written.letter >= FIRST_LETTER])]

    @cached_property
    def written(self) -> "Document":
        """The row as it is meant to be read: without surplus and deleted letters, unless a gap is among those."""
        cancelled = self.state & (State.SURPLUS | State.DELETED) > 0
        run = np.cumsum(np.diff(cancelled, prepend=False))
        kept = np.flatnonzero(~cancelled | np.isin(run, run[cancelled & (self.letter == GAP)]))
        columns = {name: getattr(self, name)[kept] for name in ("letter", "start", "end", "marks", "state", "script")}
        # A word that begins with cancelled letters still begins there.
        return replace(self, boundary=np.maximum.reduceat(self.boundary, np.append(0, kept + 1)), **columns)

    def letters(self) -> Iterator[Letter]:
        for i in np.flatnonzero(self.letter >= FIRST_LETTER):
            yield Letter(
                LANGUAGES[self.script[i]].spell([self.letter[i]]),
                int(self.start[i]),
                int(self.end[i]),
                int(self.boundary[i]),
                Mark(int(self.marks[i])),
                State(int(self.state[i])),
            )

    @cached_property
    def line_starts(self) -> Column:
        return np.array([line.start for line in self.lines])

    def line_at(self, offset: int) -> Line:
        return self.lines[self.line_starts.searchsorted(offset, "right") - 1]
