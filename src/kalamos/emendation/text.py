"""The words of one language in a document, as the network finds them in one pass."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kalamos.division.words import find_words
from kalamos.emendation.shortened import IS_SHORTENED
from kalamos.model.dividing import read_row
from kalamos.model.folder import Model
from kalamos.model.network import Floats
from kalamos.model.recall import Recall
from kalamos.model.threads import Mapper
from kalamos.model.tokens import MARK_TABLES, mark_ids
from kalamos.text.alphabet import (
    BREATHINGS,
    COPTIC,
    FIRST_LETTER,
    GAP,
    JOINED,
    LANGUAGES,
    LONGEST_WORD,
    OTHER,
    PUNCTUATION,
    UNKNOWN,
    Mark,
)
from kalamos.text.conventions import Conventions
from kalamos.text.document import Column, Document, State, runs

# The letters by which the register and the printing conventions of a text are judged.
SAMPLE = 3000
MOST_RECURRING = 10_000
EDITORS = State.RESTORED | State.EXPANDED | State.OMITTED | State.CORRECTED | State.NUMERAL | State.DISCUSSED


@dataclass(frozen=True, slots=True)
class Word:
    """The entries `start:stop` of the row."""

    start: int
    stop: int
    letters: str
    exempt: bool
    """A numeral, a nomen sacrum, an elided or broken word, or one that the editor has had a hand in."""
    is_name: bool
    slip: float
    """The network's log odds that it is miscopied."""


class Text:
    def __init__(self, document: Document, model: Model, mapper: Mapper = map) -> None:
        self.document, self.model, self.language = document.written, model, model.language
        row = self.document
        ours = row.script == LANGUAGES.index(self.language)
        self.letter = np.where(ours | (row.letter == GAP), row.letter, OTHER)
        sample = np.flatnonzero(ours)[:SAMPLE]
        self.conventions = Conventions.of(row, sample, self.language)
        self.recall = Recall(model, self.letter[sample])
        marks = row.marks & ~Mark.CAPITAL.value if self.conventions.upper else row.marks
        shown = self.conventions.marked & (self.letter >= FIRST_LETTER)
        self.marks = np.where(shown, mark_ids(self.language.code)[marks], 0)
        others = (BREATHINGS | Mark.GRAVE | Mark.CIRCUMFLEX).value
        self.is_monotonic = (
            bool(self.language.word_marks) and len(sample) > 25 and not (row.marks[sample] & others).any()
        )
        self.boundary = find_words(row, model, spaced=self.conventions.divided, mapper=mapper).boundary
        self._slips = np.zeros(len(self.letter), np.float32)
        self.mark_scores = np.zeros((len(self.letter), len(MARK_TABLES[self.language.code]) + 1), np.float16)
        # Marks are hidden, as they were when the network learned slips.
        for part, output in read_row(model, self.letter, self.boundary, 0 * self.marks, ours, mapper):
            self._slips[part], self.mark_scores[part] = output.slips, output.marks[:, : self.mark_scores.shape[1]]

    @cached_property
    def words(self) -> list[Word]:
        row, lexicon, is_gap, found = self.document, self.model.lexicon, self.letter == GAP, list[Word]()
        cuts = np.flatnonzero((self.boundary[:-1] != JOINED) | is_gap | np.append(True, is_gap[:-1])).tolist()
        # A word that touches a gap may go on in it.
        broken = (np.append(is_gap, False) | np.append(False, is_gap)) & (self.boundary <= JOINED)
        meddled = np.append(0, np.cumsum(self._editors() | (self.letter < FIRST_LETTER))).tolist()
        slips, letter = np.append(0, np.cumsum(self._slips, dtype=np.float64)).tolist(), self.letter.tolist()
        for start, stop in pairwise([*cuts, len(letter)]):
            if max(letter[start:stop]) < FIRST_LETTER:
                continue
            letters = self.language.spell(letter[start:stop])
            exempt = meddled[stop] > meddled[start] or broken[start] or broken[stop] or len(letters) > LONGEST_WORD
            exempt = exempt or IS_SHORTENED[self.language.code](
                row, start, stop, letters, lexicon, marked=self.conventions.marked
            )
            capital = bool(row.marks[start] & Mark.CAPITAL) and not self.conventions.upper
            is_name = capital and (self.boundary[start] != PUNCTUATION or not lexicon.is_common(letters))
            word = Word(
                start, stop, letters, bool(exempt), bool(is_name), (slips[stop] - slips[start]) / (stop - start)
            )
            if found and self._parted_by_layout(found[-1], word):
                found[-1], word = replace(found[-1], exempt=True), replace(word, exempt=True)
            found.append(word)
        return found

    def _editors(self) -> NDArray[np.bool_]:
        """The letters that are the editor's. Round brackets around a whole clause are only a parenthesis."""
        state = self.document.state.copy()
        for start, stop in runs(state & State.EXPANDED > 0):
            if np.count_nonzero(self.boundary[start + 1 : stop] != JOINED) > 1:
                state[start:stop] ^= State.EXPANDED.value
        editors: NDArray[np.bool_] = state & EDITORS > 0
        return editors

    def only_a_space(self, first: Word, second: Word) -> bool:
        """Whether nothing else parts two words: no punctuation, no line end and no note."""
        between = self.document.source[self.document.end[first.stop - 1] : self.document.start[second.start]]
        return first.stop == second.start and between.isspace() and len(f"{between}x".splitlines()) == 1

    def _parted_by_layout(self, first: Word, second: Word) -> bool:
        """Whether these are the two parts of a word that a line end or a note has parted."""
        lexicon = self.model.lexicon
        if first.stop != second.start or self.boundary[second.start] == PUNCTUATION:
            return False
        whole = lexicon.frequency(first.letters + second.letters)
        halves = (lexicon.frequency(word.letters) or -np.inf for word in (first, second))
        # Where Coptic groups end is the editor's convention.
        return bool(whole and whole > min(halves) and (self.language is COPTIC or not self.only_a_space(first, second)))

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(word.letters for word in self.words)

    @cached_property
    def recurring(self) -> list[str]:
        """The words that come more than once here, though they are not common."""
        return [
            word
            for word, count in self.counts.most_common(MOST_RECURRING)
            if count > 1 and not self.model.lexicon.is_common(word)
        ]

    @cached_property
    def unease(self) -> Floats:
        """For each word, how suspect the network finds the words around it. An unfamiliar dialect raises them all."""
        slips = np.array([word.slip for word in self.words])
        found = [np.median(slips[max(0, at - 40) : at + 50]) for at in range(0, len(slips), 10)]
        return np.repeat(found, 10)[: len(slips)]

    def tokens(self, part: slice) -> Column:
        """Rows of letters, boundaries and marks."""
        letter = self.letter[part]
        return np.array([letter, np.where(letter == GAP, UNKNOWN, self.boundary[:-1][part]), self.marks[part]])
