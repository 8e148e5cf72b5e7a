"""Prints fills as an editor would: divided into words, and marked like the text around them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from kalamos.model.folder import Model
from kalamos.model.marking import mark_word
from kalamos.model.network import Floats, sum_logs
from kalamos.model.tokens import CONTEXT
from kalamos.model.tree import Letters
from kalamos.restoration.fills import Fill
from kalamos.restoration.labels import kind_of
from kalamos.restoration.passages import EDGES, Fills, Mode, Passage, Stretch
from kalamos.restoration.results import Kind
from kalamos.text import dates
from kalamos.text.alphabet import JOINED, LONGEST_WORD, OTHER, PUNCTUATION, SPACE, UNKNOWN
from kalamos.text.sacred import stroke_over
from kalamos.text.shortening import Ink

# Letters on each side that the network reads to divide and mark a fill.
MARKING_REACH = 13
# Letters on each side that may belong to a fill's words, where the text shows no division.
WORD_REACH = 16
# Log probabilities of a word that is not in the list, and of a piece of a word that runs into another gap.
UNATTESTED, BROKEN, EACH_LETTER = -11.0, -3.0, -1.7
SHORTEST_HOST = 4
WORD_WEIGHT = 0.6


@dataclass(frozen=True)
class Printed:
    text: str
    words: str
    attested: bool
    kind: Kind | None
    space_before: bool
    space_after: bool


@dataclass(frozen=True)
class Opinion:
    """The network's log probabilities for a fill: of the boundary before and after each letter, and of its marks."""

    boundaries: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    marks: Floats | None = None


@dataclass(frozen=True)
class _Word:
    start: int
    end: int
    attested: bool | None
    """None if part of it may be lost."""


