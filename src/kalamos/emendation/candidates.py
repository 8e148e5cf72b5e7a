"""The readings that a scribe may have turned into what he wrote. A reading of two words has a space in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from math import isfinite

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kalamos.emendation.confusions import DIVISION, DOUBLED, DROPPED
from kalamos.emendation.costs import Costs
from kalamos.emendation.text import Text, Word
from kalamos.model.folder import Model
from kalamos.model.lexicon import Lexicon
from kalamos.text.alphabet import GREEK
from kalamos.text.document import Column

# By distance, how many of the commonest neighbours are tried.
NEIGHBOURS = {1: 40, 2: 30, 3: 10}
# The commonest words of each length. Only a thorough search goes 2 edits into the others, and none goes 3.
COMMON = 4000
LEAST_RULE, LEAST_SECOND_RULE = 5e-4, 0.02
MOST_BY_RULE, MOST_SPELLINGS, MOST_NEW = 40, 150, 8
# Log probabilities, in a word that is miscopied, of the slips that no table has. They are set by judgement.
RUN_TOGETHER, SPLIT, MOVED_SPACE, DOUBLED_WORD, DROPPED_WORD = -5.0, -4.5, -7.0, -3.0, -6.0
SHORT_WORDS = 25
_ARTICLES = ("το", "του", "τω", "τον", "τησ", "τη", "την", "τα", "των", "τοισ", "ταισ", "τουσ", "τασ")


@dataclass(frozen=True)
class Site:
    """One word, or two that may belong together. `number` is the place of the first among the text's words."""

    number: int
    words: tuple[Word, ...]

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def stop(self) -> int:
        return self.words[-1].stop

    @property
    def written(self) -> str:
        return " ".join(word.letters for word in self.words)


@dataclass(frozen=True)
class Candidate:
    letters: str
    cost: float
    """The log probability of the slip."""
    operation: str | None = None


def candidates(site: Site, text: Text, costs: Costs, *, thorough: bool = True) -> list[Candidate]:
    if len(site.words) > 1:
        return list(regroupings(site.words[0].letters, site.words[1].letters, text)) if costs.is_table else []
    written = site.written
    found = dict.fromkeys(
        [*neighbours(written, text.model, costs.farthest, thorough=thorough), *_by_rule(written, text, costs, thorough)]
    )
    if costs.is_table:
        # The text's own names and rare words, where they recur.
        found |= dict.fromkeys(_within(written, text.recurring, 1 + (len(written) > 4))[:10])
    found.pop(written, None)
    scored = [
        Candidate(each, cost)
        for each in found
        if each and "?" not in each and isfinite(cost := costs.score(each, written))
    ]
    return scored + (list(_two_words(written, text)) if costs.is_table else [])


def _within(word: str, words: list[str], distance: int) -> list[str]:
    return [each for each in words if Levenshtein.distance(word, each, score_cutoff=distance) <= distance]


def _one_edit(word: str, alphabet: str) -> set[str]:
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    changed = {head + letter + tail[lost:] for head, tail in cuts for letter in alphabet for lost in (0, 1)}
    return (changed | {head + tail[1:] for head, tail in cuts}) - {word, ""}


def _as_bits(words: list[str], length: int) -> Column:
    """For words of one length, the set of letters in each. Two letters may share a bit, which does no harm."""
    points = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32).reshape(len(words), max(length, 0))
    sets: Column = np.bitwise_or.reduce(np.uint64(1) << points % 64, 1)
    return sets


@lru_cache(maxsize=100)
def _letter_sets(lexicon: Lexicon, length: int) -> Column:
    return _as_bits(lexicon.by_length.get(length, []), length)


