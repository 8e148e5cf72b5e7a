"""Fills all the holes of one passage."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kalamos.model.folder import Model
from kalamos.model.network import Floats, Output, log_softmax, sum_logs
from kalamos.model.recall import Recall
from kalamos.model.tokens import CONTEXT, FILL_COUNTED, FILL_OPEN
from kalamos.model.tree import Letters, Tree
from kalamos.restoration.calibration import COLUMN, IMPOSSIBLE, Evidence, log_probabilities
from kalamos.restoration.constraints import Constraints
from kalamos.restoration.consult import citations, consult, rivals_among
from kalamos.restoration.fills import Fill
from kalamos.restoration.neighbours import Link, support
from kalamos.restoration.onward import read_onward
from kalamos.restoration.passages import EDGES, NEAR, Fills, Passage, Site
from kalamos.restoration.printing import Opinion, Printer
from kalamos.restoration.rivals import WORTH_READING, Contest, Rivals
from kalamos.restoration.scoring import MISREAD, Scorer
from kalamos.restoration.search import search
from kalamos.restoration.testimony import Testimony, explanations, fitted_weights, testimony
from kalamos.restoration.witnesses import Attested
from kalamos.retrieval.results import Citation
from kalamos.text.alphabet import FIRST_LETTER

# The best few fills get a second look, if the first leaves any doubt.
SHORTLIST, SHORTLIST_MARGIN = 5, 3.0
# A neighbour's best fill is read as text from this probability up.
TRUSTED = 0.4


@dataclass(frozen=True)
class Solution:
    scorer: Scorer
    constraints: Constraints
    plain: list[Letters]
    """The fills that are written out, and of the stated length."""
    evidence: Evidence
    factors: Floats
    """From the constraints: for each plain fill, and lastly for all that were not found."""
    readings: list[Fill]
    """The editor's, each for the whole hole."""
    attested: list[Attested]
    """What the corpus has in the hole's place."""
    rivals: Rivals | None = None

    @property
    def site(self) -> Site:
        return self.scorer.site

    @cached_property
    def unconstrained(self) -> Floats:
        """Log probabilities of the plain fills, and lastly of the truth being another one."""
        return np.append(*log_probabilities(self.evidence, self.scorer.weights))

    @cached_property
    def plain_scores(self) -> Floats:
        """Log probabilities of the plain fills, if the truth is plain."""
        scores = self.unconstrained + self.factors
        shares: Floats = (scores - sum_logs(scores))[:-1]
        return shares

    @cached_property
    def fills(self) -> list[Fill]:
        typed = {each: each for each in self.readings}
        return [typed.get(each, each) for each in (*map(Fill, self.plain), *(self.rivals.fills if self.rivals else ()))]

    @cached_property
    def log_probabilities(self) -> Floats:
        """For each of `fills`."""
        if self._explanations is None:
            return self.unaided
        return np.where(self.unaided > IMPOSSIBLE / 2, sum_logs(self._explanations, 0)[:-1], self.unaided)

    @cached_property
    def testimony(self) -> Testimony | None:
        letters = [each.letters for each in self.fills]
        return testimony(self.attested, letters, self.unaided, self.scorer) if self.attested else None

    @cached_property
    def _explanations(self) -> Floats | None:
        return explanations(self.testimony, fitted_weights()) if self.testimony else None

    def citations(self, fill: Fill) -> tuple[Citation, ...]:
        if self._explanations is None:
            return ()
        shares = np.exp(log_softmax(self._explanations[:, self.fills.index(fill)]))
        return citations(fill.letters, self.attested, shares[1:])

    @cached_property
    def unaided(self) -> Floats:
        """The same, without the word of the parallels."""
        if not self.rivals:
            return self.plain_scores
        odds, unfound = self.rivals.odds
        factors = _lenient(self.constraints.factors(self.rivals.fills), self.rivals.fills, self.readings)
        scores = np.concatenate([self.unconstrained[:-1] + self.factors[:-1], odds + factors])
        rest = sum_logs([self.unconstrained[-1], *unfound]) + self.factors[-1]
        shares: Floats = scores - np.logaddexp(sum_logs(scores), rest)
        return shares


def solve(passage: Passage, model: Model, worth_reading: float = WORTH_READING) -> list[Solution]:
    """A solution for each site that can be searched."""
    sites = [site for site in passage.sites if site.mode]
    if not sites or not (passage.text.letter >= FIRST_LETTER).any():
        return []
    lost = [at for site in sites for at in range(site.start, site.stop)]
    tokens = (*passage.text.tokens(model.language), CONTEXT, np.arange(len(passage.text)))
    context = passage.remember("context", lambda: model.network.run(tokens, asked=lost))
    recall = passage.remember(
        "recall", lambda: Recall(model, passage.text.letter, passage.surroundings, verse=bool(passage.metre))
    )
    solutions = [_first_look(site, passage, context, lost.index(site.start), recall, model) for site in sites]
    solutions = [solution for chain in _chains(solutions) for solution in _together(chain, recall)]
    trusted = trusted_fills(solutions)
    for at, each in enumerate(solutions):
        if each.site.wanted:
            second = _second_look(each, passage, trusted, model)
            solutions[at] = _with_rivals(second, passage, trusted, model, worth_reading)
            # The next hole must be read after what this one has now come to.
            trusted.pop((each.site.start, each.site.stop), None)
            trusted |= trusted_fills(solutions[at : at + 1])
    return solutions


