"""What the calendar, the metre, the hole's width and the scribe's habits say of a fill, as a log factor on it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import inf

import numpy as np

from kalamos.model.folder import Model
from kalamos.model.network import Floats
from kalamos.model.tokens import HIDDEN_MARKS
from kalamos.restoration.calibration import IMPOSSIBLE
from kalamos.restoration.fills import Fill
from kalamos.restoration.passages import EDGES, Passage, Site, Stretch
from kalamos.restoration.printing import Opinion, Printer
from kalamos.restoration.spellings import respells
from kalamos.text import dates, metre
from kalamos.text.alphabet import FIRST_LETTER, GAP, GREEK, SPACE, UNKNOWN

# A fill does not scan if it needs this much more licence than the rest of its line does.
MOST_LICENCE = 6.5
METRE_WEIGHT = 1.0
DATE_BEFORE, DATE_AFTER = 70, 90
# The best few plain fills lose by each word in them that this scribe would have shortened.
SPELLED_OUT = 10
MOST_SHORTENED = 0.9
# So many of them may be spellings of one word, if it has at least this many letters.
RESPELLED, SHORTEST_OWN = 24, 4
# By this much, in nats, a word must be rarer than another to be taken for a spelling of it.
RARER = 4.0


def _later(printer: Printer, fill: Fill, opinion: Opinion) -> Callable[[], list[int]]:
    """Few fills ever need to be divided."""
    found: list[int] = []

    def division() -> list[int]:
        found[:] = found or printer.division(fill, opinion)
        return found

    return division


class Constraints:
    def __init__(self, passage: Passage, site: Site, model: Model) -> None:
        self._passage, self._site, self._model, self._language = passage, site, model, model.language
        self._before, self._after = passage.text[: site.start], passage.text[site.stop :]
        self._left = self._language.spell(self._before.letter[-DATE_BEFORE:].tolist()) * (site.mode != "previous word")
        self._right = self._language.spell(self._after.letter[:DATE_AFTER].tolist()) * (site.mode != "next word")
        self.objections: dict[Fill, str] = {}

    @cached_property
    def _printer(self) -> Printer:
        return Printer(self._passage, (self._site.start, self._site.stop), {}, self._site.mode, self._model)

    def factors(self, fills: Sequence[Fill], boundaries: Sequence[Floats] | None = None) -> Floats:
        """`boundaries` has the network's view of each fill's division. What is impossible gets an objection."""
        factors = np.zeros(len(fills))
        for at, fill in enumerate(fills):
            division = _later(self._printer, fill, Opinion(boundaries[at]) if boundaries else Opinion())
            objection = self._date(fill, division) if self._language is GREEK else None
            if self.scans:
                cost = self._cost(Stretch.of_letters(fill.letters), division()) - self._least_cost
                factors[at] -= METRE_WEIGHT * min(cost, MOST_LICENCE)
                objection = objection or ("it does not scan" if cost > MOST_LICENCE else None)
            if objection:
                self.objections[fill] = objection
                factors[at] = IMPOSSIBLE
        return factors + self._widths(fills)

    def _date(self, fill: Fill, division: Callable[[], list[int]]) -> str | None:
        first = len(self._left)

        def cuts() -> set[int]:
            before, after = (
                self._before.boundary[len(self._before) - first :],
                self._after.boundary[1 : len(self._right)],
            )
            shown = [*before, *division(), *after, SPACE]
            return {at for at, each in enumerate(shown) if each >= SPACE}

        letters = self._left + self._language.spell(fill.letters) + self._right
        return dates.impossible_date(letters, first, first + len(fill.letters), cuts)

    @cached_property
    def scans(self) -> bool:
        """Whether a metre is asked for, and what survives of the line can be in it."""
        asked = self._passage.metre in metre.METRES and self._language is GREEK
        return asked and self._least_cost < inf

    @cached_property
    def _least_cost(self) -> float:
        return self._cost(Stretch.of_letters((GAP,)), [UNKNOWN, UNKNOWN])

    def _cost(self, fill: Stretch, division: Sequence[int]) -> float:
        passage, site = self._passage, self._site
        start, stop = passage.line_around(site)
        beyond = Stretch.of_letters((GAP,))
        before, after = passage.text[start : site.start], passage.text[site.stop : stop]
        before, after = before + beyond[: site.mode == "previous word"], beyond[: site.mode == "next word"] + after
        line = before + fill + after
        own = line.boundary[len(before) : len(before) + len(division)]
        own[:] = division[: len(own)]
        letters = "".join(
            self._language.spell([each]) if each >= FIRST_LETTER else metre.ANY_LOSS if each == GAP else metre.LOST
            for each in line.letter.tolist()
        )
        marks = [None if each & HIDDEN_MARKS else each for each in line.marks.tolist()]
        return metre.cost_of(metre.Verse(letters, [*line.boundary.tolist(), SPACE], marks), passage.metre or "")

    def _widths(self, fills: Sequence[Fill]) -> Floats:
        """The search counts letters of the usual width. Here each has its own."""
        place, page = self._site.hole.places[0], self._passage.page
        if not place.space or not place.measured or self._site.mode in EDGES:
            return np.zeros(len(fills))
        widths = np.array([[each.width * page.mean, page.width_of(each, self._language)] for each in fills])
        counted, measured = (((widths - place.space.loss) / place.space.spread) ** 2).T
        factors: Floats = (counted - measured) / 2
        return factors

    def spelled_out(self, fills: Sequence[Fill], scores: Floats) -> Floats:
        """For plain fills: the log chance that the scribe wrote their words in full."""
        scribe, table, factors = self._passage.scribe, self._model.abbreviations, np.zeros(len(fills))
        habit = min(1.5, scribe.rate / table.rate) * bool(scribe.abbreviations) if table else 0
        if (not habit and not scribe.contractions) or self._site.hole.places[0].extent.most is None:
            return factors
        for at in np.argsort(-scores, kind="stable")[:SPELLED_OUT]:
            for word in self._printer.words_ending_in(fills[at]):
                factors[at] += np.log1p(-min(0.98, scribe.contracted_share.get(word, 0)))
                factors[at] += np.log1p(-min(MOST_SHORTENED, habit * table.rate_of(word)))
        return factors

    def own_words(self, fills: Sequence[Fill], scores: Floats) -> Floats:
        """A scribe who has a rare spelling again and again, and never the usual one, keeps to his own."""
        scribe, lexicon, language = self._passage.scribe, self._model.lexicon, self._language
        best = np.argsort(-scores, kind="stable")[:RESPELLED].tolist()
        words = {at: self._printer.as_one_word(fills[at]) for at in best}
        counts = {at: scribe.times_written(word) for at, word in words.items() if len(word) >= SHORTEST_OWN}
        shares = np.exp(scores[best] - scores.max()) + 1e-30
        moved = dict(zip(best, shares.tolist(), strict=True))
        for own in (at for at, count in counts.items() if count > 1):
            others = [at for at, count in counts.items() if not count and respells(words[own], words[at], language)]
            ours, *theirs = (lexicon.frequency(words[at]) or -inf for at in (own, *others))
            # Two words that are about as common may differ in meaning, as ⲁϥⲉⲓ and ⲉϥⲉⲓ do.
            for other in others if max(theirs, default=-inf) > ours + RARER else []:
                kept = moved[other] / counts[own]
                moved[own], moved[other] = moved[own] + moved[other] - kept, kept
        factors = np.zeros(len(fills))
        factors[best] = np.log(list(moved.values()) / shares)
        return factors
