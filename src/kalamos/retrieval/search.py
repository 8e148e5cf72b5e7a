"""Asks the index for the pieces that are most like a part of a document."""

from collections.abc import Iterable, Sequence

import numpy as np

from kalamos.retrieval.identity import Identity, digest_of
from kalamos.retrieval.keys import RUN, keys, sounds
from kalamos.retrieval.store import Filter, Snapshot, Store
from kalamos.retrieval.wording import Letters, Piece
from kalamos.text.alphabet import Language
from kalamos.text.document import Document

# A key that more pieces have says little, and its list is not read to the end. That bounds the cost of a search.
COMMON = 96
MOST_KEYS = 260
# Common wording is asked for as phrases of so many keys, and so many pieces with each are enough.
PHRASE, EXAMPLES = 3, 12


class Search:
    """For one language of one document. It never gives a piece of the document itself."""

    def __init__(self, corpus: Snapshot, document: Document, language: Language, only: Filter | None = None) -> None:
        self._store, self._document, self._only, self.language = corpus.store, document, only, language
        self.letters, self._digest = Letters(document, language), digest_of(document)
        self.left_out: set[str] = set()
        """The names of the texts that have been taken for the document itself."""

    def near(self, start: int, stop: int, *, phrases: bool = False) -> "Neighbourhood":
        """What shares rare wording with the letters `start:stop`, or with `phrases` any wording."""
        letters = self.letters.letter[max(0, start) : stop].tobytes()
        found = list(dict.fromkeys(keys(letters, self.language)))
        step = -(-len(found) // MOST_KEYS) or 1
        queries = [(key, COMMON) for key in found[::step]]
        if phrases:
            runs = [run[at:][: PHRASE * RUN] for run in sounds(letters, self.language).split() for at in _starts(run)]
            queries += [(phrase(run), EXAMPLES) for run in runs] + [(" ".join(found[::RUN]), EXAMPLES)] * bool(found)
        lists = self._store.having(queries, self._only)
        weights = [
            step * np.log1p(4 * COMMON / len(each)) * (0.1 if len(each) == COMMON else 1) for each in lists if len(each)
        ]
        numbers, which = np.unique(np.concatenate([np.zeros(0, np.int64), *lists]), return_inverse=True)
        scores = np.bincount(which, np.repeat(weights, [len(each) for each in lists if len(each)]), len(numbers))
        order = np.argsort(-scores, kind="stable")
        shared = dict(zip(numbers[order].tolist(), (scores[order] / RUN).tolist(), strict=True))
        identity = Identity(self.letters, self._document, self._digest, start, stop)
        return Neighbourhood(self._store, shared, identity, self.left_out)


class Neighbourhood:
    def __init__(self, store: Store, shared: dict[int, float], identity: Identity, left_out: set[str]) -> None:
        self._store, self._identity, self._left_out = store, identity, left_out
        self.shared = shared
        """For each piece, best first: how much rare wording it shares."""

    def pieces(self, count: int, queries: Sequence[str] = (), each: int = 0) -> list[Piece]:
        """The best `count`, and for `each` query the best of those that answer it."""
        numbers = list(self.shared)[:count]
        for found in self._store.having([(query, 4 * COMMON) for query in queries if query]):
            numbers += sorted(found.tolist(), key=lambda number: -self.shared.get(number, 0))[:each]
        pieces = self._store.pieces(list(dict.fromkeys(numbers)))
        own = self._identity.own_files(pieces)
        self._left_out.update(piece.source.name for piece in pieces if piece.source.file in own)
        return [piece for piece in pieces if piece.source.file not in own]


def _starts(run: str) -> range:
    return range(0, len(run) - 2 * RUN + 1, RUN)


def phrase(run: str) -> str:
    """The query for a run of sounds; empty if it is too short."""
    starts = [*range(0, len(run) - RUN, RUN - 2), len(run) - RUN] if len(run) >= RUN else []
    return " ".join(run[at : at + RUN] for at in starts)


def left_out(searches: Iterable[Search]) -> tuple[str, ...]:
    return tuple(sorted({name for search in searches for name in search.left_out}))
