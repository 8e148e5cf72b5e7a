"""The words of the training text, with their frequencies and their marks."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import marisa_trie
import numpy as np

from kalamos.model.tokens import MARK_TABLES
from kalamos.text.alphabet import Language

# The share of a running text's bound groups that are new combinations of known parts.
NEW_GROUP = np.log(0.15)


@dataclass(frozen=True)
class Form:
    """One way to mark a word, and how often it is seen before another word and before punctuation."""

    marks: tuple[int, ...]
    within_clause: int
    before_stop: int


class Lexicon:
    """Words are what stands between spaces: in Coptic, bound groups.

    Coptic builds new groups freely, so a known chain of proclitics with a known host counts as attested too.
    """

    def __init__(self, path: Path, language: Language) -> None:
        with np.load(path) as stored:
            self._trie = marisa_trie.Trie().frombytes(stored["trie"].tobytes())
            counts = stored["counts"]
            self._first_form, self._form_counts = np.cumsum(stored["forms"], dtype=np.int32), stored["form_counts"]
            self._first_mark, self._marks = np.cumsum(stored["form_lengths"], dtype=np.int32), stored["marks"]
        with np.errstate(divide="ignore"):
            self._word, self._chain, self._host = np.log(
                counts / counts.sum(1, keepdims=True).clip(1), dtype=np.float32
            )
        self._composes = bool(counts[1].any())
        self._mark_table = np.array([0, *MARK_TABLES[language.code]])
        self.words_starting = lru_cache(maxsize=4096)(self._words_starting)

    def _words_starting(self, letters: str) -> dict[int, float]:
        """The length and log probability of each attested word with which `letters` begin."""
        found: dict[int, float] = {}
        for prefix, key in self._trie.iter_prefixes_with_ids(letters):
            if self._word[key] > -np.inf:
                found[len(prefix)] = float(self._word[key])
            if self._chain[key] > -np.inf:
                for host, host_key in self._trie.iter_prefixes_with_ids(letters[len(prefix) :]):
                    if self._host[host_key] > -np.inf:
                        found.setdefault(len(prefix + host), float(NEW_GROUP + self._chain[key] + self._host[host_key]))
        return found

    def frequency(self, word: str) -> float | None:
        """The log probability of a word, if it is attested."""
        if self._composes:
            return self._words_starting(word).get(len(word))
        key = self._trie.get(word)
        return None if key is None else float(self._word[key])

    def is_common(self, word: str) -> bool:
        """Whether it comes about once in 100,000 words, or more often."""
        return (self.frequency(word) or -np.inf) > -11.5

    @cached_property
    def by_length(self) -> dict[int, list[str]]:
        """The words of each length, commonest first."""
        found: dict[int, list[str]] = {}
        keys = np.argsort(-self._word, kind="stable")[: np.count_nonzero(np.isfinite(self._word))]
        for word in map(self._trie.restore_key, keys.tolist()):
            found.setdefault(len(word), []).append(word)
        return found

    def commonest_short(self, count: int) -> list[str]:
        """Of up to three letters."""
        words = (word for length in (1, 2, 3) for word in self.by_length.get(length, [])[:count])
        return sorted(words, key=lambda word: -self._word[self._trie[word]])[:count]

    def begins_a_word(self, letters: str) -> bool:
        return any(True for _ in self._trie.iterkeys(letters))

    def is_host(self, letters: str) -> bool:
        key = self._trie.get(letters)
        return key is not None and bool(self._host[key] > -np.inf)

    def forms(self, word: str) -> list[Form]:
        key = self._trie.get(word)
        if key is None:
            return []
        forms = []
        for form in range(self._first_form[key], self._first_form[key + 1]):
            marks = self._mark_table[self._marks[self._first_mark[form] : self._first_mark[form + 1]]]
            forms.append(Form(tuple(marks.tolist()), *self._form_counts[form].tolist()))
        return forms
