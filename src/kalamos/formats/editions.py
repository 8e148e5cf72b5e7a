"""Recognises the format of a text, and reads it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

import numpy as np

from kalamos.formats import betacode, files, leiden
from kalamos.formats.tagged import plus_reader, tei_reader
from kalamos.formats.tagged.printer import Printer
from kalamos.text.alphabet import Language
from kalamos.text.document import Document
from kalamos.text.errors import InputError, NotationError
from kalamos.text.origin import TAGGED, Origin

FORMATS = ("leiden", "leiden+", "epidoc", "scriptorium", "beta", "docx")
LONGEST_PIECE = 200
MOST_BARE_BRACKETS = 10_000

# Leiden has angle brackets too, and a stray <i> does not make XML of it.
_XML = re.compile(
    r"""\A[\s\ufeff]*<(?:[?!]|[A-Za-z][\w:]*\s+[\w:]+\s*=|(?P<root>[A-Za-z][\w:]*)>(?=[\s\S]*</(?P=root)>\s*\Z))"""
    r"|<(?:TEI|div|ab|lb|gap|supplied|unclear|expan|choice|app|subst|surplus|del|add|hi|num|phr|w)[\s/>]"
)
_ONLY_PLUS = re.compile(r"<[SD]=\.|<=|<:|<#")
# Signs that mean something else in Leiden+: a line run on, an abbreviation, a count of dots.
_RATHER_PLUS = re.compile(
    r"\(\||(?<!\S)\|_|^[^\S\n]*+\d\w*\.- (?!-)|\([^\s()]*\([^\s()]+\)[^\s()]*\)|\(¨\)"
    r"|(?:[^\W\dς]|[\]\u0300-\u036f])\.(?:\?|\d+(?:[^\W\d]|[\[.]))| ca\.\d+ [^\W\d]"
    r"|\s\.(?:\d+|\?)(?:\s|$|[^\W\d]|\[)",
    re.MULTILINE,
)
_ONLY_PRINTED = re.compile(r"\[(?:\. ?\.|- ?-|\d|…)|[^\W\d]-\s*$", re.MULTILINE)
_NO_GREEK = re.compile(
    r"^[^\u0370-\u03ff\u1f00-\u1fff\u2c80-\u2cff\n<]*$|(?<![A-Za-z])(?!(?<= )ca\.\d+ [^\W\d])[A-Za-z][A-Za-z.]*\.[\d?]",
    re.MULTILINE,
)
_PRIVATE = re.compile(r"[\ud800-\uf8ff\ufffd]")


def recognise(source: str | bytes) -> str:
    if isinstance(source, bytes):
        return "docx"
    if _XML.search(source):
        return "scriptorium" if re.search(r"<(?:\w+:)?phr[\s>]", source) else "epidoc"
    if betacode.is_beta_code(source):
        return "beta"
    # A whole text in Leiden+ numbers every line. Without that, these may be the numbers of verses or footnotes.
    may_be = len(source) < LONGEST_PIECE or re.search(r"^[^\S\n]*+\d\w*\.-? ", source, re.MULTILINE)
    likely = may_be and not _ONLY_PRINTED.search(source) and _RATHER_PLUS.search(_NO_GREEK.sub("", source))
    return "leiden+" if likely or _ONLY_PLUS.search(source) else "leiden"


def checked(form: str) -> str:
    if form not in FORMATS:
        raise InputError(f"There is no format “{form}”. Choose from {', '.join(FORMATS)}.")
    return form


@contextmanager
def placing(origin: Origin | None) -> Iterator[None]:
    """Faults that are found in the printed text get their place in the file."""
    try:
        yield
    except NotationError as error:
        if origin is None:
            raise
        at = origin.span(error.offset, min(error.offset + 1, len(origin.spans)))[0]
        raise NotationError(error.problem, origin.typed, at) from error


def printed(source: str | bytes, form: str, *, scribal: bool = False) -> tuple[str, Origin | None, Printer | None]:
    """The text in printed Leiden, and where it comes from."""
    files.check_size(len(source), "The text")
    if isinstance(source, bytes) != (form == "docx"):
        raise InputError(f"This is {'not ' * (form == 'docx')}a Word document. Leave the format unset.")
    if isinstance(source, bytes):
        from kalamos.formats import word

        text = word.read(source)
        return text, Origin(form, text, np.add.outer(np.arange(len(text)), np.arange(2)), source), None
    if form == "leiden":
        return source, None, None
    root = (plus_reader if form == "leiden+" else tei_reader).read(source) if form in TAGGED else None
    printer = Printer(tei_reader.edition(root), source, scribal=scribal) if root else None
    text, spans = (printer.page.text, printer.page.spans) if printer else betacode.decode(source)
    return (
        text,
        Origin(form, source, np.fromiter(chain.from_iterable(spans), np.int32).reshape(-1, 2), tree=root),
        printer,
    )


def read(source: str | bytes, form: str | None = None, language: Language | None = None) -> Document:
    """Without a `form`, it is recognised. Only a Word document is bytes."""
    return read_printed(*printed(source, checked(form) if form else recognise(source)), language)


def read_printed(text: str, origin: Origin | None, printer: Printer | None, language: Language | None) -> Document:
    with placing(origin):
        check_characters(text)
        _check_brackets(text)
        if printer and not text:
            raise InputError("The file has no text in its edition. Kalamos reads no translation or commentary.")
        document = (
            printer.page.document(language, typed_signs=printer.typed_signs) if printer else leiden.read(text, language)
        )
    return replace(document, origin=origin)


def as_the_scribe_wrote(document: Document) -> Document:
    if not document.is_tagged:
        return document
    language = document.language if len(document.languages) == 1 else None
    return read_printed(*printed(document.typed, document.form, scribal=True), language)


def _check_brackets(text: str) -> None:
    """Each may open a gap, and so many gaps with no text to go on would be worked at for days."""
    count = sum(map(text.count, "[(<{⟦⟨"))
    if count > MOST_BARE_BRACKETS and count > sum(map(str.isalpha, text)):
        problem = f"The text has more brackets than letters, and over the limit of {MOST_BARE_BRACKETS:,} for that."
        raise files.TooLargeError(f"{problem} Check that it is the right file.")


def check_characters(text: str) -> None:
    if found := _PRIVATE.search(text):
        cause = (
            "was lost when the file was decoded" if not "\ue000" <= found[0] <= "\uf8ff" else "belongs to a legacy font"
        )
        problem = f"the character U+{ord(found[0]):04X} {cause}, and has no meaning in Unicode. Type it again."
        raise NotationError(problem, text, found.start())
