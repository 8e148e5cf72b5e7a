"""Letters, boundaries and marks, and the data in which the two languages differ."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kalamos.text.errors import InputError

# Letter ids, fixed by the trained models. MASK is one lost letter, and GAP a loss of any extent.
PAD, MASK, GAP, START, END, OTHER, FIRST_LETTER = range(7)
LETTER_IDS = 40

# What stands before a letter.
UNKNOWN, JOINED, SPACE, PUNCTUATION = range(4)

LONGEST_WORD = 28
UNDERDOT = "\u0323"


class Mark(IntFlag):
    SMOOTH = 1
    ROUGH = 2
    DIAERESIS = 4
    ACUTE = 8
    GRAVE = 16  # in Coptic, the jinkim
    CIRCUMFLEX = 32
    SUBSCRIPT = 64
    STROKE = 128
    ELISION = 256
    CAPITAL = 512


ACCENTS = Mark.ACUTE | Mark.GRAVE | Mark.CIRCUMFLEX
BREATHINGS = Mark.SMOOTH | Mark.ROUGH


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    alphabet: str
    marks: Mapping[str, Mark]
    """Each character that marks the letter before it. The first one given for a mark is the usual one."""
    doubles: Mapping[str, str]
    """Other characters that people type for letters of the alphabet."""
    hyphenates: bool
    """Whether editors reliably hyphenate a word that is broken across lines."""
    final_forms: Mapping[str, str]
    word_marks: Mark
    """Marks of which nearly every whole word has one, in a text that prints marks."""

    def ids(self, letters: str) -> tuple[int, ...]:
        return tuple(map(self._ids.__getitem__, letters))

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {letter: at for at, letter in enumerate(self.alphabet, FIRST_LETTER)}

    def spell(self, ids: Iterable[int]) -> str:
        return "".join(self.alphabet[i - FIRST_LETTER] if i >= FIRST_LETTER else "?" for i in ids)

    def grouped(self, groups: str) -> NDArray[np.bool_]:
        """Shape (LETTER_IDS, LETTER_IDS): whether two letters are the same, or in one of these spaced groups."""
        table = np.eye(LETTER_IDS, dtype=bool)
        for group in map(self.ids, groups.split()):
            table[np.ix_(group, group)] = True
        return table

    def bare(self, character: str) -> str | None:
        """The letter of this alphabet that a typed character stands for, if any."""
        base = unicodedata.normalize("NFD", character)[0]
        letter = self.doubles.get(base) or self.doubles.get(base.lower(), base.lower())
        return letter if letter in self.alphabet else None


def _pairs(typed: str, meant: str) -> dict[str, str]:
    return dict(zip(typed, meant, strict=True))


COPTIC = Language(
    code="cop",
    name="Coptic",
    alphabet="ⲁⲃⲅⲇⲉⲋⲍⲏⲑⲓⲕⲗⲙⲛⲝⲟⲡⲣⲥⲧⲩⲫⲭⲯⲱϣϥϧϩϫϭϯⳉ",
    marks={
        **dict.fromkeys("\u0304\u0305\ufe24\ufe25\ufe26\u035e", Mark.STROKE),
        **dict.fromkeys("\u0300\u0307", Mark.GRAVE),
        "\u0308": Mark.DIAERESIS,
    },
    doubles={
        **_pairs("αβγδεϛζηθικλμνξοπρσςϲτυφχψω", "ⲁⲃⲅⲇⲉⲋⲍⲏⲑⲓⲕⲗⲙⲛⲝⲟⲡⲣⲥⲥⲥⲧⲩⲫⲭⲯⲱ"),
        **_pairs("ABEZHIKMNOPCTYXaeikopcyxq", "ⲁⲃⲉⲍⲏⲓⲕⲙⲛⲟⲣⲥⲧⲩⲭⲁⲉⲓⲕⲟⲣⲥⲩⲭϥ"),
        "\u2cef": "ⲛ",
    },
    hyphenates=False,
    final_forms={},
    word_marks=Mark(0),
)

GREEK = Language(
    code="grc",
    name="Greek",
    alphabet="αβγδεϛζηθικλμνξοπρστυφχψωϝϟϡ",
    marks={
        "\u0313": Mark.SMOOTH,
        "\u0314": Mark.ROUGH,
        "\u0308": Mark.DIAERESIS,
        "\u0301": Mark.ACUTE,
        "\u0300": Mark.GRAVE,
        "\u0342": Mark.CIRCUMFLEX,
        "\u0345": Mark.SUBSCRIPT,
        **dict.fromkeys("’ʼ'᾽᾿", Mark.ELISION),
    },
    doubles={
        **_pairs("ςϲϐϑϕϙϵϰϱµ\u2206\u2211\u220f\u2126", "σσβθφϟεκρμδσπω"),
        **_pairs("ABEZHIKMNOPCTYXaeikopcuvyx", "αβεζηικμνορστυχαεικορσυνυχ"),
    },
    hyphenates=True,
    final_forms={"σ": "ς"},
    word_marks=ACCENTS,
)

LANGUAGES = (COPTIC, GREEK)


def language_of(code: str) -> Language:
    for language in LANGUAGES:
        if language.code == code:
            return language
    raise InputError(f"There is no language “{code}”. Use cop for Coptic or grc for Greek.")
