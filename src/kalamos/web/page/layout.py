"""What the page needs to set a text in its lines."""

import re
from dataclasses import dataclass, field
from typing import Literal

from kalamos.formats import annotated, editions
from kalamos.formats.leiden.lines import read_lines
from kalamos.text.alphabet import GAP, LANGUAGES
from kalamos.text.document import Document, Extent, Trace
from kalamos.text.draft import Draft
from kalamos.text.errors import InputError
from kalamos.web.answers import Problem, problem
from kalamos.web.page.edition import Edition

_ROW = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_BLANK = re.compile(r"[\t\u00a0\u2000-\u200a\u202f\u205f\u3000\ufeff]")
_MAY_BE_ANNOTATED = re.compile(r"\t[^\t\n]*\t[^\t\n]*\t|<norm[\s>]|\|[^\n]*_|_[^\n]*\|")


@dataclass(frozen=True)
class Row:
    start: int
    end: int
    label: str
    kind: Literal["text", "lost", "heading"]


@dataclass(frozen=True)
class Hole:
    number: int
    start: int
    end: int
    line: str
    place: str
    language: str
    extent: Extent
    traces: tuple[Trace, ...]


@dataclass(frozen=True)
class Layout:
    form: str
    typed: str
    """The text of the file."""
    problem: Problem | None = None
    """Why only the annotator can be tried on it."""
    source: str = ""
    """In printed Leiden."""
    languages: list[str] = field(default_factory=list)
    """The main one first."""
    rows: list[Row] = field(default_factory=list)
    gaps: list[Hole] = field(default_factory=list)


def lay_out(edition: Edition) -> Layout:
    file = edition.file
    if not edition.work.source_format and isinstance(file, str) and _is_annotated(file):
        said = "This file is annotated already, so it opens under Annotate. Export it as TEI for the other tasks."
        return Layout("annotated", file, Problem(said), languages=["cop"])
    try:
        document = edition.plain
    except InputError as error:
        form = edition.work.source_format or editions.recognise(file)
        return Layout(form, file if isinstance(file, str) else editions.printed(file, "docx")[0], problem(error)[0])
    scripts = document.script[document.letter == GAP].tolist()
    gaps = [
        Hole(number, gap.start, gap.end, line.label, line.citation, LANGUAGES[script].code, gap.extent, gap.traces)
        for number, (gap, script) in enumerate(zip(document.gaps, scripts, strict=True), 1)
        for line in [document.line_at(gap.start)]
    ]
    languages = list(dict.fromkeys(each.code for each in (document.language, *document.languages)))
    return Layout(document.form, document.typed, None, document.source, languages, rows(document), gaps)


def _is_annotated(file: str) -> bool:
    """CoNLL-U, SGML and pipes are formats of the annotator alone."""
    if not _MAY_BE_ANNOTATED.search(file) or ("<norm" not in file and editions.recognise(file) != "leiden"):
        return False
    try:
        return bool(annotated.read(file).words)
    except InputError:
        return False


def rows(document: Document) -> list[Row]:
    """A row of text is given without its number."""
    source, found = document.source, []
    lines = iter(read_lines(_BLANK.sub(" ", source), Draft(source)))
    line, gaps = next(lines, None), iter(document.gaps)
    gap = next(gaps, None)
    for row in _ROW.finditer(source):
        own = []
        while gap and gap.start <= row.end():
            own.append(gap)
            gap = next(gaps, None)
        label = document.line_at(row.start()).label if document.lines else ""
        if line and line.start <= row.end():
            start, end = min([line.start, *(g.start for g in own)]), max([line.end, *(g.end for g in own)])
            found.append(Row(start, end, label, "text"))
            line = next(lines, None)
        elif own:
            found.append(Row(own[0].start, max(own[-1].end, row.end()), "", "lost"))
        elif row[0].strip():
            found.append(Row(*row.span(), "", "heading"))
    return found
