"""What the counted n-grams, and the rest of the document, say about fills."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kalamos.model.folder import Model
from kalamos.model.network import Floats
from kalamos.model.ngrams import HISTORY, MULTIPLIERS, Hashes, hashes_of, run_lengths
from kalamos.model.tree import Letters
from kalamos.model.wording import Repeats, Spelling
from kalamos.text.alphabet import FIRST_LETTER, PAD
from kalamos.text.document import Column

# Letters after a fill that it is judged by.
FOLLOWING = 12
USUAL_FIT = -1.6
# A few letters say little about a passage: they count beside this many of the usual fit.
PRIOR_LETTERS = 20
# The share that the scribe's own n-grams have in a letter's probability, before any letter is seen.
USUAL_OWN = 0.15


@dataclass(frozen=True)
class Surroundings:
    """The letters around a passage: `near` to measure how unfamiliar it is, and `far` to learn from."""

    near: Column
    far: Column
    repeats: Repeats


def history(letters: Sequence[int] | Column) -> list[int]:
    """The last HISTORY letters, padded."""
    return ([PAD] * HISTORY + list(letters[-HISTORY:]))[-HISTORY:]


def _surviving(letters: Column, least: int) -> Hashes:
    padded = np.append([PAD, *history([])], letters)
    hashes: Hashes = hashes_of(padded)[run_lengths(padded)[HISTORY:] >= least]
    return hashes


def _mean(scores: Floats) -> float:
    return float((scores.sum() + PRIOR_LETTERS * USUAL_FIT) / (len(scores) + PRIOR_LETTERS))


class Recall:
    """Uses the register, such as documents or literature, that best predicts a passage's surviving letters."""

    def __init__(
        self, model: Model, passage: Column, around: Surroundings | None = None, *, verse: bool = False
    ) -> None:
        around = around or Surroundings(passage[:0], passage[:0], Repeats(passage[:0]))
        self._repeats, self.spelling = around.repeats, Spelling(around.far)
        hashes = _surviving(passage, 4)
        registers = model.registers + (model.verse if verse else [])
        fits = [(_mean(register.forward.log_probabilities(hashes)), register) for register in registers]
        self.fit, self.register = max(fits, key=lambda fit: fit[0])

        hashes = _surviving(around.near, 4)
        scores = self.register.forward.log_probabilities(hashes)
        odds, self._own = self.spelling.probabilities(hashes, counted=True) / np.exp(scores), USUAL_OWN
        for _ in range(8):
            owed = self._own * odds / (self._own * odds + 1 - self._own)
            self._own = (owed.sum() + PRIOR_LETTERS * USUAL_OWN) / (len(odds) + PRIOR_LETTERS)
        self.wider_fit = _mean(scores)
        self.own_gain = float(np.log1p(self._own * (odds - 1)).sum() / (len(odds) + PRIOR_LETTERS))
        """Nats a letter that are saved by mixing in the scribe's own n-grams."""

    def features(
        self, lefts: Sequence[Letters], fills: Sequence[Letters], right: Letters = (), *, own: bool = False
    ) -> Floats:
        """For each fill after its left context: its n-gram score, that of `right`, its repeats, and its `own` gain."""
        lengths = np.array([len(fill) for fill in fills])
        tails = [(*right, *[PAD] * short) for short in range(lengths.max() + 1)][::-1]
        padding = (PAD,) * HISTORY
        joined = b"".join(
            bytes((padding + left[-HISTORY:])[-HISTORY:] + fill + tails[len(fill)])
            for left, fill in zip(lefts, fills, strict=True)
        )
        rows = np.frombuffer(joined, np.uint8).reshape(len(fills), -1)
        real = rows[:, HISTORY:] >= FIRST_LETTER
        hashes = hashes_of(rows)[real]
        row, column = np.nonzero(real)
        scores, inside = self.register.forward.log_probabilities(hashes), column < lengths[row]
        gains = self._gains(hashes, scores) if own else np.zeros(len(row))
        columns = (scores * inside, scores * ~inside, *self._repeats.contains(hashes).T, gains)
        return np.column_stack([np.bincount(row, each, len(fills)) for each in columns])

    def _gains(self, hashes: Hashes, scores: Floats) -> Floats:
        gains: Floats = np.log1p(self._own * (self.spelling.probabilities(hashes) / np.exp(scores) - 1))
        return gains

    def next_letters(self, lefts: Sequence[Letters], letters: Column, *, own: bool = False) -> Floats:
        """Shape (lefts, letters): the log probability of each letter after each left context."""
        before = _hashed(np.array([history(left) for left in lefts]))
        scores = self.register.forward.after(before, letters)
        if not own:
            return scores
        return scores + self._gains(before[:, None] + (letters.astype(np.uint64) * MULTIPLIERS[0])[:, None], scores)

    def forwards(self, left: Letters, bonus: Floats, width: int) -> list[Letters]:
        """Likely fills in this scribe's spelling. `bonus` (letters, LETTER_IDS) is added for each letter."""
        fills: list[Letters] = [()]
        scores = np.zeros(1)
        for added in bonus:
            letters = np.flatnonzero(np.isfinite(added))
            steps = self.next_letters([left + fill for fill in fills], letters, own=True)
            totals = (scores[:, None] + steps + added[letters]).ravel()
            best = np.argsort(-totals, kind="stable")[:width]
            fills = [(*fills[at // len(letters)], int(letters[at % len(letters)])) for at in best]
            scores = totals[best]
        return fills

    def backwards(self, right: Letters, bonus: Floats, lengths: Sequence[int], width: int) -> list[list[Letters]]:
        """For each length, likely fills as read from `right` to the left, best first.

        `bonus` (longest, LETTER_IDS) is added for each letter, from the last one of the fill back.
        """
        rows, scores, found = np.array([history(right[::-1])]), np.zeros(1), []
        for step in range(max(lengths)):
            letters = np.flatnonzero(np.isfinite(bonus[step]))
            steps = self.register.backward.after(_hashed(rows[:, -HISTORY:]), letters)
            totals = (scores[:, None] + steps + bonus[step, letters]).ravel()
            best = np.argsort(-totals, kind="stable")[: 2 * width]
            grown = np.column_stack([rows[best // len(letters)], letters[best % len(letters)]])
            if step + 1 in lengths:
                found.append([tuple(fill) for fill in grown[:, : HISTORY - 1 : -1].tolist()])
            rows, scores = grown[:width], totals[best[:width]]
        return found


def _hashed(histories: Column) -> Hashes:
    return hashes_of(np.column_stack([histories, np.zeros(len(histories), np.int64)]))[:, 0]
