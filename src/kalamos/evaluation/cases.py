"""Test cases: damaged texts in Leiden notation, each with the letters that it has lost."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np

from kalamos.evaluation.corpus import documents, kind_of, records
from kalamos.formats import leiden
from kalamos.text.alphabet import COPTIC, FIRST_LETTER, GAP, GREEK, JOINED, PUNCTUATION, UNKNOWN, Language
from kalamos.text.document import Document, State, runs
from kalamos.text.sacred import STROKES

# Letters of its document that a case keeps on each side.
CONTEXT = 1500
SHORTEST_DOCUMENT = 60
LONGEST_MADE_UP = 10
UNKNOWN_LENGTH = "[- - -]"


@dataclass(frozen=True)
class Loss:
    """The entries `first:last` of a text are hidden behind `sign`; by default, their number."""

    first: int
    last: int
    scored: bool = True
    sign: str | None = None


@dataclass(frozen=True)
class Truth:
    letters: str
    printed: str
    bracketed: tuple[bool, ...]
    shortened: bool = False


@dataclass(frozen=True)
class Case:
    text: str
    truths: dict[int, Truth]
    """By the number of the gap."""
    source: str
    """The document that it is from."""


@dataclass(frozen=True)
class Style:
    """`edges` keeps any space or stop beside a gap. Without it, nothing shows whether a word ends there."""

    spacing: Literal["as printed", "unspaced"] = "as printed"
    edges: bool = False
    expansions: bool = False
    """Whether they keep their parentheses."""
    lines: bool = False


class Text:
    """A document's written entries, to be damaged."""

    def __init__(self, document: Document, source: str, language: Language) -> None:
        row = self.document = document.written
        self.source, self.language = source, language
        self.letter, self.state, self.boundary = row.letter, row.state, row.boundary
        self._gaps = dict(zip(np.flatnonzero(row.letter == GAP).tolist(), row.gaps, strict=True))

    def __len__(self) -> int:
        return len(self.letter)

    def is_sound(self, first: int, last: int) -> bool:
        """Whether the scribe wrote these letters and the one on each side: no gap, restoration or expansion."""
        around = slice(first - 1, last + 1)
        inside = first >= 1 and last < len(self)
        return (
            inside
            and self.letter[around].min() >= FIRST_LETTER
            and not (self.state[around] & (State.RESTORED | State.EXPANDED)).any()
        )

    def printed(self, first: int, last: int, style: Style) -> list[str]:
        """Each entry, and between them what divides them."""
        document, pieces = self.document, []
        for at in range(first, last):
            if at in self._gaps:
                extent = self._gaps[at].extent
                typed = f"[{extent.least}]" if extent.kind == "exact" else UNKNOWN_LENGTH
            elif style.spacing == "unspaced" and self.letter[at] >= FIRST_LETTER:
                typed = self.language.spell([self.letter[at]])
            else:
                typed = document.source[document.start[at] : document.end[at]]
            if style.expansions and self.state[at] & State.EXPANDED:
                typed = f"({typed})"
            pieces += [self.divider(at, style), typed]
        return pieces[1:]

    def divider(self, at: int, style: Style) -> str:
        if style.lines and self._starts_line(at):
            return "\n"
        if style.spacing == "unspaced" or self.boundary[at] in (UNKNOWN, JOINED):
            return ""
        return "· " if self.boundary[at] == PUNCTUATION else " "

    def _starts_line(self, at: int) -> bool:
        lines = self.document.line_starts.searchsorted(self.document.start[at - 1 : at + 1], "right")
        return len(set(lines.tolist())) > 1

    def case(self, losses: Sequence[Loss], style: Style, start: int, stop: int) -> Case:
        """The entries `start:stop`, with `losses` hidden."""
        start, stop = max(0, start), min(len(self), stop)
        pieces, truths, at, gaps = [], {}, start, 0
        for loss in losses:
            gaps += 1 + int(np.count_nonzero(self.letter[at : loss.first] == GAP))
            kept = "".join(self.printed(at, loss.first, style))
            if not style.edges:
                kept = re.sub("ς$", "σ", kept)
            before, after = (
                self.divider(edge, style)
                * (start < edge < stop and (style.edges or (style.lines and self._starts_line(edge))))
                for edge in (loss.first, loss.last)
            )
            pieces += [kept, before * bool(kept), loss.sign or f"[{loss.last - loss.first}]", after]
            if loss.scored:
                printed = "".join(self.printed(loss.first, loss.last, style)).replace("·", "").replace(")(", "")
                truths[gaps] = Truth(
                    self.language.spell(self.letter[loss.first : loss.last].tolist()),
                    printed,
                    tuple((self.state[loss.first : loss.last] & State.RESTORED > 0).tolist()),
                    "(" in printed or (self.language is GREEK and bool(STROKES.search(printed))),
                )
            at = loss.last
        return Case("".join(pieces + self.printed(at, stop, style)).replace(")(", ""), truths, self.source)


