"""From the evidence on a hole's fills to their probabilities. `kalamos train calibrate` fits the weights on dev."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kalamos.model.network import Floats, log_softmax, sum_logs

# What counts for a fill, each with the weight from which the fit starts.
FILL_WEIGHTS = {
    "network": 0.7,  # the network's log probability of the fill, letter by letter
    "masks": 0.0,  # its log probabilities of each lost letter alone
    "ngrams": 0.25,  # the n-gram log probability of the fill
    "ngrams_after": 0.45,  # and of the letters that follow it
    "repeats_5": 0.2,  # n-grams of this length that the document has elsewhere
    "repeats_8": 0.2,
    "repeats_12": 0.2,
    "own": 0.1,  # what both gain from the scribe's own n-grams
    "nearby": 0.0,  # what the fill gains as another spelling of one that the network prefers
    "scribal": 0.5,  # how often the scribe has that spelling, and never the usual one
    "scribal_gain": 0.2,
    "word_edges": 1.0,  # at the start or end of the text, whether the fill starts or ends a word
    "unattested": -2.0,  # at a broken edge, whether the word that the fill completes is unknown
    "length": 0.0,
    "length_in_training": -0.65,  # the network's own prior on lengths, to be divided out
}
# A second look at the few best fills, reading the passage from left to right.
ONWARD_WEIGHTS = {"onward": 0.2, "onward_after": 0.25, "first_look": -0.2}
# What makes it likelier that the true fill is none of those found.
MISS_WEIGHTS = {
    "miss": 0.0,
    "miss_unexplored": 1.0,  # the log of the network's mass outside the fills found
    "miss_explored": -0.7,
    "miss_length": -0.3,
    "miss_familiarity": -0.4,
    "miss_best": -0.6,  # the log share of the best fill among those found
    "miss_ngrams": 0.0,  # how well the n-grams like the fills
    "miss_ngrams_after": 0.0,  # and the letters after them
}
# A text is strange as far as the n-grams fit it worse than usual, and the scribe's own ones better.
STRANGENESS = {"usual_fit": -1.55, "own_gain": 0.5}
# What is added to a weight in a wholly strange text.
STRANGE_WEIGHTS = {
    "strange_network": -0.2,
    "strange_ngrams": 0.0,
    "strange_ngrams_after": -0.1,
    "strange_repeats_5": 0.0,
    "strange_own": 0.4,
    "strange_nearby": 0.2,
    # Dev cannot tell these from half as much, and real scribes are more consistent than its rules.
    "strange_scribal": 1.5,
    "strange_scribal_gain": 1.1,
    "strange_onward": -0.1,
    "strange_onward_after": -0.1,
    "strange_miss": 0.3,
    "strange_miss_unexplored": -0.4,
    "strange_miss_length": 0.0,
}
DEFAULTS = {
    **FILL_WEIGHTS,
    **ONWARD_WEIGHTS,
    **MISS_WEIGHTS,
    **STRANGENESS,
    **STRANGE_WEIGHTS,
    "neighbours": 0.8,
    "familiarity": 0.0,
}

# What counts for a rival of the plain fills, and for the best of those beside it.
RIVAL_WEIGHTS = {
    "network": 0.6,  # in a hole of open length
    "length_in_training": -0.6,
    "onward": 0.0,
    "onward_after": 0.0,
    "ngrams": 0.3,
    "ngrams_after": 0.45,
    "repeats": 0.15,
    "own": 0.1,
    "length": 0.0,
    "share": 0.8,  # the log share of each shortened word that is written so
    "habit": 0.7,  # for each, the log of how much more than others this scribe abbreviates
    "repeated": 1.0,  # those that the document has elsewhere
    "abbreviated": 0.0,
    "symbol": 0.0,
    "sacred": 0.0,
    "sacred_often": 0.0,  # the log of how much more than other texts the document has that contraction
    "miscounted": 0.0,
}
# What makes it likelier that the truth is an abbreviation, or of another length, and was not found.
UNFOUND_WEIGHTS = {
    f"{kind}{sign}": weight
    for kind, base in (("unfound_short", -3.5), ("unfound_miscount", -4.0))
    for sign, weight in {
        "": base,
        "_length": 0.5,
        "_surprise": 1.0,
        "_anchored": -0.5,
        "_habit": 0.0,
        "_rivals": 0.2,
    }.items()
} | {"unfound_short_habit": 0.7}
RIVAL_DEFAULTS = {
    "rivals read": {**RIVAL_WEIGHTS, **UNFOUND_WEIGHTS, "anchored": 1.0},
    "rivals contracted": {
        **RIVAL_WEIGHTS,
        **UNFOUND_WEIGHTS,
        "anchored": 1.0,
        "ngrams": 0.1,
        "ngrams_after": 0.15,
        "onward": 0.2,
        "onward_after": 0.3,
        "sacred": 1.0,
        "sacred_often": 0.3,
    },
    "rivals screened": {**RIVAL_WEIGHTS, **UNFOUND_WEIGHTS, "anchored": 1.0, "ngrams": 0.65, "ngrams_after": 0.65},
}

COLUMN = {name: at for at, name in enumerate(FILL_WEIGHTS)}
RIVAL_COLUMN = {name: at for at, name in enumerate(RIVAL_WEIGHTS)}

IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Evidence:
    """All that is known of the fills of one hole. Every array may have a leading axis for many holes."""

    features: Floats
    """Shape (fills, len(FILL_WEIGHTS))."""
    prior: Floats
    """The editor's log probability of each fill's length."""
    ease: Floats
    """Shape (fills, 2): how much better than the rest of the passage the n-grams like a fill, and what follows it."""
    neighbours: Floats
    shortlisted: NDArray[np.bool_]
    onward: Floats
    """Shape (fills, 2): for shortlisted fills, the log probability of the fill and of the letters after it."""
    explored: Floats
    """The share of the network's probability that the fills have between them."""
    length: Floats
    familiarity: Floats
    """How much better than usual the n-grams predict the passage's surviving letters, in nats a letter."""
    wider_fit: Floats
    own_gain: Floats


