"""A text as the corpus keeps it: the letters of one language, with enough beside them to quote and cite any part."""

import json
import unicodedata
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from kalamos.retrieval.results import Citation, Source
from kalamos.text import sacred
from kalamos.text.alphabet import FIRST_LETTER, GAP, LANGUAGES, MASK, OTHER, SPACE, Language
from kalamos.text.document import Column, Document, State

# Pieces overlap, so that one of them has any gap whole, with enough on each side.
PIECE, STEP = 576, 480
LONGEST_COUNTED = 35
QUOTED = 20
SUPPLIED, EXPANDED = State.RESTORED.value | State.OMITTED.value, State.EXPANDED.value
# This bit of a stored state is no editor's: it says that a word begins.
BEGINS = 16
_BRACKETS = {State.RESTORED.value: "[]", State.OMITTED.value: "⟨⟩"}


@dataclass(frozen=True, eq=False)
class Wording:
    """Each array has an item for each letter, with a MASK for each counted lost one and a GAP for any other loss."""

    language: Language
    letter: Column
    state: Column
    packed: bytes
    """How each is printed, and where each line begins. Few are ever quoted, so this stays compressed."""

    @cached_property
    def _unpacked(self) -> tuple[list[str], list[int], list[str]]:
        printed, starts, places = json.loads(zlib.decompress(self.packed))
        return printed.split("|"), starts, places

    def place(self, at: int) -> str:
        _, starts, places = self._unpacked
        return places[bisect_right(starts, at) - 1]

    def quote(self, start: int, stop: int) -> str:
        """With its brackets closed, and a space first if it begins a word."""
        printed, text = self._unpacked[0][start:stop], ""
        states = np.where(self.letter[start:stop] < OTHER, State.RESTORED.value, 0) | self.state[start:stop]
        for supplied, run in groupby(zip(printed, states.tolist(), strict=True), lambda each: each[1] & SUPPLIED):
            inner = ""
            for expanded, part in groupby(run, lambda each: each[1] & EXPANDED):
                letters = "".join(" " * bool(state & BEGINS) + letter for letter, state in part)
                inner += _enclosed(letters, "()" if expanded else "")
            text += _enclosed(inner, _BRACKETS.get(supplied & -supplied, ""))
        return unicodedata.normalize("NFC", text)

    def word_edges(self, start: int, stop: int) -> tuple[int, int]:
        """Widened to whole words, where the text has any."""
        begins = np.append(self.state & BEGINS > 0, True)
        start, stop = max(0, start), min(len(self.letter), stop)
        first = next((at for at in range(start, max(0, start - QUOTED) - 1, -1) if begins[at] or not at), start)
        return first, next((at for at in range(stop, min(len(begins), stop + QUOTED)) if begins[at]), stop)

    def is_supplied(self, start: int, stop: int) -> bool:
        return bool((self.state[start:stop] & SUPPLIED)[self.letter[start:stop] >= FIRST_LETTER].any())


def _enclosed(text: str, brackets: str) -> str:
    return " " * text.startswith(" ") + brackets[0] + text.lstrip() + brackets[1] if brackets and text.strip() else text


@dataclass(frozen=True, eq=False)
class Piece:
    number: int
    source: Source
    digest: bytes
    """Of its whole text."""
    wording: Wording

    def cite(self, start: int, stop: int, *, exact: bool) -> Citation:
        wording = self.wording
        first, last = wording.word_edges(start - QUOTED, stop + QUOTED)
        before, own = wording.quote(first, start).lstrip(), wording.quote(start, stop)
        before += " " * (own.startswith(" ") and bool(before))
        supplied = wording.is_supplied(start, stop)
        return Citation(
            self.source, wording.place(start), before, own.strip(), wording.quote(stop, last), supplied, exact
        )


class Letters:
    """All of a document that is in one language. Nomina sacra stand in full."""

    def __init__(self, document: Document, language: Language) -> None:
        row = self.row = sacred.in_full(document)[0].written
        self.language = language
        width, letter = np.ones(len(row.letter), np.int64), row.letter.astype(np.uint8)
        for at, gap in zip(np.flatnonzero(letter == GAP).tolist(), row.gaps, strict=True):
            if gap.extent.kind == "exact" and gap.extent.least <= LONGEST_COUNTED:
                width[at], letter[at] = gap.extent.least, MASK
        letter[(row.script != LANGUAGES.index(language)) & (letter > OTHER)] = OTHER
        self.entry = np.repeat(np.arange(len(letter)), width)
        """Each letter's place in the row."""
        self.letter = letter[self.entry]
        begins = (row.boundary[self.entry] >= SPACE) & (np.diff(self.entry, prepend=-1) > 0)
        # An editor's correction is as little the scribe's as what he has added.
        state = row.state | State.OMITTED.value * (row.state & State.CORRECTED > 0)
        self.state = (state[self.entry] & BEGINS - 1 | BEGINS * begins).astype(np.uint8)

    def __len__(self) -> int:
        return len(self.letter)

    def part(self, start: int, stop: int) -> Wording:
        row, entry, letter = self.row, self.entry[start:stop], self.letter[start:stop]
        signs, firsts, lasts = {MASK: ".", GAP: "---"}, row.start[entry], row.end[entry]
        printed = [
            signs.get(each) or row.source[first:last].replace("|", "")
            for each, first, last in zip(letter.tolist(), firsts.tolist(), lasts.tolist(), strict=True)
        ]
        lines = row.line_starts.searchsorted(firsts, "right") - 1
        starts = np.flatnonzero(np.diff(lines, prepend=-2))
        packed = ["|".join(printed), starts.tolist(), [row.lines[at].citation for at in lines[starts].tolist()]]
        text = json.dumps(packed, ensure_ascii=False).encode(errors="replace")
        return Wording(self.language, letter, self.state[start:stop], zlib.compress(text, 1))

    def starts(self) -> Iterator[int]:
        """Of its pieces."""
        for start in range(0, max(1, len(self) - PIECE + STEP), STEP):
            if (self.letter[start : start + PIECE] >= FIRST_LETTER).any():
                yield start
