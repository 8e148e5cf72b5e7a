"""A fill as the model reads it, with how it stands on the page."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kalamos.model.tree import Letters
from kalamos.text.alphabet import OTHER, SPACE, UNKNOWN
from kalamos.text.document import Column, Document, State
from kalamos.text.shortening import TAKES_ROOM, Ink

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Fill:
    letters: Letters
    """In full."""
    ink: tuple[Ink, ...] = ()
    """Empty if every letter is simply written."""
    cuts: tuple[int, ...] = ()
    """Where each place of a joined hole ends, if their stated lengths do not say."""
    division: tuple[int, ...] = field(default=(), compare=False)
    """What is known to stand before each letter and after the last."""

    @classmethod
    def of(cls, row: Document, first: int, last: int) -> "Fill":
        """The entries `first:last`, as an editor gave them."""
        unwritten = row.state[first:last] & (State.EXPANDED | State.OMITTED) > 0
        inserted = row.start[first:last] == row.end[first:last]
        return cls.shortened(
            tuple(row.letter[first:last].tolist()), unwritten, inserted, row.boundary[first : last + 1]
        )

    @classmethod
    def shortened(cls, letters: Letters, unwritten: Flags, inserted: Flags, boundary: Column) -> "Fill":
        """The `inserted` letters are those that a nomen sacrum leaves out."""
        word = np.cumsum(boundary[:-1] >= SPACE)
        sacred, written = np.isin(word, word[inserted]), np.isin(word, word[~unwritten])
        ink = np.where(sacred, Ink.STROKED, Ink.WRITTEN) + unwritten
        # Letters that only finish an abbreviation are judged as letters.
        if boundary[0] < SPACE and not written.any():
            ink[:] = Ink.WRITTEN
            written[:] = True
        ink[~written & (np.diff(word, prepend=-1) > 0)] = Ink.SYMBOL
        return cls(letters, _kept(tuple(map(Ink, ink.tolist()))), division=tuple(boundary.tolist()))

    @property
    def inks(self) -> tuple[Ink, ...]:
        return self.ink or (Ink.WRITTEN,) * len(self.letters)

    @property
    def boundaries(self) -> tuple[int, ...]:
        return self.division or (UNKNOWN,) * (len(self.letters) + 1)

    @cached_property
    def in_ink(self) -> list[int]:
        """The places of the letters that take up room."""
        return [at for at, ink in enumerate(self.inks) if ink in TAKES_ROOM]

    @property
    def written(self) -> Letters:
        """A symbol is no letter."""
        if not self.ink:
            return self.letters
        return tuple(OTHER if self.ink[at] == Ink.SYMBOL else self.letters[at] for at in self.in_ink)

    @property
    def width(self) -> int:
        return len(self.in_ink) if self.ink else len(self.letters)

    def __getitem__(self, part: slice) -> "Fill":
        start, stop, _ = part.indices(len(self.letters))
        return Fill(self.letters[part], _kept(self.ink[part]), division=self.division[start : stop + 1])

    def __add__(self, other: "Fill") -> "Fill":
        joint = max(self.boundaries[-1], other.boundaries[0])
        division = (*self.boundaries[:-1], joint, *other.boundaries[1:])
        return Fill(self.letters + other.letters, _kept(self.inks + other.inks), division=division)


def _kept(ink: tuple[Ink, ...]) -> tuple[Ink, ...]:
    return ink if any(ink) else ()
