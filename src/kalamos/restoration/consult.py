"""The fills that parallels propose, and the parallels that are cited for a fill."""

from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from kalamos.model.folder import Model
from kalamos.model.network import Floats
from kalamos.model.tree import Letters
from kalamos.restoration.calibration import log_probabilities
from kalamos.restoration.fills import Fill
from kalamos.restoration.passages import Passage
from kalamos.restoration.scoring import Scorer
from kalamos.restoration.variants import variants_of
from kalamos.restoration.witnesses import Attested, Hearing
from kalamos.retrieval.results import Citation

# A wording this far behind the best is not worth the network's time.
MARGIN = 20.0
# From this agreement up, a parallel may be another copy. With half of it, one that is no plain fill is weighed.
COPY, EACH_SIDE = 30.0, 3.0
MOST_RIVALS, NEARLY = 2, 4.0
# A wording is cited for a fill that owes it this share, or that it has exactly and with this much agreement.
OWED, WORTH_CITING, MOST_CITED = 0.15, 12.0, 3


def consult(
    passage: Passage, scorer: Scorer, found: Mapping[Letters, float], given: float
) -> tuple[list[Attested], dict[Letters, float]]:
    """What the corpus attests, and the network's log probability of each plain fill that this adds to those `found`."""
    assert passage.corpus
    fills = list(found)
    scores, _ = log_probabilities(scorer.evidence(fills, np.array(list(found.values())), given), scorer.weights)
    fills = [fills[at] for at in np.argsort(-scores, kind="stable")]
    if not (attested := Hearing(passage.corpus(), passage, scorer, fills).attested()):
        return [], {}
    best = attested[0]
    attested = [each for each in attested if each.letters in found or each.best.score > best.best.score - MARGIN]
    proposed = [each.letters for each in attested if len(each.letters) in scorer.lengths]
    if best.agreement >= COPY and best.letters != fills[0]:
        proposed += variants_of(best.letters, scorer)
    new = [each for each in dict.fromkeys(proposed) if each not in found and scorer.admits(each)]
    return attested, dict(zip(new, scorer.network_scores(new), strict=True))


def rivals_among(attested: Sequence[Attested], scorer: Scorer, passage: Passage, model: Model) -> list[Fill]:
    """Wordings that fit the hole as their scribe abbreviated them, or that would if it were miscounted."""
    scribe, rivals = passage.scribe, []
    shortens = scribe.contracts_surely or scribe.abbreviates(model.abbreviations, scorer.recall.register.name)
    for each in (each for each in attested if each.best.score >= attested[0].best.score - NEARLY):
        sides = [side for side, text in ((each.best.left, scorer.left), (each.best.right, scorer.right)) if text]
        if each.agreement < COPY / 2 or min(sides, default=0) < EACH_SIDE:
            continue
        if shortens and each.as_written.ink and each.as_written.width in scorer.lengths:
            rivals.append(each.as_written)
        elif scorer.counted and len(sides) == 2 and abs(len(each.letters) - scorer.site.hole.length) == 1:
            rivals.append(Fill(each.letters))
    return [each for each in rivals if scorer.admits(each)][:MOST_RIVALS]


def citations(fill: Letters, attested: Sequence[Attested], shares: Floats) -> tuple[Citation, ...]:
    """`shares` says how much of its probability the fill owes to each wording. A text is cited once."""
    cited: dict[str, Citation] = {}
    for at in sorted(range(len(attested)), key=lambda at: (attested[at].letters != fill, -shares[at])):
        wording, edits = attested[at], Levenshtein.distance(attested[at].letters, fill)
        if (shares[at] >= OWED and 3 * edits <= len(fill)) or (not edits and wording.agreement >= WORTH_CITING):
            for each in (each for each in wording.close if each.piece.source.file not in cited):
                if len(cited) < MOST_CITED:
                    cited[each.piece.source.file] = each.piece.cite(
                        each.start, each.start + each.length, exact=not edits
                    )
    return tuple(cited.values())