@dataclass(frozen=True)
class RivalEvidence:
    """The rivals of one hole, and after them its best plain fills. Every array may have a leading axis, as above."""

    features: Floats
    prior: Floats
    is_rival: NDArray[np.bool_]
    anchored: Floats
    """The log probability that those plain fills have, if the truth is plain."""
    length: Floats
    surprise: Floats
    """How much worse than the rest of the passage the n-grams like the best of them."""
    habit: Floats
    looked_for: NDArray[np.bool_]
    """Shape (2,): whether the hole may hold an abbreviation, and whether it may be miscounted."""


def strangeness(wider_fit: Floats | float, own_gain: Floats | float, weights: Mapping[str, float]) -> Floats:
    """From 0, for text like the training text, to 1."""
    shortfall: Floats = weights["usual_fit"] - np.asarray(wider_fit) + weights["own_gain"] * own_gain
    return (1.5 * shortfall).clip(0, 1)


def vector(weights: Mapping[str, float], names: Mapping[str, float], strange: Floats | float = 0.0) -> Floats:
    changes = [weights.get(f"strange_{name}", 0) for name in names]
    found: Floats = np.array([weights[name] for name in names]) + np.multiply.outer(strange, changes)
    return found


def log_probabilities(evidence: Evidence, weights: Mapping[str, float]) -> tuple[Floats, Floats]:
    """The log probability of each fill, and of the truth being none of them."""
    strange = strangeness(evidence.wider_fit, evidence.own_gain, weights)
    sharpness = np.exp(weights["familiarity"] * evidence.familiarity)[..., None]
    scores = (evidence.features @ vector(weights, FILL_WEIGHTS, strange)[..., None])[..., 0]
    shares = log_softmax(sharpness * (scores + weights["neighbours"] * evidence.neighbours) + evidence.prior)

    # The second look moves probability only among the shortlisted fills.
    onward = vector(weights, ONWARD_WEIGHTS, strange)
    outside = np.where(evidence.shortlisted, 0, 10 * IMPOSSIBLE)
    read = (evidence.onward @ onward[..., :2, None])[..., 0]
    second = log_softmax((1 + onward[..., 2:]) * shares + sharpness * read + outside)
    shares = np.where(evidence.shortlisted, _total(shares + outside)[..., None] + second, shares)

    signs = [
        np.ones_like(evidence.explored),
        np.log1p(1e-3 - np.minimum(evidence.explored, 1)),
        np.log(evidence.explored + 1e-6),
        np.log(evidence.length),
        evidence.familiarity,
        shares.max(-1),
        *np.moveaxis((np.exp(shares)[..., None, :] @ evidence.ease)[..., 0, :], -1, 0),
    ]
    miss = (np.stack(signs, -1) * vector(weights, MISS_WEIGHTS, strange)).sum(-1)
    return shares - np.logaddexp(0, miss)[..., None], -np.logaddexp(0, -miss)


def rival_odds(evidence: RivalEvidence, weights: Mapping[str, float]) -> tuple[Floats, Floats]:
    """Against all the plain fills: the log odds of each rival, and of an abbreviation and a miscount not among them."""
    scores = evidence.features @ vector(weights, RIVAL_WEIGHTS) + evidence.prior
    plain = _total(np.where(evidence.is_rival, IMPOSSIBLE, scores)) - weights["anchored"] * evidence.anchored
    odds = np.where(evidence.is_rival, scores - plain[..., None], IMPOSSIBLE)
    rivals = _total(odds).clip(-8)
    signs = [
        np.ones_like(rivals),
        np.log(evidence.length),
        evidence.surprise,
        evidence.anchored,
        evidence.habit,
        rivals,
    ]
    unfound = np.stack(signs, -1) @ vector(weights, UNFOUND_WEIGHTS).reshape(2, -1).T
    return odds if odds.ndim > 1 else odds[evidence.is_rival], np.where(evidence.looked_for, unfound, IMPOSSIBLE)


def _total(scores: Floats) -> Floats:
    """`sum_logs` over the last axis, but quicker on many holes."""
    total: Floats = sum_logs(scores) if scores.ndim == 1 else scores.max(-1) - log_softmax(scores).max(-1)
    return total
