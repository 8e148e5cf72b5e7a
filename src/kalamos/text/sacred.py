"""Nomina sacra. The Greek model has only ever read them in full; the Coptic one knows them as they are written."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from kalamos.text import dates
from kalamos.text.alphabet import FIRST_LETTER, GREEK, JOINED, LANGUAGES, SPACE, UNKNOWN, Mark
from kalamos.text.document import Document, State, runs
from kalamos.text.shortening import Ink, ShortForm

STROKES = re.compile("[\u0304\u0305\u033f\u035e\ufe24-\ufe26]")
# These are also numerals or other words, so they count only in a text that has a sure one.
_AMBIGUOUS = {
    "κε",
    "ιε",
    "ισ",
    "κσ",
    "ιη",
    "υε",
    "χε",
    "υν",
    "χν",
    "κω",
    "υσ",
    "υω",
    "πνα",
    "ανω",
    "προσ",
    "περ",
    "ουνω",
}
_NUMERALS = {"κε", "ιη", "υε", "χε", "υν", "χν", "πνα", "ανω", "προσ", "περ"}


@dataclass(frozen=True, eq=False)
class Name:
    """One way to contract a word, in all its cases."""

    word: str
    share: float
    """Roughly how often a scribe who contracts any name does it to this one, in this way."""
    forms: tuple[ShortForm, ...]


def _name(word: str, share: float, stem: str, endings: str) -> Name:
    return Name(word, share, tuple(ShortForm(stem + ending, sacred=True) for ending in endings.split()))


_LAST_LETTER, _ENDING = "ο)σ ο)υ )ω )ωι ο)ν )ε", ")οσ )ου )ω )ον )ε )οι )ων )οισ )ουσ"
_KIN = "τ)ηρ τ)ρ(ο)σ τ)ρι τε)ρα τ)ερ τε)ρεσ τε)ρων τε)ρασ"
NAMES = {
    "grc": (
        _name("god", 0.95, "θ(ε", _LAST_LETTER),
        _name("lord", 0.95, "κ(υρι", _LAST_LETTER),
        _name("jesus", 0.75, "ι(ησ", "ου)σ ο)υ ου)ν"),
        _name("jesus", 0.2, "ιη(σ", "ου)σ ο)υ ου)ν ουσ)"),
        _name("christ", 0.8, "χ(ριστ", _LAST_LETTER),
        _name("christ", 0.15, "χρ(ιστ", _LAST_LETTER),
        _name("spirit", 0.85, "πν(ευμ", ")α ατο)σ ατ)ι α)τα α)των α)σι α)σιν α)τοσ ατ)ικοσ ατ)ικον ατ)ικη ατ)ικα"),
        _name("father", 0.55, "π(α", f"{_KIN} τ)ροσ"),
        _name("mother", 0.4, "μ(η", _KIN),
        _name("son", 0.35, "υ(ι", _LAST_LETTER),
        _name("man", 0.5, "αν(θρωπ", _ENDING),
        _name("heaven", 0.45, "ου(ρα", _ENDING.replace(")", ")ν")),
        _name("cross", 0.4, "στ(αυ", ")ροσ )ρου )ρω )ρον"),
        _name("saviour", 0.5, "σ(ωτ", ")ηρ η)ρ(ο)σ η)ρι η)ρα )ερ η)ρια η)ριασ η)ριαν"),
        _name("david", 0.6, "δα(υ", "ι)δ ει)δ"),
        _name("israel", 0.45, "ι(σρα", ")ηλ"),
        _name("israel", 0.25, "ισ(ραη", ")λ"),
        _name("jerusalem", 0.55, "ι(ερουσα", ")λημ λ)ημ"),
    )
}
_BY_LETTERS = {form.written: form for name in reversed(NAMES["grc"]) for form in reversed(name.forms)}
_ONE = re.compile("|".join(sorted(_BY_LETTERS, key=len, reverse=True)))


@dataclass(frozen=True)
class Contractions:
    """What a document shows of its scribe's nomina sacra."""

    counts: Counter[str]
    """By pattern."""
    strokes: str
    """The strokes over the first of them."""


