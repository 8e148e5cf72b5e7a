"""A fixed table from 64-bit keys to small numbers, at under four bytes an entry.

It is an XOR filter with values. A key names three slots of three bytes each, and their XOR is the key's check and its
value. The keys are not stored, so one absent key in 65,536 gets a stray value.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kalamos.text.document import Column

Keys = NDArray[np.uint64]
_ODD = np.array([0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xD6E8FEB86659FD93, 0xC2B2AE3D27D4EB4F], np.uint64)


def locate(keys: Keys, size: int) -> tuple[Column, NDArray[np.uint32]]:
    """Each key's three slots, (3, ...), one in each third of the table, and its check."""
    mixed = keys * _ODD[0]
    mixed ^= mixed >> np.uint64(29)
    slots = np.multiply.outer(_ODD[1:], mixed) >> np.uint64(32)
    slots = (slots * np.uint64(size // 3) >> np.uint64(32)).view(np.int64)
    slots[1] += size // 3
    slots[2] += size // 3 * 2
    return slots, mixed.astype(np.uint16).astype(np.uint32)


class Table:
    def __init__(self, path: Path) -> None:
        """The file is mapped, not read: a question touches little of it."""
        self._bytes = np.asarray(np.load(path, mmap_mode="r"))

    def __getitem__(self, keys: Keys) -> Column:
        """The values, from -127 to 127; 0 for a key that is absent."""
        slots, check = locate(keys.ravel(), len(self._bytes) // 3)
        slots *= 3
        # Most keys are absent, which the first byte of the check shows.
        likely = np.flatnonzero(self._byte(1, slots) == check.astype(np.uint8))
        slots, values = slots.take(likely, 1), np.zeros(keys.shape, np.int8)
        values.ravel()[likely] = self._byte(0, slots).view(np.int8) * (self._byte(2, slots) == check[likely] >> 8)
        return values

    def _byte(self, at: int, slots: Column) -> NDArray[np.uint8]:
        """Three reads of a byte are much faster than one of an unaligned word."""
        first, second, third = self._bytes[at:].take(slots)
        byte: NDArray[np.uint8] = first ^ second ^ third
        return byte
