"""Another copy has its own slips and spellings. This finds the fills that it may be a copy of."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from kalamos.model.network import Floats
from kalamos.model.tree import Letters
from kalamos.restoration.scoring import Scorer
from kalamos.text.alphabet import LETTER_IDS
from kalamos.text.document import Column

BEAM, TRIED, KEPT = 12, 120, 14
# In nats: for each letter by which a fill differs from the copy, and how far behind the best a prefix is dropped.
EDIT, MARGIN = 5.5, 9.0
# An edit that the lengths will force later counts for this much of one.
OWED = 0.7
# A slip shows only in the letters after it, so the n-grams read on in the copy, at this weight.
AHEAD, AHEAD_WEIGHT = 5, 0.7
# Prefixes that end alike fare alike, so the beam keeps only so many of them.
ENDING, ALIKE = 4, 4


def variants_of(copy: Letters, scorer: Scorer) -> list[Letters]:
    """A beam as in the search, which also carries each prefix's edit distance to every prefix of the copy."""
    places, differs = np.arange(len(copy) + 1), np.arange(LETTER_IDS)[:, None] != np.array(copy)
    lengths, onward = scorer.lengths[np.abs(scorer.lengths - len(copy)) <= 3], copy + scorer.right
    beams: list[Letters] = [()]
    scores, distances, finished = np.zeros(1), places[None], list[tuple[float, Letters]]()
    for length in range(1, lengths.max(initial=0) + 1):
        grown = np.repeat(distances[:, None] + 1, LETTER_IDS, 1)
        grown[..., 1:] = np.minimum(grown[..., 1:], distances[:, None, :-1] + differs)
        grown = np.minimum.accumulate(grown - places, -1) + places
        owed = np.abs(len(copy) - places - (lengths[lengths >= length] - length)[:, None]).min(0)
        edits = EDIT * (grown + OWED * owed)
        language = scores[:, None] + scorer.network_weight * scorer.next_letters(beams)
        order = np.argsort(edits.min(-1) - language, None, kind="stable")[:TRIED]
        parents, letters = np.divmod(order[np.isfinite(language.flat[order])], LETTER_IDS)
        lefts, edits = [scorer.left + beams[at] for at in parents], edits[parents, letters]
        beams = [(*beams[at], letter) for at, letter in zip(parents, letters.tolist(), strict=True)]
        scores = language[parents, letters] + scorer.recalled(lefts, [each[-1:] for each in beams])
        lead = scores - edits.min(-1) + _ahead(beams, [onward[at : at + AHEAD] for at in edits.argmin(-1)], scorer)
        best = np.argsort(-lead, kind="stable")[: 2 * KEPT] if length == lengths[-1] else _varied(beams, lead)
        beams, scores, distances = [beams[at] for at in best], scores[best], grown[parents[best], letters[best]]
        if length in lengths:
            recalled = scorer.recalled([scorer.left] * len(beams), beams, scorer.right)
            whole = scorer.network_weight * np.array(scorer.network_scores(beams)) + recalled - EDIT * distances[:, -1]
            finished += zip(whole.tolist(), beams, strict=True)
    return [fill for _, fill in sorted(finished, reverse=True)[:KEPT]]


def _ahead(prefixes: Sequence[Letters], following: Sequence[Letters], scorer: Scorer) -> Floats:
    if not any(following):
        return np.zeros(len(prefixes))
    scores = scorer.recall.features([scorer.left + each for each in prefixes], following)[:, 0]
    ahead: Floats = AHEAD_WEIGHT * (scores - scorer.recall.fit * np.array([len(each) for each in following]))
    return ahead


def _varied(prefixes: Sequence[Letters], lead: Floats) -> Column:
    endings, kept = Counter[Letters](), list[int]()
    for at in np.argsort(-lead, kind="stable").tolist():
        endings[prefixes[at][-ENDING:]] += 1
        if endings[prefixes[at][-ENDING:]] <= ALIKE and lead[at] > lead.max() - MARGIN and len(kept) < BEAM:
            kept.append(at)
    return np.array(kept)
