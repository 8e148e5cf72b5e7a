"""Finds the likely fills of one hole.

A beam reads the hole from the left, led by the network and the n-grams together. The network often settles on a
beginning that does not meet the letters after the hole, so the n-grams also propose fills from the right.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kalamos.model.network import Floats, log_softmax
from kalamos.model.tree import Letters, Tree
from kalamos.restoration.calibration import COLUMN, FILL_WEIGHTS, IMPOSSIBLE, Evidence, vector
from kalamos.restoration.holes import LONGEST_FILL
from kalamos.restoration.passages import EDGES, Passage, Site
from kalamos.restoration.recall import FEATURES, FOLLOWING, USUAL_FIT, Recall
from kalamos.text.alphabet import END, FIRST_LETTER, JOINED, LETTER_IDS, SPACE, UNKNOWN

WIDEST_BEAM = 48
# A long hole gets a narrower beam, to keep near this many letters through the network.
LETTER_BUDGET = 360
# A prefix this many nats behind the best is dropped.
MARGIN = 8.0
POOL = 120
BACKWARD_BEAM, BACKWARD_FILLS = 48, 10
LONGEST_EDGE = 12
# The chance that a trace was misread. It weighs only on the editor's own readings.
MISREAD = 0.02

# How often the network met a hole of each length in training.
_SHARES = {(1, 1): 0.36, (2, 2): 0.18, (3, 3): 0.12, (4, 7): 0.23, (8, 14): 0.09, (15, LONGEST_FILL): 0.02}
LENGTH_IN_TRAINING = np.log([1, *(share / (b - a + 1) for (a, b), share in _SHARES.items() for _ in range(a, b + 1))])

# Which of JOINED, SPACE and PUNCTUATION the network may put where the text shows a boundary.
SHOWN_BOUNDARY = np.array([[0, 0, 0], [0, -np.inf, -np.inf], [-np.inf, 0, 0], [-np.inf, 0, 0]])
TEXT_EDGE = np.log([0.15, 1, 1])
sum_logs = np.logaddexp.reduce


@dataclass(frozen=True)
class Pool:
    """The fills found for a hole, and the evidence on them."""

    fills: list[Letters]
    evidence: Evidence


class Search:
    def __init__(
        self, passage: Passage, site: Site, tree: Tree, masks: Floats, recall: Recall, weights: Mapping[str, float]
    ) -> None:
        """`masks` (letters, LETTER_IDS) is the network's guess at each lost letter alone; empty unless counted."""
        self._site, self._tree, self._masks, self._recall = site, tree, masks, recall
        self._weights, self.recall_weights = weights, vector(weights, FILL_WEIGHTS)[FEATURES]
        self._ends_text = site.stop == len(passage.text)
        text = passage.text
        self.left = tuple(text[: site.start].whole_end().letter.tolist())
        self.right = tuple(text[site.stop :].whole_start().letter[:FOLLOWING].tolist())
        self._letters = site.hole.admitted_letters()
        self._traced = site.hole.traced
        self._at_edge = site.mode in EDGES
        first = SPACE if site.mode == "previous word" else text.boundary[site.start]
        self._boundaries = SHOWN_BOUNDARY[[first, *[JOINED if self._at_edge else UNKNOWN] * LONGEST_FILL]]
        lengths = np.arange(LONGEST_FILL + 1)
        if site.mode == "counted":
            self._prior = np.where(lengths == site.hole.length, 0, -np.inf)
        elif self._at_edge:
            self._prior = np.where(lengths > 0, 0, -np.inf)
        else:
            self._prior = site.hole.places[0].length_prior()
        self._lengths = np.flatnonzero(
            np.isfinite(self._prior) & (lengths <= (LONGEST_EDGE if self._at_edge else LONGEST_FILL))
        )
        self._ends = site.mode in ("open", "previous word")
        # The log probability, before any letter is chosen, of what the editor can still see.
        self._given = 0.0

    def run(self) -> Pool:
        scores = self._from_the_left()
        for more in (self._from_the_right, self._readings):
            new = [fill for fill in more(scores) if fill not in scores]
            scores |= dict(zip(new, self._network_scores(new), strict=True))
        fills = list(scores)
        features, lengths = self._features(fills, np.array(list(scores.values()))), [len(fill) for fill in fills]
        place = self._site.hole.places[0]
        written = dict(zip(place.readings, place.written_lengths, strict=False))
        prior = self._prior[[written.get(fill, len(fill)) for fill in fills]]
        prior += [0 if self.admits(fill) else np.log(MISREAD) for fill in fills]
        mass = features[:, COLUMN["network"]] - features[:, COLUMN["length_in_training"]] + prior
        expected = self._recall.fit * np.array([(length, len(self.right)) for length in lengths])
        return Pool(
            fills,
            Evidence(
                features=features,
                prior=prior,
                ease=(features[:, [COLUMN["ngrams"], COLUMN["ngrams_after"]]] - expected) / FOLLOWING,
                neighbours=np.zeros(len(fills)),
                shortlisted=np.zeros(len(fills), bool),
                onward=np.zeros((len(fills), 2)),
                explored=np.exp(sum_logs(mass) - self._given),
                length=np.array(self._lengths.mean()),
                familiarity=np.clip(self._recall.fit - USUAL_FIT, -1.5, 1.0),
            ),
        )

    def boundaries(self, fill: Letters) -> Floats:
        """Log probabilities (letters, 3) of what stands before each letter of a fill."""
        return log_softmax(self._tree.steps([fill])[0])

    def _from_the_left(self) -> dict[Letters, float]:
        """Fills with the network's log probability of each."""
        longest = self._lengths[-1]
        width = int(np.clip(LETTER_BUDGET // longest, 12, WIDEST_BEAM))
        beams: list[Letters] = [()]
        network, recalled = np.zeros(1), np.zeros(1)
        finished: list[tuple[float, Letters, float]] = []
        for step in range(longest + 1):
            joint = self._next(beams, step)
            if step in self._lengths:
                ended = network + self._stop(joint)
                lead = self._weights["network"] * ended + recalled + self._length_score(step)
                finished += zip(lead.tolist(), beams, ended.tolist(), strict=True)
            if step == longest:
                break
            grown = network[:, None] + sum_logs(joint + self._boundaries[step, :, None], 1) + self._letters[step]
            self._note_given(step, network, grown)
            # The last letter of a counted hole costs the network nothing more, so many more are kept.
            keep = POOL if self._site.mode == "counted" and step + 1 == longest else width
            lead = self._weights["network"] * grown + recalled[:, None]
            order = np.argsort(-lead, None, kind="stable")[: max(3 * width, keep + keep // 2)]
            parents, letters = np.divmod(order[np.isfinite(lead.flat[order])], LETTER_IDS)
            lefts = [self.left + beams[parent] for parent in parents]
            gain = self._recall.features(lefts, [(letter,) for letter in letters]) @ self.recall_weights
            lead = lead[parents, letters] + gain
            best = np.argsort(-lead, kind="stable")[:keep]
            best = best[(lead[best] > lead.max() - MARGIN) | (keep == POOL)]
            parents, letters = parents[best], letters[best]
            beams = [(*beams[parent], letter) for parent, letter in zip(parents, letters.tolist(), strict=True)]
            network, recalled = grown[parents, letters], recalled[parents] + gain[best]
            if len(finished) >= POOL and lead.max() + self._length_score(step + 1) < max(finished)[0] - MARGIN:
                break
        return {fill: score for _, fill, score in sorted(finished, reverse=True)[:POOL]}

    def _next(self, prefixes: Sequence[Letters], step: int) -> Floats:
        if self._site.mode == "counted" and step == self._lengths[-1]:
            return np.zeros((len(prefixes), 3, LETTER_IDS))
        joint = self._tree.next(prefixes)
        if self._site.mode == "next word":
            # The loss goes on beyond the word, so the network may not end it.
            joint[:, :, END] = IMPOSSIBLE
            joint = log_softmax(joint.reshape(len(joint), -1)).reshape(joint.shape)
        return joint

    def _stop(self, joint: Floats) -> Floats:
        """The log probability that each prefix is the whole fill."""
        if self._site.mode == "counted":
            return np.zeros(len(joint))
        stop: Floats = sum_logs(joint[:, :, END] if self._ends else joint[:, 1:].reshape(len(joint), -1), 1)
        return stop

    def _length_score(self, length: int) -> float:
        prior = self._prior[max(length, self._lengths[0])]
        in_training = self._ends * LENGTH_IN_TRAINING[length]
        return float(prior + self._weights["length"] * length + self._weights["length_in_training"] * in_training)

    def _note_given(self, step: int, before: Floats, after: Floats) -> None:
        """Traces and a shown boundary rule out some of the network's mass. The rest is all that can be explored."""
        if (step == 0 and self._site.mode != "previous word") or (
            self._traced and (self._letters[step] != self._letters[-1]).any()
        ):
            kept = sum_logs(after, None) - sum_logs(before)
            # The beam may have lost the prefixes that suit a trace.
            alone = sum_logs(self._masks[step] + self._letters[step]) if step and len(self._masks) else -np.inf
            self._given += max(kept, alone)

    def _from_the_right(self, known: Mapping[Letters, float]) -> list[Letters]:
        lengths = [length for length in self._lengths.tolist() if 3 <= length <= LONGEST_EDGE + 2 or self._at_edge]
        counted = self._site.mode == "counted"
        if not self.right or not lengths:
            return []
        bonus = (
            self._letters[: lengths[-1]][::-1] + 0.4 * self._masks[::-1]
            if counted
            else self._letters[[-1] * lengths[-1]]
        )
        found = []
        for fills in self._recall.backwards(
            self.right, bonus, lengths, BACKWARD_BEAM if counted else BACKWARD_BEAM // 2
        ):
            if new := [fill for fill in fills if fill not in known and self.admits(fill)]:
                recalled = self._recall.features([self.left] * len(new), new, self.right) @ self.recall_weights
                order = np.argsort(-recalled - 0.15 * self._alone(new), kind="stable")
                found += [new[at] for at in order[: max(2, BACKWARD_FILLS // len(lengths))]]
        return found

    def admits(self, fill: Letters) -> bool:
        """Whether a fill agrees with the traces."""
        return not self._traced or bool(np.isfinite(self._letters[np.arange(len(fill)), fill].sum()))

    def _readings(self, known: Mapping[Letters, float]) -> list[Letters]:
        """The editor's readings. Where a hole has several places, each is set into the best fills of the others."""
        places, found, offset = self._site.hole.places, [], 0
        if len(places) == 1:
            return list(dict.fromkeys(places[0].readings))
        own = [place.readings[0] if place.readings else None for place in places]
        for place in places:
            end = offset + place.gap.extent.least
            found += [fill[:offset] + reading + fill[end:] for reading in place.readings for fill in list(known)[:8]]
            offset = end
        if None not in own:
            found.append(sum(filter(None, own), ()))
        return list(dict.fromkeys(found))

    def _network_scores(self, fills: Sequence[Letters]) -> list[float]:
        if not fills:
            return []
        totals = self._stop(self._next(fills, self._lengths[-1]))
        for at, (fill, steps) in enumerate(zip(fills, self._tree.steps(fills), strict=True)):
            # At a broken edge the search stops at one word, but the editor's reading may have several.
            free = fill in self._site.hole.places[0].readings
            totals[at] += (
                sum_logs(steps[0] + self._boundaries[0])
                + sum_logs(steps[1:] + (0 if free else self._boundaries[1]), 1).sum()
            )
        return [float(total) for total in totals]

    def _features(self, fills: Sequence[Letters], network: Floats) -> Floats:
        lengths = np.array([len(fill) for fill in fills])
        recalled = self._recall.features([self.left] * len(fills), fills, self.right)
        in_training = self._ends * LENGTH_IN_TRAINING[lengths]
        return np.column_stack(
            [network, self._alone(fills), recalled, self._word_edges(fills), np.zeros(len(fills)), lengths, in_training]
        )

    def _alone(self, fills: Sequence[Letters]) -> Floats:
        if not len(self._masks):
            return np.zeros(len(fills))
        scores: Floats = self._masks[np.arange(len(self._masks)), fills].sum(1)
        return scores

    def _word_edges(self, fills: Sequence[Letters]) -> Floats:
        """The network takes any text for a window cut from a longer one, but people mostly give whole words."""
        scores = np.zeros(len(fills))
        if self._site.start == 0 and not self._at_edge:
            scores += [sum_logs(self.boundaries(fill)[0] + TEXT_EDGE) for fill in fills]
        if self._ends_text and not self._at_edge:
            scores += sum_logs(log_softmax(sum_logs(self._tree.next(fills)[:, :, FIRST_LETTER:], 2)) + TEXT_EDGE, 1)
        return scores
