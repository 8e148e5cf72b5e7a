"""Measures lines in letter widths, and from the intact ones estimates what a broken one has lost."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from kalamos.model.network import Floats
from kalamos.restoration.fills import Fill
from kalamos.restoration.results import Space
from kalamos.text.alphabet import FIRST_LETTER, GAP, LANGUAGES, LETTER_IDS, Language
from kalamos.text.document import Document, State
from kalamos.text.errors import InputError
from kalamos.text.shortening import room_taken

# Of an upright book hand. Any other letter is 1 wide.
WIDTHS = {
    "grc": {0.5: "ι", 0.8: "ρ", 0.9: "βγεθοσ", 1.1: "δηκλντυχ", 1.2: "π", 1.3: "μφψω"},
    "cop": {0.5: "ⲓ", 0.8: "ⲣϥ", 0.9: "ⲃⲅⲉⲑⲟⲥ", 1.1: "ⲇⲕⲗⲡⲧⲭϫϯ", 1.3: "ⲙⲫⲯⲱϣ"},
}
Edges = Literal["auto", "straight", "ragged"]
NEAREST_LINES = 16
# Lines that differ more than this, or are longer, are not those of a page.
MOST_SCATTER, LONGEST_LINE = 0.15, 150
# A line this much shorter than the others ends a paragraph.
SHORT_LINE = 0.72
LEAST_SPREAD = 0.9


def letter_widths(changes: Mapping[str, float]) -> Floats:
    """Shape (languages, LETTER_IDS)."""
    table = np.ones((len(LANGUAGES), LETTER_IDS))
    for row, language in zip(table, LANGUAGES, strict=True):
        for width, letters in WIDTHS[language.code].items():
            row[list(language.ids(letters))] = width
    for typed, width in changes.items():
        if not 0.1 <= width <= 5:
            raise InputError(f"A letter cannot be {width:g} wide. Give from 0.1 to 5, where a usual letter is 1.")
        for character in typed or "?":
            known = [(row, each, each.bare(character)) for row, each in zip(table, LANGUAGES, strict=True)]
            # A Greek letter stands for the Coptic one too, since Coptic is sometimes typed so.
            if character.isascii() or not any(letter for _, _, letter in known):
                raise InputError(f"“{character}” is not a Greek or Coptic letter. Give a width as in ι=0.4.")
            for row, each, letter in known:
                row[list(each.ids(letter or ""))] = width
    return table


@dataclass(frozen=True)
class Usual:
    length: float
    spread: float
    lines: int


class Page:
    def __init__(self, document: Document, widths: Floats, line_length: float | None, edges: Edges) -> None:
        self._document, self._widths, self._given, self._edges = document, widths, line_length, edges
        is_gap, count = document.letter == GAP, len(document.lines)
        room = room_taken(document)
        self._width = np.where(document.state & State.EXPANDED, 1, widths[document.script, document.letter]) * room
        is_letter = room & (document.letter >= FIRST_LETTER)
        self.mean = float(self._width[is_letter].mean()) if is_letter.any() else 1.0
        extents = [gap.extent for gap in document.gaps]
        sizes = np.array([each.estimate or (each.least + (each.most or np.inf)) / 2 for each in extents])
        unknown = np.zeros(len(is_gap), bool)
        unknown[is_gap] = np.isinf(sizes) & (room[is_gap] | (document.state[is_gap] & State.EXPANDED == 0))
        self._width[is_gap] = np.where(np.isinf(sizes), 0, sizes) * self.mean * room[is_gap]
        self._line = (document.line_starts.searchsorted(document.start, "right") - 1).clip(0)
        self._lengths = np.bincount(self._line, self._width, count).astype(float)
        self._unknown = np.bincount(self._line, unknown, count)
        # Which lines are broken at the left, and at the right.
        self._broken = np.zeros((2, count), bool)
        for side, outside in enumerate((np.diff(self._line, prepend=-1), np.diff(self._line, append=count))):
            self._broken[side, self._line[unknown & (outside > 0)]] = True

    def width_of(self, fill: Fill, language: Language) -> float:
        return float(self._widths[LANGUAGES.index(language), list(fill.written)].sum())

    def rest_of_line(self, start: int, end: int, *, unknown: bool) -> float | None:
        """The length of a line without its part `start:end`, unless more of it is unknown than that part."""
        first, last = self._document.start.searchsorted([start, max(end, start + 1)])
        line = self._line[min(first, len(self._line) - 1)]
        if self._unknown[line] > unknown or self._line[last - 1] != line:
            return None
        return float(self._lengths[line] - self._width[first:last].sum() * (end > start))

    @cached_property
    def _columns(self) -> Floats:
        """For each line, the number of its column in the whole text."""
        parts = [(line.folio, line.column) for line in self._document.lines]
        return np.cumsum([False, *(one != other for one, other in pairwise(parts))], dtype=float)

    @cached_property
    def _intact(self) -> Floats:
        return np.flatnonzero((self._unknown == 0) & (self._lengths > 0)).astype(float)

    def usual(self, offset: int) -> Usual | None:
        """The length of the intact lines near a place, if they agree."""
        if self._given:
            return Usual(self._given, max(LEAST_SPREAD, 0.06 * self._given), 0)
        line = self._line_at(offset)
        at = self._intact.searchsorted(line)
        near = self._intact[max(0, at - NEAREST_LINES) : at + NEAREST_LINES].astype(int)
        near = near[self._columns[near] == self._columns[line]]
        lengths = self._lengths[near[np.argsort(np.abs(near - line), kind="stable")[:NEAREST_LINES]]]
        if len(lengths) < 2:
            return None
        full = lengths[lengths > SHORT_LINE * np.quantile(lengths, 0.7)]
        length = float(np.median(full))
        if len(full) < max(2, 0.6 * len(lengths)) or full.std() > MOST_SCATTER * length or length > LONGEST_LINE:
            return None
        # A few lines may agree by chance, so the usual scatter counts for two more.
        variance = (((full - length) ** 2).sum() + 2 * (0.07 * length) ** 2) / (len(full) + 1)
        return Usual(length, max(LEAST_SPREAD, float(np.sqrt(variance * (1 + 1 / len(full))))), len(full))

    def _line_at(self, offset: int) -> int:
        return max(0, int(self._document.line_starts.searchsorted(offset, "right")) - 1)

    def space(self, offset: int) -> Space | None:
        """The room in the only gap of unknown length that a line has."""
        line, usual = self._line_at(offset), self.usual(offset)
        if usual is None or self._unknown[line] != 1:
            return None
        left, right = self._broken[:, line]
        # The last line may have been short, and only regular lines can be trusted to measure a hole in the middle.
        last = line + 1 == len(self._lengths)
        if (left and right) or (not self._given and ((last and not left) or (usual.lines < 4 and not (left or right)))):
            return None
        edge = self._straight_edge(line, int(right), usual) if left or right else None
        if edge is None:
            return Space(max(0.0, usual.length - float(self._lengths[line])), usual.spread, usual.lines, 1)
        spread = np.sqrt(LEAST_SPREAD**2 + usual.spread**2 * (1 / len(edge) + 1 / (usual.lines or 8)))
        return Space(max(0.0, usual.length - float(edge.mean())), float(spread), usual.lines, len(edge))

    def _straight_edge(self, line: int, side: int, usual: Usual) -> Floats | None:
        """What survives of the lines that have lost the same edge as this one, if the break runs straight down."""

        def shares_it(other: int) -> bool:
            inside = 0 <= other < len(self._lengths) - side and abs(other - line) <= 4 * NEAREST_LINES
            return bool(
                inside
                and self._broken[side, other]
                and self._unknown[other] == 1
                and self._columns[other] == self._columns[line]
            )

        first, last = line, line + 1
        while shares_it(first - 1):
            first -= 1
        while shares_it(last):
            last += 1
        lengths = self._lengths[first:last]
        if self._edges == "auto":
            # A slanting break shows as a trend, and a ragged one as scatter.
            trend = (
                abs(np.polyfit(np.arange(len(lengths)), lengths, 1)[0]) * (len(lengths) - 1) if len(lengths) > 2 else 0
            )
            straight = len(lengths) > 2 and lengths.std() <= usual.spread and trend <= 2 * usual.spread
        else:
            straight = self._edges == "straight" and len(lengths) > 1
        return lengths if straight else None
