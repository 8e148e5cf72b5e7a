"""How parallels move the probabilities of fills. `kalamos train parallels` fits the weights on dev.

Either the model is left to itself, or one of the attested wordings is a copy of what was lost. In that case the model
chooses among the fills that are near it.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kalamos.model.folder import SHIPPED
from kalamos.model.network import Floats, log_softmax, sum_logs
from kalamos.model.tree import Letters
from kalamos.restoration.calibration import vector
from kalamos.restoration.scoring import Scorer
from kalamos.restoration.witnesses import Attested
from kalamos.retrieval.keys import sounds

WEIGHTS_FILE = SHIPPED / "parallels.json"
# What makes it likelier that a wording is such a copy, each with the weight from which the fit starts.
SIGNS = {
    "constant": -7.5,
    "left": 0.7,  # the logs of its best witness's agreement on each side, on the weaker one, and on both
    "right": 0.5,
    "weaker": 0.3,
    "both": 1.0,
    "strength": 0.0,  # from 0 to 1, for agreement all through the reach
    "likeness": 0.3,  # of the best witness's text to the passage
    "rarity": 1.5,
    "rarity_in_full": 0.5,
    "texts": 0.0,  # the log of how many have it
    "close_texts": 0.5,  # the same, of those nearly as good as the best
    "behind": -0.4,  # the best wording
    "length": 0.5,
    "misfit": -2.0,
    "uncounted": 0.0,
    "at_edge": 0.0,
    "supplied": -0.3,
}
COLUMN = {name: at for at, name in enumerate(SIGNS)}
CHOICE = {"model": 0.75, "letter": 2.5, "sound": 1.3, "letter_if_strong": 2.0, "apt": 0.2, "inapt": 3.0}
# What makes it likelier that the truth is near a wording, but is not among the fills.
UNFOUND = {"unfound": -3.5, "unfound_length": 1.4, "unfound_apt": 0.4, "unfound_both": -0.4, "unfound_miss": 0.8}
DEFAULTS = {**SIGNS, **CHOICE, **UNFOUND}
FULL_AGREEMENT, LEAST_APT = 80.0, -10.0


@dataclass(frozen=True)
class Testimony:
    """Every array may have a leading axis for many holes."""

    prior: Floats
    """The model's log probability of each fill, and lastly of the truth being another."""
    signs: Floats
    """Shape (wordings, len(SIGNS))."""
    edits: Floats
    """Shape (wordings, fills, 2): the edit distance in letters, and in sounds."""


@cache
def fitted_weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS_FILE.read_bytes())["weights"])


def testimony(attested: Sequence[Attested], fills: Sequence[Letters], scores: Floats, scorer: Scorer) -> Testimony:
    written = [[bytes(each.letters) for each in attested], [bytes(each) for each in fills]]
    heard = [[sounds(each, scorer.language) for each in side] for side in written]
    edits = np.dstack([process.cdist(theirs, ours, scorer=Levenshtein.distance) for theirs, ours in (written, heard)])
    signs = np.array([_signs(each, attested[0].best.score, scorer) for each in attested])
    return Testimony(with_rest(scores), signs, edits.astype(float))


def with_rest(scores: Floats) -> Floats:
    return np.append(scores, np.log(max(1e-9, 1 - np.exp(scores).sum())))


def _signs(wording: Attested, best: float, scorer: Scorer) -> list[float]:
    first, scores = wording.best, np.array([each.score for each in wording.witnesses])
    sides = [first.left, first.right, min(first.left, first.right), wording.agreement]
    return [
        1,
        *np.log1p(sides),
        min(1, wording.agreement / FULL_AGREEMENT),
        np.log1p(first.likeness),
        np.log1p(first.rarity),
        min(2, first.rarity / 50),
        np.log(len(scores)),
        float(sum_logs(0.3 * (scores - first.score))),
        np.log1p(best - first.score),
        np.log(len(wording.letters)),
        len(wording.letters) not in scorer.lengths and wording.as_written.width not in scorer.lengths,
        not scorer.counted,
        scorer.at_edge,
        min(each.supplied for each in wording.close),
    ]


def explanations(heard: Testimony, weights: Mapping[str, float]) -> Floats:
    """Shape (1 + wordings, fills + 1), in logs: that the model alone, or a wording, is right and gives each fill."""
    signs, prior = heard.signs, heard.prior[..., None, :]
    each_letter = weights["letter"] + weights["letter_if_strong"] * signs[..., COLUMN["strength"], None]
    near = (
        weights["model"] * prior[..., :-1] - each_letter * heard.edits[..., 0] - weights["sound"] * heard.edits[..., 1]
    )
    shares = log_softmax(near)
    apt = (near.max(-1) - shares.max(-1)).clip(max=0)
    odds = signs @ vector(weights, SIGNS) + weights["apt"] * apt.clip(LEAST_APT) - weights["inapt"] * np.log1p(-apt)
    # An editor's conjecture is no witness, however well the rest agrees. It gets even odds at best.
    odds = -np.logaddexp(-odds, np.log(signs[..., COLUMN["supplied"]] + 1e-6))
    length, both = (signs[..., COLUMN[name]] for name in ("length", "both"))
    given = np.broadcast_arrays(1, length, apt.clip(LEAST_APT), both, prior[..., -1].clip(-12))
    unfound = np.stack(given, -1) @ vector(weights, UNFOUND)[:, None]
    chosen = np.concatenate([shares - np.logaddexp(0, unfound), -np.logaddexp(0, -unfound)], -1) + odds[..., None]
    joint: Floats = np.concatenate([prior, chosen], -2) - np.log1p(np.exp(odds).sum(-1))[..., None, None]
    return joint
