"""Finds fills that a hole holds only if words were shortened, or if it was miscounted.

The n-grams lead a beam that counts written letters. After any letter a word may break off, and at any place a symbol or
a whole short form may begin.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kalamos.model.abbreviations import Abbreviations, Usage
from kalamos.model.tree import Letters
from kalamos.restoration.fills import Fill
from kalamos.restoration.holes import LONGEST_FILL
from kalamos.restoration.scoring import Scorer
from kalamos.restoration.scribe import Scribe
from kalamos.text.alphabet import JOINED, SPACE, UNKNOWN
from kalamos.text.shortening import Ink

BEAM, LAST_BEAM, BACKWARD_BEAM = 14, 60, 10
BREAKS_A_STEP, LONGEST_STEM = 90, 12
# How many of the commonest short forms are tried: where they would fill the whole hole, and elsewhere.
WHOLE_HOLE_FORMS, OTHER_FORMS = 160, 14
FINISHED, AFTER_NAMES = 220, 4
# All of these are tried for a scribe who may shorten this share of his words. One who seldom does gets fewer.
OFTEN, LEAST_EFFORT = 0.05, 0.25
# The n-grams are too sure of themselves, so what is known of abbreviation counts for more beside them.
SHARE_WEIGHT = 1.3
MASKS_IN_BEAM = 0.3


class Rival(NamedTuple):
    score: float
    letters: Letters
    stem: str
    """The last letters that are simply written, with those that survive before the hole."""
    forms: tuple[tuple[int, Usage], ...]
    """Each short form, and where its word begins: before 0 if that is among the surviving letters."""

    def fill(self) -> Fill:
        if not self.forms:
            return Fill(self.letters)
        ink, division = [Ink.WRITTEN] * len(self.letters), [UNKNOWN] * (len(self.letters) + 1)
        for start, usage in self.forms:
            lost, end = max(0, -start), start + len(usage.form.word)
            ink[start + lost : end] = usage.form.ink[lost:]
            division[start + lost : end + 1] = [SPACE, *[JOINED] * (end - start - 1), SPACE][lost:]
        return Fill(self.letters, tuple(ink), division=tuple(division))


class RivalSearch:
    def __init__(self, scorer: Scorer, scribe: Scribe, table: Abbreviations, floor: float) -> None:
        """No rival is followed once its n-gram score is below `floor`."""
        self._scorer, self._table, self._floor = scorer, table, floor
        self._language, self._stated = scribe.language, set(scorer.lengths.tolist())
        self._abbreviates = scribe.abbreviates(table, scorer.recall.register.name)
        self._habit = float(np.log(scribe.rate / table.rate)) if table else 0.0
        self._effort = 1.0 if scribe.own else float(np.clip(scribe.rate / OFTEN, LEAST_EFFORT, 1))
        self._sacred, self._contracts = scribe.contractions, scribe.contracts_surely
        self._own = [*scribe.favourites(table), *self._sacred]
        self._alphabet = np.array(self._language.ids(self._language.alphabet))
        length = scorer.site.hole.length
        self._miscounts = {length - 1, length + 1} - {0, LONGEST_FILL + 1} if scorer.counted else set()

    def find(self) -> list[Rival]:
        shortens = self._abbreviates or bool(self._own)
        if not shortens and not self._miscounts:
            return []
        longest = max(self._stated | self._miscounts)
        waiting: dict[int, list[Rival]] = defaultdict(list)
        waiting[0], finished = [Rival(0.0, (), self._scorer.broken_word, ())], []
        for width in range(longest + 1):
            items = waiting.pop(width, [])
            if self._abbreviates and 0 < width <= max(self._stated):
                items += self._broken_off(items)
            items = sorted((each for each in items if each.score > self._floor), key=lambda each: -each.score)
            finished += [each for each in items if width in (self._stated if each.forms else self._miscounts)]
            beam = [each for each in items if not each.forms or width < max(self._stated)][:BEAM]
            if beam and width < longest:
                waiting[width + 1] += self._grown(beam, width, LAST_BEAM if width + 2 >= longest else 2 * BEAM)
                # One name is often followed by another.
                named = [each for each in items if each.forms and not each.stem][: AFTER_NAMES * self._contracts]
                for each in self._whole_forms(list(dict.fromkeys(beam[:2] + named)), width) if shortens else []:
                    waiting[width + each.forms[-1][1].form.width].append(each)
        finished = sorted(finished, key=lambda each: -each.score)[: self._some(FINISHED // 2) + FINISHED // 2]
        return finished + list(self._from_the_right())

    def _grown(self, beam: Sequence[Rival], width: int, keep: int) -> Iterator[Rival]:
        scorer, letters = self._scorer, self._alphabet
        steps = scorer.recall.next_letters([scorer.left + each.letters for each in beam], letters, own=scorer.adapts)
        totals = (np.array([[each.score] for each in beam]) + steps + scorer.admitted_letters[width, letters]).ravel()
        best = np.argsort(-totals, kind="stable")[:keep]
        for at in best[totals[best] > self._floor].tolist():
            parent, letter = beam[at // len(letters)], at % len(letters)
            grown = (*parent.letters, int(letters[letter]))
            yield Rival(totals[at], grown, parent.stem + self._language.alphabet[letter], parent.forms)

    def _broken_off(self, items: Sequence[Rival]) -> list[Rival]:
        found = []
        for each in items:
            for size in range(1, min(len(each.stem), LONGEST_STEM) + 1):
                if self._may_begin(len(each.letters) - size):
                    # The shorter a stem, the likelier that it is only the middle of a word.
                    doubt = 0 if size == len(each.stem) else max(0, 4 - size)
                    uses = self._table.after(each.stem[-size:])
                    found += [(each.score + usage.outlook - doubt, each, size, usage) for usage in uses]
        found.sort(key=lambda each: -each[0])
        return self._placed([each[1:] for each in found[: self._some(BREAKS_A_STEP)]])

    def _whole_forms(self, beam: Sequence[Rival], width: int) -> list[Rival]:
        room = max(self._stated) - width
        uses = [each for each in self._own if each.form.width <= room]
        for size in sorted({1, 2, *(each - width for each in self._stated)}) if self._abbreviates else []:
            whole = not width and size in self._stated
            most = WHOLE_HOLE_FORMS // len(self._stated) if whole else OTHER_FORMS
            uses += self._table.commonest(size, self._some(most)) if 0 < size <= room else []
        if width:
            uses = [each for each in uses if each.outlook > -9]
        fitting = [each for each in {each.form: each for each in uses}.values() if self._suits_traces(each, width)]
        return self._placed(
            [(each, 0, usage) for each in beam if self._may_begin(len(each.letters)) for usage in fitting]
        )

    def _some(self, most: int) -> int:
        return round(self._effort * most)

    def _may_begin(self, at: int) -> bool:
        return at > 0 or -at in self._scorer.word_starts

    def _suits_traces(self, usage: Usage, width: int) -> bool:
        if not self._scorer.site.hole.traced:
            return True
        admitted, written = self._scorer.admitted_letters, self._language.ids(usage.form.written)
        if not written:
            return bool((admitted[width] == admitted[-1]).all())
        return bool(np.isfinite(admitted[width + np.arange(len(written)), written].sum()))

    def _placed(self, choices: Sequence[tuple[Rival, int, Usage]]) -> list[Rival]:
        """Each item with a short form, of which it has so many letters already."""
        if not choices:
            return []
        rests = [self._language.ids(usage.form.word[had:]) for _, had, usage in choices]
        lefts = [self._scorer.left + item.letters for item, _, _ in choices]
        gains = self._scorer.recall.features(lefts, rests)[:, 0].tolist()
        return [
            Rival(
                item.score + gain + SHARE_WEIGHT * usage.share + 0.5 * self._habit * (not usage.form.sacred),
                item.letters + rest,
                "",
                (*item.forms, (len(item.letters) - had, usage)),
            )
            for (item, had, usage), rest, gain in zip(choices, rests, gains, strict=True)
        ]

    def _from_the_right(self) -> Iterator[Rival]:
        scorer, lengths = self._scorer, sorted(self._miscounts)
        if not scorer.right or not lengths or lengths[-1] < 3:
            return
        bonus = np.tile(scorer.admitted_letters[-1], (lengths[-1], 1))
        # However long the hole is, the network's guesses at its last letters hold.
        last = min(3, len(scorer.masks) - 1)
        bonus[:last] += MASKS_IN_BEAM * scorer.masks[::-1][:last]
        for fills in scorer.recall.backwards(scorer.right, bonus, lengths, BACKWARD_BEAM):
            yield from (Rival(0.0, fill, "", ()) for fill in fills if scorer.admits(fill))
