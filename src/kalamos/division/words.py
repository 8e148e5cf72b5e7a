"""The words of one language in a document. Every division that the editor has made is kept."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kalamos.model.dividing import boundary_scores, word_starts
from kalamos.model.folder import Model
from kalamos.model.network import Floats, sum_logs
from kalamos.model.threads import Mapper
from kalamos.model.tokens import mark_ids
from kalamos.text.alphabet import FIRST_LETTER, GAP, JOINED, LANGUAGES, OTHER, PUNCTUATION, SPACE, UNKNOWN, Mark
from kalamos.text.document import Column, Document, State

# A text counts as divided if this share of its letters is in listed words. Then only longer stretches are divided.
LISTED_SHARE, LONGEST_UNLISTED = 0.6, 24
_WHOLE = State.NUMERAL | State.EXPANDED


@dataclass(frozen=True)
class Words:
    """Each column has a value for each entry of the row."""

    letter: Column
    marks: Column
    """The ids of the editor's marks."""
    boundary: Column
    starts: Floats
    """The probability that a word begins."""
    stops: Floats
    """The probability of punctuation, if a word begins and that was asked."""
    opened: NDArray[np.bool_]
    """Whether the text left it open."""

    @property
    def spans(self) -> list[tuple[int, int]]:
        foreign = self.letter < FIRST_LETTER
        cuts = np.flatnonzero((self.boundary[:-1] != JOINED) | foreign | np.append(True, foreign[:-1])).tolist()
        return [(start, stop) for start, stop in pairwise([*cuts, len(self.letter)]) if not foreign[start]]


def find_words(
    row: Document, model: Model, *, punctuate: bool = False, spaced: bool = False, mapper: Mapper = map
) -> Words:
    """A text that is known to be `spaced` counts as divided, however odd its words."""
    language = model.language
    ours = row.script == LANGUAGES.index(language)
    letter = np.where(ours | (row.letter == GAP), row.letter, OTHER)
    given = row.marks & ~Mark.CAPITAL.value
    marks = np.where((given > 0) & (letter >= FIRST_LETTER), mark_ids(language.code)[given], 0)
    boundary = _left_open(row, letter, model, spaced)
    between_letters = (letter >= FIRST_LETTER) & np.append(False, letter[:-1] >= FIRST_LETTER)
    opened = between_letters & (boundary[:-1] == UNKNOWN)
    # The network says which boundary it is only where it is shown none.
    asked = opened | (between_letters & (boundary[:-1] == SPACE) & punctuate)
    scores = boundary_scores(model, letter, np.where(asked, UNKNOWN, boundary[:-1]), marks, asked, mapper)
    starts = word_starts(model, letter, boundary, scores)
    stops = np.exp(scores[:, 2] - sum_logs(scores[:, 1:], 1)) * (asked & (starts > 0.5) & punctuate)
    boundary[:-1][opened] = np.where(starts > 0.5, SPACE, JOINED)[opened]
    boundary[:-1][stops > 0.5] = PUNCTUATION
    return Words(letter, marks, boundary, starts, stops, opened)


def _left_open(row: Document, letter: Column, model: Model, spaced: bool) -> Column:
    """The boundaries, with UNKNOWN wherever a word may end though the text shows no division."""
    boundary, letters, size = row.boundary.copy(), model.language.spell(letter.tolist()), len(letter)
    is_letter = letter >= FIRST_LETTER
    cuts = np.flatnonzero((boundary[:-1] != JOINED) | ~is_letter | np.append(True, ~is_letter[:-1])).tolist()
    stretches = [(start, stop) for start, stop in pairwise([*cuts, size]) if is_letter[start]]
    unlisted = [(start, stop) for start, stop in stretches if model.lexicon.frequency(letters[start:stop]) is None]
    # Pieces of words beside a gap say nothing of how the text is spaced.
    odd = (stop - start for start, stop in unlisted if stop - start > 8 or min(boundary[[start, stop]]) > JOINED)
    divided = spaced or sum(odd) <= (1 - LISTED_SHARE) * np.count_nonzero(is_letter)
    inside = np.zeros(size + 1, bool)
    for start, stop in stretches if not divided else unlisted:
        inside[start + 1 : stop] = not divided or stop - start > LONGEST_UNLISTED
    whole = row.state & _WHOLE > 0
    inside[1:-1] &= ~(whole[1:] & (whole[:-1] | (row.state[1:] & State.EXPANDED > 0)))
    line_starts = np.flatnonzero(np.diff(row.line_starts.searchsorted(row.start, "right"))) + 1
    # A hyphen says that the word runs on. Where none does, a line of unspaced text may end anywhere.
    inside[line_starts] = False
    if not divided and row.form != "scriptorium" and not (boundary[line_starts] == JOINED).any():
        inside[line_starts] = boundary[line_starts] == SPACE
    boundary[inside] = UNKNOWN
    boundary[1:][inside[1:] & _ends_a_word(row, letters)] = SPACE
    return boundary


def _ends_a_word(row: Document, letters: str) -> NDArray[np.bool_]:
    """An apostrophe shows the end of a word, and so does a final sigma in a text that also has the other."""
    ends = row.marks & Mark.ELISION > 0
    if "σ" in row.source:
        ends |= np.array([row.source.startswith("ς", at) for at in row.start.tolist()] if "σ" in letters else False)
    return ends
