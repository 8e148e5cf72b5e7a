"""The signs of Leiden+ and the elements that they stand for, for its reader and its writer."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Pair:
    opener: str
    closer: str
    name: str
    attributes: dict[str, str]


def _pair(signs: str, name: str, **attributes: str) -> Pair:
    opener, closer = signs.split()
    return Pair(opener, closer, name, attributes)


# An opener stands before those that it begins with, and a pair before those whose attributes it has too.
PAIRS = (
    _pair("<= =>", "ab"),
    _pair("_[ ]_", "supplied", reason="lost", evidence="parallel"),
    _pair("|_ _|", "supplied", reason="undefined", evidence="parallel"),
    _pair("[ ]", "supplied", reason="lost"),
    _pair("<| |>", "add", rend="sling", place="margin"),
    _pair("<_ _>", "add", rend="underline", place="margin"),
    _pair("< >", "supplied", reason="omitted"),
    _pair("{ }", "surplus"),
    _pair("〚/ 〛", "del", rend="slashes"),
    _pair("〚X 〛", "del", rend="cross-strokes"),
    _pair("〚 〛", "del", rend="erasure"),
    _pair("\\| |/", "hi", rend="subscript"),
    _pair("|^ ^|", "hi", rend="superscript"),
    _pair("~|| ||~tall", "hi", rend="tall"),
    _pair("¯_ _¯", "hi", rend="supraline-underline"),
    _pair("¯ ¯", "hi", rend="supraline"),
    _pair("\\ /", "add", place="above"),
    _pair("// \\\\", "add", place="below"),
    _pair("||interlin: ||", "add", place="interlinear"),
    *(_pair(f"||{place}: ||", "add", place=place) for place in ("bottom", "left", "right", "top", "margin")),
    _pair("(| |)", "abbr"),
    _pair("( )", "expan"),
    _pair("( )", "ex"),
    _pair('" "', "q"),
)
MILESTONES = {
    "--------": "horizontal-rule",
    "~~~~~~~~": "wavy-line",
    "----": "paragraphos",
    ">---": "diple-obelismene",
    "###": "box",
    "-$$-": "coronis",
}
DIACRITICS = {"¨": "diaeresis", "`": "grave", " ῾": "asper", "´": "acute", "^": "circumflex", " ᾿": "lenis"}
# The element, its type, the editor's readings, and the others.
APPARATUS = {
    "reg": ("choice", "", "reg", "orig"),
    "corr": ("choice", "", "corr", "sic"),
    "subst": ("subst", "", "add", "del"),
    "alt": ("app", "alternative", "lem", "rdg"),
    "ed": ("app", "editorial", "lem", "rdg"),
}
# These say with `cert` that they are uncertain. The others have a `certainty` in them.
TAKE_CERT = ("supplied", "ex", "reg", "corr", "handShift")
LABEL = r"\d[/,a-zA-Z\d]{0,30}"
SIZE = r"(?:ca\. *)?(?:\?|\d+(?:-\d+)?)"


def size_attributes(size: str, unit: str) -> dict[str, str]:
    numbers = re.findall(r"\d+", size)
    if len(numbers) == 2:
        return {"atLeast": numbers[0], "atMost": numbers[1], "unit": unit}
    if not numbers:
        return {"extent": "unknown", "unit": unit}
    return {"quantity": numbers[0], "unit": unit} | ({"precision": "low"} if "ca" in size else {})
