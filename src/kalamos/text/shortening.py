"""Words that the scribe did not write out: abbreviations, symbols and nomina sacra."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kalamos.text.alphabet import FIRST_LETTER, GAP, JOINED, LANGUAGES, LONGEST_WORD, SPACE, Language
from kalamos.text.document import Document, State


class Ink(IntEnum):
    """How a letter of the full word stands on the page."""

    WRITTEN = 0
    EXPANDED = 1
    SYMBOL = 2
    """The first letter of a word that is all one sign. It takes the room of that sign."""
    STROKED = 3
    CONTRACTED = 4
    """Left out of a nomen sacrum."""


TAKES_ROOM = (Ink.WRITTEN, Ink.SYMBOL, Ink.STROKED)


@dataclass(frozen=True)
class ShortForm:
    pattern: str
    """Bare letters, with the unwritten ones in parentheses: στρ(ατηγω), (ετουσ), θ(εο)υ."""
    sacred: bool = False

    @cached_property
    def word(self) -> str:
        return self.pattern.replace("(", "").replace(")", "")

    @cached_property
    def written(self) -> str:
        return re.sub(r"\(.*?\)", "", self.pattern)

    @cached_property
    def width(self) -> int:
        return max(1, len(self.written))

    @cached_property
    def ink(self) -> tuple[Ink, ...]:
        kinds = (Ink.STROKED, Ink.CONTRACTED) if self.sacred else (Ink.WRITTEN, Ink.EXPANDED)
        ink = [kinds[at % 2] for at, piece in enumerate(re.split("[()]", self.pattern)) for _ in piece]
        return tuple(ink if self.written else [Ink.SYMBOL, *ink[1:]])


def short_words(row: Document, language: Language) -> Iterator[str]:
    """The pattern of each whole word that has an expansion."""
    expanded = row.state & State.EXPANDED > 0
    edges = np.append(np.flatnonzero(row.boundary[:-1] != JOINED), len(row.letter))
    for word in np.unique(edges.searchsorted(np.flatnonzero(expanded), "right") - 1).tolist():
        start, end = edges[word : word + 2].tolist()
        whole = row.boundary[start] >= SPACE and GAP not in row.letter[end : end + (row.boundary[end] < SPACE)]
        ours = row.letter[start:end].min() >= FIRST_LETTER and LANGUAGES[row.script[start]] is language
        if whole and ours and end - start <= LONGEST_WORD:
            letters = language.spell(row.letter[start:end].tolist())
            marked = (f"({each})" if left else each for each, left in zip(letters, expanded[start:end], strict=True))
            yield "".join(marked).replace(")(", "")


def room_taken(row: Document) -> NDArray[np.bool_]:
    """Which entries take up room in their line. The first letter of a symbol stands for it."""
    unwritten = row.state & (State.EXPANDED | State.OMITTED | State.ADDED) > 0
    starts = np.flatnonzero(np.append(True, row.boundary[1:-1] != JOINED)[: len(row.letter)])
    room: NDArray[np.bool_] = ~unwritten
    if len(starts):
        room[starts[np.logical_and.reduceat(row.state & State.EXPANDED > 0, starts)]] = True
    return room
