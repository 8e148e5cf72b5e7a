"""Counts a model folder's word list and n-grams from the training text."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kalamos.evaluation.corpus import documents, kind_of, records
from kalamos.text.alphabet import COPTIC, PAD, Language
from kalamos.text.document import State
from kalamos.training.count_ngrams import count_ngrams
from kalamos.training.count_words import WordCounts, annotated_groups


@dataclass(frozen=True)
class Recipe:
    """The kinds of text that make up a register, and how hard its two n-gram tables are pruned."""

    kinds: tuple[str, ...]
    forward_gain: float
    backward_gain: float


RECIPES = {
    "cop": {"literature": Recipe(("sahidic", "bohairic", "akhmimic", "fayyumic"), 1, 4)},
    "grc": {"documents": Recipe(("papyrus", "inscription"), 3, 7), "literature": Recipe(("literature",), 22, 50)},
}


def count_tables(data: Path, language: Language, folder: Path) -> None:
    """OCR text is left out, so that its slips do not become attested words."""
    words = WordCounts(language)
    for register, recipe in RECIPES[language.code].items():
        rows = []
        for record in records(data, language, "text/train" if language is COPTIC else "text/train-core"):
            for document in documents(record, language) if kind_of(record) in recipe.kinds else []:
                words.add(document)
                rows += [document.letter[document.state & (State.SURPLUS | State.DELETED) == 0], np.uint8([PAD])]
        letters = np.concatenate(rows)
        count_ngrams(letters, folder / f"{register}-forward.npz", least_gain=recipe.forward_gain)
        count_ngrams(letters[::-1], folder / f"{register}-backward.npz", least_gain=recipe.backward_gain)
    if language is COPTIC:
        words.write(folder / "words.npz", least=1, splits=annotated_groups(data / "coptic/annotated.tar.xz", language))
    else:
        words.write(folder / "words.npz", least=2)
