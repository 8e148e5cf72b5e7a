"""Writes supplements into a Leiden text. Everything else comes out as it went in."""

import unicodedata
from collections.abc import Iterable

from kalamos.text.alphabet import UNDERDOT
from kalamos.text.document import Document, Supplement


def write(document: Document, supplements: Iterable[Supplement] = ()) -> str:
    pieces, at = [], 0
    for supplement in sorted(supplements, key=lambda each: each.gap.start):
        gap = supplement.gap
        pieces += [document.source[at : gap.start], _filled(document.source[gap.start : gap.end], supplement)]
        at = gap.end
    return "".join(pieces) + document.source[at:]


def _filled(sign: str, supplement: Supplement) -> str:
    words = supplement.text.strip()
    before, after = " " * supplement.text.startswith(" "), " " * supplement.text.endswith(" ")
    opener, closer = "[" * sign.startswith("["), "]" * sign.endswith("]")
    rest = sign[len(opener) : len(sign) - len(closer)].strip()
    if supplement.gap.illegible:
        words = _underdotted(words)
    elif opener and closer and not rest:
        rest = "- - -"
    if supplement.rest == "after":
        words, after = f"{words} {rest}".rstrip(), ""
    elif supplement.rest == "before":
        words, before = f"{rest} {words}".lstrip(), ""
    return before + opener + words + closer + after


def _underdotted(words: str) -> str:
    """Leiden keeps brackets for letters that are gone. Where ink survives, a conjectured letter has a dot."""
    return "".join(c + UNDERDOT * (unicodedata.category(c) in ("Lu", "Ll", "Lt")) for c in words)
