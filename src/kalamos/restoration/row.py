"""Cuts a document into passages that each serve all the holes in them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

import numpy as np

from kalamos.model.recall import Surroundings
from kalamos.model.tokens import HIDDEN_MARKS
from kalamos.model.wording import SPELLING_REACH, Repeats
from kalamos.restoration.holes import Hole, Place, join_places
from kalamos.restoration.page import Page
from kalamos.restoration.passages import NEAR, REACH, Mode, Passage, Site, Stretch
from kalamos.restoration.scribe import Scribe
from kalamos.retrieval.search import Search
from kalamos.text import sacred
from kalamos.text.alphabet import (
    ACCENTS,
    BREATHINGS,
    FIRST_LETTER,
    GAP,
    GREEK,
    JOINED,
    LANGUAGES,
    MASK,
    OTHER,
    PUNCTUATION,
    SPACE,
    UNKNOWN,
    Language,
    Mark,
)
from kalamos.text.conventions import Conventions
from kalamos.text.document import Column, Document, Extent, Gap, State, Trace
from kalamos.text.errors import NotationError
from kalamos.text.metre import METRES

LONGEST_PASSAGE = 440
LONGEST_HELPER = 6
# Letters on each side of a passage that show how unfamiliar it is.
MEASURED_REACH = 250
# And by which the corpus is searched for related texts.
SEARCHED_REACH = 140
LONGEST_VERSE = 64


class Row:
    """A document's tokens: its written letters, a MASK for each counted lost letter, and a GAP for any other loss."""

    def __init__(
        self,
        document: Document,
        places: Sequence[Place],
        page: Page,
        contractions: sacred.Contractions,
        metre: str | None,
        searches: Mapping[Language, Search],
    ) -> None:
        """With a `metre`, each line is a verse, and ends a word."""
        row = self._document = document.written
        self._page, self._contractions, self._metre, self._searches = page, contractions, metre, searches
        places = sorted([*places, *_broken_names(row, places)], key=lambda place: place.first)
        letter, boundary, width = row.letter.copy(), row.boundary.copy(), np.ones(len(row.letter), np.int32)
        self._line = row.line_starts.searchsorted(row.start, "right")
        verses = np.flatnonzero(np.diff(self._line, prepend=0)) if metre else np.zeros(0, int)
        verses = verses[boundary[verses] != JOINED]
        boundary[verses] = boundary[verses].clip(SPACE)
        self._holes = join_places(places, set(verses.tolist()))
        for place in places:
            if letter[place.first] != GAP:
                # Hidden letters must not give away that they join their neighbours.
                edges = [edge for edge in (place.first, place.last) if boundary[edge] == JOINED]
                boundary[edges] = UNKNOWN
            letter[place.first : place.last] = MASK if place.counted else GAP
            width[place.first : place.last] = 0
            width[place.first] = place.extent.least if place.counted else 1
        self._visible = replace(row, letter=np.where(letter == MASK, GAP, letter))
        self._scribes: dict[Language, Scribe] = {}
        self._token_at = np.append(0, np.cumsum(width))
        self._entry = np.repeat(np.arange(len(letter)), width)
        self._text = Stretch(np.array([letter, boundary[:-1], row.marks], np.int16)[:, self._entry])
        self._text.boundary[1:][np.diff(self._entry) == 0] = UNKNOWN
        self._repeats = Repeats(self._text.letter)

    def passages(self, wanted: Collection[int]) -> Iterator[Passage]:
        """Passages for the places with these numbers. A short hole near one of them is filled too, for its sake."""
        sites = [self._site(hole, any(place.number in wanted for place in hole.places)) for hole in self._holes]
        group: list[int] = []
        for number in (number for number, site in enumerate(sites) if site.wanted):
            if group and not self._can_share(sites[group[0]], sites[group[-1]], sites[number]):
                yield self._passage(sites, group)
                group = []
            group.append(number)
        if group:
            yield self._passage(sites, group)

    def _site(self, hole: Hole, wanted: bool) -> Site:
        place = hole.places[0]
        start, stop = int(self._token_at[place.first]), int(self._token_at[hole.places[-1].last])
        letter = self._text.letter
        text_before, text_after = start > 0 and letter[start - 1] >= OTHER, stop < len(letter) and letter[stop] >= OTHER
        mode: Mode | None = "counted" if place.counted else "open"
        if place.too_long:
            mode = None
        elif place.extent.most is None and not (text_before and text_after):
            mode = "next word" if text_before else "previous word" if text_after else None
        return Site(hole, start, stop, mode, wanted)

    @staticmethod
    def _can_share(first: Site, last: Site, site: Site) -> bool:
        same_language = first.hole.places[0].language is site.hole.places[0].language
        return (
            same_language
            and site.start - last.stop < 2 * REACH
            and site.stop - first.start + 2 * REACH <= LONGEST_PASSAGE
        )

    def _passage(self, sites: Sequence[Site], group: Sequence[int]) -> Passage:
        language = sites[group[0]].hole.places[0].language
        start, stop = max(0, sites[group[0]].start - REACH), min(len(self._text), sites[group[-1]].stop + REACH)
        chosen = set(group)
        for left, right in pairwise(range(max(0, group[0] - 1), min(len(sites), group[-1] + 2))):
            if sites[right].start - sites[left].stop <= NEAR and (sites[left].wanted or sites[right].wanted):
                chosen |= {number for number in (left, right) if _can_help(sites[number], language)}
        entry = self._entry[start:stop]
        ours = self._document.script[entry] == LANGUAGES.index(language)
        conventions = Conventions.of(self._document, entry[ours], language)
        text = Stretch(self._text.rows[:, start:stop].copy())
        text.letter[~ours & (text.letter > OTHER)] = OTHER
        # Only a letter can carry a boundary, so a full stop after a last hole needs one made up.
        if stop == len(self._text) and self._document.boundary[-1] == PUNCTUATION and text.letter[-1] < OTHER:
            text += Stretch.of_letters((OTHER,), PUNCTUATION)
        _hide_what_is_not_printed(text, conventions)
        moved = [
            replace(sites[at], start=sites[at].start - start, stop=sites[at].stop - start, wanted=at in group)
            for at in sorted(chosen)
        ]
        if language not in self._scribes:
            self._scribes[language] = Scribe(self._visible, language, self._contractions)
        near, far = (self._letters(start - reach, stop + reach, language) for reach in (MEASURED_REACH, SPELLING_REACH))
        around, lines = Surroundings(near, far, self._repeats), np.resize(self._line[entry], len(text))
        lines[len(entry) :] = lines[len(entry) - 1] + 1
        corpus = None
        if search := self._searches.get(language):
            first, last = search.letters.entry.searchsorted(entry[[0, -1]]).tolist()
            corpus = cache(partial(search.near, first - SEARCHED_REACH, last + 1 + SEARCHED_REACH))
        passage = Passage(
            text, tuple(moved), conventions, around, self._scribes[language], self._page, lines, self._metre, corpus
        )
        if self._metre in METRES:
            self._check_verses(passage)
        return passage

    def _letters(self, start: int, stop: int, language: Language) -> Column:
        part = slice(max(0, start), stop)
        ours = self._document.script[self._entry[part]] == LANGUAGES.index(language)
        return np.where(ours, self._text.letter[part], OTHER)

    def _check_verses(self, passage: Passage) -> None:
        for site in passage.sites:
            first, last = passage.line_around(site)
            if site.mode and last - first > LONGEST_VERSE and passage.conventions.language is GREEK:
                problem = "this line is too long for a verse. Put each verse on a line of its own."
                raise NotationError(problem, self._document.source, site.hole.places[0].gap.start)


