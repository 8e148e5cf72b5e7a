"""The corpus without a project's own text.

The library knows a text by its file and its letters. A project has no file, and each decision changes its letters.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from kalamos.corpus import Corpus
from kalamos.retrieval.identity import digest_of
from kalamos.retrieval.store import Snapshot, Store
from kalamos.retrieval.wording import Piece
from kalamos.text.errors import InputError
from kalamos.web.page.edition import Edition


def known_as(edition: Edition) -> list[str]:
    """The digests of its earlier texts, and of the present one without and with the decisions."""
    digests = list(edition.work.known_as)
    with suppress(InputError):
        digests.append(digest_of(edition.plain).hex())
        digests.append(digest_of(edition.edited).hex())
    return list(dict.fromkeys(digests))


@dataclass(frozen=True)
class _Without(Store):
    own: tuple[str, ...]

    def pieces(self, numbers: Sequence[int]) -> list[Piece]:
        return [each for each in super().pieces(numbers) if each.digest.hex() not in self.own]


class Others(Corpus):
    def __init__(self, corpus: Corpus, edition: Edition) -> None:
        super().__init__(corpus.path)
        self._edition = edition

    def snapshot(self) -> Snapshot | None:
        whole = super().snapshot()
        return whole and replace(whole, store=_Without(self.path, tuple(known_as(self._edition))))