def _first_look(site: Site, passage: Passage, context: Output, at: int, recall: Recall, model: Model) -> Solution:
    """`at` is the hole's place among the tokens that the `context` was asked about."""
    counted = site.mode == "counted"
    role = FILL_COUNTED if counted else FILL_OPEN
    tree = passage.remember(("tree", site.start), lambda: Tree(model.network, context.cache, role, site.start))
    masks = sum_logs(context.joint[at : at + counted * (site.stop - site.start)], 1)
    scorer, constraints = Scorer(passage, site, tree, masks, recall), Constraints(passage, site, model)
    scores, given = passage.remember(("search", site.start), lambda: search(scorer, wide=constraints.scans))
    attested: list[Attested] = []
    if passage.corpus:
        attested, proposed = passage.remember(("corpus", site.start), lambda: consult(passage, scorer, scores, given))
        scores = scores | proposed
    readings = site.hole.readings_among(list(scores))
    new = [each.letters for each in readings if scorer.is_plain(each) and each.letters not in scores]
    scores = scores | dict(zip(new, scorer.network_scores(new), strict=True))
    plain, fills = list(scores), [Fill(each) for each in scores]
    evidence = scorer.evidence(plain, np.array(list(scores.values())), given)
    factors = constraints.factors(fills, [scorer.boundaries(each) for each in plain] if constraints.scans else None)
    if passage.memory is None:
        tree.release()
    if site.mode in EDGES:
        evidence.features[:, COLUMN["unattested"]] = _unattested(fills, readings, site, passage, model)
    # The fills that were not found are taken to fare as the found ones do.
    unfound = np.log((np.exp(factors).sum() + 0.5) / (len(factors) + 0.5))
    first = log_probabilities(evidence, scorer.weights)[0] + factors
    factors += constraints.spelled_out(fills, first) + (constraints.own_words(fills, first) if scorer.adapts else 0)
    factors = np.append(_lenient(factors, fills, readings), unfound)
    return Solution(scorer, constraints, plain, evidence, factors, readings, attested)


def _lenient(factors: Floats, fills: list[Fill], readings: list[Fill]) -> Floats:
    """The editor may know better than the rules do."""
    return np.where([each in readings for each in fills] & (factors < IMPOSSIBLE / 2), np.log(MISREAD / 10), factors)


def _unattested(fills: list[Fill], readings: list[Fill], site: Site, passage: Passage, model: Model) -> list[bool]:
    printer, typed = Printer(passage, (site.start, site.stop), {}, site.mode, model), {each: each for each in readings}
    return [not printer.print(typed.get(fill, fill), Opinion()).attested for fill in fills]


def trusted_fills(solutions: list[Solution]) -> Fills:
    """The best fill of each span of tokens, where it is likely enough and leaves nothing of the hole open."""
    trusted = {}
    for solution in solutions:
        site, scores = solution.site, solution.log_probabilities
        if scores.max() >= np.log(TRUSTED) and site.mode not in EDGES:
            trusted[site.start, site.stop] = solution.fills[scores.argmax()].letters
    return trusted


def _chains(solutions: list[Solution]) -> Iterator[list[Solution]]:
    chain = solutions[:1]
    for solution in solutions[1:]:
        earlier, later = chain[-1].site, solution.site
        between = later.start - earlier.stop
        unbroken = (
            between == len(solution.scorer.left) and earlier.mode != "next word" and later.mode != "previous word"
        )
        if between > NEAR or not unbroken:
            yield chain
            chain = []
        chain.append(solution)
    yield chain


def _together(chain: list[Solution], recall: Recall) -> list[Solution]:
    if len(chain) == 1:
        return chain
    links = [
        Link(
            each.plain,
            np.exp(each.plain_scores),
            each.scorer.left,
            each.scorer.right,
            each.scorer.recall_weights,
            each.site.hole.traced,
        )
        for each in chain
    ]
    return [
        replace(solution, evidence=replace(solution.evidence, neighbours=neighbours))
        for solution, neighbours in zip(chain, support(links, recall), strict=True)
    ]


def _second_look(solution: Solution, passage: Passage, trusted: Fills, model: Model) -> Solution:
    site, scores = solution.site, solution.plain_scores
    best = np.argsort(-scores, kind="stable")[:SHORTLIST]
    best = best[scores[best] > scores.max() - SHORTLIST_MARGIN]
    shortlisted = np.array([Fill(each) in solution.readings for each in solution.plain])
    shortlisted[best] = True
    fills = [solution.plain[at] for at in np.flatnonzero(shortlisted)]
    if len(fills) < 2 or not len(passage.around(site.start, site.stop, trusted)[1].whole_start()):
        return solution
    onward = np.zeros((len(scores), 2))
    onward[shortlisted] = read_onward(fills, site, passage, trusted, model.network)
    return replace(solution, evidence=replace(solution.evidence, shortlisted=shortlisted, onward=onward))


def _with_rivals(solution: Solution, passage: Passage, trusted: Fills, model: Model, worth_reading: float) -> Solution:
    scorer = solution.scorer
    if not scorer.has_length:
        return solution
    contest = Contest(scorer, solution.plain, solution.unconstrained[:-1], passage, model)
    readings = [each for each in solution.readings if not scorer.is_plain(each)]
    proposed = [each for each in rivals_among(solution.attested, scorer, passage, model) if each not in readings]
    return replace(solution, rivals=contest.hold([*readings, *proposed], trusted, worth_reading))
