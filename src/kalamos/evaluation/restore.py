"""The test sets of `kalamos evaluate restore`. Every case goes through the library as a text in Leiden notation."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from kalamos import api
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

    def cases(self, data: Path, split: str, count: int) -> list[Case]:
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


def attempt(case: Case, language: str, model: Path | None = None) -> list[Outcome]:
    result = api.restore(case.text, top=TOP, gaps=case.truths, language=language, model=model)
    return [Outcome(case.source, case.truths[gap.number], gap) for gap in result.gaps]


def in_parallel(work: Callable[[Case], list[T]], cases: Sequence[Case]) -> Iterator[list[T]]:
    with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool:
        yield from pool.map(work, cases, chunksize=4)


def outcomes(test: TestSet, cases: Sequence[Case], model: Path | None) -> Iterator[list[Outcome]]:
    return in_parallel(partial(attempt, language=test.language.code, model=model), cases)
