"""The lines of an edition: their numbers, headings, hyphens, and rows that stand for lost lines."""

import re
from dataclasses import dataclass
from itertools import groupby

from kalamos.formats.leiden.gaps import ANY_LETTER, DASH, LETTER, MARK
from kalamos.text.document import Extent, Gap, Line
from kalamos.text.draft import Draft, Role
from kalamos.text.places import Locus, is_heading

# A longer Latin line is a title or a note, and a page that it names is that of a book.
LONGEST_HEADING = 24
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
LABEL = r"\d{1,6}(?:[/,.:]\d{1,6})?[a-z′']?"
# A dot after the number is part of it only if no other dot follows. A space before an underdot carries that dot.
_LEFT_NUMBER = re.compile(
    rf"(?:[ →↓](?!\u0323))*+(?:\(?({LABEL})(?! lines?\b)(?:\.(?!\.| \.(?: |$))(?:-(?= )(?! -))?|[):])?"
    rf"(?: +(?!\u0323)|(?= |$|[\[\]]|- ?-|{LETTER})))?"
)
_RIGHT_NUMBER = re.compile(rf"(?<= )\(?({LABEL})\)?$")
_IN_BRACKET = re.compile(r"\[[^\]]*$")
# Word has an optional and an unbreakable hyphen of its own, and turns some hyphens into dashes.
_HYPHEN = re.compile(
    rf"(?:[^\W\d]|{MARK}|[\]⟧)}}>⟩⌉⸍.․…/`´⳿\u1dcd\0]|\[(?:ca?\. ?)?\d+)([-‐‑\u00ad⸗¬\x1e\x1f]|(?<=[^\Wς])–)[\]⟧)}}>⟩]*$"
)
_PARAGRAPHOS = re.compile(r"[—―_⸏]{1,4}")
_ROW_OF_DASHES = re.compile(rf"\[? *(?:{DASH} *){{3,}}+\]?")
_ROW_OF_DOTS = re.compile(r"\.(?: +\.){4,}+")
_SAYS_LOST = re.compile(
    r"\b(?:lines?|zeilen?|lignes?)\b.{0,20}\b(?:lost|missing|illegible|fehlen|perdues?)\b"
    r"|\b(?:traces?|vestig|spuren)\b|\blost\.|^\[[^\]]{0,9}\d[^\]]{0,20}\]$",
    re.IGNORECASE,
)
_LATIN_WORD = re.compile(r"\b(?!ca?(?:\b|\d)|circa|litt?\b|letters?\b|chars?\b)[a-z]+", re.IGNORECASE)


@dataclass(frozen=True)
class TextLine:
    """The part of a line that is text: without its number and the blanks around it."""

    start: int
    end: int
    hyphen: int | None


@dataclass(frozen=True)
class _Row:
    start: int
    label: str | None
    counts: bool
    section: int
    """How many headings stand above it."""
    locus: Locus


def read_lines(text: str, draft: Draft) -> list[TextLine]:
    """Note the lines on the draft, and return those that hold text."""
    lines: list[TextLine] = []
    rows, section, locus = [], 0, Locus()
    for found in _LINE.finditer(text):
        draft.role[found.end()] = Role.LINE_BREAK
        if is_heading(found[0]):
            draft.role[found.start() : found.end()] = Role.SPACE
            section, locus = section + 1, locus.after(found[0].strip())
            continue
        left = _LEFT_NUMBER.match(text, *found.span())
        assert left  # every part of the pattern is optional
        label, start, end = left[1], left.end(), found.start() + len(found[0].rstrip(" "))
        content, roles = text[start:end], draft.role[found.start() : found.end()]
        in_latin = not ANY_LETTER.search(content) and _LATIN_WORD.search(content)
        if not content or _PARAGRAPHOS.fullmatch(content):
            roles[:] = Role.SPACE
            rows += [_Row(found.start(), label, True, section, locus)] if label else []
        elif _is_lost(content, numbered=bool(label), in_latin=bool(in_latin)):
            roles[:] = Role.SPACE
            draft.gaps.append(Gap(start, end, Extent("lines")))
            rows.append(_Row(found.start(), label, bool(label), section, locus))
        elif in_latin:
            # A heading is not text, whatever dots and brackets it has. Its letters still count against the language.
            roles[roles != Role.LATIN] = Role.SPACE
            section, locus = section + 1, locus.after(content) if len(content) < LONGEST_HEADING else locus
        else:
            draft.role[found.start() : start] = Role.SPACE
            if right := _right_number(text, draft.source, start, end, str(len(lines) + 1)):
                draft.role[right.start() : end] = Role.SPACE
                label, end = label or right[1], start + len(text[start : right.start()].rstrip(" "))
            hyphen = _HYPHEN.search(text, max(start, end - 14), end)
            if hyphen:
                draft.role[hyphen.start(1)] = Role.HYPHEN
            lines.append(TextLine(start, end, hyphen.start(1) if hyphen else None))
            rows.append(_Row(found.start(), label, True, section, locus))
    draft.lines = _numbered(rows)
    return lines


def _is_lost(content: str, *, numbered: bool, in_latin: bool) -> bool:
    if in_latin:
        return bool(_SAYS_LOST.search(content))
    return bool(_ROW_OF_DASHES.fullmatch(content) or (not numbered and _ROW_OF_DOTS.fullmatch(content)))


def _right_number(text: str, source: str, start: int, end: int, expected: str) -> re.Match[str] | None:
    """A number that ends a line is its label if it is set off from the text, or is the number that is due."""
    number = _RIGHT_NUMBER.search(text, max(start, end - 20), end)
    if not number:
        return None
    before = source[max(start, number.start() - 13) : number.start()]
    set_off = before.endswith(("\t", "  ", "- ")) or number[0].startswith("(")
    return number if (set_off or number[1] == expected) and not _IN_BRACKET.search(before) else None


def _numbered(rows: list[_Row]) -> list[Line]:
    """Editions number every fifth line. The others are counted from there, anew in each column."""
    lines, number, locus = [], 0, Locus()
    for _, group in groupby(rows, lambda row: row.section):
        section = list(group)
        number, locus = number * (section[0].locus == locus), section[0].locus
        for before, row in enumerate(row for row in section if row.counts):
            if row.label:
                number = max(0, _number_in(row.label) - before - 1)
                break
        for row in section:
            number = _number_in(row.label) if row.label else number + row.counts
            lines.append(Line(row.label or str(number), row.start, locus.folio, locus.column))
    return lines


def _number_in(label: str) -> int:
    return int(re.findall(r"\d+", label)[-1])
