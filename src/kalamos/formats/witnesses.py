"""Reads a file of any format for the corpus: its text, and what it says of its date and place."""

import html
import re
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from kalamos.formats import annotated, editions, files, leiden
from kalamos.formats.annotated.markup import element
from kalamos.retrieval.results import Source
from kalamos.text.alphabet import language_of
from kalamos.text.document import Document, Line
from kalamos.text.errors import InputError

ANNOTATED_SUFFIXES = (".conllu", ".tt", ".sgml", ".pipes")
SUFFIXES = (*files.TEXT_SUFFIXES, *ANNOTATED_SUFFIXES)
LONGEST_NOTE = 200

_ANNOTATED = re.compile(r"<norm[\s>]|^\d+\t[^\t\n]++\t[^\t\n]*+\t[^\t\n]*+\t", re.MULTILINE)
_LETTER = re.compile(r"[\u0370-\u03ff\u1f00-\u1fff\u2c80-\u2cff]|&#")
_HEAD, _ENTITY = re.compile(r"^((?:[^\t\n]*+\t){6})\d++\t[^\t\n]*+", re.MULTILINE), re.compile(r"Entity=[^|\s]*")
_READABLE = re.compile(r"(?:[^\W\d_a-zA-Z]|[ .\u0300-\u036f\ufe20-\ufe2f])+")
_YEAR = re.compile(r"-?\d{1,4}")
_HGV = re.compile(r"""<idno type=["']HGV["']>\s*((\d{1,9})[a-z]*)""")
_FIELD = re.compile(r"\b(origDate(?:_notBefore|_notAfter)?|origPlace) ?= ?(?:\"([^\"]*)\"|([^\n]*))")


def read(source: str | bytes, suffix: str, language: str | None = None) -> Document | None:
    """None if it has no Greek or Coptic. Collections have many such files: Latin texts, stubs and notes."""
    if isinstance(source, str):
        if suffix.lower() == ".docx":
            raise InputError("This is not a Word document, or it is damaged. Save it again.")
        if not _LETTER.search(source) and editions.recognise(source) != "beta":
            return None
        if suffix.lower() in ANNOTATED_SUFFIXES or _ANNOTATED.search(source):
            return _from_annotated(source)
    document = editions.read(source, None, language_of(language) if language else None)
    return document if document.languages else None


def _from_annotated(source: str) -> Document:
    """Its lines are not the manuscript's, so it is cited by sentence."""
    # A fault in the annotation says nothing of the text.
    bare = _ENTITY.sub("Entity=", _HEAD.sub(r"\1_\t_", source))
    transcript = annotated.with_sentences(annotated.read(bare, surely_coptic=True), None)
    texts = [
        _balanced("".join(" " * word.begins_group + word.original for word in sentence.words)) + " "
        for sentence in transcript.sentences(transcript.words, transcript.breaks)
    ]
    starts = accumulate(map(len, texts[:-1]), initial=0)
    lines = tuple(Line(str(number), start, unit="sentence") for number, start in enumerate(starts, 1))
    return replace(leiden.read("".join(texts), None), lines=lines)


def _balanced(sentence: str) -> str:
    """Such files often have only one bracket of a pair. It is then taken to reach to the edge of its group."""

    def paired(found: re.Match[str]) -> str:
        inside = re.sub(r"[][]", "", found[0])
        return found[0] if found["text"] else f"[{inside}]" if _READABLE.fullmatch(inside) else "[- - -]"

    sentence = re.sub("[{}]", "", re.sub(r"⟦[^⟦⟧]*⟧|\[\[[^][]*\]\]|[⟦⟧]", "", sentence))
    return re.sub(r"\[[^][]*\]|\[[^][ ]*|[^][ ]*\]|(?P<text>[^][ ]+)", paired, sentence)


def described(source: Source, content: str | bytes, path: Path | None) -> Source:
    if isinstance(content, bytes):
        return source
    source = _with_notes(source, content)
    if path and not source.date and (record := _hgv_record(content, path)):
        return _with_notes(source, record)
    return source


def _with_notes(source: Source, text: str) -> Source:
    fields = {name: quoted or bare for name, quoted, bare in reversed(_FIELD.findall(text))}
    dated, date = _first(text, "origDate")
    earliest, latest = (
        _year(
            fields.get(f"origDate_{side}"),
            *(dated.get(name + end) for name in (side, "when") for end in ("", "-custom")),
        )
        for side in ("notBefore", "notAfter")
    )
    years = "–".join(dict.fromkeys(str(each) for each in (earliest, latest) if each is not None))
    return replace(
        source,
        date=date or _plain(fields.get("origDate", "")) or years,
        earliest=earliest,
        latest=latest,
        origin=_first(text, "origPlace")[1] or _plain(fields.get("origPlace", "")) or source.origin,
    )


def _first(text: str, name: str) -> tuple[dict[str, str], str]:
    """The attributes and the text of the first element of this name."""
    if not (found := re.search(rf"<{name}\b[^<>]*>", text)):
        return {}, ""
    inside = "" if found[0].endswith("/>") else text[found.end() :][: 20 * LONGEST_NOTE].partition(f"</{name}")[0]
    return dict(element(found[0]).attributes), _plain(re.sub(r"<geo>[^<]*|<[^<>]*>", " ", inside))


def _plain(text: str) -> str:
    return " ".join(html.unescape(text).split())[:LONGEST_NOTE]


def _year(*values: str | None) -> int | None:
    return next((int(found[0]) for each in values if each and (found := _YEAR.match(each.strip()))), None)


def _hgv_record(text: str, path: Path) -> str | None:
    """In a clone of idp.data, the date and place of a papyrus stand in a file of their own."""
    if not (found := _HGV.search(text)):
        return None
    for folder in (parent / "HGV_meta_EpiDoc" for parent in path.parents):
        for thousand in {(int(found[2]) + extra) // 1000 for extra in (999, 1000)}:
            with suppress(InputError):
                return files.read_text(folder / f"HGV{thousand}" / f"{found[1]}.xml")
    return None
