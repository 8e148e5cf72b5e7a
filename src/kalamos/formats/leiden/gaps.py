"""The signs for lost and illegible letters, and the extents that they state."""

import re
from collections.abc import Iterator

from kalamos.text.document import Extent, Gap, Trace
from kalamos.text.errors import NotationError

LETTER = r"[\u0386\u0388-\u03ff\u1f00-\u1ffc\u2c80-\u2cef]"
MARK = r"[\u0300-\u036f\ufe20-\ufe2f]"
DASH = r"[-‐‑‒–—―−_]"
MOST_DIGITS = 5

_TRACE = rf"\((?:! *{LETTER}+(?: *\| *{LETTER}+)*|{LETTER}(?: *\| *{LETTER})+) *\)"
# A dot under nothing: Word and papyri.info hang it on a space.
_LOOSE_DOT = rf"[ ◌]\u0323|(?<=\[)\u0323(?!{LETTER})"
_ONE = rf"(?:{_TRACE}|{_LOOSE_DOT}|[.․+…])"
_ABOUT = r"(?:circa|ca?\.?|±|\+/?-|~|≈|∼)"
_NUMBERS = (
    rf"(?P<about>{_ABOUT} *)?(?:(?<!\.)\.)?(?P<least>\d++)(?: *{DASH} *(?P<most>\d++))?"
    r"(?: *(?:(?P<lines>lin(?:es?|\.)?|ll\.)|letters?|litt?\.?|chars?\.?|l\.))?(?P<unsure> *\?)?"
)
# Dots and dashes may pad a count, as in [- ca.8 -] and [...8...].
_PADDING = rf"(?:(?:{DASH}|\.{{2,}}+|\.(?= ))(?: *(?:{DASH}|\.))*+ *)?"
_COUNT = rf"{_PADDING}{_NUMBERS}(?: *(?:{DASH}|\.))*+"
_UNKNOWN = rf"(?:{DASH} *)*+(?:{_ABOUT} *|\.)\?(?: *{DASH})*+|{DASH}(?: *{DASH})++|[–—―]"

INSIDE = re.compile(rf"(?P<count>{_COUNT})|(?P<unknown>{_UNKNOWN})|(?P<dots>{_ONE}(?: ?{_ONE})*+)", re.IGNORECASE)
OUTSIDE = re.compile(
    rf"(?P<unknown>{DASH}(?: {DASH}){{2,}}+|-{{3,}}+)|(?P<dots>\.(?: \.)++(?!\.)|{_ONE}++)",
)
_EACH = re.compile(_ONE)
_ONLY_UNKNOWN = re.compile(rf"(?:[ ?]|{DASH})*+")
_AFTER_WORD = re.compile(rf"(?<={LETTER}|{MARK}|[)\]>⟩])")
_IN_WORD = re.compile(rf"\[|\]{LETTER}|{LETTER}")


def find_gaps(text: str, start: int, end: int, *, inside: bool, spaced: bool) -> Iterator[Gap]:
    """The gaps in `text[start:end]`, which lies `inside` square brackets or outside them."""
    if inside and _ONLY_UNKNOWN.fullmatch(text, start, end):
        yield Gap(start, end, Extent("unknown"))
        return
    for sign in (INSIDE if inside else OUTSIDE).finditer(text, start, end):
        if sign["unknown"] or sign[0] == "…":
            yield Gap(*sign.span(), Extent("unknown"), not inside)
        elif not sign["dots"]:
            yield Gap(*sign.span(), _counted(sign))
        elif not _is_punctuation(sign, inside, spaced):
            yield _dotted(sign, not inside)


def _is_punctuation(sign: re.Match[str], inside: bool, spaced: bool) -> bool:
    """Whether a lone dot or cross is a full stop or a Christian cross, and not a lost letter."""
    if sign[0] not in ".+":
        return False
    text = sign.string
    follows_word = bool(_AFTER_WORD.match(text, sign.start()))
    runs_on = _IN_WORD.match(text, sign.end())
    if inside:
        return follows_word and not runs_on
    if not runs_on or runs_on[0].isupper():
        return True
    return not (spaced if sign[0] == "." else follows_word)


def _counted(sign: re.Match[str]) -> Extent:
    numbers = sign["least"], sign["most"] or sign["least"]
    if max(map(len, numbers)) > MOST_DIGITS:
        raise NotationError("no gap is this long. Write [- - -] if its length is unknown.", sign.string, sign.start())
    least, most = map(int, numbers)
    if least > most:
        problem = f"the range {least}–{most} is impossible. Put the smaller number first: [{most}-{least}]."
        raise NotationError(problem, sign.string, sign.start())
    if most == 0:
        problem = "a gap cannot be 0 letters long. Give its length, or write [- - -] if that is unknown."
        raise NotationError(problem, sign.string, sign.start())
    if sign["lines"]:
        return Extent("lines")
    if (sign["about"] or sign["unsure"]) and least == most:
        return Extent.about(least)
    return Extent.between(max(1, least), most)


def _dotted(sign: re.Match[str], illegible: bool) -> Gap:
    length, traces = 0, []
    for one in _EACH.findall(sign.string, *sign.span()):
        # Word turns three typed dots into an ellipsis.
        length += 3 if one == "…" else 1
        if one.startswith("("):
            traces.append(Trace(length, "".join(re.findall(LETTER, one)), exclude="!" in one))
    return Gap(*sign.span(), Extent.exactly(length), illegible, tuple(traces))
