"""Finds the tags in a text. They need not nest or pair, as they often do not in TT SGML."""

import html
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Literal

from kalamos.formats.tagged.tree import DEEPEST, TooDeepError
from kalamos.text.transcript import HIDDEN, Markup

_NAME = r"[A-Za-z_][A-Za-z0-9_:.-]*+"
TAG = re.compile(
    rf"""</?{_NAME}(?:\s(?:[^<>"']++|"[^"]*+"|'[^']*+')*+|\s[^<>]*+|/)?>"""
    r"|<!--.*?(?:-->|\Z)|<\?[^<>]*+>|<!DOCTYPE[^<>\[]*+(?:\[[^\]]*+\]\s*)?>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"""({_NAME})\s*=\s*(?:"([^"]*)"|'([^']*)'|[“”„]([^“”"]*)[“”"]|([^\s"'<>]+?)(?=\s|/?>))""")
_ESCAPE = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,9});")
_WORD_ELEMENTS = ("norm", "w")
# Elements whose content is not what the scribe meant to be read.
_ASIDES = ("teiHeader", "note", "del", "surplus", "rdg", "figDesc", "desc")
_ALTERNATIVES = ("corr", "reg", "expan")
_OTHER_PARTS = ("translation", "commentary", "apparatus", "bibliography")
# Blanks of all kinds, Word's own hyphens, and what has no place in a text.
_PLAIN = {
    **dict.fromkeys([*range(32), 0x7F, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF, 0xFFFE, 0xFFFF], HIDDEN),
    **dict.fromkeys([9, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000, ord("_")], " "),
    **dict.fromkeys([10, 11, 12, 13, 0x85, 0x2028, 0x2029], "\n"),
    0x1E: "‑",
    0x1F: "\u00ad",
}


@dataclass(frozen=True)
class Element:
    name: str
    kind: Literal["open", "close", "empty", "whole"]
    """`whole` is a comment, a declaration, or an element together with its content."""
    attributes: dict[str, str]


@lru_cache(maxsize=10_000)
def element(tag: str) -> Element:
    name = re.match(rf"</?({_NAME})", tag)
    if not name or not TAG.fullmatch(tag):
        return Element(name[1] if name else "", "whole", {})
    attributes = {found[1]: unescape(found[found.lastindex or 0]) for found in _ATTRIBUTE.finditer(tag)}
    return Element(name[1], "close" if tag[1] == "/" else "empty" if tag[-2] == "/" else "open", attributes)


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: html.unescape(found[0]), text)


def open_tag(name: str, attributes: dict[str, str | None], end: str = ">") -> str:
    given = ((key, escape(value).replace('"', "&quot;")) for key, value in attributes.items() if value is not None)
    return f"<{name}" + "".join(f' {key}="{value}"' for key, value in given) + end


def partners(markup: Sequence[Markup]) -> dict[int, int]:
    """For each tag that has one, the place of the tag that closes or opens its element."""
    opened, found = defaultdict[str, list[int]](list), {}
    for at, each in enumerate(markup):
        tag = element(each.tag)
        if tag.kind == "open":
            opened[tag.name].append(at)
        elif tag.kind == "close" and opened[tag.name]:
            found[at] = opened[tag.name].pop()
            found[found[at]] = at
    return found


def plain(text: str) -> str:
    """The text, at the same length, with one kind of space and one of line break."""
    return text.replace("\r\n", HIDDEN + "\n").translate(_PLAIN)


def separate(source: str) -> tuple[str, list[Markup]]:
    """The source with its tags hidden and its escapes read, and the tags."""
    markup = _with_asides_whole(source, [Markup(found.start(), found[0]) for found in TAG.finditer(source)])
    if not markup:
        return plain(source), []
    parts, done = [], 0
    for each in [*markup, Markup(len(source), "")]:
        between = source[done : each.at]
        if "&" in between:
            between = _ESCAPE.sub(lambda found: html.unescape(found[0]).ljust(len(found[0]), HIDDEN), between)
        parts += [plain(between), HIDDEN * len(each.tag)]
        done = each.at + len(each.tag)
    return "".join(parts), markup


def _with_asides_whole(source: str, markup: list[Markup]) -> list[Markup]:
    partner, found, at, choice_end = partners(markup), [], 0, 0
    depths = accumulate((partner.get(at, at) > at) - (partner.get(at, at) < at) for at in range(len(markup)))
    if deep := next((each for each, depth in zip(markup, depths, strict=True) if depth > DEEPEST), None):
        raise TooDeepError("elements", source, deep.at)
    next_word = [len(markup)] * (len(markup) + 1)
    for place in reversed(range(len(markup))):
        next_word[place] = place if element(markup[place].tag).name in _WORD_ELEMENTS else next_word[place + 1]
    while at < len(markup):
        tag, last = element(markup[at].tag), partner.get(at, at)
        choice_end = last if tag.name == "choice" else choice_end
        aside = (
            (tag.name in _ASIDES and tag.name not in tag.attributes)
            or (tag.name in _ALTERNATIVES and at < choice_end)
            or (tag.name == "div" and tag.attributes.get("type") in _OTHER_PARTS)
        )
        last = last if aside and at < last < next_word[at] else at
        found.append(Markup(markup[at].at, source[markup[at].at : markup[last].at + len(markup[last].tag)]))
        at = last + 1
    return found
