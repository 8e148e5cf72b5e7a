"""Continuations of a context, as a tree: each distinct prefix goes through the network once."""

from collections.abc import Sequence

import numpy as np

from kalamos.model.network import Cache, Floats, Network
from kalamos.text.alphabet import START, UNKNOWN

Letters = tuple[int, ...]


class Tree:
    """What follows `first` at `position`, after the tokens in `cache`."""

    def __init__(self, network: Network, cache: Cache | None, role: int, position: int, first: int = START) -> None:
        self._network, self._cache = network, cache
        self._role, self._position, self._first = role, position, first
        self._lineage: dict[Letters, list[int]] = {}
        self._joints: list[Floats] = []

    def next(self, prefixes: Sequence[Letters]) -> Floats:
        """Log probabilities (prefixes, 3, LETTER_IDS) of the boundary and letter that follow each prefix."""
        self._grow(prefixes)
        return np.array([self._joints[self._lineage[prefix][-1]] for prefix in prefixes])

    def steps(self, sequences: Sequence[Letters]) -> list[Floats]:
        """For each sequence, log probabilities (letters, 3) of each letter with each boundary before it."""
        self._grow([letters[:-1] for letters in sequences])
        found = []
        for letters in sequences:
            nodes = self._lineage[letters[:-1]]
            found.append(np.array([self._joints[node][:, letter] for node, letter in zip(nodes, letters, strict=True)]))
        return found

    def release(self) -> None:
        """Free the keys and values. What has been asked can be asked again, but the tree cannot grow."""
        del self._cache

    def _grow(self, prefixes: Sequence[Letters]) -> None:
        lineage, new = self._lineage, []
        for prefix in prefixes:
            known = len(prefix)
            while known >= 0 and prefix[:known] not in lineage:
                known -= 1
            for length in range(known + 1, len(prefix) + 1):
                ancestors = lineage[prefix[: length - 1]] if length else []
                lineage[prefix[:length]] = [*ancestors, len(lineage)]
                new.append(prefix[:length])
        if not new:
            return
        sees = np.zeros((len(new), len(lineage)), bool)
        for row, prefix in zip(sees, new, strict=True):
            row[lineage[prefix]] = True
        letters = [prefix[-1] if prefix else self._first for prefix in new]
        positions = [self._position + len(prefix) for prefix in new]
        output = self._network.run((letters, UNKNOWN, 0, self._role, positions), sees=sees, cache=self._cache)
        self._cache = output.cache
        self._joints += list(output.joint)
