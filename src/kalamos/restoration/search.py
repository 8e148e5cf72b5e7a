"""Finds the likely fills of one hole.

A beam reads the hole from the left, led by the network and the n-grams together. The network often settles on a
beginning that does not meet the letters after the hole, so the n-grams also propose fills from the right.
"""

from collections.abc import Collection, Mapping

import numpy as np

from kalamos.model.network import Floats, log_softmax, sum_logs
from kalamos.model.tree import Letters
from kalamos.restoration.scoring import Scorer
from kalamos.restoration.spellings import alike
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
WIDER = 2
# The weight of a letter that sounds like that of a good fill, and how many fills are made with such.
OTHER_SPELLING, RESPELLED = 0.1, 8


def search(scorer: Scorer, *, wide: bool) -> tuple[dict[Letters, float], float]:
    """As `_from_the_left`. A `wide` search is for fills that will mostly be rejected."""
    scores, given = _from_the_left(scorer, WIDER if wide else 1)
    for propose in (_from_the_right, _respelled):
        new = [fill for fill in propose(scorer, scores) if fill not in scores]
        scores |= dict(zip(new, scorer.network_scores(new), strict=True))
    return scores, given


def _from_the_left(scorer: Scorer, wider: int) -> tuple[dict[Letters, float], float]:
    """Fills with the network's log probability of each, and its log probability of what the editor can see."""
    longest, weight = scorer.lengths[-1], scorer.network_weight
    width, pool = wider * int(np.clip(LETTER_BUDGET // longest, NARROWEST_BEAM, WIDEST_BEAM)), wider * POOL
    beams: list[Letters] = [()]
    network, recalled, given = np.zeros(1), np.zeros(1), 0.0
    finished: list[tuple[float, Letters, float]] = []
    for step in range(longest):
        grown = network[:, None] + scorer.next_letters(beams)
        given += _given(scorer, step, network, grown)
        # The last letter of a counted hole costs the network nothing more, so many more are kept.
        keep_all = scorer.counted and step + 1 == longest
        keep = pool if keep_all else width
        lead = weight * grown + recalled[:, None]
        order = np.argsort(-lead, None, kind="stable")[: max(3 * width, keep + keep // 2)]
        parents, letters = np.divmod(order[np.isfinite(lead.flat[order])], LETTER_IDS)
        lefts = [scorer.left + beams[parent] for parent in parents]
        gain = scorer.recalled(lefts, [(letter,) for letter in letters.tolist()])
        lead = lead[parents, letters] + gain
        best = np.argsort(-lead, kind="stable")[:keep]
        best = best[(lead[best] > lead.max() - MARGIN) | keep_all]
        parents, letters = parents[best], letters[best]
        beams = [(*beams[parent], letter) for parent, letter in zip(parents, letters.tolist(), strict=True)]
        network, recalled = grown[parents, letters], recalled[parents] + gain[best]

        for_length = scorer.length_score(step + 1)
        if len(finished) >= pool and lead.max() + for_length < max(finished)[0] - MARGIN:
            break
        if step + 1 in scorer.lengths:
            ended = network + scorer.stop(beams)
            finished += zip((weight * ended + recalled + for_length).tolist(), beams, ended.tolist(), strict=True)
    return {fill: score for _, fill, score in sorted(finished, reverse=True)[:pool]}, given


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
            recalled = scorer.recalled([scorer.left] * len(new), new, scorer.right)
            order = np.argsort(-recalled - MASKS_IN_CHOICE * scorer.mask_scores(new), kind="stable")
            found += [new[at] for at in order[: max(2, BACKWARD_FILLS // len(lengths))]]
    return found


def _respelled(scorer: Scorer, known: Mapping[Letters, float]) -> list[Letters]:
    """In a strange text, the network's best fills as this scribe might have spelled them."""
    if not scorer.adapts or not scorer.counted:
        return []
    best = sorted(known, key=lambda fill: -known[fill])[:8]
    votes = np.full((len(best[0]), LETTER_IDS), 1e-4)
    for fill, share in zip(best, np.exp(log_softmax(0.7 * np.array([known[fill] for fill in best]))), strict=True):
        votes += share * OTHER_SPELLING * alike(scorer.language)[list(fill)]
        votes[np.arange(len(fill)), fill] += share
    bonus = np.log(votes) + scorer.admitted_letters[: len(votes)]
    if not (new := [fill for fill in scorer.recall.forwards(scorer.left, bonus, WIDEST_BEAM) if fill not in known]):
        return []
    scores = scorer.recalled([scorer.left] * len(new), new, scorer.right) + 0.5 * bonus[range(len(votes)), new].sum(1)
    return [new[at] for at in np.argsort(-scores, kind="stable")[:RESPELLED]]
