"""Word documents: the text of their paragraphs, and proposals written in as tracked changes with comments."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import count
from typing import Any

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.run import Run

from kalamos.formats import files
from kalamos.formats.tagged.tei_writer import NOT_XML
from kalamos.text.errors import InputError
from kalamos.text.origin import Edit

AUTHOR = "Kalamos"
_SIGNS = {"w:tab": "\t", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "\u2011", "w:softHyphen": "\u00ad"}
_CHARACTERS = {qn(tag): character for tag, character in _SIGNS.items()}
# What is deleted or moved away is not text any more, and a text box stands beside the text.
_ASIDE = {qn(tag) for tag in ("w:del", "w:moveFrom", "w:txbxContent")}
_PARAGRAPH, _RUN, _CELL, _TEXT, _SYMBOL = map(qn, ("w:p", "w:r", "w:tc", "w:t", "w:sym"))
_VANISH = f"{qn('w:rPr')}/{qn('w:vanish')}"


def _unpacked(package: bytes) -> io.BytesIO:
    """The same archive, uncompressed. No part is unpacked beyond the size that it states, which may be a lie."""
    with zipfile.ZipFile(io.BytesIO(package)) as archive, zipfile.ZipFile(copy := io.BytesIO(), "w") as plain:
        files.check_size(sum(each.file_size for each in archive.infolist()), "The unpacked file")
        for each in map(archive.getinfo, dict.fromkeys(archive.namelist())):
            if each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("Word has no other compression, and no other can be stopped in time")
            with archive.open(each) as part:
                plain.writestr(each.filename, part.read(each.file_size))
    return copy


def _open(package: bytes) -> tuple[Any, list[tuple[Any, str]]]:
    """The document and its pieces."""
    try:
        document = docx.Document(_unpacked(package))
        return document, list(_pieces(document))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the errors of zipfile, lxml and python-docx have no narrower base
        raise InputError("This is not a Word document, or it is damaged. Save it again as .docx.") from error


def _live(parent: Any, tag: str) -> Iterator[Any]:
    for child in parent:
        if child.tag == tag:
            yield child
        elif child.tag not in _ASIDE:
            yield from _live(child, tag)


def _pieces(document: Any) -> Iterator[tuple[Any, str]]:
    """Each part of a run with its text, and None with the end of each paragraph."""
    for paragraph in _live(document.element.body, _PARAGRAPH):
        for run in _live(paragraph, _RUN):
            hidden = any(each.get(qn("w:val")) is None for each in run.iterfind(_VANISH))
            for part in () if hidden else run:
                if part.tag == _SYMBOL:
                    yield part, chr(int(part.get(qn("w:char")), 16))
                elif text := part.text if part.tag == _TEXT else _CHARACTERS.get(part.tag):
                    yield part, text
        # A row of a table is one line, since editors keep line numbers in a column of their own.
        cell = paragraph.getparent()
        ends_cell = cell.tag == _CELL and next(paragraph.itersiblings(_PARAGRAPH), None) is None
        yield (None, "\t") if ends_cell and next(cell.itersiblings(_CELL), None) is not None else (None, "\n")


def read(package: bytes) -> str:
    return "".join(text for _, text in _open(package)[1])


def _saved(document: Any) -> bytes:
    document.save(file := io.BytesIO())
    return file.getvalue()


def new(text: str) -> bytes:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    # python-docx would look through all paragraphs for the end of the body, each time.
    end = document.add_paragraph()
    for line in text.splitlines():
        end.insert_paragraph_before(NOT_XML.sub("", line))
    document.element.body.remove(end._element)
    return _saved(document)


def write(package: bytes, edits: Sequence[Edit]) -> bytes:
    """Rejecting the changes gives the document back. No edit may take in the end of a paragraph."""
    if not edits:
        return package
    (document, parts), pieces, at = _open(package), [], 0
    for part, text in parts:
        pieces += [(at, at + len(text), part)] * (part is not None)
        at += len(text)
    taken = [int(each) for each in document.element.xpath("//@w:id") if each.isdecimal()]
    numbers = count(max(taken, default=0) + len(edits) + 1)

    def tracked(tag: str) -> Any:
        return OxmlElement(tag, {qn("w:id"): str(next(numbers)), qn("w:author"): AUTHOR})

    # From the end, so that each piece still begins where it did.
    for edit in sorted(edits, key=lambda each: (each.start, each.end), reverse=True):
        while len(pieces) > 1 and pieces[-1][0] >= max(edit.end, 1) and not _begins(pieces, edit):
            pieces.pop()
        last = _cut(pieces[-1][2], edit.end - pieces[-1][0])
        inserted = _like(last)
        Run(inserted, document).text = edit.text
        insertion = tracked("w:ins")
        insertion.append(inserted)
        _put_after(last, insertion, tracked) if edit.end > pieces[-1][0] else last.addprevious(insertion)
        while edit.start < edit.end and pieces and pieces[-1][1] > edit.start:
            start, _, part = pieces.pop()
            run = _alone(part)
            if start < edit.start:
                run = _cut(part, edit.start - start).getnext()
                pieces.append((start, edit.start, part))
            run.addprevious(deletion := tracked("w:del"))
            deletion.append(run)
            for text in run.findall(qn("w:t")):
                text.tag = qn("w:delText")
        if edit.note:
            document.add_comment(Run(inserted, document), edit.note, author=AUTHOR, initials="K")
    return _saved(document)


def _begins(pieces: Sequence[tuple[int, int, Any]], edit: Edit) -> bool:
    """Whether an edit puts text in before the last piece, at the beginning of its paragraph."""
    return pieces[-1][0] == edit.start == edit.end > pieces[-2][1]


def _like(run: Any) -> Any:
    """An empty run with the same formatting."""
    empty = OxmlElement("w:r")
    empty.extend(map(deepcopy, run.findall(qn("w:rPr"))))
    return empty


def _alone(part: Any) -> Any:
    """The run of a part, with whatever else it had moved to runs beside it."""
    run = part.getparent()
    before = [each for each in part.itersiblings(preceding=True) if each.tag != qn("w:rPr")][::-1]
    for others, put in ((before, run.addprevious), (list(part.itersiblings()), run.addnext)):
        if others:
            put(beside := _like(run))
            beside.extend(others)
    return run


def _cut(part: Any, size: int) -> Any:
    """The run that has the first characters of a part. Any others go to a run after it."""
    run = _alone(part)
    if part.tag == qn("w:t") and 0 < size < len(part.text):
        part.set(qn("xml:space"), "preserve")
        run.addnext(rest := _like(run))
        rest.append(tail := deepcopy(part))
        part.text, tail.text = part.text[:size], part.text[size:]
    return run


def _put_after(run: Any, insertion: Any, tracked: Any) -> None:
    """An insertion cannot stand in someone else's, so that one is parted."""
    outer = run.getparent()
    if outer.tag != qn("w:ins"):
        run.addnext(insertion)
        return
    if later := list(run.itersiblings()):
        outer.addnext(rest := tracked("w:ins"))
        rest.attrib.update({key: value for key, value in outer.attrib.items() if key != qn("w:id")})
        rest.extend(later)
    outer.addnext(insertion)
