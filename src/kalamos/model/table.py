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
        slots, check = locate(keys, len(self._bytes) // 3)
        slots *= 3
        # Three reads of a byte are much faster than one of an unaligned word.
        value, low, high = (np.bitwise_xor.reduce(self._bytes[byte:].take(slots)) for byte in range(3))
        values: Column = value.view(np.int8) * (low + high.astype(np.uint32) * 256 == check)
        return values
