"""Reads XML into a tree, and finds the edition in it. Nothing outside the text itself is ever loaded."""

import re
from collections.abc import Iterator
from typing import NoReturn
from xml.parsers import expat

import numpy as np

from kalamos.formats.tagged.tree import DEEPEST, Node, Text, TooDeepError
from kalamos.text.errors import NotationError

OTHER_PARTS = ("translation", "commentary", "apparatus", "bibliography", "figure")
MOST_FROM_ENTITIES = 100_000
_TAG = re.compile(r"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_PROLOGUE = re.compile(r"<\?xml\s|<!DOCTYPE")


class _Reader:
    def __init__(self, source: str) -> None:
        self._source, self._parser = source, expat.ParserCreate("utf-8")
        # A piece that is pasted from a file need not have one root.
        self._wrap = ("", "") if _PROLOGUE.search(source) else ("<_>", "</_>")
        self._data = source.join(self._wrap).encode(errors="surrogatepass")
        self._offsets = np.cumsum(np.frombuffer(self._data + b" ", np.uint8) & 0xC0 != 0x80, dtype=np.int32)
        self._open = [Node("_", end=len(source))]
        self._room = len(source) + MOST_FROM_ENTITIES
        self._literal: tuple[int, int] | None = None

    @property
    def _at(self) -> int:
        at = int(self._offsets[self._parser.CurrentByteIndex]) - 1 - len(self._wrap[0])
        return min(max(0, at), len(self._source))

    def read(self) -> Node:
        parser = self._parser
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.CommentHandler = self._text, self._comment
        parser.StartCdataSectionHandler, parser.EndCdataSectionHandler = self._start_literal, self._end_literal
        parser.ExternalEntityRefHandler = parser.SkippedEntityHandler = self._refuse_entity
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            problem, inner = expat.errors.messages[error.code], self._open[-1]
            if inner.name != "_" and problem in ("mismatched tag", "no element found"):
                problem = (
                    f"the <{inner.name}> of line {NotationError('', self._source, inner.start).line} is not closed"
                )
            raise NotationError(f"the XML is malformed: {problem}.", self._source, self._at) from error
        return self._open[0]

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "_":
            return
        if not (tag := _TAG.match(self._source, self._at)):
            raise NotationError("this entity stands for markup. Write the markup out.", self._source, self._at)
        if len(self._open) > DEEPEST:
            raise TooDeepError("elements", self._source, self._at)
        node = Node(name.rpartition(":")[2], attributes, [], tag.start(), tag.end(), tag.end())
        self._open[-1].children.append(node)
        self._open.append(node)

    def _end(self, name: str) -> None:
        if name != "_" and self._source[(node := self._open.pop()).end - 2] != "/":
            node.content_end, node.end = self._at, self._source.index(">", self._at) + 1

    def _text(self, text: str) -> None:
        at, self._room = self._at, self._room - len(text)
        if self._room < 0:
            problem = f"the entities here stand for over {MOST_FROM_ENTITIES:,} characters. Write their text out."
            raise NotationError(problem, self._source, at)
        end = self._source.find(";", at) + 1 if self._source[at] == "&" else at + len(text)
        self._open[-1].children.append(Text(text, *(self._literal or (at, end))))

    def _comment(self, text: str) -> None:
        self._open[-1].children.append(Node("!--", start=self._at, end=self._at))

    def _start_literal(self) -> None:
        self._literal = self._at, self._source.find("]]>", self._at) + 3

    def _end_literal(self) -> None:
        self._literal = None

    def _refuse_entity(self, *names: object) -> NoReturn:
        problem = "this entity is defined outside the file, and Kalamos loads nothing from there. Write its text out."
        raise NotationError(problem, self._source, self._at)


def read(source: str) -> Node:
    return _Reader(source).read()


def edition(root: Node) -> Node:
    """The parts that are text. Where a file has several editions of it, the primary one."""
    editions = list(_outermost(root, "div", "edition"))
    parts = [each for each in editions if each.get("subtype") in ("", "primary")] or editions
    parts = parts or list(_outermost(root, "body", None))
    return Node("_", {}, [*parts], 0, root.end) if parts else root


def _outermost(node: Node, name: str, kind: str | None) -> Iterator[Node]:
    for each in node.elements:
        if each.name == name and kind in (None, each.get("type")):
            yield each
        elif each.name != "teiHeader":
            yield from _outermost(each, name, kind)
