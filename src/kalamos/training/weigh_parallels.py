"""Fits the weight of parallels on the dev split: with related and unrelated texts, and with better and worse copies."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from kalamos.evaluation import kinds, parallels
from kalamos.evaluation.cases import UNKNOWN_LENGTH, Case, held_out
from kalamos.evaluation.parallels import Trial
from kalamos.evaluation.restore import in_parallel
from kalamos.formats import leiden
from kalamos.model.folder import FORMAT, load_model
from kalamos.model.network import sum_logs
from kalamos.model.threads import Progress
from kalamos.restoration.calibration import IMPOSSIBLE
from kalamos.restoration.question import Question, Settings
from kalamos.restoration.solve import solve
from kalamos.restoration.testimony import COLUMN, DEFAULTS, Testimony, explanations, with_rest
from kalamos.retrieval.store import Store
from kalamos.text.alphabet import COPTIC, GREEK, language_of
from kalamos.training.dev_cases import MIXED, made_up
from kalamos.training.fitting import fitted

NOISES, FRAGMENT = (0.0, 0.02, 0.05, 0.1), 30
# The fit sees only so many fills and wordings of a hole.
FILLS, WORDINGS, PULL = 40, 16, 0.5


@dataclass(frozen=True)
class Example:
    heard: Testimony
    truth: int
    """The true fill's index, or -1."""


def trials(data: Path, count: int, folder: Path) -> Iterator[Trial]:
    papyri = held_out(data, GREEK, "dev", ["papyrus"])
    cases = [*made_up(papyri, count, MIXED), *kinds.abbreviations(data, "dev", count // 5)]
    cases += kinds.miscounted(papyri, count // 10) + parallels.cases_of(parallels.losses_of(papyri, count // 5, 11, 30))
    yield Trial(cases, parallels.papyri_corpus(data, folder), GREEK)
    texts, rest = parallels.author(data, "dev")
    cases = [*made_up(texts, count // 2, MIXED), *made_up(papyri, count // 4, MIXED)]
    yield Trial(cases, parallels.filled(folder / "author-dev.sqlite", rest), GREEK)
    for language, chosen in ((GREEK, ["literature"]), (COPTIC, ["sahidic", "bohairic"])):
        texts, store = parallels.copied(data, "dev", language, chosen, NOISES, folder)
        long = list(parallels.losses_of(texts, count // 5, 11, 30))
        vague = [(text, replace(loss, sign=UNKNOWN_LENGTH)) for text, loss in long[::4]]
        cases = parallels.cases_of([*long[1::4], *long[2::4], *vague]) + parallels.cases_of(long[3::4], FRAGMENT)
        yield Trial([*cases, *made_up(texts, count // 5, MIXED)], store, language)


def examples(case: Case, code: str, corpus: Path) -> list[Example]:
    language = language_of(code)
    question = Question(leiden.read(case.text, language), Settings(corpus=Store(corpus).snapshot()))
    found = []
    for solution in (each for part in question.row.passages(case.truths) for each in solve(part, load_model(language))):
        numbers = [place.number for place in solution.site.hole.places]
        if solution.testimony and solution.site.wanted and all(each in case.truths for each in numbers):
            truths = [case.truths[each] for each in numbers]
            truth = language.ids("".join(each.letters for each in truths)), any(each.shortened for each in truths)
            kept, heard = _padded(solution.testimony)
            fills = [
                (each.letters, bool(each.ink) or (truth[1] and not solution.scorer.has_length))
                for each in solution.fills
            ]
            found.append(Example(heard, next((at for at, each in enumerate(kept) if fills[each] == truth), -1)))
    return found


def _padded(heard: Testimony) -> tuple[list[int], Testimony]:
    scores = explanations(heard, DEFAULTS)[:, :-1].max(0)
    kept, wordings = np.argsort(-scores, kind="stable")[:FILLS], min(WORDINGS, len(heard.signs))
    prior, signs = np.full(FILLS, IMPOSSIBLE), np.zeros((WORDINGS, heard.signs.shape[1]))
    edits = np.zeros((WORDINGS, FILLS, 2))
    prior[: len(kept)], signs[:wordings] = heard.prior[kept], heard.signs[:wordings]
    edits[:wordings, : len(kept)] = heard.edits[:wordings, kept]
    signs[wordings:, COLUMN["constant"]] = 10  # its weight is far below 0
    return kept.tolist(), Testimony(with_rest(prior), signs, edits)


def fit(found: Sequence[Example]) -> dict[str, float]:
    heard = Testimony(
        *(np.stack([getattr(each.heard, name) for each in found]) for name in ("prior", "signs", "edits"))
    )
    rows, truths = np.arange(len(found)), np.array([each.truth for each in found])

    def loss(weights: Mapping[str, float]) -> float:
        return -float(sum_logs(explanations(heard, weights)[rows, :, truths], 1).clip(-25).sum())

    return fitted(loss, DEFAULTS, [PULL] * len(DEFAULTS), len(found))


def weigh_parallels(data: Path, count: int, folder: Path, output: Path, progress: Progress) -> None:
    """The corpora are made in `folder`."""
    made, found, done = list(trials(data, count, folder)), list[Example](), 0
    for trial in made:
        for each in in_parallel(partial(examples, code=trial.language.code, corpus=trial.corpus.path), trial.cases):
            found += each
            progress(done := done + 1, sum(len(each.cases) for each in made))
    output.write_text(json.dumps({"format": FORMAT, "weights": fit(found)}, indent=1) + "\n", encoding="utf-8")
