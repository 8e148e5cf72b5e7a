"""Test sets for restoring with a corpus: cases, each with the texts that the editor is taken to have."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

from kalamos.evaluation.cases import (
    CONTEXT,
    Case,
    Loss,
    Style,
    Text,
    held_out,
    made_up_cases,
    made_up_losses,
)
from kalamos.evaluation.corpus import documents, kind_of, records
from kalamos.evaluation.kinds import byzantine_text, rewritten
from kalamos.evaluation.metrics import Outcome
from kalamos.evaluation.paired import MEASURES, Change, Measures, compare
from kalamos.evaluation.restore import attempt, in_parallel
from kalamos.formats import leiden
from kalamos.model.ngrams import run_hashes, run_lengths
from kalamos.model.threads import Progress
from kalamos.retrieval.results import Source
from kalamos.retrieval.search import Search
from kalamos.retrieval.store import Store
from kalamos.text.alphabet import COPTIC, FIRST_LETTER, GREEK, Language
from kalamos.text.document import Column, Document

NOISE = 0.05
# A papyrus is a near-duplicate if one text of train has this share of its runs of so many letters.
DUPLICATE, RUN = 0.7, 12
LONGEST_COPY, SHORTEST_STRETCH = 12_000, 400

Named = tuple[str, Document]


def filled(path: Path, texts: Iterable[Named]) -> Store:
    """The texts are read only if the corpus is not there yet."""
    store = Store(path)
    if not path.exists():
        with (draft := Store(path.with_suffix(".draft"))).writing() as writer:
            for number, (name, document) in enumerate(texts):
                writer.put(Source(name, f"{name} {number}"), document, number)
        draft.path.replace(path)
    return store


def _training_papyri(data: Path) -> Iterator[Named]:
    for record in records(data, GREEK, "text/train-core"):
        if kind_of(record) == "papyrus":
            yield from ((record["id"], each) for each in documents(record, GREEK) if each.languages)


def _runs(letters: Column) -> Column:
    return np.unique(run_hashes(letters, np.flatnonzero(run_lengths(letters) >= RUN), RUN))


def is_duplicate(text: Text, store: Store) -> bool:
    corpus = store.snapshot()
    assert corpus
    search = Search(corpus, text.document, text.language)
    own, by_text = _runs(search.letters.letter), dict[str, list[Column]]()
    near = search.near(0, len(search.letters))
    for piece in store.pieces(list(near.shared)[: 8 + len(search.letters) // 200]):
        by_text.setdefault(piece.source.file, []).append(_runs(piece.wording.letter))
    return any(np.isin(own, np.concatenate(each)).sum() >= DUPLICATE * max(1, len(own)) for each in by_text.values())


def losses_of(texts: Sequence[Text], count: int, least: int, most: int, seed: int = 0) -> Iterator[tuple[Text, Loss]]:
    """Of each length in turn."""
    made = 0
    for text, loss in made_up_losses(texts, 100 * count, seed):
        last = loss.first + least + made % (most - least + 1)
        if made < count and text.is_sound(loss.first, last):
            made += 1
            yield text, Loss(loss.first, last)
        elif made == count:
            return


def cases_of(losses: Iterable[tuple[Text, Loss]], reach: int = CONTEXT) -> list[Case]:
    return [text.case([loss], Style(), loss.first - reach, loss.last + reach) for text, loss in losses]


def noisy_copy(text: Text, noise: float, random: np.random.Generator) -> Document:
    """Of the letters that differ, two in three are exchanged at random, and the rest dropped or followed by another."""
    typed, alphabet = [], [each for each in text.language.alphabet if each not in "ϛϝϟϡⲋⳉ"]
    for at, differs in enumerate(random.random(len(text)) < noise):
        letter = text.language.spell([text.letter[at]]) if text.letter[at] >= FIRST_LETTER else ""
        if letter and differs:
            other = str(random.choice([each for each in alphabet if each != letter]))
            letter = str(random.choice([other, other, other, other, "", letter + other]))
        typed += [text.divider(at, Style()), letter]
    return leiden.read("".join(typed), text.language)


def author(data: Path, split: str) -> tuple[list[Text], list[Named]]:
    """Stretches of an author whom the model has not seen, and the rest of him."""
    text = byzantine_text(data, split)
    parts = [text[at : at + 6000] for at in range(0, len(text), 6000)]
    found = [(f"{at}", each) for at, part in enumerate(parts) for each in documents({"text": part}, GREEK)[:1]]
    tested = [Text(each, name, GREEK) for name, each in found[::8] if len(each.letter) > SHORTEST_STRETCH]
    return tested, [each for at, each in enumerate(found) if at % 8]


@dataclass(frozen=True)
class Trial:
    cases: list[Case]
    corpus: Store
    language: Language
    left_out: int = 0
    """Texts with a near-duplicate in the corpus."""


def papyri_corpus(data: Path, folder: Path) -> Store:
    return filled(folder / "papyri.sqlite", _training_papyri(data))


def _papyri(least: int, most: int) -> Callable[[Path, str, int, Path], Trial]:
    def trial(data: Path, split: str, count: int, folder: Path) -> Trial:
        store, texts = papyri_corpus(data, folder), held_out(data, GREEK, split, ["papyrus"])
        kept = [text for text in texts if not is_duplicate(text, store)]
        return Trial(cases_of(losses_of(kept, count, least, most)), store, GREEK, len(texts) - len(kept))

    return trial


def _unrelated(data: Path, split: str, count: int, folder: Path) -> Trial:
    store = filled(folder / f"author-{split}.sqlite", author(data, split)[1])
    return Trial(made_up_cases(held_out(data, GREEK, split, ["papyrus"]), count, Style()), store, GREEK)


def _author(data: Path, split: str, count: int, folder: Path) -> Trial:
    texts, rest = author(data, split)
    return Trial(made_up_cases(texts, count, Style()), filled(folder / f"author-{split}.sqlite", rest), GREEK)


def copied(
    data: Path, split: str, language: Language, chosen: Sequence[str], noises: Sequence[float], folder: Path
) -> tuple[list[Text], Store]:
    """Held-out texts, and a corpus with one faulty copy of each."""
    held = (each for each in records(data, language, f"text/{split}") if kind_of(each) in chosen)
    texts, random = rewritten(held, language, lambda text: text[:LONGEST_COPY]), np.random.default_rng(3)
    copies = ((text.source, noisy_copy(text, noise, random)) for text, noise in zip(texts, cycle(noises), strict=False))
    return texts, filled(folder / f"copies-{chosen[0]}-{split}-{max(noises)}.sqlite", copies)


def _copies(language: Language, *chosen: str) -> Callable[[Path, str, int, Path], Trial]:
    def trial(data: Path, split: str, count: int, folder: Path) -> Trial:
        texts, store = copied(data, split, language, chosen, [NOISE], folder)
        return Trial(cases_of(losses_of(texts, count, 1, 30)), store, language)

    return trial


TRIALS = {
    "papyri": ("Papyri, gaps of 1–10 letters, with the training papyri", _papyri(1, 10), 1000),
    "papyri-long": ("Papyri, gaps of 11–30 letters, with the training papyri", _papyri(11, 30), 200),
    "unrelated": ("Papyri, gaps of 1–10 letters, with a Byzantine author", _unrelated, 600),
    "author": ("A Byzantine author, gaps of 1–10 letters, with the rest of him", _author, 300),
    "greek-copy": ("Greek, gaps of 1–30 letters, with a faulty copy", _copies(GREEK, "literature", "papyrus"), 210),
    "coptic-copy": ("Coptic, gaps of 1–30 letters, with a faulty copy", _copies(COPTIC, "sahidic", "bohairic"), 210),
}

WITH_CITATIONS: Measures = {
    **MEASURES,
    "right in the top 3": lambda each: (each.rank <= 3, 1),
    "best fill has a citation": lambda each: (any(fill.citations for fill in each.gap.candidates[:1]), 1),
}


def compared(trial: Trial, model: Path | None, progress: Progress) -> dict[str, Change]:
    """Without the corpus, and with it."""
    before, after, done = list[Outcome](), list[Outcome](), 0
    runs: list[tuple[list[Outcome], Path | bool]] = [(before, False), (after, trial.corpus.path)]
    for side, corpus in runs:
        for found in in_parallel(
            partial(attempt, language=trial.language.code, model=model, corpus=corpus), trial.cases
        ):
            side += found
            progress(done := done + 1, 2 * len(trial.cases))
    return compare(before, after, measures=WITH_CITATIONS)
