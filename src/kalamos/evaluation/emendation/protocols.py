"""The tests behind `kalamos evaluate emend`."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.stats import binomtest, mannwhitneyu

from kalamos import api
from kalamos.corpus import Corpus
from kalamos.emendation.results import TIERS, Flag
from kalamos.evaluation.emendation import cases, running
from kalamos.evaluation.emendation.cases import Case
from kalamos.evaluation.emendation.quoted import quoted
from kalamos.evaluation.emendation.systems import ABLATIONS, FILTER, FREQUENCY, KALAMOS, WEIGHTED, Outcome, attempt
from kalamos.formats.cost_choice import shipped_costs
from kalamos.model.folder import load_model
from kalamos.text.alphabet import COPTIC, GREEK, Language

SETS = ("sblgnt", "uniform", "scribal", *cases.KINDS, "running", "collated", "clean", "beyond", "coptic")
TOPS = (1, 5, 10)
# The paper's size for its made-up errors; and the words of a sound text for each case that is asked for.
MADE_UP, WORDS_A_CASE = 200, 40


@dataclass(frozen=True)
class Line:
    """A share with Wilson's 95% interval. `p` is that of McNemar's exact test against the system named in `against`."""

    cases: str
    system: str
    measure: str
    value: float
    count: int
    low: float | None = None
    high: float | None = None
    against: str | None = None
    p: float | None = None


def _share(name: str, system: str, measure: str, flags: Sequence[bool]) -> Iterator[Line]:
    if len(flags):
        test = binomtest(int(np.sum(flags)), len(flags))
        yield Line(name, system, measure, test.statistic, len(flags), *test.proportion_ci(method="wilson"))


def _recovery(name: str, ranks: Sequence[dict[str, float]], systems: Sequence[str]) -> Iterator[Line]:
    for system in systems:
        against = None if system in (FILTER, FREQUENCY) else FILTER if system == WEIGHTED else WEIGHTED
        for top in TOPS:
            right = np.array([each[system] <= top for each in ranks])
            for line in _share(name, system, f"top-{top}", right.tolist()):
                if against not in systems or against is None:
                    yield line
                    continue
                differ = right[right != [each[against] <= top for each in ranks]]
                yield replace(
                    line, against=against, p=binomtest(int(differ.sum()), len(differ)).pvalue if len(differ) else 1
                )


@dataclass(frozen=True)
class Evaluation:
    data: Path
    split: str
    count: int
    """The most cases in a set."""
    model: Path | None

    def run(self, name: str) -> Iterator[Line]:
        if name in cases.KINDS:
            return self._real_errors(name)
        if name in ("uniform", "scribal"):
            return self._made_up(name)
        return {
            "sblgnt": self._sblgnt,
            "running": self._running,
            "collated": self._collated,
            "clean": self._clean,
            "beyond": self._beyond,
            "coptic": self._coptic,
        }[name]()

    def _attempts(self, given: Sequence[Case], language: Language = GREEK, *, baselines: bool = True) -> list[Outcome]:
        model = load_model(language, self.model)
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            return list(threads.map(lambda case: attempt(case, model, baselines=baselines), given))

    def _literature(self) -> list[str]:
        return cases.clean_texts(self.data, GREEK, self.split, "literature", WORDS_A_CASE * self.count)

    def _sblgnt(self) -> Iterator[Line]:
        loci = cases.variants(self.data, self.split)
        sample, near = (
            loci[: self.count],
            [each for each in loci if Levenshtein.distance(each.written, each.intended) == 1][: self.count],
        )
        both = list(dict.fromkeys([*near, *sample]))
        outcomes, systems = dict(zip(both, self._attempts(both), strict=True)), (KALAMOS, WEIGHTED, FILTER, FREQUENCY)
        unquoted = [case for case, seen in zip(near, quoted(self.data, near), strict=True) if not seen]
        for name, chosen in (
            ("distance 1", near),
            ("all distances", sample),
            ("distance 1, not quoted in training", unquoted),
        ):
            yield from _recovery(name, [outcomes[case].ranks for case in chosen], systems)
        yield from _recovery(
            "distance 1, written word in the list", [outcomes[case].ranks_with_written for case in near], systems
        )

    def _made_up(self, name: str) -> Iterator[Line]:
        given = list(cases.corrupted(self._literature(), min(self.count, MADE_UP), scribal=name == "scribal"))
        return _recovery(
            name, [each.ranks for each in self._attempts(given)], (KALAMOS, WEIGHTED, FILTER, *ABLATIONS, FREQUENCY)
        )

    def _real_errors(self, kind: str) -> Iterator[Line]:
        given = cases.real_errors(self.data, kind, self.split)[: self.count]
        wrong = self._attempts(given)
        yield from _recovery(kind, [each.ranks for each in wrong], (KALAMOS, WEIGHTED, FILTER, FREQUENCY))
        yield from self._detection(kind, given, wrong, GREEK)

    def _detection(
        self, name: str, given: Sequence[Case], wrong: Sequence[Outcome], language: Language
    ) -> Iterator[Line]:
        """Each error is set against the sound word in the same place."""
        sound = self._attempts([replace(case, written=case.intended) for case in given], language, baselines=False)
        higher = mannwhitneyu(*([each.probability for each in side] for side in (wrong, sound))).statistic
        yield Line(name, KALAMOS, "AUROC", higher / len(given) ** 2, len(given))
        found = [each for each in wrong if each.probability >= TIERS["faint"]]
        yield from _share(
            name, KALAMOS, "found by rescoring, but lost by the screen", [not each.screened for each in found]
        )
        for measure, side in (("errors flagged", wrong), ("sound words flagged", sound)):
            yield from _share(
                name, KALAMOS, measure, [each.screened and each.probability >= TIERS["faint"] for each in side]
            )
        corrected = [each.ranks[KALAMOS] == 1 for each in found if each.screened]
        yield from _share(name, KALAMOS, "flagged errors with the editor's reading first", corrected)

    def _running(self) -> Iterator[Line]:
        return self._in_running_text("running", False)

    def _collated(self) -> Iterator[Line]:
        """The same blocks, with another copy of each in the corpus. That has errors of its own, and may share some."""
        with TemporaryDirectory() as folder:
            corpus = Corpus(Path(folder, "copies.sqlite"))
            for number, block in enumerate(running.works_with_errors(self.data, self.split, seed=1)):
                corpus.add_text(str(number), block.text)
            yield from self._in_running_text("collated", corpus)

    def _in_running_text(self, name: str, corpus: Corpus | bool) -> Iterator[Line]:
        top, tiers = list[bool](), defaultdict[str, list[bool]](list)
        for block in islice(running.works_with_errors(self.data, self.split), max(1, self.count // 50)):
            flags = api.emend(block.text, threshold=0.005, top=1, corpus=corpus, model=self.model).flags
            right = [_hits(flag, block) for flag in flags]
            top += (right + [False] * running.ERRORS_IN_A_BLOCK)[: running.ERRORS_IN_A_BLOCK]
            for flag, hit in zip(flags, right, strict=True):
                tiers[flag.tier] += [hit] * (flag.probability >= TIERS["faint"])
        yield from _share(name, KALAMOS, "the top 20 flags in 4,000 words that are errors", top)
        for tier in TIERS:
            yield from _share(name, KALAMOS, f"{tier} flags that are errors", tiers[tier])

    def _false_alarms(self, name: str, texts: Sequence[str]) -> Iterator[Line]:
        results = [api.emend(text, top=1, corpus=False, model=self.model) for text in texts]
        words, flags = sum(each.words for each in results), [flag for each in results for flag in each.flags]
        counts = {f"words flagged as {tier}": sum(flag.tier == tier for flag in flags) for tier in TIERS}
        for measure, count in (counts | {"words rescored": sum(each.rescored for each in results)}).items():
            yield from _share(name, KALAMOS, measure, [at < count for at in range(words)])

    def _clean(self) -> Iterator[Line]:
        return self._false_alarms("clean", self._literature())

    def _beyond(self) -> Iterator[Line]:
        found = defaultdict[str, list[bool]](list)
        for name, damaged, operation in running.beyond_one_word(self._literature(), max(1, self.count // 12)):
            flags = api.emend(damaged.text, top=1, corpus=False, model=self.model).flags
            found[name].append(
                any(_hits(flag, damaged) and flag.suggestions[0].operation == operation for flag in flags)
            )
        for name, flags_right in found.items():
            yield from _share(name, KALAMOS, "flagged, and named rightly", flags_right)

    def _coptic(self) -> Iterator[Line]:
        texts = cases.clean_texts(self.data, COPTIC, self.split, "sahidic", 10 * self.count)
        rules = shipped_costs("coptic", load_model(COPTIC, self.model)).rules
        given = list(cases.miscopied(texts, rules, self.count // 3))
        wrong = self._attempts(given, COPTIC, baselines=False)
        yield from _recovery("made-up slips", [each.ranks for each in wrong], (KALAMOS,))
        yield from self._detection("made-up slips", given, wrong, COPTIC)
        yield from self._false_alarms("clean", texts)


def _hits(flag: Flag, damaged: running.Damaged) -> bool:
    return any(flag.start < end and start < flag.end for start, end in damaged.errors)
