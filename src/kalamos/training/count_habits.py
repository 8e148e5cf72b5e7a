"""Counts what `restore` knows of the training text besides its wording: abbreviations, names and fingerprints."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import marisa_trie
import numpy as np

from kalamos.model.fingerprints import BITS_EACH, bits_of
from kalamos.model.ngrams import Hashes
from kalamos.text.alphabet import JOINED, Language
from kalamos.text.document import Document
from kalamos.text.shortening import ShortForm, short_words

COMMONEST = 1500
KINDS = {"NPROP": "name", "NUM": "numeral"}
# A shorter name or numeral would be found at the end of other words.
SHORTEST_LISTED = 4


class AbbreviationCounts:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._forms: Counter[str] = Counter()
        self._words: Counter[bytes] = Counter()

    def add(self, document: Document) -> None:
        row = document.written
        self._forms.update(short_words(row, self._language))
        self._words.update(map(bytes, np.split(row.letter, np.flatnonzero(row.boundary[1:-1] != JOINED) + 1)))

    def write(self, path: Path) -> None:
        words: Counter[str] = Counter()
        stems: Counter[str] = Counter()
        for letters, count in self._words.items():
            word = self._language.spell(letters)
            words[word] += count
            stems.update(dict.fromkeys((word[:end] for end in range(len(word))), count))
        rows: dict[str, list[int]] = {}
        for pattern, count in self._forms.items():
            word = ShortForm(pattern).word
            rows[pattern] = [count, words[word], stems[pattern.partition("(")[0]]]
            rows.setdefault(word, [0, words[word], 0])[0] += count
        trie = marisa_trie.Trie(rows)
        np.savez_compressed(
            path,
            trie=np.frombuffer(trie.tobytes(), np.uint8),
            counts=np.array([rows[trie.restore_key(key)] for key in range(len(trie))], np.int32).reshape(-1, 3).T,
            commonest=np.array([trie[pattern] for pattern, _ in self._forms.most_common(COMMONEST)], np.int32),
            rate=self._forms.total() / max(1, words.total()),
        )


def write_fingerprints(samples: Sequence[Hashes], path: Path) -> None:
    hashes = np.unique(np.concatenate(samples))
    bits = np.zeros(BITS_EACH * (len(hashes) + 64), bool)
    bits[bits_of(hashes, len(bits))] = True
    np.save(path, np.packbits(bits, bitorder="little"))


def write_names(tagged: Iterable[tuple[str, str]], path: Path) -> None:
    """`tagged` has bare words with their tags. Those are listed that are mostly names, or mostly numerals."""
    tags: Mapping[str, Counter[str]] = defaultdict(Counter)
    for word, tag in tagged:
        tags[word][tag] += 1
    usual = {word: each.most_common(1)[0][0] for word, each in sorted(tags.items()) if len(word) >= SHORTEST_LISTED}
    kinds = {word: KINDS[tag] for word, tag in usual.items() if tag in KINDS}
    path.write_text(json.dumps(kinds, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
