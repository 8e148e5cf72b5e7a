"""Counts a model folder's tables from the training text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kalamos.evaluation.corpus import documents, kind_of, records
from kalamos.model.fingerprints import DENSE, SPARSE, sample
from kalamos.text.alphabet import COPTIC, GREEK, PAD, Language
from kalamos.text.document import Column
from kalamos.text.metre import VERSE
from kalamos.training.count_habits import AbbreviationCounts, write_fingerprints, write_names
from kalamos.training.count_ngrams import count_ngrams
from kalamos.training.count_words import WordCounts, annotated_groups, split_groups


@dataclass(frozen=True)
class Recipe:
    """The kinds of text that make up a register, and how hard its two n-gram tables are pruned."""

    kinds: tuple[str, ...]
    forward_gain: float
    backward_gain: float
    least_count: int = 2
    backward_step: int = 1
    """The backward table only proposes fills, so one text in so many is enough for it."""


RECIPES = {
    "cop": {
        "sahidic": Recipe(("sahidic", "akhmimic", "fayyumic"), 0.7, 4, least_count=1),
        "bohairic": Recipe(("bohairic",), 2, 5),
    },
    "grc": {
        "documents": Recipe(("papyrus", "inscription"), 1.2, 7, least_count=1),
        "literature": Recipe(("literature",), 22, 14, backward_step=4),
    },
}
POETS = (
    *("Homerus", "Hymni Homerici", "Batrachomyomachia", "Hesiodus", "Theognis", "Aratus", "Callimachus", "Theocritus"),
    *("Apollonius Rhodius", "Moschus", "Bion", "Nicander", "Oppianus", "Manetho", "Quintus", "Triphiodorus", "Nonnus"),
    *("Anthologia Graeca", "Aeschylus", "Sophocles", "Euripides", "Aristophanes", "Menander", "Lycophron"),
)


def count_tables(data: Path, language: Language, folder: Path) -> None:
    """OCR text is left out, so that its slips do not become attested words."""
    words = WordCounts(language)
    for register, recipe in RECIPES[language.code].items():
        rows = []
        for record in records(data, language, "text/train" if language is COPTIC else "text/train-core"):
            for document in documents(record, language) if kind_of(record) in recipe.kinds else []:
                words.add(document)
                rows.append(np.append(document.written.letter, np.uint8(PAD)))
        _count_register(rows, recipe, folder / register)
    if language is COPTIC:
        groups = annotated_groups(data / "coptic/annotated.tar.xz", language)
        words.write(folder / "words.npz", least=1, splits=split_groups(groups))
    else:
        words.write(folder / "words.npz", least=2)
        count_verse(data, folder)
    count_habits(data, language, folder)


def _count_register(rows: Sequence[Column], recipe: Recipe, stem: Path) -> None:
    forward, backward = np.concatenate(rows), np.concatenate(rows[:: recipe.backward_step])[::-1]
    count_ngrams(forward, Path(f"{stem}-forward.npy"), least_gain=recipe.forward_gain, least_count=recipe.least_count)
    count_ngrams(backward, Path(f"{stem}-backward.npy"), least_gain=recipe.backward_gain)


def count_verse(data: Path, folder: Path) -> None:
    """Among all literature, the poets' words and formulae are too rare to survive the pruning."""
    poems = (each for each in records(data, GREEK, "text/train-core") if str(each.get("author")).startswith(POETS))
    rows = [np.append(each.written.letter, np.uint8(PAD)) for poem in poems for each in documents(poem, GREEK)]
    if rows:
        _count_register(rows, Recipe((), 2.5, 6, least_count=1), folder / VERSE)


def count_habits(data: Path, language: Language, folder: Path) -> None:
    """The fingerprints are of all that the network has read, OCR text too."""
    abbreviations, samples = AbbreviationCounts(language), []
    for name in ["text/train"] if language is COPTIC else ["text/train-core", "text/train-ocr"]:
        for record in records(data, language, name):
            for document in documents(record, language):
                samples.append(sample(document.written.letter, SPARSE if kind_of(record) == "literature" else DENSE))
                if kind_of(record) == "papyrus":
                    abbreviations.add(document)
    abbreviations.write(folder / "abbreviations.npz")
    write_fingerprints(samples, folder / "fingerprints.npy")
    # Greek names are known by their capitals, which are in the word list.
    groups = annotated_groups(data / "coptic/annotated.tar.xz", language) if language is COPTIC else []
    write_names((word for group in groups for word in group), folder / "names.json")
