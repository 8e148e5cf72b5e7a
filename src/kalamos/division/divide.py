"""Turns the words and marks that were found into edits of the text, and lists the doubtful ones."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kalamos.division.marks import Marking, mark_words
from kalamos.division.results import DOUBTFUL, Choice, Division, Doubt
from kalamos.division.words import Words, find_words
from kalamos.model.folder import load_model, names_and_hashes
from kalamos.model.network import Floats
from kalamos.model.threads import Mapper, thread_pool
from kalamos.text.alphabet import JOINED, PUNCTUATION, SPACE, Language, Mark
from kalamos.text.document import Document
from kalamos.text.origin import Edit, edited
from kalamos.version import __version__

STOP = "\u00b7"
# The most letters that a doubt shows on each side. Nonsense may have no word end at all.
QUOTED = 30
_CLOSERS = re.compile(r"(?:\(\?\)|\?(?=[\])])|[\])}⟩>›⟧〛⌉⸍/\u0300-\u036f\ufe20-\ufe2f\u02b9\u0374])*+")


def divide(
    document: Document,
    *,
    marks: bool,
    punctuation: bool,
    folder: Path | None,
    overruled: Collection[Choice] = (),
    mapper: Mapper | None = None,
) -> Division:
    """Each doubt that is `overruled` takes its alternative, and the words are then marked as they stand."""
    edits, doubts, models, row = list[Edit](), list[Doubt](), [], document.written
    with thread_pool() as pool:
        mapper = mapper or pool.map
        for language in document.languages:
            model = load_model(language, folder)
            words = find_words(row, model, punctuate=punctuation, mapper=mapper)
            turned = _overrule_boundaries(row, words, overruled)
            markings = list(mark_words(row, words, model, mapper)) if marks else []
            printer = _Printer(row, words, language, [_overrule_marks(row, each, overruled) for each in markings])
            edits += [*printer.letter_edits(), *printer.boundary_edits()]
            for each in printer.doubts():
                doubts.append(replace(each, probability=1 - each.probability) if each.choice in turned else each)
            models.append(model)
    doubts.sort(key=lambda each: each.start)
    text, settings = edited(document.source, edits), {"marks": marks, "punctuation": punctuation}
    return Division(
        text, tuple(doubts), document.language.code, __version__, *names_and_hashes(models), settings, tuple(edits)
    )


def _choice(row: Document, kind: str, start: int, stop: int) -> Choice:
    return kind, *row.span(int(row.start[start]), int(row.end[stop - 1]))


def _doubtful(chances: Floats) -> list[int]:
    return np.flatnonzero((chances >= DOUBTFUL) & (chances <= 1 - DOUBTFUL)).tolist()


def _overrule_boundaries(row: Document, words: Words, overruled: Collection[Choice]) -> set[Choice]:
    """Turn these boundaries round in `words`, odds and all."""
    turned = set()
    for kind, chances in (("division", words.starts), ("punctuation", words.stops)):
        for at in _doubtful(chances) if overruled else ():
            if (choice := _choice(row, kind, at, at + 1)) in overruled:
                turned.add(choice)
                chances[at] = 1 - chances[at]
                words.stops[at] *= words.starts[at] > 0.5
                words.boundary[at] = (
                    PUNCTUATION if words.stops[at] > 0.5 else SPACE if words.starts[at] > 0.5 else JOINED
                )
    return turned


def _overrule_marks(row: Document, marking: Marking, overruled: Collection[Choice]) -> Marking:
    doubtful = overruled and marking.probability <= 1 - DOUBTFUL
    if not doubtful or _choice(row, "marks", marking.start, marking.stop) not in overruled:
        return marking
    return replace(marking, marks=marking.alternative, alternative=marking.marks, probability=1 - marking.probability)


class _Printer:
    def __init__(self, row: Document, words: Words, language: Language, markings: Sequence[Marking]) -> None:
        self._row, self._words, self._language, self._markings = row, words, language, markings
        self._typed = [row.source[at : at + 1] for at in row.start.tolist()]
        self._ends = [*(words.boundary[1:-1] >= SPACE).tolist(), True]
        capitals = np.count_nonzero(row.marks & Mark.CAPITAL) / len(self._typed)
        # Accents go on small letters. A text with capitals of its own keeps just those.
        self._recase = bool(markings and language.word_marks) and not 0 < capitals < 0.7
        self._composed = not re.search("[\u0300\u0301\u0313\u0314\u0342]", row.source)
        self._signs = {int(mark): sign for sign, mark in reversed(list(language.marks.items()))}
        self._marks = row.marks.tolist()
        for each in markings:
            self._marks[each.start : each.stop] = each.marks

    def _letter(self, at: int, marks: int, *, ends: bool) -> tuple[str, str]:
        """A letter as it was typed, with the marks that it lacked, and the apostrophe after it."""
        typed, new = self._typed[at], marks & ~int(self._row.marks[at])
        if not (new or self._recase or typed in "σς"):
            return typed, ""
        if self._recase:
            typed = typed.upper() if marks & Mark.CAPITAL.value else typed.lower()
        if typed in "σς" and self._language.final_forms:
            final = ends and not marks & Mark.ELISION.value
            typed = "ς" if final else "σ" if at + 1 < len(self._typed) and self._words.opened[at + 1] else typed
        signs = "".join(self._signs[bit] for bit in sorted(self._signs) if new & bit and bit != Mark.ELISION.value)
        if signs:
            typed = unicodedata.normalize("NFC" if self._composed else "NFD", typed + signs)
        return typed, "’" * bool(new & Mark.ELISION.value)

    def letter_edits(self) -> Iterator[Edit]:
        starts, ends = self._row.start.tolist(), self._row.end.tolist()
        for start, stop in self._words.spans:
            for at in range(start, stop):
                letter, apostrophe = self._letter(at, self._marks[at], ends=self._ends[at])
                if letter != self._typed[at]:
                    yield Edit(starts[at], starts[at] + 1, letter)
                if apostrophe:
                    yield Edit(ends[at], ends[at], apostrophe)

    def boundary_edits(self) -> Iterator[Edit]:
        row, words = self._row, self._words
        for at in np.flatnonzero(words.opened | (words.stops > 0.5)).tolist():
            boundary, first, last = words.boundary[at], int(row.end[at - 1]), int(row.start[at])
            between = row.source[first:last]
            if boundary == JOINED and not between:
                continue
            closers = _CLOSERS.match(between)
            place = first + (closers.end() if closers else 0)
            spaced, new_line = any(map(str.isspace, between)), len(f"{between}x".splitlines()) > 1
            if boundary != JOINED and (text := STOP * int(boundary == PUNCTUATION) + " " * (not spaced)):
                yield Edit(place, place, text)
            elif boundary == JOINED and new_line:
                yield Edit(place, place, "-")

    def _word(self, start: int, stop: int, marks: Sequence[int] | None = None) -> str:
        bits = marks or self._marks[start:stop]
        return "".join("".join(self._letter(at, bits[at - start], ends=at == stop - 1)) for at in range(start, stop))

    def _doubt(self, start: int, stop: int, choice: Choice, readings: tuple[str, str], probability: float) -> Doubt:
        first, last = int(self._row.start[start]), int(self._row.end[stop - 1])
        line = self._row.line_at(first).label
        return Doubt(*self._row.span(first, last), line, choice[0], *readings, float(probability), choice)  # type: ignore[arg-type]

    def doubts(self) -> Iterator[Doubt]:
        words, spans = self._words, self._words.spans
        firsts = np.array([start for start, _ in spans])
        for kind, chances in (("division", words.starts), ("punctuation", words.stops)):
            for at in _doubtful(chances):
                start, stop = spans[firsts.searchsorted(at) - 1][0], spans[firsts.searchsorted(at, "right") - 1][1]
                start, stop = max(start, at - QUOTED), min(stop, at + QUOTED)
                parts = self._word(start, at), self._word(at, stop)
                pair = (
                    (" ".join(parts), self._word(start, stop))
                    if kind == "division"
                    else (f"{STOP} ".join(parts), " ".join(parts))
                )
                readings = pair if chances[at] > 0.5 else (pair[1], pair[0])
                choice = _choice(self._row, kind, at, at + 1)
                yield self._doubt(start, stop, choice, readings, max(chances[at], 1 - chances[at]))
        for each in self._markings:
            if each.probability <= 1 - DOUBTFUL:
                readings = self._word(each.start, each.stop), self._word(each.start, each.stop, each.alternative)
                choice = _choice(self._row, "marks", each.start, each.stop)
                yield self._doubt(each.start, each.stop, choice, readings, each.probability)
