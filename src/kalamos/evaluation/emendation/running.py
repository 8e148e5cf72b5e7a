"""Errors put into running text, as an editor meets them."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kalamos.emendation.confusions import ACCENT, DIVISION, DOUBLED, DROPPED
from kalamos.evaluation.corpus import records
from kalamos.evaluation.emendation.cases import bare, error_records
from kalamos.text.alphabet import GREEK

BLOCK, ERRORS_IN_A_BLOCK = 4000, 20
_WORD = re.compile(r"[^\W\d_ʼ]+")
_MISACCENTED = {"ἡ": "ἢ", "ἢ": "ἡ", "οὐ": "οὗ", "ἐν": "ἓν", "εἰς": "εἷς", "ἦν": "ἣν", "ὁ": "ὃ", "οἱ": "οἳ"}


@dataclass(frozen=True)
class Damaged:
    text: str
    errors: list[tuple[int, int]]
    """Where they are."""


def _damaged(text: str, changes: list[tuple[int, int, str]]) -> Damaged:
    parts, errors, done, length = [], [], 0, 0
    for start, end, written in sorted(changes):
        length += start - done
        errors.append((length, length := length + len(written)))
        parts += [text[done:start], written]
        done = end
    return Damaged("".join(parts) + text[done:], errors)


def works_with_errors(data: Path, split: str, seed: int = 0) -> Iterator[Damaged]:
    """The works of the minuscule errors in blocks, each with as many of its own errors put back as make one in 200."""
    errors, chance = error_records(data, "minuscule", split), random.Random(seed)
    works = [
        row["text"]
        for row in records(data, GREEK, "text/reserved")
        if any(each["work"] in row["id"] for each in errors)
    ]
    text = re.sub(r"[\[\]{}⟦⟧<>]", "", "\n".join(works))
    words = list(_WORD.finditer(text))
    letters = [bare(word[0]) for word in words]
    places = {tuple(letters[at - 3 : at + 2]): at for at in range(3, len(words))}
    located = {}
    for error in errors:
        before, after = (list(map(bare, _WORD.findall(error[side]))) for side in ("before", "after"))
        if (at := places.get((*before[-3:], bare(error["intended"]), *after[:1]))) is not None:
            located[at] = error["written"]
    for first in range(0, len(words) - BLOCK + 1, BLOCK):
        inside, start = [at for at in sorted(located) if first <= at < first + BLOCK], words[first].start()
        if len(inside) >= ERRORS_IN_A_BLOCK:
            chosen = chance.sample(inside, ERRORS_IN_A_BLOCK)
            changes = [(words[at].start() - start, words[at].end() - start, located[at]) for at in chosen]
            yield _damaged(text[start : words[first + BLOCK - 1].end()], changes)


def beyond_one_word(texts: list[str], count: int) -> Iterator[tuple[str, Damaged, str]]:
    """Made-up errors of each kind, each in a passage of its own: its name, the passage, and the operation."""
    chance, word = random.Random(0), r"(?<= )[^\W\d_ʼA-ZΑ-Ω]"
    kinds = {
        "words run together": (rf"({word}{{2,}}) ({word}{{2,}})(?= )", r"\1\2", DIVISION),
        "a word split": (rf"({word}{{3}})([^\W\d_ʼ]{{3,}})(?= )", r"\1 \2", DIVISION),
        "a doubled word": (rf"({word}+)(?= )", r"\1 \1", DOUBLED),
        "a dropped short word": (rf"({word}+) (?:καὶ|τὸ|τὴν|τὸν|τοῦ|τῆς|τῶν|ἐν|εἰς) ({word}+)(?= )", r"\1 \2", DROPPED),
        "an accent or breathing": (rf"(?<= )(?:{'|'.join(_MISACCENTED)})(?= )", "", ACCENT),
    }
    for name, (pattern, template, operation) in kinds.items():
        found = [
            (text, each)
            for text in texts
            for each in re.finditer(pattern, text)
            if 130 < each.start() < len(text) - 150
        ]
        for text, each in chance.sample(found, min(count, len(found))):
            start, end = text.rfind(" ", 0, each.start() - 100) + 1, text.find(" ", each.end() + 100)
            written = each.expand(template) or _MISACCENTED[each[0]]
            yield name, _damaged(text[start:end], [(each.start() - start, each.end() - start, written)]), operation
