"""A document as a list of letters and gaps, with a restoration's fills among them, and the words that they make."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from kalamos.publication.symbols import Symbols, symbols_in
from kalamos.text.alphabet import GAP, JOINED, LANGUAGES, PUNCTUATION, SPACE, UNKNOWN, Language
from kalamos.text.document import Column, Document, Gap, Line, State, Supplement
from kalamos.text.draft import STOPS

PROGRAM = "Kalamos"


@dataclass(frozen=True, slots=True)
class Sign:
    text: str
    """As typed. It is empty for a letter that a nomen sacrum leaves out."""
    letter: str
    state: State
    boundary: int
    stop: str
    """The punctuation after it."""
    line: Line
    language: Language
    gap: Gap | None = None
    proposer: str | None = None
    probability: float | None = None
    lead: Symbols = ()
    trail: Symbols = ()

    def pieces(self, text: str, state: State, *, space: bool = False) -> list[tuple[str, State]]:
        """As `text` in this `state`, between its symbols."""
        found = [*((each.text, each.state) for each in self.lead), (text, state)]
        found[0] = " " * space + found[0][0], found[0][1]
        return found + [(each.text, each.state) for each in self.trail]


Reader = Callable[[str, Language], Document]


def signs_of(row: Document, boundary: Column, editor: str, fills: Sequence[Supplement], read: Reader) -> list[Sign]:
    filled, found = {each.gap.start: each for each in fills}, list[Sign]()
    following = UNKNOWN
    for sign in _signs(row, boundary, editor):
        sign, following = replace(sign, boundary=max(sign.boundary, following)) if following else sign, UNKNOWN
        if sign.gap is None or (fill := filled.get(sign.gap.start)) is None:
            found.append(sign)
            continue
        own = read(fill.text, sign.language)
        state = sign.state & ~State.RESTORED | (State.DOUBTFUL if sign.gap.illegible else State.RESTORED)
        letters = [
            replace(each, state=each.state | state, line=sign.line, proposer=PROGRAM, probability=fill.probability)
            for each in _signs(own, own.boundary, editor)
        ]
        starts = fill.text.startswith(" ") or fill.rest == "before"
        letters[0] = replace(letters[0], boundary=max(sign.boundary, SPACE if starts else JOINED))
        if fill.rest != "before":
            letters[0], sign = replace(letters[0], lead=sign.lead), replace(sign, lead=())
        following = SPACE if fill.text.endswith(" ") else JOINED
        if fill.rest == "after":
            found += [*letters, replace(sign, boundary=SPACE)]
            following = UNKNOWN
        else:
            found += [replace(sign, stop="", trail=())] * (fill.rest == "before") + [
                *letters[:-1],
                replace(letters[-1], stop=sign.stop, trail=() if State.EXPANDED in letters[-1].state else sign.trail),
            ]
    return found


def _signs(row: Document, boundary: Column, editor: str) -> Iterator[Sign]:
    gaps, source = iter(row.gaps), row.source
    starts, ends = [*row.start.tolist(), len(source)], row.end.tolist()
    lines = (row.line_starts.searchsorted(row.start, "right") - 1).tolist()
    proposers: list[str] = [editor] * len(ends)
    for credit in row.credits:
        first, last = row.start.searchsorted([credit.start, credit.end])
        proposers[first:last] = [credit.name] * (last - first)
    _, lead = symbols_in(source[: starts[0]], restored=False, added=False, first=True)
    columns = zip(row.letter.tolist(), row.state.tolist(), row.script.tolist(), boundary.tolist(), strict=False)
    for at, (letter, state, script, before) in enumerate(columns):
        language, supplied = LANGUAGES[script], state & (State.RESTORED | State.OMITTED) and letter != GAP
        stops = (each for each in source[ends[at] : starts[at + 1]] if each in STOPS)
        is_open = bool(state & State.RESTORED) and not source.endswith("]", 0, ends[at])
        added, between = bool(state & State.ADDED), source[ends[at] : starts[at + 1]]
        trail, following = symbols_in(between, restored=is_open, added=added, first=False) if between else ((), ())
        yield Sign(
            text=source[starts[at] : ends[at]],
            letter=language.spell([letter]),
            state=State(state),
            boundary=before,
            stop=next(stops, "") if row.boundary[at + 1] == PUNCTUATION else "",
            line=row.lines[lines[at]],
            language=language,
            gap=next(gaps) if letter == GAP else None,
            proposer=proposers[at] if supplied or proposers[at] != editor else None,
            lead=lead,
            trail=trail + following * (at + 1 == len(ends)),
        )
        lead = following


def words_of(signs: Sequence[Sign]) -> Iterator[list[Sign]]:
    """What touches a gap stays with it, unless the gap is at the end of one line and the next begins with another."""
    word: list[Sign] = []
    for sign in signs:
        over_lines = bool(word) and sign.line is not word[-1].line and bool(sign.gap or word[-1].gap)
        if word and (sign.boundary >= SPACE or (sign.boundary == UNKNOWN and over_lines)):
            yield word
            word = []
        word.append(sign)
    if word:
        yield word
