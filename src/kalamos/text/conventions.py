"""How a passage is printed, so that the model reads it rightly and a fill looks like its neighbours."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kalamos.text.alphabet import FIRST_LETTER, SPACE, Language, Mark
from kalamos.text.document import Column, Document

LONGEST_MEAN_WORD = 14
# Below this many letters, a passage may have no space between two surviving words by chance.
SHORT_PASSAGE = 20
SPANNING = "\ufe24\ufe25\ufe26\u035e"
_JOINED_STROKES = {(False, True): "\ufe24", (True, True): "\ufe26", (True, False): "\ufe25"}
_OXIA = str.maketrans("άέήίόύώΐΰ", "\u1f71\u1f73\u1f75\u1f77\u1f79\u1f7b\u1f7d\u1fd3\u1fe3")


@dataclass(frozen=True)
class Conventions:
    language: Language
    divided: bool
    marked: bool
    """Whether it prints accents or strokes, so that a letter without them has none."""
    signs: dict[Mark, str]
    """The marks that a fill may have, each with the character that the passage uses for it."""
    upper: bool
    variants: dict[int, int]
    """The passage's own letter shapes, as a table for `str.translate`."""
    composed: bool
    joins_strokes: bool
    """Whether a stroke over several letters is typed as one line."""

    @classmethod
    def of(cls, document: Document, entries: Column, language: Language) -> "Conventions":
        letter = document.letter[entries]
        is_letter = letter >= FIRST_LETTER
        marks, count = document.marks[entries][is_letter], max(1, int(np.count_nonzero(is_letter)))
        typed = document.source[document.start[entries][0] : document.end[entries][-1]]
        parts = unicodedata.normalize("NFD", typed)
        signs = _signs(language, parts, Mark(int(np.bitwise_or.reduce(marks))))
        if language.word_marks:
            marked = np.count_nonzero(marks & language.word_marks) > 0.03 * count
            if marked:
                signs = _signs(language, parts, ~Mark(0))
            signs = {mark: sign for mark, sign in signs.items() if marked or mark in Mark.ELISION | Mark.CAPITAL}
        else:
            marked = np.count_nonzero(marks & ~Mark.CAPITAL) > 0
        upper = np.count_nonzero(marks & Mark.CAPITAL) > max(1, 0.7 * count)
        if upper:
            signs.pop(Mark.CAPITAL, None)

        spaces = document.boundary[entries][1:] == SPACE
        line_ends = np.diff(np.searchsorted(document.line_starts, document.start[entries], "right")) > 0
        spaces &= ~line_ends
        if count >= SHORT_PASSAGE and not (spaces & is_letter[1:] & is_letter[:-1]).any():
            spaces[:] = False
        divided = spaces.any() and count < LONGEST_MEAN_WORD * (
            np.count_nonzero(document.boundary[entries] >= SPACE) + 1
        )
        # Only a divided text can be accented, however few its words.
        divided = bool(divided or (marked and language.word_marks and count < SHORT_PASSAGE))

        variants: dict[int, int] = {}
        if sum(map(typed.count, "ϲϹ")) > sum(map(typed.count, "σςΣ")):
            variants |= str.maketrans("σςΣ", "ϲϲϹ")
        if any(chr(point) in typed for point in _OXIA.values()):
            variants |= _OXIA
        return cls(
            language,
            divided,
            bool(marked),
            signs,
            bool(upper),
            variants,
            composed=parts != typed or not marked,
            joins_strokes=Mark.STROKE in signs and "\ufe24" in typed,
        )

    def print_word(self, letters: str, marks: Sequence[int], *, ends: bool) -> list[str]:
        """Each letter of a word, or of its part in a gap, with its marks."""
        printed = []
        signs = [(int(mark), sign) for mark, sign in self.signs.items()]
        for at, (letter, bits) in enumerate(zip(letters, marks, strict=True), 1):
            if ends and at == len(letters) and not bits & Mark.ELISION.value:
                letter = self.language.final_forms.get(letter, letter)
            if self.upper or (bits & Mark.CAPITAL.value and Mark.CAPITAL in self.signs):
                letter = letter.upper()
            text = letter + "".join(sign for mark, sign in signs if bits & mark)
            if self.joins_strokes and bits & Mark.STROKE.value:
                left, right = (
                    any(other & Mark.STROKE for other in side) for side in (marks[: at - 1][-1:], marks[at : at + 1])
                )
                text = text.replace(
                    self.signs[Mark.STROKE], _JOINED_STROKES.get((left, right), self.signs[Mark.STROKE])
                )
            printed.append(unicodedata.normalize("NFC" if self.composed else "NFD", text).translate(self.variants))
        return printed


def _signs(language: Language, typed: str, wanted: Mark) -> dict[Mark, str]:
    """For each wanted mark, the commonest character for it that suits a single letter."""
    signs = {Mark.CAPITAL: ""} if Mark.CAPITAL in wanted else {}
    for mark in sorted(set(language.marks.values())):
        if mark in wanted:
            choices = [sign for sign, meant in language.marks.items() if meant == mark and sign not in SPANNING]
            signs[mark] = max(choices, key=typed.count)
    return signs
