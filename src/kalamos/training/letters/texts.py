"""Training text in the network's own ids, and windows drawn from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from kalamos.model.tokens import mark_ids
from kalamos.restoration.holes import LONGEST_FILL
from kalamos.text.alphabet import GAP, LANGUAGES, MASK, OTHER, SPACE, UNKNOWN, Language, Mark
from kalamos.text.document import Column, Document, Gap, State

# Shape (4, letters): each letter's id, the boundary before it, the id of its marks, and the notes below.
Window = NDArray[np.uint8]
LETTER, BOUNDARY, MARKS, NOTES = range(4)
EXPANDED, BEGINS_VERSE, MISCOPIED = 1, 2, 4

SHORTEST_TEXT = 24
# With a smaller share of marked letters, an edition prints no marks, and so says nothing about them.
LEAST_MARKED = 0.005


def encode(document: Document, language: Language, *, verse: bool = False) -> Window:
    """A MASK for each counted lost letter, and a GAP for any other loss. In `verse`, each line is a verse."""
    row = document.written
    foreign = (row.script != LANGUAGES.index(language)) & (row.letter > OTHER)
    letter = np.where(foreign, OTHER, row.letter)
    letter[row.letter == GAP] = [MASK if _is_counted(gap) else GAP for gap in row.gaps]
    marked = np.count_nonzero(row.marks & ~Mark.CAPITAL) >= LEAST_MARKED * len(letter)
    marks = mark_ids(language.code)[row.marks] * (letter > OTHER) * marked
    boundary = np.where(letter < OTHER, UNKNOWN, row.boundary[:-1])
    notes = EXPANDED * (row.state & State.EXPANDED > 0)
    if verse:
        new_line = np.diff(row.line_starts.searchsorted(row.start, "right"), prepend=0) > 0
        notes |= BEGINS_VERSE * (new_line & (boundary >= SPACE))
    return np.repeat(np.array([letter, boundary, marks, notes], np.uint8), np.diff(token_starts(document)), axis=1)


def token_starts(document: Document) -> Column:
    """The first token of each written entry, and lastly the number of tokens."""
    row = document.written
    width = np.ones(len(row.letter), int)
    width[row.letter == GAP] = [gap.extent.least if _is_counted(gap) else 1 for gap in row.gaps]
    return np.append(0, np.cumsum(width))


def _is_counted(gap: Gap) -> bool:
    return gap.extent.kind == "exact" and gap.extent.least <= LONGEST_FILL


@dataclass(frozen=True)
class Texts:
    """Many texts end to end. Each is drawn from in proportion to its length and its weight."""

    letters: Window
    starts: NDArray[np.integer]
    cumulative: NDArray[np.floating]

    @classmethod
    def of(cls, weighted: Iterable[tuple[Window, float]]) -> "Texts":
        kept = [(text, weight) for text, weight in weighted if text.shape[1] >= SHORTEST_TEXT and weight > 0]
        sizes = np.array([text.shape[1] for text, _ in kept], int)
        letters = np.hstack([np.zeros((4, 0), np.uint8), *(text for text, _ in kept)])
        return cls(letters, np.append(0, np.cumsum(sizes)), np.cumsum(sizes * [weight for _, weight in kept]))

    def __len__(self) -> int:
        return int(self.starts[-1])

    def fingerprint(self) -> str:
        digest = sha256(np.ascontiguousarray(self.letters).data)
        digest.update(self.cumulative.tobytes())
        return digest.hexdigest()[:16]

    def window(self, size: int, random: np.random.Generator) -> Window:
        """At most `size` letters of one text. Its beginning and its end come as often as its middle."""
        text = self.cumulative.searchsorted(random.random() * self.cumulative[-1])
        first, last = self.starts[text : text + 2]
        start = max(first, min(random.integers(first, last) - size // 2, last - size))
        return self.letters[:, start : min(start + size, last)].copy()
