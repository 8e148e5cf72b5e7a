"""How readily the scribe of a document shortens words, and which."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from math import exp, inf, log

import numpy as np

from kalamos.model.abbreviations import Abbreviations, Usage
from kalamos.model.lexicon import Lexicon
from kalamos.text.alphabet import FIRST_LETTER, JOINED, LANGUAGES, Language
from kalamos.text.document import Document
from kalamos.text.sacred import NAMES, Contractions
from kalamos.text.shortening import ShortForm, short_words

LETTERS_A_WORD = 5.5
# A text starts with this many abbreviations in this many words to its account.
ASSUMED_SHORT, ASSUMED_WORDS = 0.4, 4
# Below these, abbreviations and nomina sacra are not looked for.
LEAST_RATE, LEAST_CONTRACTING = 0.004, 0.005
# The chance that a few words with no nomen sacrum among them are by a scribe who contracts them.
MAY_CONTRACT = 0.04
OWN_FORMS = 30
# The share that these names have of all Greek words, the least that one has of that, and how many a text starts with.
ALL_NAMES, LEAST_SHARE, ASSUMED_NAMES = 0.012, 0.01, 40


class Scribe:
    def __init__(self, row: Document, language: Language, contractions: Contractions) -> None:
        self._row, self.language, self._names = row, language, NAMES.get(language.code, ())
        self.own = Counter(short_words(row, language)) | contractions.counts
        # An edition that prints θ(εο)ῦ gets its fills printed so.
        sacred = [form for name in self._names for form in name.forms]
        self._in_parentheses = not contractions.counts and any(form.pattern in self.own for form in sacred)
        self.strokes = contractions.strokes if contractions.counts else "\u0305\u0305"
        self._words = int(np.count_nonzero(row.script == LANGUAGES.index(language))) / LETTERS_A_WORD
        self.abbreviations = self.own.total() - sum(self.own[form.pattern] for form in sacred)
        self.contracts_surely = self.abbreviations < self.own.total()
        self.rate = (self.abbreviations + ASSUMED_SHORT) / (self._words + ASSUMED_WORDS)

    def abbreviates(self, table: Abbreviations, register: str) -> bool:
        return self.abbreviations > 0 or (bool(table) and register == "documents" and self.rate >= LEAST_RATE)

    @cached_property
    def sacred(self) -> dict[str, Usage]:
        """Each contraction by its pattern, with the share of its word that this scribe would write so."""
        short, full = Counter[str](), Counter[str]()
        for name in self._names:
            short[name.word] += sum(self.own[form.pattern] for form in name.forms)
        for word, count in self._in_full({form.word: name.word for name in self._names for form in name.forms}).items():
            full[word] = max(0, count - short[word])
        chief = full["god"] + full["jesus"] + full["christ"]
        contracts = (short.total() + MAY_CONTRACT * 50 / (50 + self._words)) / (short.total() + 1 + 5 * chief)
        contracts = min(1.0, 2 * contracts) if short.total() else contracts
        found = {}
        for name in self._names:
            own = sum(self.own[form.pattern] for form in name.forms)
            share = (own + name.share * contracts) / (short[name.word] + full[name.word] + 1)
            for form in name.forms:
                found[form.pattern] = Usage(replace(form, sacred=not self._in_parentheses), log(share), log(share) - 3)
        return found

    @cached_property
    def _vocabulary(self) -> Counter[bytes]:
        row = self._row
        spaced = np.insert(row.letter, np.flatnonzero(row.boundary[:-1] != JOINED), 0)
        return Counter(np.where(spaced < FIRST_LETTER, 0, spaced).astype(np.uint8).tobytes().split(b"\0"))

    def times_written(self, word: str) -> int:
        return self._vocabulary[bytes(self.language.ids(word))]

    def _in_full(self, names: dict[str, str]) -> Counter[str]:
        """How often each name occurs, contracted or not."""
        found = Counter[str]()
        for word, name in names.items():
            found[name] += self.times_written(word)
        return found

    @cached_property
    def contractions(self) -> list[Usage]:
        """Those worth looking for."""
        return [each for each in self.sacred.values() if each.share > log(LEAST_CONTRACTING)]

    @cached_property
    def contracted_share(self) -> dict[str, float]:
        """For each word that may be contracted, how often it is."""
        shares = Counter[str]()
        for each in self.contractions:
            shares[each.form.word] = max(shares[each.form.word], np.exp(each.share))
        return dict(shares)

    @cached_property
    def usual_contractions(self) -> dict[str, ShortForm]:
        """For each word that this scribe would mostly contract."""
        best = sorted(self.contractions, key=lambda each: -each.share)
        return {each.form.word: each.form for each in reversed(best) if each.share > log(0.3)}

    def fondness(self, form: ShortForm, lexicon: Lexicon) -> float:
        """The log of how much more than Greek at large this text favours a name, among all that it contracts."""
        usual = float(np.clip(exp(lexicon.frequency(form.word) or -inf) / ALL_NAMES, LEAST_SHARE, 1))
        contracted = self.own.total() - self.abbreviations
        return log((self.own[form.pattern] / usual + ASSUMED_NAMES) / (contracted + ASSUMED_NAMES))

    def usage(self, pattern: str, table: Abbreviations) -> Usage:
        return self.sacred.get(pattern) or table.usage(ShortForm(pattern))

    def favourites(self, table: Abbreviations) -> list[Usage]:
        return [
            table.usage(ShortForm(pattern))
            for pattern, _ in self.own.most_common(OWN_FORMS)
            if pattern not in self.sacred
        ]
