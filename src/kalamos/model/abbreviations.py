"""How the scribes of the training papyri abbreviate each word, and how often."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log
from pathlib import Path

import marisa_trie
import numpy as np

from kalamos.text.shortening import ShortForm

FORMS_OF_A_STEM = 16
# What is added to the count of any form of a word, and to that of the word.
UNSEEN_FORM, UNSEEN_WORD = 0.1, 2


@dataclass(frozen=True)
class Usage:
    form: ShortForm
    share: float
    """The log share of the word's occurrences that are written so."""
    outlook: float
    """The log share that it has of all the words which begin with its first written letters."""


class Abbreviations:
    """The keys are patterns such as στρ(ατηγω), and the bare words that have any."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._trie = marisa_trie.Trie().frombytes(stored["trie"].tobytes())
            self._count, self._of_word, self._of_stem = stored["counts"]
            self._commonest: list[int] = stored["commonest"].tolist()
            self.rate = float(stored["rate"])
        self.after = lru_cache(maxsize=8192)(self._after)
        self.commonest = lru_cache(maxsize=None)(self._commonest_of_width)

    def __bool__(self) -> bool:
        return self.rate > 0

    def usage(self, form: ShortForm) -> Usage:
        key, word = self._trie.get(form.pattern), self._trie.get(form.word)
        count = UNSEEN_FORM + (0 if key is None else self._count[key])
        of_word = UNSEEN_WORD + (8 if word is None else self._of_word[word])
        outlook = -10.0 if key is None else log(count / (self._of_stem[key] + 1))
        return Usage(form, log(count / of_word), outlook)

    def _after(self, stem: str) -> list[Usage]:
        """The commonest words that break off after these letters."""
        found = [(key, at) for key, at in self._trie.iteritems(stem + "(") if key.endswith(")") and key.count("(") == 1]
        # Some editions run a year's number and its sign together.
        found = [each for each in found if not each[0].endswith("(ετουσ)")]
        found.sort(key=lambda each: -self._count[each[1]])
        return [self.usage(ShortForm(key)) for key, _ in found[:FORMS_OF_A_STEM]]

    @cached_property
    def _by_width(self) -> dict[int, list[str]]:
        patterns, found = [self._trie.restore_key(key) for key in self._commonest], defaultdict(list)
        for pattern, written in zip(patterns, ShortForm(" ".join(patterns)).written.split(" "), strict=False):
            found[max(1, len(written))].append(pattern)
        return found

    def _commonest_of_width(self, width: int, most: int) -> list[Usage]:
        return [self.usage(ShortForm(pattern)) for pattern in self._by_width.get(width, [])[:most]]

    def rate_of(self, word: str) -> float:
        """How often a word is abbreviated in any way."""
        key = self._trie.get(word)
        return 0.0 if key is None else float(self._count[key] / (self._of_word[key] + 1))
