"""What speaks against a word: at first sight, and once its rivals have been weighed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite, log1p

import numpy as np
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from kalamos.emendation.candidates import Candidate, Site, candidates
from kalamos.emendation.changes import changes
from kalamos.emendation.confusions import CONVENTION, DIALECT, operation, sounds_alike
from kalamos.emendation.costs import Costs
from kalamos.emendation.reader import Reader
from kalamos.emendation.text import Text
from kalamos.emendation.weights import FIRST_CHOICE, READING, Weights
from kalamos.model.network import Floats, log_softmax, sum_logs

# How many readings the network weighs, how many more of two words, and how many get a second look.
WEIGHED, WEIGHED_THOROUGHLY, OF_TWO_WORDS, SECOND_LOOK = 10, 22, 2, 3
# The log probability that stands for a word that is not in the list.
RAREST = -17.0
GREATEST_LEAD = 12
# A suggestion with this share needs no second look.
CLEAR = 0.8
NETWORK, COST, UNLISTED = map(READING.index, ("network", "cost", "unlisted"))


def word_features(site: Site, text: Text) -> list[float]:
    """As WORD names them. Of two words, the more suspect counts."""
    word = max(site.words, key=lambda word: word.slip)
    frequency = text.model.lexicon.frequency(word.letters)
    return [
        1,
        word.slip,
        text.unease[site.number],
        frequency is None,
        (frequency or RAREST) - RAREST,
        # A spelling that comes again is the author's or the dialect's, however rare it is elsewhere.
        log1p(text.counts[word.letters] - 1) * (not text.model.lexicon.is_common(word.letters)),
        word.is_name,
        word.is_name and frequency is None,
        np.log(len(word.letters)),
    ]


@dataclass(frozen=True)
class Evidence:
    """The first reading is the written one. Each of the others has its operation."""

    readings: list[Candidate]
    features: Floats
    """(readings, READING)."""
    word: list[float]
    rivals: list[int]
    """The readings that are more than another way to write the same word."""
    slips: Floats | None = None
    """For the first few rivals, how suspect the network finds each in its turn."""

    def shares(self, weights: Weights) -> Floats:
        """Each rival's probability, if the word is wrong. A second look moves it only among those that had one."""
        scores = self.features[self.rivals] @ weights.vector("reading")
        if self.slips is not None:
            seen = scores[: len(self.slips)]
            again = weights.second_look["first"] * seen + weights.second_look["slip"] * self.slips
            seen[:] = log_softmax(again) + sum_logs(seen)
        return np.exp(log_softmax(scores)) if self.rivals else scores

    def site_features(self, weights: Weights) -> list[float] | None:
        """As SITE names them, or None if the word has no rival."""
        if not self.rivals:
            return None
        scores, rivals = self.features @ weights.vector("reading"), self.features[self.rivals]
        shares = np.exp(log_softmax(scores[self.rivals]))
        leads = [sum_logs(scores[self.rivals]) - scores[0], shares @ rivals[:, NETWORK] - self.features[0, NETWORK]]
        return [*self.word, *GREATEST_LEAD * np.tanh(np.array(leads) / GREATEST_LEAD), float(shares @ rivals[:, COST])]

    def looked_at_again(self, reader: Reader) -> "Evidence":
        best = [self.readings[at].letters for at in self.rivals[:SECOND_LOOK]]
        return (
            replace(self, slips=np.array([reader.in_place(each).slips.mean() for each in best])) if best[1:] else self
        )


def reading_features(readings: Sequence[Candidate], site: Site, text: Text, reader: Reader) -> Floats:
    """Those of READING that the first choice uses."""
    letters = [reader.ids(each.letters) for each in readings]
    recalled = text.recall.features([reader.left] * len(readings), letters, reader.right)
    written, frequency, rows = site.written, text.model.lexicon.frequency, []
    for each in readings:
        words = each.letters.split()
        frequencies = [frequency(word) for word in words]
        others = min(text.counts[word] - written.split().count(word) for word in words)
        rows.append(
            (
                each.cost,
                min(found or RAREST for found in frequencies),
                None in frequencies,
                log1p(min(max(others, 0), 3)),
                1 if each.operation else Levenshtein.distance(each.letters, written),
                len(each.letters) - len(words),
            )
        )
    return np.hstack([recalled[:, :2], rows])


def _likeness(reading: Candidate, written: str, code: str) -> tuple[float, ...]:
    if " " in reading.letters + written:
        return bool(reading.operation), 0, 0, 0.7
    alike = Prefix.similarity(reading.letters, written), Postfix.similarity(reading.letters, written)
    return (
        len(changes(reading.letters, written)),
        sounds_alike(reading.operation or "", code),
        not alike[0],
        min(1, sum(alike) / max(len(reading.letters), len(written))),
    )


def gather(
    site: Site,
    text: Text,
    costs: Costs,
    weights: Weights,
    reader: Reader,
    attested: Sequence[str] = (),
    *,
    thorough: bool = False,
) -> Evidence:
    """What parallels have `attested` is always weighed. A `thorough` search adds the network's own endings and more."""
    written, code = site.written, text.language.code
    readings = [Candidate(written, 0), *candidates(site, text, costs, thorough=thorough)]
    proposed = (
        reader.endings(written) if thorough and costs.is_table and len(written) > 4 and " " not in written else []
    )
    proposed += [each for each in attested if each not in proposed and isfinite(costs.score(each, written))]
    listed = {each.letters for each in readings}
    readings += [Candidate(each, costs.score(each, written)) for each in proposed if each not in listed]
    features = reading_features(readings, site, text, reader)
    order = (np.argsort(-(features @ FIRST_CHOICE)[1:], kind="stable") + 1).tolist()
    single, double = ([at for at in order if (" " in readings[at].letters) == two] for two in (False, True))
    count = WEIGHED_THOROUGHLY if thorough else WEIGHED
    chosen = [0, *single[:count], *double[:OF_TWO_WORDS]]
    chosen += [at for at in single[count:] if readings[at].letters in proposed]
    readings = readings[:1] + [
        replace(each, operation=each.operation or operation(each.letters, written, code))
        for each in map(readings.__getitem__, chosen[1:])
    ]
    likeness = [_likeness(each, written, code) for each in readings]
    features = np.column_stack([features[chosen], likeness, reader.fit([each.letters for each in readings])])
    harmless = (None, CONVENTION, DIALECT) if text.model.lexicon.frequency(written) else (None, CONVENTION)
    best_first = np.argsort(-(features @ weights.vector("reading")), kind="stable").tolist()
    rivals = [at for at in best_first if readings[at].operation not in harmless]
    return Evidence(readings, features, word_features(site, text), rivals)


def look_closer(
    site: Site, text: Text, costs: Costs, weights: Weights, reader: Reader, attested: Sequence[str] = ()
) -> Evidence:
    """More rivals, and a second look at the best. This only betters the suggestions, so only flags get it."""
    evidence = gather(site, text, costs, weights, reader, attested, thorough=True)
    return evidence if evidence.shares(weights).max(initial=0) > CLEAR else evidence.looked_at_again(reader)
