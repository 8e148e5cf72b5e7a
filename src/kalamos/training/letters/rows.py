"""Batches: damaged windows, packed side by side into rows of one length."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from kalamos.model.tokens import LONGEST_WINDOW
from kalamos.training.letters.scribe import Scribe
from kalamos.training.letters.tasks import Field, Printing, Tokens, draw_holes, read_on, with_holes
from kalamos.training.letters.texts import SHORTEST_TEXT, Texts

# Shares of windows: shorter than they need be; with spaces; with marks; with stops; with holes besides their slips.
SHORT, SPACED, MARKED, PUNCTUATED, HOLES_BESIDE_SLIPS = 0.45, 0.65, 0.65, 0.8, 0.6


@dataclass(frozen=True)
class Damage:
    """Shares of the windows, except for `whole_words`, which is of the holes in spaced text."""

    read_on: float = 0.25
    slips: float = 0.3
    whole_words: float = 0.25
    abbreviated: float = 0.3
    respelled: float = 0.0
    least_lost: float = 0.04
    """The share of a window's letters that are lost runs from this to 0.36, and now and then to 0.6."""


@dataclass(frozen=True)
class Batches:
    """Batch n depends only on the seed and on n, so a run can be resumed, and any process can make any batch."""

    texts: Texts
    scribe: Scribe
    damage: Damage
    rows: int
    length: int
    seed: int

    def __getitem__(self, number: int) -> Tokens:
        """Shape (len(Field), rows, length)."""
        random = np.random.default_rng([self.seed, number])
        batch = np.zeros((len(Field), self.rows, self.length), np.int16)
        for row in range(self.rows):
            at = 0
            while self.length - at >= SHORTEST_TEXT:
                tokens = self._window(self.length - at, random)
                tokens[Field.WINDOW] = at + 1
                batch[:, row, at : at + tokens.shape[1]] = tokens
                at += tokens.shape[1]
        return batch

    def _window(self, room: int, random: Generator) -> Tokens:
        damage = self.damage
        plain = random.random() < damage.read_on
        miscopied = not plain and random.random() < damage.slips
        rate = random.uniform(damage.least_lost, 0.36) if random.random() < 0.93 else random.uniform(0.36, 0.6)
        rate *= not plain and (not miscopied or random.random() < HOLES_BESIDE_SLIPS)
        size = min(LONGEST_WINDOW, int(room / (1 + rate)))
        if random.random() < SHORT:
            size = min(size, int(16 * 16 ** random.random()))

        window = self.texts.window(size, random)
        if random.random() < damage.abbreviated:
            window = self.scribe.abbreviate(window)
        if random.random() < damage.respelled:
            window = self.scribe.respell(window, random)
        if miscopied:
            window = self.scribe.miscopy(window, random)
        window = window[:, :size]

        spaced = miscopied or random.random() < SPACED
        if plain:
            return read_on(window, Printing(spaced))
        printing = Printing(spaced, not miscopied and random.random() < MARKED, miscopied, random.random() < PUNCTUATED)
        holes = draw_holes(window, rate, damage.whole_words * spaced, room - window.shape[1], random)
        return with_holes(window, holes, printing, random)
