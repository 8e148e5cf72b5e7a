"""A page of printed Leiden, set letter by letter, with what each character says and where it comes from."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from kalamos.formats.leiden.lines import LABEL
from kalamos.formats.leiden.reader import note_signs
from kalamos.formats.tagged.tree import Text
from kalamos.text.alphabet import Language
from kalamos.text.document import Credit, Document, Extent, Gap, Line, State
from kalamos.text.draft import Draft, Role
from kalamos.text.places import Locus

# From the outermost to the innermost.
BRACKETS = {
    State.DELETED: "⟦⟧",
    State.SURPLUS: "{}",
    State.ADDED: "⸌⸍",
    State.CORRECTED: "⌈⌉",
    State.OMITTED: "⟨⟩",
    State.RESTORED: "[]",
    State.EXPANDED: "()",
}
MOST_DOTS = 20
_PIECES = re.compile(r"(\s+)|([^\W\d_]+)|.", re.DOTALL)


@dataclass(frozen=True)
class _Break:
    label: str
    heading: str = ""


class Page:
    """Brackets, spaces and line breaks wait for the next letter, so that none is printed for nothing."""

    def __init__(self) -> None:
        self.spans: list[tuple[int, int]] = []
        self.locus, self.credits = Locus(), list[Credit]()
        self._characters: list[str] = []
        self._states: list[int] = []
        self._roles: list[tuple[int, int, Role]] = []
        self._gaps: list[Gap] = []
        self._lines: list[Line] = []
        self._open: list[State] = []
        self._state = State(0)
        self._breaks: list[_Break] = []
        self._space: tuple[int, int] | None = None
        self._joined, self._at, self._marks = False, 0, ""

    @property
    def text(self) -> str:
        self._end_letter()
        self._bracket(State(0))
        return "".join(self._characters)

    def space(self, span: tuple[int, int] | None = None) -> None:
        if not self._joined and not self._space:
            self._space = span or (self._at, self._at)

    def join(self) -> None:
        self._space, self._joined = None, True

    def new_line(self, label: str = "", heading: str = "") -> None:
        """A line without a label is only begun if no other is."""
        if self._breaks[-1:] == [_Break("")]:
            self._breaks.pop()
        if label or heading or not (self._breaks and self._breaks[-1].label):
            self._breaks.append(_Break(label, heading))

    def add(self, text: Text, state: State, marks: str) -> None:
        """`marks` go on each letter."""
        whole = len(text.text) != text.end - text.start
        for piece in _PIECES.finditer(text.text):
            first = text.start + piece.start()
            if piece[1]:
                self.space((first, first + 1) if piece[1] == " " and not whole else None)
                continue
            if piece[2] and not marks and not whole:  # most of a text, and so done at one go
                self._begin(state)
                self._at = max(self._at, last := first + len(piece[2]))
                self._characters += piece[2]
                self._states += [int(state)] * len(piece[2])
                self.spans += pairwise(range(first, last + 1))
                continue
            for at, character in enumerate(piece[0], first):
                if not unicodedata.combining(character):
                    # A stop alone in brackets would be read as a lost letter.
                    self._begin(state if piece[2] else state & self._state)
                    self._marks = marks * bool(piece[2])
                self._marks = "".join(set(self._marks) - set(unicodedata.normalize("NFD", character))) if marks else ""
                self._put(character, (text.start, text.end) if whole else (at, at + 1), self._state)

    def gap(self, extent: Extent, lines: str, span: tuple[int, int], state: State, *, illegible: bool) -> None:
        """`lines` is how many are lost, if that is known."""
        if extent.kind == "lines":
            self.space()
            self.new_line()
        self._begin(state & ~State.RESTORED if extent.kind != "lines" else State(0))
        start = len(self._characters)
        self._put(_sign(extent, lines, illegible), span, state & ~State.RESTORED)
        self._gaps.append(Gap(start, len(self._characters), extent, illegible))
        if extent.kind == "lines":
            self.space()
            self.new_line()

    def remark(self, text: str, *, apart: bool = False) -> None:
        """Something that is shown and not read."""
        if apart:
            self.space()
            self._begin(State(0))
        self._end_letter()
        self._sign(text, Role.SPACE if apart else Role.SIGN)
        if apart:
            self.space()

    def _put(self, text: str, span: tuple[int, int], state: State) -> None:
        self._characters += text
        self._states += [int(state)] * len(text)
        self.spans += [span] * len(text)
        self._at = max(self._at, span[1])

    def _sign(self, text: str, role: Role = Role.SIGN) -> None:
        self._roles.append((len(self._characters), len(self._characters) + len(text), role))
        self._put(text, (self._at, self._at), State(0))

    def _end_letter(self) -> None:
        self._put("".join(sorted(self._marks, reverse=True)), (self._at, self._at), self._state)
        self._marks = ""

    def _bracket(self, state: State, *, opening: bool = False) -> None:
        wanted = _bracketed(state)
        while self._open != wanted[: len(self._open)]:
            self._sign(BRACKETS[self._open.pop()][1])
        for each in wanted[len(self._open) :] if opening else ():
            self._sign(BRACKETS[each][0])
            self._open.append(each)

    def _begin(self, state: State) -> None:
        """Print what has been waiting for a letter or a gap of this state."""
        if self._marks:
            self._end_letter()
        if self._breaks or not self._lines:
            self._bracket(State(0))
            self._break_lines()
        elif self._space:
            self._bracket(state ^ State.EXPANDED if State.EXPANDED in state else state)
            self._put(" ", (self._at, self._at) if self._space[0] < self._at else self._space, State(0))
        if state != self._state or self._space or self._breaks:
            self._bracket(state, opening=True)
        self._state, self._space, self._joined, self._breaks = state, None, False, []

    def _break_lines(self) -> None:
        if self._characters and self._characters[-1] in "-‐\u00ad" and self._characters[-2:-1] != [" "]:
            self._roles.append((len(self._characters) - 1, len(self._characters), Role.HYPHEN))
        elif self._characters and not self._space:
            self._sign("-", Role.HYPHEN)
        for each in [*self._breaks, *[_Break("")] * (not self._breaks or bool(self._breaks[-1].heading))]:
            self._sign("\n" * bool(self._characters), Role.LINE_BREAK)
            if not each.heading:
                folio, column = self.locus.folio, self.locus.column
                goes_on = self._lines and (self._lines[-1].folio, self._lines[-1].column) == (folio, column)
                before = re.findall(r"\d{1,9}", self._lines[-1].label) if goes_on else []
                label = each.label or str(int(before[-1]) + 1 if before else 1)
                self._lines.append(Line(label, len(self._characters), folio, column))
            shown = re.match(LABEL, each.label)
            self._sign(each.heading or (f"{shown[0]} " if shown else ""), Role.SPACE)

    def document(self, language: Language | None, *, typed_signs: bool) -> Document:
        """With `typed_signs`, the text itself has Leiden's brackets and dots in it."""
        text = self.text
        draft = Draft(text)
        if typed_signs:
            typed = list(text)
            for start, end, role in self._roles:
                if role in (Role.SIGN, Role.SPACE):
                    typed[start:end] = ("\0" if role is Role.SIGN else " ") * (end - start)
            for gap in self._gaps:
                typed[gap.start : gap.end] = "\0" * (gap.end - gap.start)
            note_signs("".join(typed), draft)
        for start, end, role in self._roles:
            draft.role[start:end] = role
        draft.state[:-1] |= np.array(self._states, draft.state.dtype)
        draft.gaps += self._gaps
        draft.lines = self._lines
        return replace(draft.finish(language), credits=tuple(self.credits))


@cache
def _bracketed(state: State) -> list[State]:
    return [each for each in BRACKETS if each in state]


def _sign(extent: Extent, lines: str, illegible: bool) -> str:
    if extent.kind == "lines":
        return f"({lines} line{'s' * (lines != '1')} {'illegible' if illegible else 'lost'})" if lines else "- - - - -"
    if extent.kind == "exact" and extent.least <= MOST_DOTS:
        return "․" * extent.least if illegible else f"[{'.' * extent.least}]"
    size = {"exact": f"{extent.least}", "approximate": f"ca. {extent.estimate}", "unknown": "ca. ?"}
    said = size.get(extent.kind, f"{extent.least}-{extent.most}")
    return f"- {said} -" if illegible else "[- - -]" if extent.kind == "unknown" else f"[{said}]"
