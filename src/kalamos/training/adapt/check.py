"""Tests a model before and after adapting, through `restore` itself."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kalamos.evaluation.cases import CONTEXT, LONGEST_MADE_UP, Case, Loss, Style
from kalamos.evaluation.metrics import Outcome
from kalamos.evaluation.restore import attempt
from kalamos.model.threads import Progress, thread_pool
from kalamos.text.alphabet import LANGUAGES, Language
from kalamos.training.adapt.pieces import Piece

# Gaps in one stretch of this many letters share their context, and so are resampled together.
STRETCH = 100
# More gaps than one in so many letters would only ask the same questions again.
LETTERS_A_GAP = 12


def made_up(pieces: Sequence[Piece], count: int, seed: int) -> list[Case]:
    """Up to `count` gaps of 1 to 10 letters in turn, in text that the scribe wrote. Each sees only its own piece."""
    random, cases = np.random.default_rng(seed), list[Case]()
    count = min(count, sum(piece.size for piece in pieces) // LETTERS_A_GAP)
    places = [(piece, at) for piece in pieces for at in range(piece.start + 1, piece.stop - LONGEST_MADE_UP)]
    for piece, first in (places[at] for at in random.permutation(len(places))):
        text, last = piece.text, first + len(cases) % LONGEST_MADE_UP + 1
        ours = (text.document.script[first - 1 : last + 1] == LANGUAGES.index(text.language)).all()
        if ours and text.is_sound(first, last):
            start, stop = max(piece.start, first - CONTEXT), min(piece.stop, last + CONTEXT)
            case = text.case([Loss(first, last)], Style(), start, stop)
            cases.append(Case(case.text, case.truths, f"{text.source}:{first // STRETCH}"))
            if len(cases) == count:
                break
    return cases


def restored(cases: Sequence[Case], language: Language, model: Path | None, progress: Progress) -> list[Outcome]:
    outcomes = []
    with thread_pool() as pool:
        for done, found in enumerate(pool.map(lambda case: attempt(case, language.code, model), cases), 1):
            outcomes += found
            progress(done, len(cases))
    return outcomes
