"""Converts a text to another format, and says what that format cannot keep."""

from collections.abc import Iterator

from rapidfuzz.distance import Indel

from kalamos.formats import betacode, editions
from kalamos.formats.output import Output, placed
from kalamos.formats.tagged import from_leiden, plus_writer, tei_reader, tei_writer
from kalamos.formats.tagged.printer import Printer
from kalamos.formats.tagged.tree import Lost, Node, Text
from kalamos.text.alphabet import GAP, JOINED, Language
from kalamos.text.document import Document, State
from kalamos.text.errors import InputError, NotationError


def convert(source: str | bytes, form: str, to: str, language: Language | None, title: str) -> Output:
    text, origin, printer = editions.printed(source, form)
    try:
        document = editions.read_printed(text, origin, printer, language)
    except InputError as error:
        # Markup can be converted whatever its language.
        if isinstance(error, NotationError) or not printer or not text:
            raise
        document = None
    if to == form and (form != "epidoc" or "TEI" in str(source)):
        return Output(source)
    typed = origin.typed if origin else text
    root = origin.tree if origin else None
    lost = list(_beside_the_edition(root)) if root else []
    content: str | bytes
    if form == "docx":
        lost.append(Lost("the formatting and notes of the Word document", 0))
    if root and printer and not printer.typed_signs and to in ("epidoc", "leiden+"):
        content, more = _tagged(_whole(tei_reader.edition(root), document), to, title)
        lost += more
    else:
        with editions.placing(origin):
            content, more = _from_printed(text, printer, document, to, title)
        lost += [Lost(each.what, origin.span(each.at, each.at + 1)[0]) for each in more] if origin else more
        lost += printer.lost if printer else []
    if document:
        lost += _differences(document, content, to)
    return Output(content, placed(lost, typed))


def _beside_the_edition(root: Node) -> Iterator[Lost]:
    edition = tei_reader.edition(root)
    inside = set(edition.walk())
    for each in root.walk():
        if each not in inside and each.name in ("teiHeader", "div", "facsimile", "front", "back", "!--"):
            inside.update(each.walk())
            kind = {"teiHeader": "the header", "!--": "a comment"}.get(each.name)
            yield Lost(
                kind or f"the {each.get('subtype') or each.get('type') or each.name} beside the edition", each.start
            )


def _whole(edition: Node, document: Document | None) -> Node:
    """A piece of an edition, with the division and the block that it needs around it."""
    if edition.elements and all(each.get("type") == "edition" for each in edition.elements):
        return edition
    parts: list[Node | Text] = [
        child
        for each in edition.children
        for child in (each.children if _is(each, "body") else [each])  # type: ignore[union-attr]
    ]
    if not any(_is(each, "div", "ab", "p", "lg") for each in parts):
        parts = [Node("ab", {}, parts)]
    said = {"xml:lang": document.language.code if document else "la", "type": "edition", "xml:space": "preserve"}
    return Node("_", {}, [Node("div", said, parts)])


def _is(child: Node | Text, *names: str) -> bool:
    return isinstance(child, Node) and child.name in names


def _tagged(edition: Node, to: str, title: str) -> tuple[str, list[Lost]]:
    return plus_writer.write(edition) if to == "leiden+" else (tei_writer.epidoc(edition, title), [])


def _from_printed(
    text: str, printer: Printer | None, document: Document | None, to: str, title: str
) -> tuple[str | bytes, list[Lost]]:
    text += "\n" * bool(printer)
    if to in ("epidoc", "leiden+"):
        return _tagged(from_leiden.read(text, document.language.code if document else "la"), to, title)
    if to == "scriptorium":
        return tei_writer.scriptorium(text, title), []
    if to == "docx":
        from kalamos.formats import word

        return word.new(text), []
    return betacode.encode(text) if to == "beta" else (text, [])


def _differences(document: Document, content: str | bytes, to: str) -> Iterator[Lost]:
    """The result is read again, so that nothing changes unsaid."""
    try:
        again = _entries(editions.read(content, to, document.language if len(document.languages) == 1 else None))
    except InputError as error:
        yield Lost(f"a form that Kalamos can read again (in the result, {str(error).rstrip('.')})", 0)
        return
    entries, numbers = _entries(document), dict[object, int]()
    rows = ([numbers.setdefault(each, len(numbers)) for each in row] for row in (entries, again))
    for change in Indel.opcodes(*rows):
        if change.tag == "delete" or (change.tag == "insert" and len(again) > len(entries)):
            at = min(change.src_start, len(entries) - 1)
            what = "the exact extent or traces of a gap" if document.letter[at] == GAP else "a letter's sign or spacing"
            yield Lost(what, document.span(int(document.start[at]), int(document.end[at]))[0])


def _entries(document: Document) -> list[object]:
    gaps, is_gap = iter(document.gaps), document.letter == GAP
    state = document.state % State.NUMERAL.value  # only the states that print has brackets for
    joined = document.boundary[:-1] == JOINED
    joined[1:] &= ~is_gap[:-1]
    return [
        (gap.extent, gap.illegible and gap.extent.kind != "lines", gap.traces)
        if letter == GAP and (gap := next(gaps))
        else (letter, *rest)
        for letter, *rest in zip(
            *(each.tolist() for each in (document.letter, document.marks, state, joined)), strict=True
        )
    ]
