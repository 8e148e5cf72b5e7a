"""The lines of an edition: their numbers, headings, hyphens, and rows that stand for lost lines."""

import re
from dataclasses import dataclass

from kalamos.formats.leiden.gaps import DASH, LETTER, MARK
from kalamos.text.document import Extent, Gap, Line
from kalamos.text.draft import Draft, Role

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_LABEL = r"\d{1,6}(?:[/,.:]\d{1,6})?[a-z]?"
# A dot after the number is part of it only if no other dot follows.
_LEFT_NUMBER = re.compile(
    rf" *(?!\u0323)(?:\(?({_LABEL})(?:\.(?!\.| \.(?: |$))(?:-(?= ))?|[):])?(?: +(?!\u0323)|(?= |$|\[|{LETTER})))?"
)
_RIGHT_NUMBER = re.compile(rf"(?<= )\(?({_LABEL})\)?$")
_HYPHEN = re.compile(rf"(?<=[^\W\d]|{MARK}|[\]⟧)}}>⟩.…/\0])[-‐‑\u00ad⸗](?=[\]⟧)}}>⟩]*$)")
_LOST_LINES = re.compile(
    rf"(?:\[? *(?:{DASH} *){{3,}}+\]?|(?:lost|vestig)\.(?:ca\.)?[\d?]+(?:-\d+)?lin)"
    rf"|(?:{DASH}|[\[( ])*+(?:ca?\. *)?[\d?]+(?:{DASH}\d+)? *lines?(?: (?:lost|missing))?(?:{DASH}|[\]) ])*+"
)
_OURS = re.compile(LETTER)
_LATIN_WORD = re.compile(r"\b(?!ca?(?:\b|\d)|circa|vac|litt?\b|letters?\b|chars?\b)[a-z]+", re.IGNORECASE)


@dataclass(frozen=True)
class TextLine:
    """The part of a line that is text: without its number and the blanks around it."""

    start: int
    end: int
    hyphenated: bool


def read_lines(text: str, draft: Draft) -> list[TextLine]:
    """Note the lines on the draft, and return those that hold text."""
    lines, labels = [], []
    for found in _LINE.finditer(text):
        draft.role[found.end()] = Role.LINE_BREAK
        left = _LEFT_NUMBER.match(text, *found.span())
        assert left  # every part of the pattern is optional
        start, end = left.end(), found.start() + len(found[0].rstrip())
        if start >= end:
            draft.role[found.start() : found.end()] = Role.SPACE
            continue
        if _LOST_LINES.fullmatch(text, start, end):
            draft.role[found.start() : found.end()] = Role.SPACE
            draft.gaps.append(Gap(start, end, Extent("lines")))
            labels.append((found.start(), left[1], False))
            continue
        if not _OURS.search(text, start, end) and _LATIN_WORD.search(text, start, end):
            # A heading is not text, whatever dots and brackets it has. Its letters still count against the language.
            role = draft.role[found.start() : found.end()]
            role[role != Role.LATIN] = Role.SPACE
            continue
        draft.role[found.start() : start] = Role.SPACE
        right = _RIGHT_NUMBER.search(text, max(start, end - 20), end)
        if right and not re.search(r"\[[^\]]{0,12}$", text[max(start, right.start() - 13) : right.start()].rstrip()):
            draft.role[right.start() : end] = Role.SPACE
            end = start + len(text[start : right.start()].rstrip())
        else:
            right = None
        hyphen = _HYPHEN.search(text, max(start, end - 6), end)
        if hyphen:
            draft.role[hyphen.start()] = Role.HYPHEN
        lines.append(TextLine(start, end, bool(hyphen)))
        labels.append((found.start(), left[1] or (right[1] if right else None), True))
    draft.lines = _numbered(labels)
    return lines


def _numbered(labels: list[tuple[int, str | None, bool]]) -> list[Line]:
    """Editions number every fifth line; the others are counted from there. Rows of dashes do not count."""
    number = 0
    for before, (_, label, _) in enumerate(entry for entry in labels if entry[2]):
        if label:
            number = max(0, _number_in(label) - before - 1)
            break
    lines = []
    for start, label, counts in labels:
        number = _number_in(label) if label else number + counts
        lines.append(Line(label or str(number), start))
    return lines


def _number_in(label: str) -> int:
    return int(re.findall(r"\d+", label)[-1])