class Printer:
    """Prints fills for a span of a passage, with the `others` in place around it."""

    def __init__(self, passage: Passage, span: tuple[int, int], others: Fills, mode: Mode | None, model: Model) -> None:
        before, after = self._before, self._after = passage.around(*span, others)
        boundary = self._boundary = SPACE if mode == "previous word" else int(passage.text.boundary[span[0]])
        self._conventions, self._model, self._language = passage.conventions, model, model.language
        self._strokes, self._sacred = passage.scribe.strokes, passage.scribe.contracted_share
        self._lexicon, self._at_edge = model.lexicon, mode in EDGES
        left, right = before.whole_end()[-WORD_REACH:], after.whole_start()[:WORD_REACH]
        starts, ends = np.flatnonzero(left.boundary >= SPACE), np.flatnonzero(right.boundary >= SPACE)
        # The surviving letters of the words that a fill touches, and whether more of those words may be lost.
        self._left = left[len(left) if boundary >= SPACE else starts[-1] if len(starts) else 0 :]
        self._right = right[: ends[0] if len(ends) else len(right)]
        self._closing = int(after.boundary[len(self._right)]) if len(after) > len(self._right) else UNKNOWN
        if mode == "next word":
            self._closing = SPACE
        self._open_left = self._boundary < SPACE and not len(starts)
        self._open_right = self._closing < SPACE
        self._ends_text = len(after) == len(self._right)

    def opinions(self, fills: Sequence[Letters]) -> list[Opinion]:
        """Let the network read each fill in its place, all in one run."""
        before, after = self._before[-MARKING_REACH:], self._after[:MARKING_REACH]
        texts = [before + Stretch.of_letters(fill, self._boundary) + after for fill in fills]
        owner = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
        position = np.concatenate([np.arange(len(text)) for text in texts])
        tokens = (*sum(texts[1:], texts[0]).tokens(self._language), CONTEXT, position)
        output = self._model.network.run(tokens, sees=owner[:, None] == owner)
        boundaries, marks, opinions = output.boundaries, output.marks, []
        for number, fill in enumerate(fills):
            own = np.flatnonzero(owner == number)[len(before) :]
            followed = bool(len(after)) and after.letter[0] >= OTHER
            opinions.append(Opinion(boundaries[own[: len(fill) + followed]], marks[own[: len(fill)]]))
        return opinions

    def _words(self, fill: Fill, opinion: Opinion) -> tuple[Stretch, str, list[int], list[_Word]]:
        """The fill among the letters that it touches, their boundaries, and the words that it is part of."""
        text = self._left + Stretch.of_letters(fill.letters, self._boundary) + self._right
        first, last = len(self._left), len(self._left) + len(fill.letters)
        if fill.division and (self._conventions.divided or fill.ink):
            free = text.boundary[first : last + 1]
            free[free == UNKNOWN] = np.array(fill.division)[: len(free)][free == UNKNOWN]
        elif self._at_edge:
            text.boundary[first + 1 : last] = JOINED
        letters = self._language.spell(text.letter.tolist())
        boundary = [*text.boundary.tolist(), self._closing]
        odds = np.zeros(len(letters) + 1)
        odds[first : first + len(opinion.boundaries)] = (
            sum_logs(opinion.boundaries[:, 1:], 1) - opinion.boundaries[:, 0]
        )
        words = self._divide(letters, boundary, odds.tolist())
        return text, letters, boundary, [word for word in words if word.start < last and word.end > first]

    def division(self, fill: Fill, opinion: Opinion) -> list[int]:
        """What stands before each letter of a fill, and after the last."""
        *_, words = self._words(fill, opinion)
        cuts = {edge - len(self._left) for word in words for edge in (word.start, word.end)}
        return [SPACE if at in cuts else JOINED for at in range(len(fill.letters) + 1)]

    def as_one_word(self, fill: Fill) -> str:
        """With the surviving letters that it touches."""
        return self._language.spell([*self._left.letter.tolist(), *fill.letters, *self._right.letter.tolist()])

    def words_ending_in(self, fill: Fill) -> list[str]:
        _, letters, _, words = self._words(fill, Opinion())
        return [letters[word.start : word.end] for word in words if word.end <= len(self._left) + len(fill.letters)]

    def print(self, fill: Fill, opinion: Opinion, part: slice = slice(None)) -> Printed:
        """The text is that of one `part` of the fill."""
        text, letters, boundary, words = self._words(fill, opinion)
        first, last = len(self._left), len(self._left) + len(fill.letters)
        ink = [Ink.WRITTEN] * first + [*fill.inks] + [Ink.WRITTEN] * len(self._right)
        divided, printed, kinds = self._conventions.divided, [], []
        for word in words:
            own = range(max(first, word.start) - word.start, min(last, word.end) - word.start)
            guesses = {} if opinion.marks is None else {at: opinion.marks[word.start + at - first] for at in own}
            spelled, marks = letters[word.start : word.end], text.marks[word.start : word.end].tolist()
            marks = mark_word(spelled, marks, own, guesses, self._model, before_stop=boundary[word.end] == PUNCTUATION)
            dated = self._is_date(letters, word)
            marks = [0] * len(marks) if dated else marks
            whole = word.end < len(letters) or not self._open_right or (self._ends_text and word.attested is True)
            shortened = ink[word.start : word.end]
            head, *rest = self._shortened(spelled, marks, shortened, ends=divided and (whole or any(shortened)))
            printed += [" " * divided + head, *rest]
            kind = None if spelled in self._sacred else kind_of(spelled, own.start, own.stop, self._model)
            # One such word says little of a long fill.
            kinds.append("numeral" if dated else kind if 3 * len(own) >= len(fill.letters) else None)
        start, end, _ = (first - words[0].start + each for each in part.indices(len(fill.letters)))
        fill_text = "".join(printed[start:end]).strip()
        return Printed(
            text=fill_text,
            words=f"{''.join(printed[:start])}[{fill_text}]{''.join(printed[end:])}".strip(),
            attested=all(self._is_attested(word, letters, first, last) for word in words),
            kind=next(filter(None, kinds), None),
            space_before=divided and start == 0 < first and self._boundary < SPACE,
            space_after=divided and end == len(printed) and words[-1].end < len(letters),
        )

    def _is_date(self, letters: str, word: _Word) -> bool:
        """Otherwise the 4th would be printed as an elided δέ."""
        if word.end - word.start > 2 or not dates.NUMERAL.fullmatch(spelled := letters[word.start : word.end]):
            return False
        before = self._language.spell(self._before.letter[: len(self._before) - len(self._left)][-12:].tolist())
        after = self._language.spell(self._after.letter[len(self._right) :][:8].tolist())
        return spelled not in dates.ALSO_WORDS and dates.stands_by_date(
            before + letters[: word.start], letters[word.end :] + after
        )

    def _shortened(self, letters: str, marks: Sequence[int], ink: Sequence[Ink], *, ends: bool) -> list[str]:
        """Each letter of a word, with the parentheses of an expansion or the stroke of a contraction."""
        sacred = [at for at, each in enumerate(ink) if each == Ink.STROKED]
        printed = self._conventions.print_word(letters, [0] * len(marks) if sacred else marks, ends=ends)
        expanded = [False, *(each in (Ink.EXPANDED, Ink.SYMBOL) for each in ink), False]
        for at, each in enumerate(ink):
            if each == Ink.CONTRACTED:
                printed[at] = ""
            elif each == Ink.STROKED:
                printed[at] += stroke_over(sacred.index(at), len(sacred), self._strokes)
            elif expanded[at + 1]:
                printed[at] = "(" * (not expanded[at]) + printed[at] + ")" * (not expanded[at + 2])
        return printed

    def _is_attested(self, word: _Word, letters: str, first: int, last: int) -> bool:
        # A fill that is a word in its own right is not to blame for the proclitics that survive before it.
        long_enough = word.start < first and min(word.end, last) - first >= SHORTEST_HOST
        return word.attested is not False or (long_enough and self._lexicon.is_host(letters[first : word.end]))

    def _divide(self, letters: str, boundary: Sequence[int], odds: Sequence[float]) -> list[_Word]:
        """The likeliest words, by the word list and the network's log `odds` of a division before each letter."""
        size = len(letters)
        may_cut = [at for at in range(size + 1) if at in (0, size) or boundary[at] != JOINED]
        best: dict[int, tuple[float, int, bool | None]] = {0: (0.0, 0, True)}
        for number, start in enumerate(may_cut[:-1]):
            words, so_far = self._lexicon.words_starting(letters[start : start + LONGEST_WORD]), best[start][0]
            for end in may_cut[number + 1 :]:
                broken = (start == 0 and self._open_left) or (end == size and self._may_go_on(letters[start:]))
                score = (BROKEN if broken else UNATTESTED) + EACH_LETTER * (end - start)
                known: bool | None = None if broken else False
                if end - start in words:
                    score, known = max(words[end - start], score if broken else -np.inf), True
                score = so_far + WORD_WEIGHT * score + (odds[end] if end < size else 0)
                if end not in best or score > best[end][0]:
                    best[end] = (score, start, known)
        found, end = [], size
        while end:
            _, start, known = best[end]
            found.append(_Word(start, end, known))
            end = start
        return found[::-1]

    def _may_go_on(self, word: str) -> bool:
        return self._open_right and (not self._ends_text or self._lexicon.begins_a_word(word))
