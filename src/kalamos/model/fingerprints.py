"""Fingerprints of the training text, from which it cannot be read back.

A sample of its runs of 24 letters is hashed into a Bloom filter. The hash itself decides which runs are in the sample,
so any passage can be asked for the same ones.
"""

from pathlib import Path

import numpy as np

from kalamos.model.ngrams import Hashes, run_hashes, run_lengths
from kalamos.text.document import Column

HALF_RUN = 12
# One run in so many is kept: of short texts, which editors have restored, and of long ones.
DENSE, SPARSE = 6, 24
BITS_EACH = 8
LEAST_HITS, LEAST_SHARE = {DENSE: 4, SPARSE: 3}, 0.7
_ODD = np.array([pow(0xD6E8FEB86659FD93, 3 + 5 * at, 2**64) for at in range(6)], np.uint64)


def sample(letters: Column, step: int) -> Hashes:
    ends = np.flatnonzero(run_lengths(letters) >= 2 * HALF_RUN)
    earlier, later = run_hashes(letters, np.array([ends - HALF_RUN, ends]), HALF_RUN)
    hashes = earlier * _ODD[0] + later
    hashes = (hashes ^ hashes >> np.uint64(31)) * _ODD[0]
    return np.unique(hashes[(hashes >> np.uint64(40)) % np.uint64(step) == 0] + np.uint64(step))


def bits_of(hashes: Hashes, size: int) -> Column:
    """Shape (hashes, 5): the bits that each sets in a filter of `size` bits."""
    return (np.multiply.outer(hashes, _ODD[1:]) >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


class Fingerprints:
    def __init__(self, path: Path) -> None:
        self._bytes = np.asarray(np.load(path, mmap_mode="r"))

    def has_seen(self, letters: Column) -> bool:
        """Whether most of a passage is in the training text. One that is only made of formulae may be, too."""
        for step, least in LEAST_HITS.items():
            byte, bit = np.divmod(bits_of(sample(letters, step), 8 * len(self._bytes)), 8)
            hits = (self._bytes[byte] >> bit & 1).all(1)
            if hits.sum() >= max(least, LEAST_SHARE * len(hits)):
                return True
        return False