def neighbours(written: str, model: Model, farthest: int, *, thorough: bool = True) -> list[str]:
    lexicon, farthest = model.lexicon, min(farthest, 2 + (len(written) > 3))
    found = {1: sorted(filter(lexicon.frequency, _one_edit(written, model.language.alphabet))), 2: [], 3: []}
    own = _as_bits([written], len(written))
    for length in range(len(written) - farthest, len(written) + farthest + 1):
        words, letter_sets = lexicon.by_length.get(length, []), _letter_sets(lexicon, length)
        reach = np.full(len(words), min(farthest, 2) * (thorough and len(written) > 5), np.uint8)
        reach[:COMMON] = farthest
        # An edit brings in one new letter at most, and takes one away. That rules out most words, and quickly.
        least = np.maximum(np.bitwise_count(letter_sets & ~own), np.bitwise_count(own & ~letter_sets))
        near = np.flatnonzero((reach >= max(2, abs(length - len(written)))) & (least <= reach))
        distances = process.cdist([written], [words[at] for at in near.tolist()], scorer=Levenshtein.distance)[0]
        for distance in range(2, farthest + 1):
            places = near[(distances == distance) & (distance <= reach[near])]
            for part in np.split(places, [places.searchsorted(COMMON)]):
                found[distance] += (words[at] for at in part[: NEIGHBOURS[distance]])
    return [
        word
        for distance, words in found.items()
        for word in nlargest(NEIGHBOURS[distance], words, key=lambda word: lexicon.frequency(word) or 0)
    ]


def _by_rule(written: str, text: Text, costs: Costs, thorough: bool) -> list[str]:
    """The words that one or two rules lead back to, and a few likely spellings that the word list lacks."""
    once = {written[:at] + written[at + 1 :]: LEAST_RULE for at in range(len(written))}
    for word, probability in costs.undo(written, LEAST_RULE):
        if probability > once.get(word, 0):
            once[word] = probability
    once.pop("", None)
    likeliest = nlargest(4 if thorough else 2, once, key=once.__getitem__)
    both = {word: once[first] * p for first in likeliest for word, p in costs.undo(first, LEAST_SECOND_RULE)} | once
    known, new, frequency = list[str](), list[str](), text.model.lexicon.frequency
    for word in sorted(both, key=both.__getitem__, reverse=True)[: (4 if thorough else 2) * MOST_SPELLINGS]:
        (known if frequency(word) else new if word in once else []).append(word)
    if new := new[: MOST_SPELLINGS if thorough else MOST_SPELLINGS // 3]:
        spelled = text.recall.features([()] * len(new), [text.language.ids(word) for word in new])[:, 0]
        scores = spelled + np.log([both[word] for word in new]) + np.array([len(word) for word in new])
        new = [new[at] for at in np.argsort(-scores)[:MOST_NEW]]
    return known[:MOST_BY_RULE] + new * costs.is_table


def _two_words(written: str, text: Text) -> Iterator[Candidate]:
    lexicon = text.model.lexicon
    for at in range(1, len(written)) if text.language is GREEK else ():
        if _are_words(parts := (written[:at], written[at:]), text):
            yield Candidate(" ".join(parts), RUN_TOGETHER, DIVISION)
    for word in lexicon.commonest_short(SHORT_WORDS):
        yield Candidate(f"{word} {written}", DROPPED_WORD, DROPPED)
        if word != written:
            yield Candidate(f"{written} {word}", DROPPED_WORD, DROPPED)


def _are_words(parts: tuple[str, str], text: Text) -> bool:
    """The word list has every single letter, as a numeral or a misprint."""
    lexicon = text.model.lexicon
    real = all(lexicon.frequency(part) and (len(part) > 1 or part in "αηοω") for part in parts)
    return real and any(map(lexicon.is_common, parts))


def regroupings(first: str, second: str, text: Text) -> Iterator[Candidate]:
    lexicon, joined = text.model.lexicon, first + second
    if first == second:
        # One article may well stand before another.
        yield Candidate(first, DOUBLED_WORD - 3 * (first in _ARTICLES), DOUBLED)
    if text.language is not GREEK:  # where Coptic groups end is the editor's convention
        return
    if lexicon.frequency(joined):
        yield Candidate(joined, SPLIT, DIVISION)
    for at in (len(first) - 1, len(first) + 1):
        if _are_words(parts := (joined[:at], joined[at:]), text):
            yield Candidate(" ".join(parts), MOVED_SPACE, DIVISION)
