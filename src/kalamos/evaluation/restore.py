"""The test sets of `kalamos evaluate restore`. Every case goes through the library as a text in Leiden notation."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from kalamos import api
from kalamos.evaluation import kinds
from kalamos.evaluation.cases import Case, Style, held_out, made_up_cases, restoration_cases
from kalamos.evaluation.metrics import Outcome
from kalamos.text.alphabet import COPTIC, GREEK, Language

TOP = 20
T = TypeVar("T")


@dataclass(frozen=True)
class TestSet:
    title: str
    language: Language
    made_up_in: tuple[str, ...] = ()
    """The kinds of text in which gaps are made up. Without any, the gaps are editors' restorations."""
    style: Style = Style()  # noqa: RUF009
    context: bool = True
    slack: int = 0
    maker: Callable[[Path, str, int], list[Case]] | None = None
    metre: str | None = None
    size: int = 1000

    def cases(self, data: Path, split: str, count: int | None) -> list[Case]:
        count = count or self.size
        if self.maker:
            return self.maker(data, split, count)
        if self.made_up_in:
            return made_up_cases(
                held_out(data, self.language, split, self.made_up_in), count, self.style, slack=self.slack
            )
        return restoration_cases(data, self.language, split, self.style, context=self.context, most=count)


TEST_SETS = {
    "coptic-sentence": TestSet(
        "Coptic restorations, one unspaced sentence", COPTIC, style=Style("unspaced"), context=False
    ),
    "coptic": TestSet("Coptic restorations, in context", COPTIC),
    "coptic-edges": TestSet("Coptic restorations, spaces beside the gap kept", COPTIC, style=Style(edges=True)),
    "coptic-made-up": TestSet("Coptic, made-up gaps", COPTIC, ("sahidic", "bohairic")),
    "coptic-ranged": TestSet("Coptic, made-up gaps, length ±2", COPTIC, ("sahidic", "bohairic"), slack=2),
    "papyri": TestSet("Greek papyri, made-up gaps", GREEK, ("papyrus",)),
    "papyri-ranged": TestSet("Greek papyri, made-up gaps, length ±2", GREEK, ("papyrus",), slack=2),
    "papyri-restorations": TestSet("Greek papyri, editors' restorations", GREEK),
    "literature": TestSet("Greek literature, made-up gaps", GREEK, ("literature",)),
}


def _miscounted(language: Language, *chosen: str) -> Callable[[Path, str, int], list[Case]]:
    return lambda data, split, count: kinds.miscounted(held_out(data, language, split, chosen), count)


KINDS = {
    "papyri-as-written": TestSet(
        "Greek papyri with their abbreviations", GREEK, maker=kinds.papyri_as_written, size=300
    ),
    "abbreviations": TestSet("Abbreviated words", GREEK, maker=kinds.abbreviations, size=300),
    "symbols": TestSet("Symbols", GREEK, maker=kinds.symbols, size=150),
    "nomina-sacra": TestSet("Greek nomina sacra", GREEK, maker=kinds.nomina_sacra, size=300),
    "new-testament": TestSet("Nomina sacra of the New Testament", GREEK, maker=kinds.new_testament, size=300),
    "coptic-nomina-sacra": TestSet("Coptic nomina sacra", COPTIC, maker=kinds.coptic_nomina_sacra, size=150),
    "numerals": TestSet("Numerals", GREEK, maker=kinds.numerals, size=300),
    "names": TestSet("Names", GREEK, maker=kinds.names, size=200),
    "respelled": TestSet("Sahidic respelled by rule", COPTIC, maker=kinds.other_spelling, size=400),
    "coptic-documents": TestSet("Coptic documents", COPTIC, maker=kinds.coptic_documents, size=300),
    "byzantine": TestSet("Psellus; in dev, Photius", GREEK, maker=kinds.byzantine, size=200),
    "bohairic": TestSet("Bohairic, made-up gaps", COPTIC, ("bohairic",), size=200),
    "miscounted": TestSet("Greek papyri, a letter miscounted", GREEK, maker=_miscounted(GREEK, "papyrus"), size=300),
    "coptic-miscounted": TestSet(
        "Coptic, a letter miscounted", COPTIC, maker=_miscounted(COPTIC, "sahidic", "bohairic"), size=300
    ),
    "verse": TestSet("Hexameters, without the metre", GREEK, maker=kinds.hexameters, size=400),
    "hexameters": TestSet("Hexameters, with the metre", GREEK, maker=kinds.hexameters, metre="hexameter", size=400),
}
TEST_SETS |= KINDS


def attempt(
    case: Case, language: str, model: Path | None = None, metre: str | None = None, corpus: Path | bool = False
) -> list[Outcome]:
    result = api.restore(
        case.text, top=TOP, gaps=case.truths, metre=metre, corpus=corpus, language=language, model=model
    )
    found = [Outcome(case.source, case.truths[gap.number], gap) for gap in result.gaps]
    for at, each in enumerate(found if metre else []):
        ranking = api.rank(
            case.text, [each.truth.printed], gap=each.gap.number, metre=metre, corpus=corpus, model=model
        )
        found[at] = replace(each, rejected=not ranking.candidates[0].fits)
    return found


def in_parallel(work: Callable[[Case], list[T]], cases: Sequence[Case]) -> Iterator[list[T]]:
    with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool:
        yield from pool.map(work, cases, chunksize=4)


def outcomes(test: TestSet, cases: Sequence[Case], model: Path | None) -> Iterator[list[Outcome]]:
    return in_parallel(partial(attempt, language=test.language.code, model=model, metre=test.metre), cases)
