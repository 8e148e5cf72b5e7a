"""The probability that the words at one place are miscopied."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import exp, log

import numpy as np

from kalamos.emendation import report
from kalamos.emendation.candidates import Site
from kalamos.emendation.collation import Testimony
from kalamos.emendation.costs import Costs
from kalamos.emendation.evidence import COST, GREATEST_LEAD, NETWORK, UNLISTED, Evidence, gather, look_closer
from kalamos.emendation.reader import Reader
from kalamos.emendation.results import Flag
from kalamos.emendation.text import Text
from kalamos.emendation.weights import WORD, Weights, load_weights
from kalamos.model.network import Floats

USUAL_RATE = 1 / 200
# The log odds, by the screen, above which a word is rescored.
SUSPECT = -4.1
# About one sound word in twenty is not in the word list.
NO_WORD = log(20)
# The network is too sure of itself, by about this much.
LANGUAGE_WEIGHT = 0.7


def log_odds(probability: float) -> float:
    return log(probability / (1 - probability))


def sigmoid(odds: float) -> float:
    return 1 / (1 + exp(-max(odds, -700)))


def is_suspect(features: list[float], weights: Weights, error_rate: float = USUAL_RATE) -> bool:
    return bool(np.dot(features, weights.vector("screen")) + log_odds(max(error_rate, USUAL_RATE)) > SUSPECT)


def probability(evidence: Evidence, weights: Weights, error_rate: float = USUAL_RATE) -> float:
    """The fitted weights know only slips within a word. For the others, Bayes's rule is taken as it stands."""
    features, written = evidence.site_features(weights), evidence.readings[0].letters
    if features is None:
        return 0
    ratios = [] if " " in written else [float(np.dot(features, weights.vector("site")))]
    for at in evidence.rivals[:1]:
        if " " in written + evidence.readings[at].letters:
            ratios.append(_lead(evidence, at) + float(evidence.features[at, COST]))
    return sigmoid(max(ratios) + log_odds(error_rate))


def _lead(evidence: Evidence, at: int) -> float:
    """By how much the language prefers a reading to the written one."""
    change = evidence.features[at] - evidence.features[0]
    return float(change[NETWORK] - NO_WORD * change[UNLISTED])


@dataclass(frozen=True)
class Judge:
    text: Text
    costs: Costs
    error_rate: float
    least: float
    top: int
    collation: Mapping[int, Testimony] = field(default_factory=dict)

    def flag(self, site: Site) -> Flag | None:
        weights, reader = load_weights(self.text.model), Reader(self.text, site)
        testimony = self._testimony(site)
        evidence = gather(site, self.text, self.costs, weights, reader, testimony.proposed)
        chance, _ = self._collated(evidence, testimony, weights)
        if chance < self.least or not evidence.rivals:
            return None
        closer = look_closer(site, self.text, self.costs, weights, reader, testimony.proposed)
        evidence = closer if closer.rivals else evidence
        _, shares = self._collated(evidence, testimony, weights)
        flag = report.flag(site, self.text, reader, evidence, shares, chance, self.top)
        cited = (replace(each, citations=testimony.citations(each.letters)) for each in flag.suggestions)
        flag = replace(flag, suggestions=tuple(cited))
        # Only the marks show that an iota after α, or within a word, is an adscript.
        beside = unicodedata.normalize("NFD", flag.suggestions[0].text).replace("\u0345", "ι")
        adscript = "".join(self.text.language.bare(each) or "" for each in beside if each.isalpha())
        return None if adscript == site.written and " " not in flag.suggestions[0].letters else flag

    def once_mended(self, site: Site, other: Site, reading: str) -> float:
        """The probability if a neighbour is corrected. One error makes the words that agree with it look wrong too."""
        weights, reader = load_weights(self.text.model), Reader(self.text, site, (other, reading))
        testimony = self._testimony(site)
        evidence = gather(site, self.text, self.costs, weights, reader, testimony.proposed)
        word = dict(zip(WORD, evidence.word, strict=True)) | {"slip": float(reader.in_place(site.written).slips.mean())}
        return self._collated(replace(evidence, word=list(word.values())), testimony, weights)[0]

    def _testimony(self, site: Site) -> Testimony:
        """Parallels are compared word by word, so they say nothing on how two words are divided."""
        found = self.collation.get(site.number) if len(site.words) == 1 else None
        return found or Testimony(site.written)

    def _collated(self, evidence: Evidence, testimony: Testimony, weights: Weights) -> tuple[float, Floats]:
        """The probability of an error, and each rival's share in it."""
        chance, shares = probability(evidence, weights, self.error_rate), evidence.shares(weights)
        if not testimony.witnesses or not evidence.rivals or not 0 < chance < 1:
            return chance, shares
        # Of two copies that differ one is wrong, however sound each looks alone. The language says which.
        attested = [testimony.odds_for(evidence.readings[at].letters, self.error_rate) for at in evidence.rivals]
        leads = np.array([_lead(evidence, at) for at in evidence.rivals])
        odds = shares * chance / (1 - chance) + attested * np.exp(LANGUAGE_WEIGHT * leads.clip(max=GREATEST_LEAD))
        return sigmoid(log(odds.sum() / testimony.support)), odds / odds.sum()
