"""Writes supplements into a Leiden text. Everything else comes out as it went in."""

import re
import unicodedata
from collections.abc import Iterable

from kalamos.text.alphabet import GAP, UNDERDOT
from kalamos.text.document import Document, Supplement
from kalamos.text.origin import Edit, edited

LONGEST_LINE = 400
_UNEXPANDED = re.compile(r"\( *\)")


def fill_edit(document: Document, supplement: Supplement) -> Edit:
    gap, source = supplement.gap, document.source
    before, after = source[max(0, gap.start - 1) : gap.start], source[gap.end : gap.end + 1]
    # No space is needed at the edge of a line.
    opening = " " * (supplement.text.startswith(" ") and bool(before.strip()))
    closing = " " * (supplement.text.endswith(" ") and bool(after.strip()))
    text = _filled(source[gap.start : gap.end], supplement)
    if supplement.closes and not gap.illegible:
        text = _closed(text, document, supplement)
    if supplement.text.rstrip().endswith(")") and (unexpanded := _UNEXPANDED.match(source, gap.end)):
        return Edit(gap.start, unexpanded.end(), opening + text)
    return Edit(gap.start, gap.end, opening + text + closing)


def _closed(text: str, document: Document, supplement: Supplement) -> str:
    """A broken edge has only one bracket. Filled up to the margin, it needs the other, and perhaps a hyphen."""
    gap, source = supplement.gap, document.source
    before = source[document.line_at(gap.start).start : gap.start] + text
    after = (source[gap.end : gap.end + LONGEST_LINE] + " ").splitlines()[0]
    if before.rfind("[") > before.rfind("]") and "]" not in after:
        text += "]"
    elif "[" not in before:
        text = "[" + text
    following = document.start.searchsorted(gap.end + (gap.start == gap.end))
    runs_on = following < len(document.letter) and document.letter[following] != GAP and not after.strip()
    return text + "-" * bool(runs_on and supplement.runs_on)


def write(document: Document, supplements: Iterable[Supplement] = ()) -> str:
    return edited(document.source, (fill_edit(document, each) for each in supplements))


def _filled(sign: str, supplement: Supplement) -> str:
    words = _underdotted(supplement.text.strip()) if supplement.gap.illegible else supplement.text.strip()
    opener, closer = "[" * sign.startswith("["), "]" * sign.endswith("]")
    rest = sign[len(opener) : len(sign) - len(closer)].strip()
    # A bare edge with letters in its bracket would no longer show that the loss goes on.
    if supplement.rest == "after":
        return f"{opener}{words} {rest}{closer}" if rest else f"{opener}{words} - - -]"
    if supplement.rest == "before":
        return f"{opener}{rest} {words}{closer}" if rest else f"[- - - {words}{closer}"
    return opener + words + closer


def _underdotted(words: str) -> str:
    """Leiden keeps brackets for letters that are gone. Where ink survives, a conjectured letter has a dot."""
    # An expansion has no ink.
    inked = (words.count("(", 0, at) == words.count(")", 0, at) for at in range(len(words)))
    letters = (unicodedata.category(c) in ("Lu", "Ll", "Lt") for c in words)
    return "".join(c + UNDERDOT * (ink and letter) for c, ink, letter in zip(words, inked, letters, strict=True))
