"""The gaps on which probabilities are fitted: as editors meet them, and in the proportions in which they occur."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from kalamos.evaluation import kinds
from kalamos.evaluation.cases import CONTEXT, UNKNOWN_LENGTH, Case, Loss, Style, Text, held_out, restoration_cases
from kalamos.text.alphabet import COPTIC, GREEK, SPACE, Language
from kalamos.text.sacred import stroked
from kalamos.training.tables import RECIPES

MIXED = {"exact": 1, "range": 0.35, "about": 0.1, "unknown": 0.1, "next word": 0.15, "previous word": 0.15}


def dev_cases(data: Path, language: Language, count: int) -> list[Case]:
    cases = restoration_cases(data, language, "dev", Style())[: count // 5]
    if language is COPTIC:
        cases += restoration_cases(data, language, "dev", Style("unspaced"), context=False)[: count // 5]
    for recipe in RECIPES[language.code].values():
        texts = held_out(data, language, "dev", recipe.kinds)
        cases += made_up(texts, count, MIXED)
        cases += kinds.miscounted(texts, count // 4, seed=4)
        # Coptic has dialects enough, and the Greek papyri have every spelling already.
        share = 0.7 if recipe.kinds[0] == "sahidic" else 0.2
        cases += made_up(kinds.respelled_texts(data, "dev", language, recipe.kinds), int(share * count), {"exact": 1})
        if "papyrus" in recipe.kinds:
            cases += kinds.words(texts, lambda *word: True, count // 4, seed=4)
            cases += kinds.abbreviations(data, "dev", count // 4)
    if language is GREEK and (
        lined := {text: stroked(text.document) for text in kinds.contracted_texts(data, "dev", GREEK)}
    ):
        cases += kinds.words(list(lined), lambda text, first, last: bool(lined[text][first]), count // 2, seed=4)
        cases += kinds.words(list(lined), lambda text, first, last: last - first in (2, 3), count // 4, seed=5)
        cases += made_up(list(lined), count // 6, {"exact": 1})
    return cases


def _touches_name(text: Text, first: int, last: int) -> bool:
    """What survives of a nomen sacrum joins its hole, which then has no truth to be fitted to."""
    return text.language is GREEK and bool(stroked(text.document)[[first - 1, min(last, len(text) - 1)]].any())


def made_up(texts: Sequence[Text], count: int, shares: dict[str, float]) -> Iterator[Case]:
    """In much or little text, spaced or not, alone or among others, counted or not."""
    random, total = np.random.default_rng(2), sum(shares.values())
    for text, loss in islice(kinds.written_losses(texts, seed=3), round(count * total)):
        kind = random.choice(list(shares), p=np.array(list(shares.values())) / total)
        style = (
            Style("unspaced") if random.random() < 0.15 else Style(edges=bool(random.random() < 0.5), expansions=True)
        )
        reach = CONTEXT if random.random() < 0.75 else int(random.integers(10, 60))
        first, last, sign = loss.first, loss.last, loss.sign
        start, stop = first - reach, last + reach
        guess = max(1, int(str(sign).strip("[]")) + int(random.integers(-2, 3)))
        signs = {"exact": sign, "range": f"[{max(1, guess - 2)}-{guess + 2}]", "about": f"[ca. {guess}]"}
        sign = signs.get(kind, UNKNOWN_LENGTH)
        word_starts = np.flatnonzero(text.boundary >= SPACE)
        if kind == "next word":
            stop = last = int(np.append(word_starts[word_starts > first], len(text))[0])
        elif kind == "previous word":
            start = first = int(np.append(0, word_starts[word_starts < last])[-1])
        elif kind == "exact" and random.random() < 0.03:
            last, sign = first + int(random.integers(11, 25)), None
            stop = last + reach
        # Without its parentheses, a text would give no sign that its scribe abbreviates.
        if _touches_name(text, first, last):
            continue
        if text.is_sound(first, last) or (style.expansions and (first, last) == (loss.first, loss.last)):
            losses = [Loss(first, last, sign=sign)]
            other = last + int(random.integers(1, 10))
            size = int(random.integers(1, 6))
            if random.random() < 0.25 and other + size < stop and text.is_sound(other, other + size):
                losses.append(Loss(other, other + size))
            yield text.case(losses, style, start, stop)
