"""Local alignment of a passage with many pieces at once. A letter counts for more the less it was to be expected."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from kalamos.model.network import Floats
from kalamos.model.ngrams import HISTORY, Ngrams, hashes_of
from kalamos.retrieval.keys import sound_alike
from kalamos.retrieval.wording import Piece
from kalamos.text.alphabet import GAP, LETTER_IDS, OTHER, PAD, Language
from kalamos.text.document import Column

Scores = NDArray[np.int32]
# Scores are whole numbers of this size, so that a path can be traced back exactly.
UNIT = 0.1
# What any letter is worth, what each nat of surprise adds, and the most surprise that counts.
AGREES, SURPRISES, MOST_SURPRISE = 5, 5, 4.0
DIFFERS, SOUNDS_ALIKE, SKIPS, SKIPS_IN_GAP, WALL = 25, 3, 28, 1, 5000


def worth_of(letters: Column, ngrams: Ngrams) -> Column:
    scores = ngrams.log_probabilities(hashes_of(np.append([PAD] * HISTORY, letters))) if len(letters) else np.zeros(0)
    worth: Column = np.round(AGREES + SURPRISES * np.minimum(-scores, MOST_SURPRISE)).astype(np.int32)
    return worth


@dataclass(frozen=True)
class Alignment:
    piece: Piece
    score: float
    pairs: Column
    """Shape (letters, 2): the places in the passage and in the piece that stand together."""


class Pool:
    """Pieces end to end, with a wall before and after each."""

    def __init__(self, pieces: Sequence[Piece], language: Language) -> None:
        self.pieces, self.language, wall = pieces, language, np.array([PAD], np.uint8)
        self.letter, self.state = (
            np.concatenate([wall, *(part for each in pieces for part in (getattr(each.wording, name), wall))])
            for name in ("letter", "state")
        )
        self.starts = np.flatnonzero(self.letter == PAD) + 1

    @cached_property
    def owner(self) -> Column:
        """Each letter's piece."""
        owner: Column = np.minimum(np.cumsum(self.letter == PAD), len(self.pieces)) - 1
        return owner

    def leading_to(self, letters: Column, worth: Column, *, backwards: bool = False) -> Floats:
        """For each place, the best score of these letters up to their last, if that stands there."""
        pool = self.letter[::-1] if backwards else self.letter
        row = np.zeros(len(pool), np.int32)
        for row in _rows(letters, worth, pool, self.language):  # noqa: B007
            pass
        scores: Floats = UNIT * (row[::-1] if backwards else row)
        return scores

    def alignments(self, letters: Column, worth: Column, least: float) -> Iterator[Alignment]:
        """The best one with each piece."""
        table = np.array([np.zeros(len(self.letter), np.int32), *_rows(letters, worth, self.letter, self.language)])
        best, gains = table.max(0), _gains(letters, worth, self.language)
        for piece, start, stop in zip(self.pieces, self.starts, self.starts[1:], strict=False):
            end = int(start + best[start:stop].argmax())
            if UNIT * best[end] >= least:
                pairs = self._traced(table, letters, gains, int(table[:, end].argmax()), end)
                yield Alignment(piece, UNIT * float(best[end]), np.array(pairs[::-1]) - (0, start))

    def _traced(self, table: Scores, letters: Column, gains: Scores, row: int, at: int) -> list[tuple[int, int]]:
        pairs = []
        while score := table[row, at]:
            ours, theirs = letters[row - 1], self.letter[at]
            if score == table[row - 1, at - 1] + gains[row - 1, theirs]:
                pairs.append((row - 1, at))
                row, at = row - 1, at - 1
            elif score == table[row - 1, at] - (SKIPS_IN_GAP if GAP in (ours, theirs) else SKIPS):
                row -= 1
            else:
                at -= 1
        return pairs


def _gains(letters: Column, worth: Column, language: Language) -> Scores:
    """Shape (letters, LETTER_IDS): of setting each letter against any other."""
    gains = np.where(sound_alike(language)[letters], -SOUNDS_ALIKE, -DIFFERS).astype(np.int32)
    gains[np.arange(len(letters)), letters] = worth
    gains[(letters <= OTHER)[:, None] | (np.arange(LETTER_IDS) <= OTHER)] = -SKIPS_IN_GAP
    gains[:, PAD] = -WALL
    return gains


def _rows(letters: Column, worth: Column, pool: Column, language: Language) -> Iterator[Scores]:
    """Smith and Waterman's table. With running totals of the costs, a row needs no loop."""
    skip = np.select([pool == PAD, pool == GAP], [WALL, SKIPS_IN_GAP], SKIPS).astype(np.int32)
    skip_in_gap = np.where(pool == PAD, WALL, SKIPS_IN_GAP).astype(np.int32)
    totals, totals_in_gap = (np.cumsum(each, dtype=np.int32) for each in (skip, skip_in_gap))
    row, theirs = np.zeros(len(pool), np.int32), pool[1:].astype(np.intp)
    for letter, gains in zip(letters.tolist(), _gains(letters, worth, language), strict=True):
        cost, total = (skip_in_gap, totals_in_gap) if letter == GAP else (skip, totals)
        new = np.maximum(row - cost, 0)
        np.maximum(new[1:], row[:-1] + gains.take(theirs), out=new[1:])
        row = np.maximum.accumulate(new + total) - total
        yield row
