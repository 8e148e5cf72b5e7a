"""Weighs the rivals of a hole's plain fills: shortened words, and fills of another length.

The network counts letters in full, so it can compare these only in a hole of open length. That costs a second reading,
which is made only if the n-grams give the rivals a chance.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import log

import numpy as np
from numpy.typing import NDArray

from kalamos.model.abbreviations import Usage
from kalamos.model.folder import Model
from kalamos.model.network import Floats, sum_logs
from kalamos.model.recall import FOLLOWING
from kalamos.model.tokens import CONTEXT, FILL_OPEN
from kalamos.model.tree import Letters, Tree
from kalamos.restoration.calibration import (
    IMPOSSIBLE,
    RIVAL_COLUMN,
    RIVAL_DEFAULTS,
    RIVAL_WEIGHTS,
    RivalEvidence,
    rival_odds,
)
from kalamos.restoration.fills import Fill
from kalamos.restoration.onward import read_onward
from kalamos.restoration.passages import REACH, Fills, Passage, Stretch
from kalamos.restoration.rival_search import Rival, RivalSearch
from kalamos.restoration.scoring import LENGTH_IN_TRAINING, MISREAD, SHOWN_BOUNDARY, Scorer
from kalamos.text.alphabet import END, GAP, JOINED, OTHER, SPACE, UNKNOWN
from kalamos.text.shortening import TAKES_ROOM, Ink

# The best few plain fills stand for them all.
ANCHORS, ANCHOR_MARGIN = 3, 3.0
# How far behind them a rival's n-gram score may fall.
SLACK = 5.0
KEPT, READ, READ_MARGIN = 30, 9, 5.0
# The network is asked if the n-grams give the rivals this much of the probability.
WORTH_READING = 0.06
SACRED_READ, SACRED_MARGIN = 20, 12.0
OPEN_REACH = 64


@dataclass(frozen=True)
class Rivals:
    fills: list[Fill]
    screened: RivalEvidence
    """From the n-grams alone."""
    read: RivalEvidence | None
    stage: str
    """Which weights go with `read`."""
    weights: Mapping[str, Mapping[str, float]]

    @property
    def odds(self) -> tuple[Floats, Floats]:
        """Against all the plain fills: the log odds of each rival, and of each kind of rival that was not found."""
        evidence, stage = (self.read, self.stage) if self.read else (self.screened, "rivals screened")
        return rival_odds(evidence, self.weights[stage])


class Contest:
    """Between a hole's plain `fills`, with their log probabilities, and its rivals."""

    def __init__(
        self, scorer: Scorer, fills: Sequence[Letters], scores: Floats, passage: Passage, model: Model
    ) -> None:
        self._scorer, self._passage, self._model = scorer, passage, model
        best = np.argsort(-scores, kind="stable")[:ANCHORS]
        best = best[scores[best] > scores.max() - ANCHOR_MARGIN]
        self._anchors, self._anchored = [Fill(fills[at]) for at in best], float(sum_logs(scores[best]))
        self._weights = {stage: scorer.weights_of(stage) for stage in RIVAL_DEFAULTS}
        # The n-grams of literature are too weak to choose among nomina sacra, so the network reads them all, twice.
        self._thorough = passage.scribe.contracts_surely

    def hold(self, readings: Sequence[Fill], trusted: Fills, worth_reading: float = WORTH_READING) -> Rivals | None:
        """The editor's `readings` are weighed whatever their chances."""
        found = dict(self._passage.remember(("rivals", self._scorer.site.start), self._proposals))
        found |= {each: self._forms_of(each) for each in readings if each not in found}
        if not found:
            return None
        fills = list(found)
        screened = self._evidence(found)
        rivals = Rivals(fills, screened, None, "rivals contracted" if self._thorough else "rivals read", self._weights)
        odds, _ = rivals.odds
        sacred = self._sacred(screened)
        # At the start of a text, the n-grams have nothing to go on.
        if (
            not readings
            and not sacred.any()
            and self._scorer.site.start
            and sum_logs(odds) < np.log(worth_reading / (1 - worth_reading))
        ):
            return rivals
        own = np.array([each in readings for each in fills])
        chosen = (odds >= np.sort(odds)[::-1][:READ][-1]) & (odds > odds.max() - READ_MARGIN) | sacred
        tree = self._passage.remember(("open", self._scorer.site.start), lambda: self._open_hole(trusted))
        features, known = screened.features.copy(), np.append(chosen | own, [True] * len(self._anchors))
        everything = [*fills, *self._anchors]
        # The editor's readings go through the network apart, so that they change no other figure.
        for group in (known & ~np.append(own & ~chosen, [False] * len(self._anchors)), known):
            asked = np.flatnonzero(group)
            features[asked, RIVAL_COLUMN["network"]] = self._read(tree, [everything[at] for at in asked])
        if self._thorough:
            letters = [everything[at].letters for at in asked]
            onward = read_onward(letters, self._scorer.site, self._passage, trusted, self._model.network)
            features[asked, RIVAL_COLUMN["onward"] : RIVAL_COLUMN["onward_after"] + 1] = onward
        features[:, RIVAL_COLUMN["length_in_training"]] = [
            LENGTH_IN_TRAINING[min(len(each.letters), len(LENGTH_IN_TRAINING) - 1)] for each in everything
        ]
        return replace(
            rivals, read=replace(screened, features=features, prior=np.where(known, screened.prior, IMPOSSIBLE))
        )

    def _proposals(self) -> dict[Fill, tuple[Usage, ...]]:
        scorer = self._scorer
        anchors = [each.letters for each in self._anchors]
        floor = scorer.recall.features([scorer.left] * len(anchors), anchors, scorer.right)[:, :2].sum(1).max() - SLACK
        floor -= SLACK * self._thorough
        rivals = RivalSearch(scorer, self._passage.scribe, self._model.abbreviations, floor).find()
        if scorer.counted:
            # A miscount often shows as the right words with a letter too many.
            shorter = {each[:at] + each[at + 1 :] for each in anchors for at in range(len(each)) if len(each) > 1}
            rivals += [Rival(0.0, each, "", ()) for each in sorted(shorter) if scorer.admits(each)]
        found = {each.fill(): tuple(usage for _, usage in each.forms) for each in rivals}
        found = {fill: forms for fill, forms in found.items() if not (fill.boundaries[-1] >= SPACE and scorer.runs_on)}
        if not found:
            return {}
        fills, evidence = list(found), self._evidence(found, own=scorer.adapts)
        order = np.argsort(-rival_odds(evidence, self._weights["rivals screened"])[0], kind="stable")
        return {fills[at]: found[fills[at]] for at in (*order[:KEPT], *np.flatnonzero(self._sacred(evidence)))}

    def _sacred(self, evidence: RivalEvidence) -> NDArray[np.bool_]:
        """The rivals with a nomen sacrum that are read however the n-grams rank them among the others."""
        odds, _ = rival_odds(evidence, self._weights["rivals screened"])
        odds[evidence.features[: len(odds), RIVAL_COLUMN["sacred"]] == 0] = -np.inf
        least = max(np.sort(odds)[::-1][:SACRED_READ][-1], -SACRED_MARGIN)
        return (odds >= least) & self._thorough

    def _forms_of(self, fill: Fill) -> tuple[Usage, ...]:
        """The short forms in an editor's reading."""
        scribe, forms = self._passage.scribe, []
        cuts = [0, *(at for at in range(1, len(fill.letters)) if fill.boundaries[at] >= SPACE), len(fill.letters)]
        for start, end in pairwise(cuts):
            if (word := fill[start:end]).ink:
                spelled = zip(scribe.language.spell(word.letters), word.ink, strict=True)
                pattern = "".join(c if ink in TAKES_ROOM and ink != Ink.SYMBOL else f"({c})" for c, ink in spelled)
                patterns = {
                    before + pattern.replace(")(", "") for before in ("", self._scorer.broken_word * (not start))
                }
                uses = [scribe.usage(each, self._model.abbreviations) for each in sorted(patterns)]
                forms.append(max(uses, key=lambda usage: usage.outlook))
        return tuple(forms)

    def _evidence(self, found: Mapping[Fill, tuple[Usage, ...]], *, own: bool = True) -> RivalEvidence:
        scorer, scribe, table = self._scorer, self._passage.scribe, self._model.abbreviations
        fills = [*found, *self._anchors]
        letters = [each.letters for each in fills]
        recalled = scorer.recall.features([scorer.left] * len(fills), letters, scorer.right, own=own)
        habit = np.log(scribe.rate / table.rate) if table else 0.0
        features = np.zeros((len(fills), len(RIVAL_WEIGHTS)))
        columns = {
            "ngrams": recalled[:, 0],
            "ngrams_after": recalled[:, 1],
            "repeats": recalled[:, 2:5].sum(1),
            "own": recalled[:, 5],
            "length": [len(each) for each in letters],
        }
        for name, values in columns.items():
            features[:, RIVAL_COLUMN[name]] = values
        stated = set(scorer.lengths.tolist())
        for row, (fill, forms) in zip(features, found.items(), strict=False):
            row[RIVAL_COLUMN["miscounted"]] = fill.width not in stated
            for usage in forms:
                sacred = usage.form.pattern in scribe.sacred
                row[RIVAL_COLUMN["share"]] += usage.share
                row[RIVAL_COLUMN["sacred" if sacred else "abbreviated" if usage.form.written else "symbol"]] += 1
                row[RIVAL_COLUMN["sacred_often"]] += scribe.fondness(usage.form, self._model.lexicon) if sacred else 0
                row[RIVAL_COLUMN["habit"]] += habit * (not sacred)
                row[RIVAL_COLUMN["repeated"]] += not sacred and usage.form.pattern in scribe.own
        rooms = {width: scorer.room_for(width) for width in {each.width for each in fills}}
        prior = np.array([rooms[each.width] + log(MISREAD) * (not scorer.admits(each)) for each in fills])
        anchors = recalled[len(found) :]
        expected = scorer.recall.fit * (len(self._anchors[0].letters) + len(scorer.right))
        shortens = scribe.abbreviates(table, scorer.recall.register.name)
        return RivalEvidence(
            features=features,
            prior=prior,
            is_rival=np.arange(len(fills)) < len(found),
            anchored=np.array(self._anchored),
            length=np.array(scorer.lengths.mean()),
            surprise=np.array((expected - anchors[:, :2].sum(1).max()) / FOLLOWING),
            habit=np.array(habit),
            looked_for=np.array([shortens, scorer.counted]),
        )

    def _open_hole(self, trusted: Fills) -> Tree:
        site = self._scorer.site
        before, after = self._passage.around(site.start, site.stop, trusted)
        reach = REACH if self._thorough else OPEN_REACH
        before = before[-reach:]
        # In training, a hole was never the last thing in a window.
        after = after[:reach] if len(after) else Stretch.of_letters((OTHER,), SPACE)
        text = before + Stretch.of_letters((GAP,)) + after
        network = self._model.network
        context = network.run((*text.tokens(self._model.language), CONTEXT, np.arange(len(text))), asked=[0])
        return Tree(network, context.cache, FILL_OPEN, len(before))

    def _read(self, tree: Tree, fills: Sequence[Fill]) -> Floats:
        letters = [each.letters for each in fills]
        scores: Floats = sum_logs(tree.next(letters)[:, :, END], 1)
        shown = int(self._passage.text.boundary[self._scorer.site.start])
        for at, (fill, steps) in enumerate(zip(fills, tree.steps(letters), strict=True)):
            known = fill.boundaries[:-1] if fill.ink else (UNKNOWN,) * len(steps)
            first = shown if shown >= JOINED else known[0]
            scores[at] += sum_logs(steps + SHOWN_BOUNDARY[[first, *known[1:]]], 1).sum()
        return scores