def stroke_over(at: int, count: int, strokes: str) -> str:
    """The stroke for one of `count` letters, in a text that has these `strokes` over another name."""
    if strokes.startswith("\ufe24"):
        return "\ufe24" if at == 0 else "\ufe25" if at == count - 1 else "\ufe26"
    if len(strokes) == 1:
        return strokes * (at == (count - 1) // 2 if strokes == "\u035e" else at == count // 2)
    return strokes[:1]


def stroked(row: Document) -> NDArray[np.bool_]:
    """Which entries are Greek letters with a stroke."""
    flags = np.zeros(len(row.letter), bool)
    at = np.array([found.start() for found in STROKES.finditer(row.source)], np.int64)
    entry = row.start.searchsorted(at, "right") - 1
    if len(flags):
        flags[entry[(entry >= 0) & (at <= row.end[entry])]] = True
    flags &= (row.script == LANGUAGES.index(GREEK)) & (row.letter >= FIRST_LETTER)
    return flags


def in_full(document: Document, *, surely: bool = False) -> tuple[Document, Contractions]:
    """The document with the missing letters of each name put into its row, as expansions that its source lacks."""
    found = sorted((each for each in _contracted(document) if not _is_number(document, *each[:2])), key=itemgetter(0))
    if all(not surely and form.written in (_NUMERALS if lined else _AMBIGUOUS) for _, form, lined in found):
        return document, Contractions(Counter(), "")
    slots, letters = [], []
    marks = document.marks.copy()
    for at, form, _ in found:
        marks[at : at + form.width] = 0
        for letter, ink in zip(GREEK.ids(form.word), form.ink, strict=True):
            at += ink == Ink.STROKED
            if ink != Ink.STROKED:
                slots.append(at)
                letters.append(letter)
    before = np.array(slots) - 1
    first, form, _ = next((each for each in found if each[2]), found[0])
    typed = document.source[document.start[first] : document.end[first + form.width - 1]]
    full = replace(
        document,
        letter=np.insert(document.letter, slots, letters),
        start=np.insert(document.start, slots, document.end[before]),
        end=np.insert(document.end, slots, document.end[before]),
        boundary=np.insert(document.boundary, slots, JOINED),
        marks=np.insert(marks, slots, 0),
        state=np.insert(document.state, slots, document.state[before] | State.EXPANDED.value),
        script=np.insert(document.script, slots, document.script[before]),
    )
    return full, Contractions(Counter(form.pattern for _, form, _ in found), "".join(STROKES.findall(typed)))


def _is_number(row: Document, at: int, form: ShortForm) -> bool:
    """A numeral has a stroke too, also in a text with nomina sacra."""
    before, after = (
        row.letter[part].tolist() for part in (slice(max(0, at - 16), at), slice(at + form.width, at + 16))
    )
    is_greek = (row.script[max(0, at - 16) : at + 16] == LANGUAGES.index(GREEK)).all()
    return bool(is_greek) and dates.is_counted(GREEK.spell(before), form.written, GREEK.spell(after))


def _contracted(row: Document) -> Iterator[tuple[int, ShortForm, bool]]:
    """Where each contraction begins, and whether it has a stroke."""
    lined, taken = stroked(row), np.zeros(len(row.letter), bool)
    plain = (row.script == LANGUAGES.index(GREEK)) & (row.state & (State.EXPANDED | State.NUMERAL) == 0)
    accented = row.marks & ~(Mark.CAPITAL | Mark.SUBSCRIPT).value > 0
    edges = np.append(np.flatnonzero(row.boundary[:-1] != JOINED), len(row.letter))
    if len(edges) < 2:
        return
    starts, ends = edges[:-1], edges[1:]
    has_stroke = np.logical_or.reduceat(lined, starts)
    bare = np.logical_and.reduceat(plain, starts) & (has_stroke | ~np.logical_or.reduceat(accented, starts))
    # A few letters beside a gap may be the end of any word.
    beside_gap = np.append(row.letter < FIRST_LETTER, False)
    whole = ((row.boundary[starts] >= SPACE) | ~beside_gap[starts - 1]) & (
        (row.boundary[ends] != UNKNOWN) | ~beside_gap[ends]
    )
    for word in np.flatnonzero(bare & (whole | has_stroke) & (ends - starts > 1) & (ends - starts < 8)).tolist():
        start, end = int(starts[word]), int(ends[word])
        form = _BY_LETTERS.get(GREEK.spell(row.letter[start:end].tolist()))
        if form and (has_stroke[word] or form.written not in _NUMERALS):
            taken[start:end] = True
            yield start, form, bool(has_stroke[word])
    # In unspaced text only the stroke shows where a name is.
    for start, end in runs(lined & plain & ~taken):
        letters = GREEK.spell(row.letter[start:end].tolist())
        if not _ONE.sub("", letters):
            yield from ((start + each.start(), _BY_LETTERS[each[0]], True) for each in _ONE.finditer(letters))