def _broken_names(row: Document, places: Sequence[Place]) -> Iterator[Place]:
    """What survives of a nomen sacrum means nothing to the network, so it joins its hole, as traces."""
    free = np.append(sacred.stroked(row), False)
    if not free.any():
        return
    whole = np.flatnonzero((row.state & State.EXPANDED > 0) & (row.start == row.end))
    word = np.cumsum(row.boundary[:-1] != JOINED)
    free[:-1] &= ~np.isin(word, word[whole])
    for place in places:
        free[place.first : place.last] = False
    for place in (place for place in places if place.counted):
        first, last = place.first, place.last
        while first and free[first - 1] and row.boundary[first] < SPACE:
            first -= 1
        while free[last] and row.boundary[last] < SPACE:
            last += 1
        for start, stop in ((first, place.first), (place.last, last)):
            if 0 < stop - start < 5:
                letters = GREEK.spell(row.letter[start:stop].tolist())
                traces = tuple(Trace(at, letter) for at, letter in enumerate(letters, 1))
                free[start:stop] = False
                yield Place(0, start, stop, Gap(0, 0, Extent.exactly(stop - start), traces=traces), GREEK)


def _can_help(neighbour: Site, language: Language) -> bool:
    """A long or uncounted neighbour costs much to search, and is too uncertain to repay it."""
    short = neighbour.mode == "counted" and neighbour.hole.length <= LONGEST_HELPER
    return short and neighbour.hole.places[0].language is language


def _hide_what_is_not_printed(text: Stretch, conventions: Conventions) -> None:
    if conventions.upper:
        text.marks[:] &= ~Mark.CAPITAL.value
    text.marks[text.letter < FIRST_LETTER] = HIDDEN_MARKS
    if not conventions.marked:
        text.marks[:] |= HIDDEN_MARKS
    if not conventions.divided:
        text.boundary[:] = UNKNOWN
    elif conventions.language.word_marks:
        # Editors leave a broken word unaccented until they know what it is.
        piece = np.cumsum(text.boundary != JOINED)
        is_hole = np.append(text.letter < OTHER, False)
        touching = np.flatnonzero((text.boundary < SPACE) & (is_hole[:-1] | np.roll(is_hole, 1)[:-1]))
        broken = np.isin(piece, piece[np.append(touching, touching[touching > 0] - 1)])
        text.marks[broken & ~np.isin(piece, piece[text.marks & (ACCENTS | BREATHINGS) > 0])] |= HIDDEN_MARKS
