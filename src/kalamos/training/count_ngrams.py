"""Counts a pruned Kneser–Ney model of letter n-grams, in the form that `kalamos.model.ngrams` reads."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kalamos.model.ngrams import HISTORY, MULTIPLIERS, ORDERS, STEP, UNIFORM, keys_of, run_hashes, run_lengths
from kalamos.text.alphabet import FIRST_LETTER
from kalamos.text.document import Column
from kalamos.training.pack_table import pack_table


def count_ngrams(letters: Column, path: Path, *, least_gain: float, least_count: int = 2) -> None:
    """Keep the n-grams that occur `least_count` times and save at least `least_gain` nats on the training text.

    Whatever is not a letter divides texts: no n-gram runs across it.
    """
    letters = np.concatenate([np.zeros(HISTORY, np.uint8), letters])
    places = np.flatnonzero(letters >= FIRST_LETTER).astype(np.int32)
    reach = run_lengths(letters)

    # From the top down, an n-gram is counted once for each longer one that it ends.
    levels = []
    frequency = np.ones(len(places), np.int32)
    for order in reversed(ORDERS):
        _, first, suffix = np.unique(run_hashes(letters, places, order), return_index=True, return_inverse=True)
        places, frequency = places[first], np.bincount(suffix, frequency).astype(np.int32)
        levels.append((order, places, np.bincount(suffix).astype(np.int32), frequency, suffix.astype(np.int32)))

    keys, values = [], []
    lower = np.full(len(places), np.exp(UNIFORM))
    for level, (order, places, counts, frequency, parent) in enumerate(reversed(levels)):
        grams = run_hashes(letters, places, order)
        histories, history = np.unique(grams - letters[places] * MULTIPLIERS[0], return_inverse=True)
        discount = _discounts(counts)
        total = np.bincount(history, counts)[history]
        own = (counts - discount + np.bincount(history, discount)[history] * lower) / total
        gain = np.log(own / lower)
        kept = (frequency >= least_count) & (frequency * np.abs(gain) >= least_gain) & (reach[places] >= order)
        left, left_below = (np.clip(1 - np.bincount(history, kept * p), 1e-9, 1) for p in (own, lower))
        back_off = np.log(left / left_below)
        stored = ((grams[kept], (gain - back_off[history])[kept], level), (histories, back_off, len(ORDERS) + level))
        for hashes, nats, kind in stored:
            steps = np.round(nats / STEP).clip(-127, 127).astype(np.int8)
            keys.append(keys_of(hashes[steps != 0], np.uint64(kind)))
            values.append(steps[steps != 0])
        lower = np.where(kept, own, lower * np.exp(back_off[history]))[parent]
    pack_table(np.concatenate(keys), np.concatenate(values), path)


def _discounts(counts: Column) -> NDArray[np.floating]:
    """Chen and Goodman's discounts for n-grams seen once, twice and more often."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5] + 1.0
    times = np.arange(1, 4)
    discounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
    clipped: NDArray[np.floating] = np.clip(discounts, 0.1, times - 0.02)[np.minimum(counts, 3) - 1]
    return clipped
