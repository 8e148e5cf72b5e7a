"""From the evidence on a hole's fills to their probabilities. `kalamos train calibrate` fits the weights on dev."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kalamos.model.network import Floats, log_softmax, sum_logs

# What counts for a fill, each with the weight from which the fit starts.
FILL_WEIGHTS = {
    "network": 0.65,  # the network's log probability of the fill, letter by letter
    "masks": 0.0,  # its log probabilities of each lost letter alone
    "ngrams": 0.3,  # the n-gram log probability of the fill
    "ngrams_after": 0.45,  # and of the letters that follow it
    "repeats_5": 0.25,  # n-grams of this length that the document has elsewhere
    "repeats_8": 0.2,
    "repeats_12": 0.2,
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
DEFAULTS = {**FILL_WEIGHTS, **ONWARD_WEIGHTS, **MISS_WEIGHTS, "neighbours": 0.8, "familiarity": 0.0}

COLUMN = {name: at for at, name in enumerate(FILL_WEIGHTS)}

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
    """How much better than usual the n-grams predict the surviving letters, in nats a letter."""


def vector(weights: Mapping[str, float], names: Mapping[str, float]) -> Floats:
    return np.array([weights[name] for name in names])


def log_probabilities(evidence: Evidence, weights: Mapping[str, float]) -> tuple[Floats, Floats]:
    """The log probability of each fill, and of the truth being none of them."""
    sharpness = np.exp(weights["familiarity"] * evidence.familiarity)[..., None]
    scores = evidence.features @ vector(weights, FILL_WEIGHTS) + weights["neighbours"] * evidence.neighbours
    shares = log_softmax(sharpness * scores + evidence.prior)

    # The second look moves probability only among the shortlisted fills.
    onward, after, first_look = vector(weights, ONWARD_WEIGHTS)
    outside = np.where(evidence.shortlisted, 0, 10 * IMPOSSIBLE)
    second = log_softmax((1 + first_look) * shares + sharpness * (evidence.onward @ [onward, after]) + outside)
    shortlist = sum_logs(shares + outside, -1, keepdims=True)
    shares = np.where(evidence.shortlisted, shortlist + second, shares)

    signs = [
        np.ones_like(evidence.explored),
        np.log1p(1e-3 - np.minimum(evidence.explored, 1)),
        np.log(evidence.explored + 1e-6),
        np.log(evidence.length),
        evidence.familiarity,
        shares.max(-1),
        *np.moveaxis((np.exp(shares)[..., None] * evidence.ease).sum(-2), -1, 0),
    ]
    miss = np.stack(signs, -1) @ vector(weights, MISS_WEIGHTS)
    return shares - np.logaddexp(0, miss)[..., None], -np.logaddexp(0, -miss)
