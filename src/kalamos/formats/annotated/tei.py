"""Writes TEI in SCRIPTORIUM's style: `s`, `phr`, `w` and `m`, with trees and entities standing off in each `s`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from kalamos.formats.annotated.languages import XML_CODES
from kalamos.formats.annotated.markup import Element, element, escape, open_tag, partners, unescape
from kalamos.formats.annotated.sgml import kept_attributes
from kalamos.formats.annotated.weave import Edge, Span, identifiers, weave
from kalamos.formats.tagged.tei_writer import NOT_XML
from kalamos.text.analysis import Sentence
from kalamos.text.transcript import Transcript

_MILESTONES = ("lb", "cb", "pb", "milestone")
_SENTENCE, _GROUP, _WORD, _MORPH = (0,), (1,), (2,), (3,)
_FRAME = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader>
<fileDesc>
<titleStmt>
<title>{title}</title>
<respStmt><resp>automatic annotation</resp><name>{maker}</name></respStmt>
</titleStmt>
<publicationStmt><p/></publicationStmt>
{notes}<sourceDesc><p/></sourceDesc>
</fileDesc>
</teiHeader>
<text xml:lang="cop">
<body>
{body}</body>
</text>
</TEI>
"""


@dataclass
class _Open:
    """An element of the editor's that is open, and the offset at which it ends."""

    tag: Element
    end: int
    parts: int = 0


