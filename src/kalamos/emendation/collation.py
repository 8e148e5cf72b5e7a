"""What close parallels in the editor's corpus read for each word, and how that moves the odds of an error."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from kalamos.emendation.text import Text
from kalamos.model.threads import Mapper
from kalamos.retrieval.align import Alignment, Pool
from kalamos.retrieval.find import WINDOW, aligned, window_starts
from kalamos.retrieval.results import Citation
from kalamos.retrieval.search import Search
from kalamos.retrieval.wording import BEGINS, Piece
from kalamos.text.alphabet import FIRST_LETTER, GREEK
from kalamos.text.document import Column

# How many pieces are aligned with each window, the least rare wording that they must share, and their least score.
PIECES, LEAST_SHARED, LEAST_SCORE = 8, 1.0, 45.0
# This share of the letters on each side of a word must agree, as far as the alignment goes.
REACH, AGREEING = 10, 0.75
# Beside a parallel that agrees with the word, one that differs counts for this much.
OUTVOTED = 0.1
# Copies share their errors, so one that agrees lowers the odds by at most this, and only if it differs elsewhere.
MOST_FOR_AGREEING = 4.0
MOST_CITED = 3


@dataclass(frozen=True)
class Witness:
    letters: str
    is_one_word: bool
    divergence: float
    """The share of the other words nearby in which it differs."""
    differs_elsewhere: bool
    piece: Piece
    start: int
    stop: int


@dataclass(frozen=True)
class Testimony:
    """On one word. The witnesses are of different texts, and no editor supplied their letters."""

    written: str
    witnesses: Sequence[Witness] = ()

    @property
    def proposed(self) -> list[str]:
        """A reading that is far from the written one is another wording, and not what was miscopied."""
        far = max(3, len(self.written) // 2)
        readings = dict.fromkeys(each.letters for each in self.witnesses if each.is_one_word)
        return [each for each in readings if 0 < Levenshtein.distance(each, self.written) <= far]

    def odds_for(self, reading: str, error_rate: float) -> float:
        """That a parallel has this rival because the word is miscopied, against its differing as it does elsewhere."""
        odds = sum(error_rate / max(error_rate, each.divergence) for each in self._having(reading)[:MOST_CITED])
        return odds * (OUTVOTED if self._having(self.written) else 1)

    @property
    def support(self) -> float:
        """By how much the parallels that agree with the word divide the odds of an error."""
        agreeing = [each.divergence for each in self._having(self.written) if each.differs_elsewhere]
        return min(MOST_FOR_AGREEING, 1 + 20 * max(agreeing, default=0))

    def citations(self, reading: str) -> tuple[Citation, ...]:
        return tuple(each.piece.cite(each.start, each.stop, exact=True) for each in self._having(reading)[:MOST_CITED])

    def _having(self, reading: str) -> list[Witness]:
        return [each for each in self.witnesses if each.letters == reading.replace(" ", "")]


def collate(text: Text, search: Search, mapper: Mapper) -> Mapping[int, Testimony]:
    """By the number of the word."""
    offsets = search.letters.row.start[search.letters.entry]
    starts = offsets.searchsorted(text.document.start[[word.start for word in text.words]])
    spans = np.column_stack([starts, starts + [len(word.letters) for word in text.words]])

    def in_window(start: int) -> list[tuple[int, Witness]]:
        near = search.near(start, start + WINDOW)
        count = min(PIECES, sum(each >= LEAST_SHARED for each in near.shared.values()))
        found = aligned(search, start, Pool(near.pieces(count), text.language), text.model, LEAST_SCORE)
        found.sort(key=lambda each: -each.score)
        return [pair for each in found for pair in _witnesses(each, text, search.letters.letter, spans)]

    by_word: dict[int, dict[str, Witness]] = defaultdict(dict)
    for found in mapper(in_window, window_starts(search) if text.words else ()):
        for number, witness in found:
            by_word[number].setdefault(witness.piece.source.file, witness)
    return {number: Testimony(text.words[number].letters, list(each.values())) for number, each in by_word.items()}


def _witnesses(found: Alignment, text: Text, letters: Column, spans: Column) -> Iterator[tuple[int, Witness]]:
    wording, (ours, theirs) = found.piece.wording, found.pairs.T
    beside = dict(found.pairs.tolist())
    same = np.zeros(ours[-1] + 1 - ours[0], bool)
    same[ours - ours[0]] = letters[ours] == wording.letter[theirs]
    read: dict[int, tuple[str, int, int]] = {}
    for number in range(spans[:, 0].searchsorted(ours[0], "right"), spans[:, 1].searchsorted(ours[-1], "right")):
        start, stop = spans[number].tolist()
        if text.words[number].exempt or start - 1 not in beside or stop not in beside:
            continue
        first, last = beside[start - 1] + 1, beside[stop]
        around = np.append(same[: start - ours[0]][-REACH:], same[stop - ours[0] :][:REACH])
        whole = last > first and wording.letter[first:last].min() >= FIRST_LETTER
        if whole and around.mean() >= AGREEING and not wording.is_supplied(first, last):
            read[number] = text.language.spell(wording.letter[first:last].tolist()), first, last
    differing = sum(reading != text.words[number].letters for number, (reading, *_) in read.items())
    for number, (reading, first, last) in read.items():
        others = differing - (reading != text.words[number].letters)
        one_word = text.language is not GREEK or not (wording.state[first + 1 : last] & BEGINS).any()
        yield number, Witness(reading, one_word, (others + 0.5) / (len(read) + 1), others > 0, found.piece, first, last)
