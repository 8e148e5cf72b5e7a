"""The paper's sentences, and its two ways of masking them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kalamos.evaluation.corpus import documents, kind_of, records
from kalamos.text.alphabet import COPTIC, FIRST_LETTER, GAP, LANGUAGES, MASK, OTHER
from kalamos.text.document import Column, Document

SHORTEST, LONGEST = 5, 400
RANDOM_SHARE = 0.15
# Of the chosen letters, these shares are hidden, and hidden or replaced. The rest stay as they are.
HIDDEN, CHANGED = 0.8, 0.9
MOST_GAPS = 5
GAP_LENGTHS = np.array([0.48, 0.22, 0.12, *[0.18 / 31] * 31])
LETTERS = range(FIRST_LETTER, FIRST_LETTER + len(COPTIC.alphabet))


@dataclass(frozen=True)
class Sentence:
    source: str
    letters: Column


@dataclass(frozen=True)
class Masked:
    source: str
    letters: Column
    shown: Column
    scored: NDArray[np.bool_]

    def lost_only(self) -> "Masked":
        """As in a manuscript: no letter is replaced, and none that can be seen is scored."""
        lost = self.scored & (self.shown == MASK)
        return Masked(self.source, self.letters, np.where(lost, MASK, self.letters), lost)


def letters_of(document: Document) -> Column:
    row = document.written
    return np.where((row.script == LANGUAGES.index(COPTIC)) | (row.letter < OTHER), row.letter, OTHER).astype(np.int64)


def sentences(data: Path, split: str) -> list[Sentence]:
    """Undamaged Sahidic sentences, without spaces or marks."""
    found = (
        Sentence(record["id"], letters_of(document)[:LONGEST])
        for record in records(data, COPTIC, f"text/{split}")
        if kind_of(record) == "sahidic"
        for sentence in record["sentences"]
        if "[" not in sentence
        for document in documents({"sentences": [sentence]}, COPTIC)
    )
    return [each for each in found if len(each.letters) >= SHORTEST and GAP not in each.letters]


def mask(sentence: Sentence, style: str, random: np.random.Generator) -> Masked:
    """`random` chooses letters one by one, as BERT does. `smart` chooses one to five runs as long as real lacunae."""
    letters, size = sentence.letters, len(sentence.letters)
    if style == "random":
        fate = np.where(random.random(size) < RANDOM_SHARE, random.random(size), np.nan)
    else:
        fate = np.full(size, np.nan)
        for length in 1 + random.choice(len(GAP_LENGTHS), random.integers(1, MOST_GAPS + 1), p=GAP_LENGTHS):
            fate[random.integers(size) :][:length] = random.random()
    fate[letters < FIRST_LETTER] = np.nan
    others = random.integers(LETTERS.start, LETTERS.stop, size)
    shown = np.select([fate < HIDDEN, fate < CHANGED], [MASK, others], letters)
    return Masked(sentence.source, letters, shown, ~np.isnan(fate))
