"""The wording of the editor's own document. Names and spellings recur, also beyond the network's window."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from kalamos.model.network import Floats
from kalamos.model.ngrams import HISTORY, UNIFORM, Hashes, hashes_of, run_hashes, run_lengths
from kalamos.model.tree import Letters
from kalamos.text.alphabet import PAD
from kalamos.text.document import Column

REPEATED = (5, 8, 12)
COUNTED = (1, 2, 3, 4, 5, 6)
# How many occurrences of a history the shorter history is worth.
SHORTER = 3.0
# Letters on each side of a passage in which the scribe's spelling is counted.
SPELLING_REACH = 5000


def _runs(letters: Column, orders: tuple[int, ...]) -> list[tuple[Hashes, Column]]:
    """For each order, the hashes of all its n-grams, and the last letter of each."""
    lengths = run_lengths(letters)
    ends = [np.flatnonzero(lengths >= order) for order in orders]
    return [(run_hashes(letters, at, order), letters[at]) for at, order in zip(ends, orders, strict=True)]


class Repeats:
    def __init__(self, letters: Column) -> None:
        self._hashes = np.sort(
            np.concatenate([*(each for each, _ in _runs(letters, REPEATED)), np.zeros(1, np.uint64)])
        )

    def contains(self, hashes: Hashes) -> NDArray[np.bool_]:
        """Shape (..., len(REPEATED))."""
        wanted = hashes[..., np.array(REPEATED) - 1]
        found: NDArray[np.bool_] = self._hashes[self._hashes[:-1].searchsorted(wanted)] == wanted
        return found


class Spelling:
    """A letter n-gram model of this scribe alone."""

    def __init__(self, letters: Column) -> None:
        keys = [np.zeros(1, np.uint64)]
        for order, (grams, last) in zip(COUNTED, _runs(letters, COUNTED), strict=True):
            keys += [grams, grams - run_hashes(last, np.arange(len(last)), 1) + np.uint64(order)]
        self._keys, self._counts = np.unique(np.concatenate(keys), return_counts=True)

    def probabilities(self, hashes: Hashes, *, counted: bool = False) -> Floats:
        """Of the last letter of each n-gram. One that is itself `counted` is left out."""
        grams = hashes[..., np.array(COUNTED) - 1]
        keys = np.stack([grams, grams - hashes[..., :1] + np.array(COUNTED, np.uint64)])
        own, history = (self._count(keys) - counted).clip(0)
        probability = np.full(hashes.shape[:-1], np.exp(UNIFORM))
        for order in range(len(COUNTED)):
            probability = (own[..., order] + SHORTER * probability) / (history[..., order] + SHORTER)
        return probability

    def around(self, left: Letters, fills: Sequence[Letters], right: Letters, order: int) -> Column:
        """For each letter of equally long fills: how often the scribe has the commonest n-gram that it is part of."""
        padding = (PAD,) * HISTORY
        rows = np.array([(padding + left)[-HISTORY:] + fill + (right + padding)[: order - 1] for fill in fills])
        whole = sliding_window_view(rows, order, 1)[:, HISTORY - order + 1 :].min(2) > PAD
        counts = self._count(hashes_of(rows)[..., order - 1]) * whole
        most: Column = sliding_window_view(counts, order, 1).max(2)
        return most

    def _count(self, keys: Hashes) -> Column:
        at = self._keys[:-1].searchsorted(keys)
        counts: Column = self._counts[at] * (self._keys[at] == keys)
        return counts
