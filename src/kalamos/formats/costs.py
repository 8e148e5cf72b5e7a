"""Tables of costs, and lists of miscopied words, as CSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kalamos.emendation.changes import BEGINS, ENDS
from kalamos.emendation.learning import Slip
from kalamos.text.alphabet import COPTIC, GREEK, Language
from kalamos.text.errors import InputError

FORMAT = 1
_HEADING = "# Kalamos costs, format "


@dataclass(frozen=True)
class _Row:
    line: int
    intended: str
    written: str
    number: str


def language_of_table(text: str) -> Language:
    return COPTIC if re.search(r"[\u03e2-\u03ef\u2c80-\u2cef]", text) else GREEK


def write_rules(rules: Mapping[tuple[str, str], float]) -> str:
    lines = (f"{intended},{written},{probability:g}\n" for (intended, written), probability in rules.items())
    return f"{_HEADING}{FORMAT}\nintended,written,probability\n" + "".join(lines)


def read_rules(text: str) -> dict[tuple[str, str], float]:
    if (stated := re.match(rf'[\ufeff"]*{_HEADING}(\d+)', text)) and stated[1] != str(FORMAT):
        raise InputError(f"line 1: this table is of a later format than {FORMAT}. Upgrade Kalamos.")
    rules = {}
    for row in _rows(text, "probability", BEGINS + ENDS, needed=True):
        if not re.fullmatch(r"\d*[.,]?\d+(?:[eE]-?\d+)?", row.number):
            raise InputError(f"line {row.line}: “{row.number}” is not a number. Write a probability, such as 0.05.")
        if not 0 < (probability := float(row.number.replace(",", "."))) <= 1:
            raise InputError(f"line {row.line}: give a probability above 0 and at most 1.")
        intended, written = (re.fullmatch(r"(\^?)[^^$]*(\$?)", side) for side in (row.intended, row.written))
        if not (intended and written) or intended.groups() != written.groups():
            raise InputError(f"line {row.line}: put {BEGINS} first and {ENDS} last, on both sides or on neither.")
        if row.intended == row.written:
            raise InputError(f"line {row.line}: both sides have the same letters, and marks do not count. Remove it.")
        rules[row.intended, row.written] = probability
    return rules


def read_slips(text: str) -> list[Slip]:
    slips = []
    for row in _rows(text, "count", "", needed=False):
        if not (row.intended and row.written and re.fullmatch(r"(?:[1-9]\d{0,8})?", row.number)):
            raise InputError(
                f"line {row.line}: give both words and, if you count them, a whole number in digits alone."
            )
        if row.intended != row.written:
            slips.append(Slip(row.intended, row.written, int(row.number or 1)))
    return slips


def _cells(text: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are neither empty nor comments, each with the line on which it begins."""
    # Spreadsheets part cells with whichever of these their language uses.
    heading = next((line for line in text.splitlines() if "intended" in line.lower() and line[:1] != "#"), "")
    rows, line = (
        csv.reader(
            io.StringIO(text.lstrip("\ufeff"), newline=None), delimiter=max(",;\t", key=heading.count), strict=True
        ),
        1,
    )
    try:
        for row in rows:
            if "".join(row).strip() and not row[0].startswith(("#", "sep=")):
                yield line, [cell.strip() for cell in row]
            line = rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: a quotation mark here is never closed, or is in mid-cell. Mend it.") from error


def _rows(text: str, number: str, signs: str, *, needed: bool) -> Iterator[_Row]:
    language, rows = language_of_table(text), list(_cells(text))
    names = [name.lower().removesuffix("s") for name in (rows[0][1] if rows else [])]
    if len(rows) < 2 or not {"intended", "written", *[number] * needed} <= set(names):
        raise InputError(f"Give a first row that names the columns intended, written and {number}, and then the rows.")
    for line, row in rows[1:]:
        if any(row[len(names) :]):
            raise InputError(
                f"line {line}: there are more cells than columns. Remove one, or write a point for a comma."
            )
        cells = dict(zip(names, row, strict=False))
        intended, written = (_bare(cells.get(name, ""), language, signs, line) for name in ("intended", "written"))
        yield _Row(line, intended, written, cells.get(number, ""))


def _bare(typed: str, language: Language, signs: str, line: int) -> str:
    if not typed.strip(language.alphabet + signs):
        return typed
    letters = [each for each in typed if each not in language.marks and unicodedata.category(each) not in ("Mn", "Cf")]
    bare = [each if each in signs else language.bare(each) for each in letters]
    if None in bare:
        odd = letters[bare.index(None)]
        problem = f"“{odd if odd.isprintable() else f'U+{ord(odd):04X}'}” is not a letter of {language.name}"
        raise InputError(f"line {line}: {problem}. Give one word to a cell, and one language to a file.")
    return "".join(filter(None, bare))