def held_out(data: Path, language: Language, split: str, kinds: Sequence[str]) -> list[Text]:
    chosen = (record for record in records(data, language, f"text/{split}") if kind_of(record) in kinds)
    texts = [Text(document, record["id"], language) for record in chosen for document in documents(record, language)]
    return [text for text in texts if len(text) >= SHORTEST_DOCUMENT]


def made_up_losses(texts: Sequence[Text], count: int, seed: int = 0) -> Iterator[tuple[Text, Loss]]:
    """Losses of 1 to 10 letters in turn, each at a random place of a random document."""
    random, made = np.random.default_rng(seed), 0
    while made < count:
        text, length = texts[int(random.integers(len(texts)))], made % LONGEST_MADE_UP + 1
        first = int(random.integers(1, len(text) - length))
        if text.is_sound(first, first + length):
            made += 1
            yield text, Loss(first, first + length)


def made_up_cases(texts: Sequence[Text], count: int, style: Style, *, slack: int = 0) -> list[Case]:
    """With `slack`, the length is given as a range, ±slack around a guess that is itself up to `slack` letters off."""
    random, cases = np.random.default_rng(1), []
    for text, loss in made_up_losses(texts, count):
        guess = max(1, loss.last - loss.first + int(random.integers(-slack, slack + 1)))
        ranged = Loss(loss.first, loss.last, sign=f"[{max(1, guess - slack)}-{guess + slack}]")
        cases.append(text.case([ranged], style, loss.first - CONTEXT, loss.last + CONTEXT))
    return cases


def restoration_cases(
    data: Path, language: Language, split: str, style: Style, *, context: bool = True, most: int | None = None
) -> list[Case]:
    """Editors' restorations. As in Levine et al., underdotted Coptic letters count as lost too.

    The restorations in the context are hidden as well, and not scored.
    """
    cases = []
    for record in islice((each for each in records(data, language, "lacunae") if each["split"] == split), most):
        before, own, after = (
            _balanced(record[part]) if context or part == "text" else "" for part in ("before", "text", "after")
        )
        document = leiden.read(f"{before} {own} {after}", language)
        text = Text(document, record["id"].split("#")[0], language)
        offset = text.document.start - len(before) - 1
        is_own, is_letter = (offset >= 0) & (offset < len(own)), text.letter >= FIRST_LETTER
        restored = is_letter & (text.state & State.RESTORED > 0)
        doubtful = is_letter & is_own & (text.state & State.DOUBTFUL > 0)
        scored = is_own & (restored | doubtful & (language is COPTIC))
        losses = [Loss(first, last) for first, last in runs(scored)]
        losses += [Loss(first, last, scored=False) for first, last in runs((restored | doubtful) & ~scored)]
        cases.append(text.case(sorted(losses, key=lambda loss: loss.first), style, 0, len(text)))
    return [case for case in cases if case.truths]


def _balanced(excerpt: str) -> str:
    """An excerpt may begin or end inside brackets. Its signs of deletion are dropped, as they were in training."""
    lines = []
    for line in re.sub("[⟦⟧{}]", "", excerpt).split("\n"):
        line = re.sub(r"\[[^\]]*\]?|\]", lambda found: f"[{re.sub(r'[][]', '', found[0])}]" * (found[0] != "]"), line)
        lines.append(line)
    return " ".join(lines)
