"""What the editor's corpus has in the place of a hole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from kalamos.model.folder import Register
from kalamos.model.network import Floats
from kalamos.model.ngrams import run_hashes, run_lengths
from kalamos.model.tree import Letters
from kalamos.restoration.fills import Fill
from kalamos.restoration.holes import LONGEST_FILL
from kalamos.restoration.passages import Passage
from kalamos.restoration.scoring import LONGEST_EDGE, Scorer
from kalamos.retrieval.align import UNIT, Pool, worth_of
from kalamos.retrieval.keys import RUN, sounds
from kalamos.retrieval.search import Neighbourhood, phrase
from kalamos.retrieval.wording import BEGINS, EXPANDED, SUPPLIED, Piece
from kalamos.text.alphabet import FIRST_LETTER, JOINED, SPACE
from kalamos.text.document import Column

# Letters on each side of a hole that are aligned.
REACH = 36
# Pieces are fetched for their likeness to the passage, and for each query on the hole.
RELATED, EACH_QUERY = 20, 5
# The best few of the model's fills are asked of the index, and more are looked for in what comes back.
ASKED, LOOKED_FOR = 6, 14
PLACES, PROPOSED, LEAST_SCORE = 240, 8, 5.0
# What a parallel loses by not fitting the hole, and by each letter that it is off.
MISFIT, EACH_LETTER_OFF = 3.0, 1.0
# What it gains by the log of its likeness to the passage.
LIKENESS = 1.5
SHARED_RUN = 8
CLOSE = 0.6


@dataclass(frozen=True)
class Witness:
    """The `length` letters from `start` in a piece. `left` and `right` say how well it agrees on each side."""

    piece: Piece
    start: int
    length: int
    left: float
    right: float
    likeness: float
    """How much of the passage its piece has, anywhere."""
    rarity: float
    """The same, by how few other texts have that."""
    score: float

    @property
    def state(self) -> Column:
        return self.piece.wording.state[self.start : self.start + self.length]

    @property
    def supplied(self) -> float:
        return float(np.mean(self.state & SUPPLIED > 0))


@dataclass(frozen=True)
class Attested:
    """One wording, with its best witness in each text, best first."""

    letters: Letters
    witnesses: tuple[Witness, ...]
    as_written: Fill
    """Abbreviated as its best witness is, or with the nomina sacra of the scribe of the hole."""

    @property
    def best(self) -> Witness:
        return self.witnesses[0]

    @property
    def agreement(self) -> float:
        return self.best.left + self.best.right

    @property
    def close(self) -> list[Witness]:
        """Those nearly as good as the best. What a scribe wrote comes before what an editor supplied."""
        close = (each for each in self.witnesses if each.score >= CLOSE * self.best.score)
        return sorted(close, key=lambda each: each.supplied > 0)


class Hearing:
    """`fills` are the model's own, best first."""

    def __init__(self, near: Neighbourhood, passage: Passage, scorer: Scorer, fills: Sequence[Letters]) -> None:
        self._near, self._scorer, self._fills, site = near, scorer, fills, scorer.site
        self._scribe = passage.scribe
        self.pool = Pool(near.pieces(RELATED, self._queries(), EACH_QUERY), scorer.language)
        register, letter = scorer.recall.register, passage.text.letter
        before, after = letter[: site.start][-REACH:], letter[site.stop :][:REACH][::-1]
        # Beyond a broken edge, nothing shows how much is lost.
        before, after = before[: REACH * (site.mode != "previous word")], after[: REACH * (site.mode != "next word")]
        self._left = np.roll(self.pool.leading_to(before, worth_of(before, register.forward)), 1)
        self._right = self.pool.leading_to(after, worth_of(after, register.backward), backwards=True)
        self._likeness = _likeness(self.pool, passage.surroundings.near, register)

    def _queries(self) -> list[str]:
        scorer = self._scorer

        def ask(*parts: Letters) -> str:
            runs = [phrase(sounds(bytes(part), scorer.language)) for part in parts]
            return " ".join(runs) if all(runs) else ""

        left, right, near = scorer.left, scorer.right, RUN + 2
        queries = [ask(left[-near:], right[:near]), ask(left[-2 * near :], right), ask(left[-2 * near :]), ask(right)]
        for fill in self._fills[:ASKED]:
            reach = max(3, (2 * RUN - len(fill)) // 2)
            queries.append(ask(left[-reach:] + fill + right[:reach]))
        return queries

    def attested(self) -> list[Attested]:
        """What stands between the best agreements, and the model's own fills wherever they stand."""
        if not self.pool.pieces:
            return []
        text, found = self.pool.letter.tobytes(), dict[Letters, Attested]()
        own = [tuple(text[at : at + length]) for at, length in self._places()]
        for letters in dict.fromkeys([*list(dict.fromkeys(own))[:PROPOSED], *self._fills[:LOOKED_FOR]]):
            if witnesses := self._witnesses(letters):
                found[letters] = Attested(letters, witnesses, self._as_written(letters, witnesses[0]))
        return sorted(found.values(), key=lambda each: -each.best.score)

    def _as_written(self, letters: Letters, witness: Witness) -> Fill:
        states = np.append(witness.piece.wording.state, BEGINS)[witness.start : witness.start + len(letters) + 1]
        boundary, expanded = np.where(states & BEGINS, SPACE, JOINED), witness.state & EXPANDED > 0
        fill = Fill.shortened(letters, expanded, np.zeros_like(expanded), boundary)
        if not self._scribe.contracts_surely:
            return fill
        ink, forms = list(fill.inks), self._scribe.usual_contractions
        for start, stop in pairwise(np.flatnonzero(boundary == SPACE).tolist()):
            if form := forms.get(self._scorer.language.spell(letters[start:stop])):
                ink[start:stop] = form.ink
        return replace(fill, ink=tuple(ink) if any(ink) else ())

    @cached_property
    def _standing(self) -> Floats:
        standing: Floats = LIKENESS * np.log1p(self._likeness)[self.pool.owner]
        return standing

    def _places(self) -> list[tuple[int, int]]:
        """The start and length of the best stretches."""
        scorer, pool, size = self._scorer, self.pool, len(self.pool.letter)
        lengths = np.arange(1, 1 + (LONGEST_EDGE if scorer.at_edge else LONGEST_FILL))
        starts, stops = (
            _greatest(np.where(side > 0, side + self._standing, 0), PLACES) for side in (self._left, self._right)
        )
        start = np.vstack([starts[:, None] + 0 * lengths, stops[:, None] - lengths]).clip(0)
        stop = (start + lengths).clip(max=size - 1)
        broken, written = (np.append(0, np.cumsum(each)) for each in (pool.letter < FIRST_LETTER, self._takes_room()))
        least, most = scorer.lengths[[0, -1]]
        off = np.minimum(*(np.abs(each - each.clip(least, most)) for each in (lengths, written[stop] - written[start])))
        score = self._left[start] + self._right[stop] - np.where(off, MISFIT + EACH_LETTER_OFF * off, 0)
        usable = (broken[stop] == broken[start]) & (stop - start == lengths) & (score >= LEAST_SCORE)
        if self._scribe.contracts_surely:
            # A name is all in the hole or not at all, so its unwritten letters cannot be cut to fit.
            word = np.cumsum(pool.state & BEGINS > 0)
            inside = np.isin(word, word[pool.state & EXPANDED > 0]) & (pool.state & BEGINS == 0)
            usable &= ~inside[start] & ~inside[stop]
            usable &= (
                (written[stop] - written[start] == lengths) | (off == 0) | (self._left[start] * self._right[stop] > 0)
            )
        if not scorer.counted:
            # Where one side does not agree, only the end of a word shows where to stop.
            begins = (pool.state & BEGINS > 0) | (pool.letter < FIRST_LETTER)
            usable &= (begins[start] | (self._left[start] > 0)) & (begins[stop] | (self._right[stop] > 0))
            cuts = np.append(0, np.cumsum(begins))
            usable &= (cuts[stop] == cuts[start + 1]) | (not scorer.at_edge)
        start, stop, score = start[usable], stop[usable], (score + self._standing[start])[usable]
        best = np.argsort(-score, kind="stable")[:PLACES]
        return list(zip(start[best].tolist(), (stop - start)[best].tolist(), strict=True))

    def _takes_room(self) -> Column:
        """A word that is all expansion is a symbol, so the first letter of any word counts."""
        room: Column = (self.pool.state & EXPANDED == 0) | (self.pool.state & BEGINS > 0)
        return room

    def _witnesses(self, letters: Letters) -> tuple[Witness, ...]:
        pool, length = self.pool, len(letters)
        starts = np.flatnonzero(pool.letter[:-length] == letters[0])
        for at, letter in enumerate(letters[1:], 1):
            starts = starts[pool.letter[starts + at] == letter]
        left, right = self._left[starts], self._right[starts + length]
        scores = left + right + self._standing[starts]
        found: dict[str, Witness] = {}
        for at in np.argsort(-scores, kind="stable")[:24].tolist():
            number = int(pool.owner[starts[at]])
            piece = pool.pieces[number]
            if piece.source.file not in found and left[at] + right[at] + length >= LEAST_SCORE:
                figures = (
                    left[at],
                    right[at],
                    self._likeness[number],
                    self._near.shared.get(piece.number, 0),
                    scores[at],
                )
                found[piece.source.file] = Witness(
                    piece, int(starts[at] - pool.starts[number]), length, *map(float, figures)
                )
        return tuple(found.values())


def _greatest(values: Floats, count: int) -> Column:
    best = np.argpartition(-values, min(count, len(values) - 1))[:count]
    return np.sort(best[values[best] > 0])


def _likeness(pool: Pool, passage: Column, register: Register) -> Floats:
    """For each piece, the worth of the passage's letters that are in a run which it has too."""
    ends = np.flatnonzero(run_lengths(passage) >= SHARED_RUN)
    ours, first = np.unique(run_hashes(passage, ends, SHARED_RUN), return_index=True)
    covered = np.zeros((len(pool.pieces), len(passage)), bool)
    if len(ours):
        theirs = run_hashes(pool.letter, np.arange(len(pool.letter)), SHARED_RUN)
        at = ours[:-1].searchsorted(theirs)
        same = np.flatnonzero(ours[at] == theirs)
        covered[pool.owner[same, None], ends[first[at[same]], None] - np.arange(SHARED_RUN)] = True
    likeness: Floats = covered @ (UNIT * worth_of(passage, register.forward))
    return likeness
