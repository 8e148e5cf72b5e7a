"""What is to be restored in a document: its gaps, and the letters that the editor wants reconsidered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kalamos.model.network import Floats
from kalamos.model.tree import Letters
from kalamos.text.alphabet import FIRST_LETTER, GAP, LANGUAGES, LETTER_IDS, Language
from kalamos.text.document import Column, Document, Extent, Gap, State, Trace
from kalamos.text.errors import NotationError

LONGEST_FILL = 35
# The chance that a hole is one letter longer or shorter than stated, and how fast it falls with each further letter.
MISCOUNT, FURTHER_MISCOUNT = 0.05, 0.3


@dataclass(frozen=True)
class Place:
    """One gap of the results: the entries `first:last` of the row that the model reads."""

    number: int
    first: int
    last: int
    gap: Gap
    language: Language
    readings: tuple[Letters, ...] = ()
    """The editor's own letters for it, which are scored whether or not the search finds them."""
    miscounted: bool = False
    """Whether to admit lengths outside the stated extent too."""

    @property
    def too_long(self) -> bool:
        extent = self.gap.extent
        return extent.kind == "lines" or (extent.estimate or extent.least) > LONGEST_FILL

    @property
    def counted(self) -> bool:
        return self.gap.extent.kind == "exact" and not self.too_long and not self.miscounted

    def length_prior(self) -> Floats:
        """The log probability of each length up to LONGEST_FILL, from what the editor says alone."""
        extent, length = self.gap.extent, np.arange(LONGEST_FILL + 1)
        if extent.most is None:
            # A quarter is left for losses that are too long to restore.
            weight = 0.75 / (length + 3) / np.sum(1 / (length[1:] + 3))
        else:
            centre = extent.estimate or 0
            weight = np.where(centre, 1 / (2 + np.abs(length - centre)), 1.0)
            off = np.maximum(extent.least - length, length - extent.most)
            weight /= weight[(off <= 0) & (length > 0)].sum()
            widest = max((len(reading) for reading in self.readings), default=0)
            shortest = min((len(reading) for reading in self.readings), default=0)
            admitted = self.miscounted & (length >= min(shortest, extent.least)) & (length <= max(widest, extent.most))
            weight = np.where(off <= 0, weight, admitted * MISCOUNT * FURTHER_MISCOUNT ** (off - 1.0))
        with np.errstate(divide="ignore"):
            return np.log(weight * (length > 0))


@dataclass(frozen=True)
class Hole:
    """What is searched as one: a place, or several counted ones with no letter between them."""

    places: tuple[Place, ...]

    @property
    def length(self) -> int:
        return sum(place.gap.extent.least for place in self.places)

    def admitted_letters(self) -> Floats:
        """Shape (LONGEST_FILL, LETTER_IDS): 0 for a letter that may stand at a position, and minus infinity if not."""
        language, offset = self.places[0].language, 0
        admitted = np.full((LONGEST_FILL, LETTER_IDS), -np.inf)
        admitted[:, language.ids(language.alphabet)] = 0
        for place in self.places:
            for trace in place.gap.traces:
                named = np.isin(np.arange(LETTER_IDS), language.ids(trace.letters))
                admitted[offset + trace.position - 1, named == trace.exclude] = -np.inf
            offset += place.gap.extent.least
        return admitted


def written_entries(document: Document) -> Column:
    """The entries that the model reads: all but surplus and deleted letters, unless a gap is among those."""
    cancelled = document.state & (State.SURPLUS | State.DELETED) > 0
    run = np.cumsum(np.diff(cancelled, prepend=False))
    return np.flatnonzero(~cancelled | np.isin(run, run[cancelled & (document.letter == GAP)]))


def find_places(
    document: Document, entries: Column, hidden: State, traces: Mapping[int, Sequence[Trace]] | None = None
) -> list[Place]:
    """The gaps, and each run of letters in a `hidden` state, in the order of the text and numbered from 1."""
    letter = document.letter[entries]
    gap_entries = np.flatnonzero(letter == GAP).tolist()
    spans = [(at, at + 1, gap, ()) for at, gap in zip(gap_entries, document.gaps, strict=True)]
    edges = np.flatnonzero(np.diff((document.state[entries] & hidden > 0) & (letter >= FIRST_LETTER), prepend=False, append=False))
    runs = [
        (first, last, Gap(int(document.start[entries[first]]), int(document.end[entries[last - 1]]), extent), (reading,))
        for first, last in edges.reshape(-1, 2).tolist()
        for reading, extent in [(tuple(letter[first:last].tolist()), Extent.between(last - first, last - first))]
    ]
    places = []
    for number, (first, last, gap, readings) in enumerate(sorted([*spans, *runs], key=lambda span: span[0]), 1):
        language = LANGUAGES[document.script[entries[first]]]
        given = (*gap.traces, *(traces or {}).get(number, ()))
        if given:
            gap = replace(gap, traces=_checked(given, gap, language, document.source))
        places.append(Place(number, first, last, gap, language, readings))
    return places


def _checked(traces: Sequence[Trace], gap: Gap, language: Language, source: str) -> tuple[Trace, ...]:
    """The traces in bare letters."""
    checked, possible = [], {}
    for trace in traces:
        letters = [language.bare(character) for character in trace.letters if character.isalpha()]
        if not letters or None in letters:
            problem = f"the trace “{trace.letters}” is not in {language.name} letters. Type it in the script of the text."
            raise NotationError(problem, source, gap.start)
        if not 1 <= trace.position <= gap.extent.least:
            problem = f"this gap ({gap.extent}) need not have a letter {trace.position}. Count its letters from 1."
            raise NotationError(problem, source, gap.start)
        named = set(filter(None, letters))
        left = possible.setdefault(trace.position, set(language.alphabet))
        left &= left - named if trace.exclude else named
        if not left:
            problem = f"the traces leave no letter for position {trace.position} of this gap. Remove one of them."
            raise NotationError(problem, source, gap.start)
        checked.append(replace(trace, letters="".join(sorted(named))))
    return tuple(checked)


def join_places(places: Sequence[Place]) -> list[Hole]:
    holes: list[Hole] = []
    for place in places:
        before = holes[-1].places[-1] if holes else None
        touching = before and before.last == place.first and before.language is place.language
        if before and touching and before.counted and place.counted and holes[-1].length + place.gap.extent.least <= LONGEST_FILL:
            holes[-1] = Hole((*holes[-1].places, place))
        else:
            holes.append(Hole((place,)))
    return holes
