"""The task `publish`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from kalamos.division.words import find_words
from kalamos.model.folder import Folder, Model, load_model, names_and_hashes
from kalamos.publication import lists, texts
from kalamos.publication.results import Publication
from kalamos.publication.signs import Reader, Sign, signs_of
from kalamos.text import sacred
from kalamos.text.analysis import Word
from kalamos.text.conventions import Conventions
from kalamos.text.document import Document, Supplement
from kalamos.version import __version__


@dataclass(frozen=True)
class Options:
    editor: str
    verse: bool
    fills: Sequence[Supplement]
    settings: dict[str, Any]
    folder: Path | None


def publish(
    document: Document,
    scribal: Document,
    options: Options,
    read: Reader,
    analyse: Callable[[str], list[Word]],
    others: Sequence[Folder],
) -> Publication:
    """`scribal` is the same text with the scribe's readings wherever the editor corrects him. `others` are the
    models that `analyse` uses."""
    models = {language: load_model(language, options.folder) for language in document.languages}
    row = sacred.in_full(document)[0]
    boundary, written = row.boundary.copy(), row.written
    kept = np.flatnonzero(np.isin(row.start, written.start))
    for model in models.values():
        words = find_words(written, model)
        boundary[kept[words.opened]] = words.boundary[:-1][words.opened]

    def read_fill(text: str, language: Any) -> Document:
        return sacred.in_full(read(text, language), surely=bool(sacred.STROKES.search(text)))[0]

    signs = signs_of(row, boundary, options.editor, options.fills, read_fill)
    conventions = {each: Conventions.of(written, np.arange(len(written.letter)), each) for each in models}
    spelled = texts.read_words(
        signs, lambda word: _in_full(word, models[word[0].language], conventions[word[0].language])
    )
    return Publication(
        texts.diplomatic(signs_of(scribal, scribal.boundary, options.editor, (), read)),
        texts.reading(spelled, verse=options.verse),
        tuple(lists.apparatus(signs)),
        tuple(lists.index(spelled, analyse)),
        __version__,
        *names_and_hashes([*models.values(), *others]),
        options.settings,
    )


def _in_full(word: list[Sign], model: Model, conventions: Conventions) -> list[Sign]:
    letters = "".join(each.letter for each in word)
    if "?" in letters:
        return word
    marks = next((form.marks for form in model.lexicon.forms(letters)), (0,) * len(letters))
    return [
        replace(each, text=text)
        for each, text in zip(word, conventions.print_word(letters, marks, ends=True), strict=True)
    ]