class _Writer:
    """Where one of the editor's elements would cross a word, group or sentence, it is written in parts."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.stack: list[_Open | Span] = []
        self.paused: list[_Open] = []

    def add(self, text: str) -> None:
        in_group = any(isinstance(each, Span) and each.depth >= _GROUP for each in self.stack)
        self.parts.append(text if in_group else text + "\n")

    def resume(self, beyond: int = -1) -> None:
        while self.paused and self.paused[-1].end >= beyond:
            each = self.paused.pop()
            kept = {key: value for key, value in each.tag.attributes.items() if not (each.parts and key == "xml:id")}
            self.add(open_tag(each.tag.name, dict(kept)))
            self.stack.append(each)
            each.parts += 1

    def pause_top(self) -> None:
        top = self.stack.pop()
        assert isinstance(top, _Open)
        self.add(f"</{top.tag.name}>")
        self.paused.append(top)

    def edge(self, edge: Edge) -> None:
        if edge.opens:
            self.resume(edge.span.end)
            while any(each.end < edge.span.end for each in self._above_ours()):
                self.pause_top()
            self.stack.append(edge.span)
            self.add(edge.span.opening)
        else:
            while self.stack[-1] is not edge.span:
                self.pause_top()
            self.stack.pop()
            self.add(edge.span.closing)

    def close(self, opened: _Open) -> None:
        while any(each is opened for each in self._above_ours()):
            self.pause_top()
        self.paused = [each for each in self.paused if each is not opened]

    def _above_ours(self) -> Iterator[_Open]:
        for each in reversed(self.stack):
            if isinstance(each, Span):
                return
            yield each


def write(transcript: Transcript, sentences: Sequence[Sentence], *, title: str, maker: str) -> str:
    markup, spans = transcript.markup, list[Span]()
    prefixes = {"xml", "xmlns", *re.findall(r"xmlns:([\w.-]+)", "".join(each.tag for each in markup))}
    partner, tags = partners(markup), [_as_tei(element(each.tag), prefixes) for each in markup]
    framed = any(tag.name == "TEI" for tag in tags)
    # The editor's own sentence elements give way to ours, which take their attributes.
    own = {at: tag.attributes for at, tag in enumerate(tags) if tag.name == "s" and at in partner}
    waiting = [at for at in own if partner[at] > at][::-1]
    for sentence, names in zip(sentences, identifiers(transcript, sentences), strict=True):
        attributes: dict[str, str] = {}
        while waiting and markup[waiting[-1]].at < sentence.words[-1].end:
            for key, value in own[waiting.pop()].items():
                attributes[key] = (
                    f"{attributes[key]} {value}" if key in attributes and ":" not in key else attributes.get(key, value)
                )
        spans += _spans(sentence, names, attributes)
    if not framed:
        own |= {at: tag.attributes for at, tag in enumerate(tags) if tag.name in ("meta", "text", "body")}
    writer, opened = _Writer(), dict[int, _Open]()
    for event in weave(transcript, sentences, spans):
        if isinstance(event, Edge):
            writer.edge(event)
        elif isinstance(event, str):
            writer.resume()
            writer.add(escape(event))
        elif event in opened:
            writer.close(opened.pop(event))
        elif (tag := tags[event]).kind == "whole":
            if framed or not markup[event].tag.startswith(("<?xml ", "<!DOCTYPE")):
                writer.add(markup[event].tag if framed else _well_formed(markup[event].tag))
        elif tag.kind != "close" and event not in own:
            writer.resume()
            if event in partner and tag.name not in _MILESTONES:
                opened[partner[event]] = _Open(tag, markup[partner[event]].at)
                writer.paused.append(opened[partner[event]])
                writer.resume()
            else:
                writer.add(open_tag(tag.name, dict(tag.attributes), "/>"))
    body = "".join(writer.parts)
    if framed:
        return NOT_XML.sub("", body)
    in_blocks = any(tag.name in ("p", "ab", "div") and at in partner for at, tag in enumerate(tags))
    said = [item for tag in tags if tag.name == "meta" for item in tag.attributes.items()]
    notes = "".join(f"{open_tag('note', {'type': key})}{escape(value)}</note>\n" for key, value in said)
    whole = _FRAME.format(
        title=escape(dict(said).get("title", title)),
        maker=escape(maker),
        notes=notes and f"<notesStmt>\n{notes}</notesStmt>\n",
        body=body if in_blocks else f"<p>\n{body}</p>\n",
    )
    return NOT_XML.sub("", whole)


def _as_tei(tag: Element, prefixes: set[str]) -> Element:
    """TT SGML gives each span an attribute of its own name: `<hi rend="red">` is `<hi_rend hi_rend="red">` there."""

    def bound(name: str) -> str:
        return name if name.partition(":")[0] in prefixes else name.replace(":", "_")

    attributes = {bound(key): value for key, value in tag.attributes.items() if key != tag.name}
    name, _, attribute = tag.name.partition("_")
    if (value := tag.attributes.get(tag.name)) is None:
        return Element("s" if tag.name == "translation" else bound(tag.name), tag.kind, attributes)
    if tag.name == "translation":
        return Element("s", tag.kind, {"style": value})
    if name in (*_MILESTONES, "hi", "gap", "supplied", "unclear", "p", "div"):
        return Element(name, tag.kind, {attribute.replace("xml_", "xml:") or "n": value, **attributes})
    if tag.name.endswith("_n") or name in ("verse", "chapter"):
        return Element("milestone", tag.kind, {"unit": bound(tag.name.removesuffix("_n")), "n": value, **attributes})
    return Element("seg", tag.kind, {"type": bound(tag.name), "n": value, **attributes})


def _well_formed(aside: str) -> str:
    """What is not XML as it stands is kept as the text of a note."""
    try:
        ElementTree.fromstring(f"<note>{aside}</note>")
    except ElementTree.ParseError:
        return f"<note>{escape(unescape(re.sub(r'^<note>|</note>$', '', aside)))}</note>"
    return aside


def _spans(sentence: Sentence, names: list[str], attributes: dict[str, str]) -> Iterator[Span]:
    words = sentence.words

    def pointer(place: int) -> str:
        return f"#{names[place]}"

    def targets(word_at: int) -> str:
        head = words[word_at].head
        return f"{pointer(head - 1)} {pointer(word_at)}" if head else pointer(word_at)

    groups: dict[tuple[str, str], list[dict[str, str | None]]] = {
        ("link", "dependencies"): [
            {"n": w.relation, "target": targets(at)} for at, w in enumerate(words) if w.relation
        ],
        ("span", "entities"): [
            {"from": pointer(span[0]), "to": pointer(span[-1]), "type": each.type, "n": each.identity}
            for each in sentence.entities
            for span in [sentence.covered_by(each)]
        ],
        ("span", "multiwords"): [
            {"from": pointer(span[0]), "to": pointer(span[-1]), "n": each.text}
            for each in sentence.multiwords
            for span in [sentence.covered_by(each)]
        ],
    }
    standing_off = "".join(
        f'<{name}Grp type="{kind}">\n' + "".join(open_tag(name, each, "/>\n") for each in members) + f"</{name}Grp>\n"
        for (name, kind), members in groups.items()
        if members
    )
    yield Span(words[0].start, words[-1].end, _SENTENCE, open_tag("s", dict(attributes)), standing_off + "</s>")
    for group in sentence.groups:
        yield Span(group.start, group.end, _GROUP, "<phr>", "</phr>")
    for at, word in enumerate(words):
        given = {
            "xml:id": pointer(at)[1:],
            "lemma": word.lemma,
            "type": word.pos,
            "msd": word.upos and "|".join(filter(None, [f"UPosTag={word.upos}", word.features])),
            "xml:lang": None if any(morph.origin for morph in word.morphs) else _code(word.origin),
            "norm": word.norm,
            "cert": f"{word.confidence:.3f}",
            **kept_attributes(word),
        }
        yield Span(word.start, word.end, _WORD, open_tag("w", given), "</w>")
        for morph in word.morphs:
            opening = open_tag("m", {"xml:lang": _code(morph.origin), "baseForm": morph.norm})
            yield Span(morph.start, morph.end, _MORPH, opening, "</m>")


def _code(language: str | None) -> str | None:
    return XML_CODES.get(language or "", language)
