"""A letter n-gram model. It remembers formulae and rare words that the network has only half learned."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kalamos.model.network import Floats
from kalamos.model.table import Table
from kalamos.text.alphabet import FIRST_LETTER, LETTER_IDS
from kalamos.text.document import Column

ORDERS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19)
HISTORY = ORDERS[-1] - 1
UNIFORM = -np.log(LETTER_IDS - FIRST_LETTER)
STEP = 1 / 12  # nats to one stored unit

# An n-gram's hash is the sum of its letters, each times the multiplier for its distance from the end.
MULTIPLIERS = np.array([pow(0x9E3779B97F4A7C15, 7 + 11 * back, 2**64) for back in range(HISTORY + 1)], np.uint64)


Hashes = NDArray[np.uint64]
_ORDERS, _KINDS = np.array(ORDERS) - 1, np.arange(2 * len(ORDERS), dtype=np.uint64)


def hashes_of(rows: Column) -> Hashes:
    """For each letter after the first HISTORY of a row, the hashes of the n-grams that end in it, shortest first."""
    count = rows.shape[-1] - HISTORY
    products = rows.astype(np.uint64).take(np.arange(HISTORY, HISTORY + count)[:, None] - np.arange(HISTORY + 1), -1)
    products *= MULTIPLIERS
    return np.cumsum(products, -1, out=products)


def keys_of(hashes: Hashes, kind: Hashes | np.uint64) -> Hashes:
    """`kind` is the place of an n-gram's order in ORDERS; for a history, it counts on from there."""
    return hashes >> np.uint64(32) | kind << np.uint64(32)


def run_hashes(letters: Column, places: Column, order: int) -> Hashes:
    """The hashes of the n-grams of one order that end at `places` in a long text."""
    hashes = np.zeros(len(letters), np.uint64)
    for back in range(min(order, len(letters))):
        hashes[back:] += letters[: len(letters) - back].astype(np.uint64) * MULTIPLIERS[back]
    return hashes[places]


def run_lengths(letters: Column) -> Column:
    """How many letters in a row end at each place."""
    places = np.arange(len(letters), dtype=np.int32)
    return places - np.maximum.accumulate(np.where(letters < FIRST_LETTER, places, -1))


class Ngrams:
    """A pruned back-off model, stored as sums.

    A letter's log probability is UNIFORM plus, at each order, a value for its history (the back-off weight) and one
    for the whole n-gram. What is not stored adds nothing.

    In an adapted model, a table of the editor's own texts lies beside it, and has a share in each probability.
    """

    def __init__(self, path: Path) -> None:
        self._table = Table(path)
        own = path.with_suffix(".own.npy")
        self._own = Ngrams(own) if own.exists() else None
        self._share = json.loads(own.with_suffix(".json").read_bytes())["share"] if self._own else 0

    def log_probabilities(self, hashes: Hashes) -> Floats:
        grams = hashes[..., _ORDERS]
        keys = keys_of(np.concatenate([grams, grams - hashes[..., :1]], -1), _KINDS)
        scores = _in_nats(self._table[keys].sum(-1))
        return mixed(scores, self._own.log_probabilities(hashes), self._share) if self._own else scores

    def after(self, histories: Hashes, letters: Column) -> Floats:
        """Shape (histories, letters). `histories` are hashed as if a letter 0 followed, and are looked up only once."""
        before = histories[:, None, _ORDERS]
        grams = keys_of(before + (letters.astype(np.uint64) * MULTIPLIERS[0])[:, None], _KINDS[: len(ORDERS)])
        values = self._table[np.concatenate([keys_of(before, _KINDS[len(ORDERS) :]), grams], 1)].sum(-1)
        scores = _in_nats(values[:, :1] + values[:, 1:])
        return mixed(scores, self._own.after(histories, letters), self._share) if self._own else scores


def mixed(general: Floats, own: Floats, share: float) -> Floats:
    scores: Floats = np.logaddexp(general + np.log1p(-share), own + np.log(share))
    return scores


def _in_nats(steps: Column) -> Floats:
    # A stray value could push a probability above 1.
    scores: Floats = np.minimum(0, UNIFORM + STEP * steps)
    return scores
