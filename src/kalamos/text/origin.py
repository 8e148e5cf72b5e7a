"""Ties the text that the tasks read, which is always printed Leiden, to a file of another format."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Postfix, Prefix

TAGGED = ("leiden+", "epidoc", "scriptorium")


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str
    note: str = ""
    """Why, for a format that has comments."""

    def narrowed(self, source: str) -> "Edit":
        """Without what it leaves as it is at either end."""
        old = source[self.start : self.end]
        head = Prefix.similarity(old, self.text)
        tail = Postfix.similarity(old[head:], self.text[head:])
        return Edit(self.start + head, self.end - tail, self.text[head : len(self.text) - tail], self.note)


def edited(source: str, edits: Iterable[Edit]) -> str:
    pieces, at = [], 0
    for edit in sorted(edits, key=lambda each: (each.start, each.end)):
        pieces += [source[at : edit.start], edit.text]
        at = edit.end
    return "".join(pieces) + source[at:]


@dataclass(frozen=True, eq=False)
class Origin:
    form: str
    typed: str
    spans: NDArray[np.integer] = field(repr=False)
    """For each character read, its start and end in `typed`. They are equal for a sign that stands for markup."""
    package: bytes = field(default=b"", repr=False)
    """The whole file, if it is not text."""
    tree: Any = field(default=None, repr=False)
    """The markup as its reader found it, kept for writing results back."""

    def span(self, start: int, end: int) -> tuple[int, int]:
        if start == end:
            at = int(self.spans[start - 1, 1] if start else self.spans[0, 0] if len(self.spans) else 0)
            return at, at
        return int(self.spans[start, 0]), int(self.spans[end - 1, 1])

    def can_cut(self, at: int) -> bool:
        """Not inside what one sign of the file stands for, such as an entity."""
        return not 0 < at < len(self.spans) or bool(self.spans[at - 1, 1] <= self.spans[at, 0])

    def typed_edits(self, edit: Edit) -> list[Edit]:
        """The same edit in the file. Markup between the characters that it replaces stays."""
        spans = [span for span in self.spans[edit.start : edit.end].tolist() if span[0] < span[1]]
        first, *others = dict.fromkeys(map(tuple, spans or [self.span(edit.start, edit.start)]))
        return [Edit(first[0], first[1], edit.text), *(Edit(start, end, "") for start, end in others)]
