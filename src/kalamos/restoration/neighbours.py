"""Lets holes that lie close together speak for each other's fills.

They form a chain. Each link says how much likelier the n-grams find a fill after a given fill of the hole before it
than after an unknown one, and one pass in each direction sums over the chain. A hole's chance of being none of its
fills stays in the sum, so a hopeless hole misleads nobody.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kalamos.model.network import Floats
from kalamos.model.recall import Recall
from kalamos.model.tree import Letters

# How many fills of the earlier and of the later hole are tried with each other.
EARLIER, LATER = 6, 24
LEAST_PROBABILITY = 0.003
FULL_WEIGHTS = np.array([1.0, 1.0, 0, 0, 0, 0])


@dataclass(frozen=True)
class Link:
    """A hole in a chain."""

    fills: Sequence[Letters]
    probabilities: Floats
    left: Letters
    right: Letters
    weights: Floats
    """Of the features that `Recall` gives."""
    traced: bool


def support(chain: Sequence[Link], recall: Recall) -> list[Floats]:
    """For each fill of each hole, the log factor by which the other holes change its probability."""
    # The last state of each hole stands for all the fills that were not found.
    own = [np.append(link.probabilities, max(1e-9, 1 - link.probabilities.sum())) for link in chain]
    forward, factors, before = [np.ones(len(own[0]))], [], chain[0].left
    for at in range(1, len(chain)):
        earlier, later = chain[at - 1], chain[at]
        belief = own[at - 1] * forward[-1] / (own[at - 1] @ forward[-1])
        factors.append(_factors(before, earlier, belief[:-1], later, recall))
        forward.append(belief @ factors[-1])
        best = belief[:-1].argmax()
        before = (before + earlier.fills[best] if belief[best] > 0.5 else ()) + later.left
    backward = [np.ones(len(own[-1]))]
    for factor, prior in zip(factors[::-1], own[:0:-1], strict=True):
        belief = prior * backward[0]
        backward.insert(0, factor @ (belief / belief.sum()))
    return [np.log(each[:-1] / each[-1]) for each in map(np.multiply, forward, backward)]


def _factors(before: Letters, earlier: Link, belief: Floats, later: Link, recall: Recall) -> Floats:
    rows = [row for row in np.argsort(-belief)[:EARLIER] if belief[row] > LEAST_PROBABILITY]
    columns = np.argsort(-later.probabilities)[:LATER]
    lefts = [later.left, *(before + earlier.fills[row] + later.left for row in rows)]
    tried = [later.fills[column] for column in columns]
    features = recall.features([left for left in lefts for _ in tried], tried * len(lefts), later.right)
    # The network has allowed for most of what one hole says about the other, but it has not seen any traces.
    weights = FULL_WEIGHTS if earlier.traced or later.traced else later.weights
    scores = (features @ weights).reshape(len(lefts), -1)
    gains = np.exp(np.clip(scores[1:] - scores[0], -20, 20))
    factors = np.ones((len(earlier.fills) + 1, len(later.fills) + 1))
    # Fills that were not tried are taken to suit a neighbour no better than an unknown one, nor than the middle one.
    factors[rows, :-1] = np.minimum(1, np.median(gains, axis=1, keepdims=True)) if rows else 1
    factors[np.ix_(rows, columns)] = gains
    return factors
