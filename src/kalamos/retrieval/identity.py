"""Tells a text in the corpus that is the one being worked on from another copy of the same words.

Copies share wording, but not damage. So an excerpt or an edited version is known by its losses.
"""

import hashlib
import re
from collections.abc import Iterable
from pathlib import PurePath

import numpy as np

from kalamos.retrieval.wording import SUPPLIED, Letters, Piece
from kalamos.text.alphabet import FIRST_LETTER, OTHER
from kalamos.text.document import Column, Document, State

LOST = 64
# Letters on each side of a loss that are compared: with the loss as it is printed, and with only its place.
AS_PRINTED, BY_PLACE = 24, 60
# How many must survive in either case. A further loss in the same place is worth half of the second.
LEAST_AS_PRINTED, LEAST_BY_PLACE = 20, 80
MOST_LOSSES = 12
_LOSS = re.compile(b"[\x40-\x7f]+")


def digest_of(document: Document) -> bytes:
    """The same for a text in any format and layout."""
    row = document.written
    kept = row.letter != OTHER
    return hashlib.sha256(_flagged(row.letter[kept], row.state[kept], SUPPLIED)).digest()[:16]


def _flagged(letter: Column, state: Column, damaged: int = SUPPLIED | State.DOUBTFUL.value) -> bytes:
    return bytes((letter + LOST * ((state & damaged > 0) | (letter < OTHER))).astype(np.uint8))


def _by_place(flagged: bytes) -> bytes:
    return _LOSS.sub(bytes([LOST]), flagged)


def _around_losses(flagged: bytes, reach: int) -> list[bytes]:
    """Those nearest to the middle."""
    losses = sorted(_LOSS.finditer(flagged), key=lambda loss: abs(2 * loss.start() - len(flagged)))
    return [flagged[max(0, loss.start() - reach) : loss.end() + reach] for loss in losses[:MOST_LOSSES]]


def _surviving(window: bytes) -> int:
    return sum(FIRST_LETTER <= each < LOST for each in window)


class Identity:
    def __init__(self, letters: Letters, document: Document, digest: bytes, start: int, stop: int) -> None:
        """For the part `start:stop` of a document's letters."""
        self._document, self._digest, start = document, digest, max(0, start)
        flagged = _flagged(letters.letter[start:stop], letters.state[start:stop])
        self._printed = [each for each in _around_losses(flagged, AS_PRINTED) if _surviving(each) >= LEAST_AS_PRINTED]
        self._placed = [
            each
            for each in _around_losses(_by_place(flagged), BY_PLACE)
            if _surviving(each) + LEAST_BY_PLACE // 2 * min(1, each.count(LOST) - 1) >= LEAST_BY_PLACE
        ]

    def own_files(self, pieces: Iterable[Piece]) -> set[str]:
        return {
            piece.source.file
            for piece in pieces
            if piece.digest == self._digest or self._is_its_file(PurePath(piece.source.file)) or self._has_losses(piece)
        }

    def _is_its_file(self, other: PurePath) -> bool:
        """Or one of the same name in another format. Two copies may well have the same name in the same format."""
        own = PurePath(self._document.path)
        return bool(own.name) and (own == other or (own.stem == other.stem and own.suffix != other.suffix))

    def _has_losses(self, piece: Piece) -> bool:
        if not self._printed and not self._placed:
            return False
        flagged = _flagged(piece.wording.letter, piece.wording.state)
        placed = _by_place(flagged)
        return any(each in flagged for each in self._printed) or any(each in placed for each in self._placed)
