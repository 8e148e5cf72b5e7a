"""Prints fills as an editor would: divided into words, and marked like the text around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kalamos.model.folder import Model
from kalamos.model.lexicon import LONGEST_WORD
from kalamos.model.network import Floats
from kalamos.model.tokens import CONTEXT, MARK_TABLES, mark_ids
from kalamos.model.tree import Letters
from kalamos.restoration.passages import EDGES, HIDDEN_MARKS, Fills, Mode, Passage, Stretch
from kalamos.text.alphabet import ACCENTS, BREATHINGS, JOINED, OTHER, PUNCTUATION, SPACE, UNKNOWN, Mark

# Letters on each side that the network reads to divide and mark a fill.
MARKING_REACH = 13
# Letters on each side that may belong to a fill's words, where the text shows no division.
WORD_REACH = 16
# Log probabilities of a word that is not in the list, and of a piece of a word that runs into another gap.
UNATTESTED, BROKEN, EACH_LETTER = -11.0, -3.0, -1.7
SHORTEST_HOST = 4
FORM_WEIGHT, WORD_WEIGHT = 0.6, 0.6


@dataclass(frozen=True)
class Printed:
    text: str
    words: str
    attested: bool
    space_before: bool
    space_after: bool


@dataclass(frozen=True)
class Opinion:
    """The network's log probabilities for a fill: of the boundary before and after each letter, and of its marks."""

    boundaries: Floats
    marks: Floats | None = None


class Printer:
    """Prints fills for a span of a passage, with the `others` in place around it."""

    def __init__(self, passage: Passage, span: tuple[int, int], others: Fills, mode: Mode | None, model: Model) -> None:
        before, after = self._before, self._after = passage.around(*span, others)
        boundary = self._boundary = SPACE if mode == "previous word" else int(passage.text.boundary[span[0]])
        self._conventions, self._model, self._language = passage.conventions, model, model.language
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

    def print(self, fill: Letters, opinion: Opinion, division: Sequence[int] | None) -> Printed:
        """`division` is the editor's own, if the fill is theirs."""
        text = self._left + Stretch.of_letters(fill, self._boundary) + self._right
        first, last = len(self._left), len(self._left) + len(fill)
        if division and self._conventions.divided:
            free = text.boundary[first : last + 1]
            free[free == UNKNOWN] = np.array(division)[: len(free)][free == UNKNOWN]
        elif self._at_edge:
            text.boundary[first + 1 : last] = JOINED
        letters = self._language.spell(text.letter.tolist())
        boundary = [*text.boundary.tolist(), self._closing]
        odds = np.zeros(len(letters) + 1)
        odds[first : first + len(opinion.boundaries)] = (
            np.logaddexp.reduce(opinion.boundaries[:, 1:], 1) - opinion.boundaries[:, 0]
        )
        cuts, attested = self._divide(letters, boundary, odds.tolist())

        divided, printed, sound = self._conventions.divided, [], True
        touched = [
            (word, known)
            for word, known in zip(pairwise(cuts), attested, strict=True)
            if word[0] < last and word[1] > first
        ]
        for (start, end), known in touched:
            # A fill that is a word in its own right is not to blame for the proclitics that survive before it.
            own_word = min(end, last) - first >= SHORTEST_HOST and self._lexicon.is_host(
                letters[max(start, first) : end]
            )
            sound &= known is not False or (start < first and own_word)
            whole = end < len(letters) or not self._open_right or (self._ends_text and known is True)
            marks = self._marks(
                letters[start:end],
                text.marks[start:end].tolist(),
                range(first - start, last - start),
                opinion,
                boundary[end],
            )
            word = self._conventions.print_word(letters[start:end], marks, ends=divided and whole)
            printed += [" " * (divided and at == 0) + letter for at, letter in enumerate(word)]
        offset = touched[0][0][0]
        head, own, tail = (
            "".join(part)
            for part in (printed[: first - offset], printed[first - offset : last - offset], printed[last - offset :])
        )
        return Printed(
            text=own.strip(),
            words=f"{head}[{own.strip()}]{tail}".strip(),
            attested=sound,
            space_before=divided and 0 < first == offset and self._boundary < SPACE,
            space_after=divided and last == touched[-1][0][1] < len(letters),
        )

    def _divide(
        self, letters: str, boundary: Sequence[int], odds: Sequence[float]
    ) -> tuple[list[int], list[bool | None]]:
        """The likeliest cuts into words, and for each word whether it is attested; None if part of it may be lost."""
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
        cuts, attested = [size], []
        while cuts[-1]:
            _, start, known = best[cuts[-1]]
            cuts.append(start)
            attested.append(known)
        return cuts[::-1], attested[::-1]

    def _may_go_on(self, word: str) -> bool:
        return self._open_right and (not self._ends_text or self._lexicon.begins_a_word(word))

    def _marks(self, word: str, shown: Sequence[int], own: range, opinion: Opinion, following: int) -> list[int]:
        """The marks of a word whose letters at `own` are the fill's. The editor's marks on the others are kept."""
        options = {
            form.marks: FORM_WEIGHT
            * np.log(
                0.1 + (form.before_stop + 0.02 * form.within_clause if following == PUNCTUATION else form.within_clause)
            )
            for form in self._lexicon.forms(word)
        }
        kept = [marks & ~HIDDEN_MARKS for marks in shown]
        if not self._conventions.signs:
            return kept
        mine = [at for at in range(len(word)) if at in own]
        if opinion.marks is not None:
            guess, table = list(kept), MARK_TABLES[self._language.code]
            for at in mine:
                guess[at] = table[opinion.marks[at - own.start, 1 : len(table) + 1].argmax()]
            if not self._language.word_marks or _is_well_marked(guess):
                options.setdefault(tuple(guess), max(options.values(), default=0) - 5)

        def score(marks: tuple[int, ...]) -> float:
            total = options[marks] + sum(_agreement(marks[at], shown[at]) for at in range(len(word)) if at not in own)
            if opinion.marks is not None:
                total += sum(opinion.marks[at - own.start, mark_ids(self._language.code)[marks[at]]] for at in mine)
            return float(total)

        chosen = max(options, key=score, default=kept)
        marks = [chosen[at] if at in own else kept[at] for at in range(len(word))]
        if self._language.word_marks and _accents(marks) > max(1, _accents(chosen)):
            # The editor has accented the word elsewhere.
            marks = [bits & ~ACCENTS if at in own else bits for at, bits in enumerate(marks)]
        return marks


def _accents(marks: Sequence[int]) -> int:
    return sum(bits & ACCENTS.value > 0 for bits in marks)


def _is_well_marked(marks: Sequence[int]) -> bool:
    """Letter by letter, the network may give a word two accents, or a breathing or an apostrophe in its middle."""
    inner = any(bits & BREATHINGS for bits in marks[2:]) or any(bits & Mark.ELISION for bits in marks[:-1])
    return _accents(marks) <= 1 and not inner and not any(bits & Mark.CAPITAL for bits in marks[1:])


def _agreement(marks: int, shown: int) -> float:
    """Editors often leave a mark off a broken word, and seldom print a wrong one."""
    if shown in (HIDDEN_MARKS, marks):
        return 0
    if shown & HIDDEN_MARKS:
        return -1 if shown & ~marks & ~HIDDEN_MARKS else 0
    difference = marks ^ shown
    if difference in (Mark.CAPITAL, Mark.ACUTE | Mark.GRAVE):
        return -1
    return -8 if shown & difference & ~Mark.CAPITAL.value else -3
