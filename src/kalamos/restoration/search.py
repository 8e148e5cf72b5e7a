"""Finds the likely fills of one hole.

A beam reads the hole from the left, led by the network and the n-grams together. The network often settles on a
beginning that does not meet the letters after the hole, so the n-grams also propose fills from the right.
"""

from collections.abc import Collection

import numpy as np

from kalamos.model.network import Floats, sum_logs
from kalamos.model.tree import Letters
from kalamos.restoration.calibration import Evidence
from kalamos.restoration.scoring import Scorer
from kalamos.text.alphabet import LETTER_IDS

WIDEST_BEAM, NARROWEST_BEAM = 48, 12
# A long hole gets a narrower beam, to keep near this many letters through the network.
LETTER_BUDGET = 360
# A prefix this many nats behind the best is dropped.
MARGIN = 8.0
POOL = 120
BACKWARD_BEAM, BACKWARD_FILLS = 48, 10
# The beam misses no shorter fill, and from the right the n-grams find no longer one.
BACKWARD_LENGTHS = range(3, 15)
# How much the network's guess at each letter alone counts from the right: in the beam, and in the choice from it.
MASKS_IN_BEAM, MASKS_IN_CHOICE = 0.4, 0.15


def search(scorer: Scorer) -> tuple[list[Letters], Evidence]:
    scores, given = _from_the_left(scorer)
    for propose in (_from_the_right, _readings):
        new = [fill for fill in propose(scorer, scores) if fill not in scores]
        scores |= dict(zip(new, scorer.network_scores(new), strict=True))
    return list(scores), scorer.evidence(list(scores), np.array(list(scores.values())), given)


def _from_the_left(scorer: Scorer) -> tuple[dict[Letters, float], float]:
    """Fills with the network's log probability of each, and its log probability of what the editor can see."""
    longest, weight = scorer.lengths[-1], scorer.weights["network"]
    width = int(np.clip(LETTER_BUDGET // longest, NARROWEST_BEAM, WIDEST_BEAM))
    beams: list[Letters] = [()]
    network, recalled, given = np.zeros(1), np.zeros(1), 0.0
    finished: list[tuple[float, Letters, float]] = []
    for step in range(longest):
        grown = network[:, None] + scorer.next_letters(beams)
        given += _given(scorer, step, network, grown)
        # The last letter of a counted hole costs the network nothing more, so many more are kept.
        keep_all = scorer.counted and step + 1 == longest
        keep = POOL if keep_all else width
        lead = weight * grown + recalled[:, None]
        order = np.argsort(-lead, None, kind="stable")[: max(3 * width, keep + keep // 2)]
        parents, letters = np.divmod(order[np.isfinite(lead.flat[order])], LETTER_IDS)
        lefts = [scorer.left + beams[parent] for parent in parents]
        gain = scorer.recall.features(lefts, [(letter,) for letter in letters]) @ scorer.recall_weights
        lead = lead[parents, letters] + gain
        best = np.argsort(-lead, kind="stable")[:keep]
        best = best[(lead[best] > lead.max() - MARGIN) | keep_all]
        parents, letters = parents[best], letters[best]
        beams = [(*beams[parent], letter) for parent, letter in zip(parents, letters.tolist(), strict=True)]
        network, recalled = grown[parents, letters], recalled[parents] + gain[best]

        for_length = scorer.length_score(step + 1)
        if len(finished) >= POOL and lead.max() + for_length < max(finished)[0] - MARGIN:
            break
        if step + 1 in scorer.lengths:
            ended = network + scorer.stop(beams)
            finished += zip((weight * ended + recalled + for_length).tolist(), beams, ended.tolist(), strict=True)
    return {fill: score for _, fill, score in sorted(finished, reverse=True)[:POOL]}, given


def _given(scorer: Scorer, step: int, before: Floats, after: Floats) -> float:
    """The log share of the network's mass that a trace or a shown boundary leaves at this step."""
    admitted = scorer.admitted_letters
    shows_boundary = step == 0 and scorer.site.mode != "previous word"
    if not shows_boundary and (admitted[step] == admitted[-1]).all():
        return 0
    # The beam may have lost the prefixes that suit a trace.
    alone = sum_logs(scorer.masks[step] + admitted[step]) if step and scorer.counted else -np.inf
    return float(max(sum_logs(after, None) - sum_logs(before), alone))


def _from_the_right(scorer: Scorer, known: Collection[Letters]) -> list[Letters]:
    lengths = [length for length in scorer.lengths.tolist() if length in BACKWARD_LENGTHS or scorer.at_edge]
    if not scorer.right or not lengths:
        return []
    if scorer.counted:
        width, bonus = BACKWARD_BEAM, (scorer.admitted_letters[: lengths[-1]] + MASKS_IN_BEAM * scorer.masks)[::-1]
    else:
        width, bonus = BACKWARD_BEAM // 2, np.tile(scorer.admitted_letters[-1], (lengths[-1], 1))
    found = []
    for fills in scorer.recall.backwards(scorer.right, bonus, lengths, width):
        if new := [fill for fill in fills if fill not in known and scorer.admits(fill)]:
            recalled = scorer.recall.features([scorer.left] * len(new), new, scorer.right) @ scorer.recall_weights
            order = np.argsort(-recalled - MASKS_IN_CHOICE * scorer.mask_scores(new), kind="stable")
            found += [new[at] for at in order[: max(2, BACKWARD_FILLS // len(lengths))]]
    return found


def _readings(scorer: Scorer, known: Collection[Letters]) -> list[Letters]:
    """The editor's readings. Where a hole has several places, each is set into the best fills of the others."""
    places, found, offset = scorer.site.hole.places, [], 0
    if len(places) == 1:
        return list(places[0].readings)
    for place in places:
        end = offset + place.gap.extent.least
        found += [fill[:offset] + reading + fill[end:] for reading in place.readings for fill in list(known)[:8]]
        offset = end
    if all(place.readings for place in places):
        found.append(tuple(letter for place in places for letter in place.readings[0]))
    return list(dict.fromkeys(found))
