"""The signs for lost and illegible letters, and the extents that they state."""

import re
from collections.abc import Iterator

from kalamos.text.document import Extent, Gap, Trace
from kalamos.text.errors import NotationError

LETTER = r"[\u0386\u0388-\u03ff\u1f00-\u1ffc\u2c80-\u2cba\u2cbc-\u2cef]"
MARK = r"[\u0300-\u036f\ufe20-\ufe2f]"
DASH = r"[-‐‑‒–—―−_]"
ANY_LETTER = re.compile(LETTER)
MOST_DIGITS = 5

_INK = r"[^\W\d_]"
_TRACE = rf"\( *(?:! *{_INK}+(?: *[|/] *{_INK}+)*|{_INK}(?: *[|/] *{_INK})+) *\)"
# A dot under nothing: Word and papyri.info hang it on a space.
_LOOSE_DOT = rf"[ ◌]\u0323|(?<=\[)\u0323(?!{LETTER})"
_ONE = rf"(?:{_TRACE}|{_LOOSE_DOT}|[.․+…]{MARK}*+)"
# Inside brackets, a row of raised dots counts letters too, and a dot in parentheses is a letter that may not be there.
_ONE_INSIDE = rf"(?:{_ONE}|(?<=[·∙•*])[·∙•*]|[·∙•*](?=[·∙•*])|\(\.+\))"
_ABOUT = r"(?:circa|ca?\.?|±|\+/?-|~|≈|∼)"
_NUMBERS = (
    rf"(?P<about>{_ABOUT} *)?(?:(?<!\.)\.)?(?P<least>\d++)(?: *{DASH} *(?P<most>\d++)| *± *(?P<slack>\d++))?"
    r"(?: *(?:(?P<lines>lin(?:es?|\.)?|ll\.)|letters?|litt?\.?|chars?\.?|l\.))?(?P<unsure> *\?)?"
)
# Dots and dashes may pad a count, as in [- ca.8 -] and [...8...].
_PAD = rf"(?:{DASH}|[.․…\u0323])"
_COUNT = rf"(?:(?!\.\d){_PAD}(?: *{_PAD}){{0,80}}+ *)?{_NUMBERS}(?: *{_PAD})*+"
_UNKNOWN = rf"(?:{DASH} *)*+(?:{_ABOUT} *|\.)\?(?: *{DASH})*+|{DASH}(?: *{DASH})++|[–—―]"

_INSIDE = re.compile(
    rf"(?P<count>(?: (?=\u0323))?{_COUNT})|(?P<unknown>{_UNKNOWN}|(?<! ) {{4,}}+(?={LETTER}|\]))"
    rf"|(?P<dots>{_ONE_INSIDE}(?: ?{_ONE_INSIDE})*+)",
    re.IGNORECASE,
)
_OUTSIDE = re.compile(
    rf"(?P<unknown>{DASH}(?: {DASH}){{2,}}+|-{{3,}}+|- ?ca\. ?\? ?-)|(?P<count>- ?(?=ca\.|\d+-\d|\d\d+ -){_NUMBERS} ?-)"
    rf"|(?P<dots>\.(?: \.)++(?!\.)|{_ONE}++)"
)
_EACH = re.compile(_ONE_INSIDE)
_ONLY_UNKNOWN = re.compile(rf"(?:[ ?]|{DASH})*+")
_AFTER_WORD = re.compile(rf"(?<={LETTER}|{MARK}|[)\]>⟩])")
_RUNS_ON = re.compile(rf"\[(?!{LETTER})|\]{LETTER}|{LETTER}")
# Printers space out the dots for illegible letters. A lone one is known from a spaced full stop by its company.
_PLAIN_GREEK = r"[αβγδεζηθικλμνξοπρστυφχψω]"
_BROKEN_BEFORE = re.compile(rf"(?:[.…\d]\]|(?:^|\n|\d) *\]|[\] ]{_PLAIN_GREEK}{{1,4}}) $")
_BROKEN_AFTER = re.compile(rf" (?:\[(?!{LETTER})|{_PLAIN_GREEK})")
_BROKEN_RIGHT_EDGE = re.compile(r" \[ *(?:[\r\n]|$)")


def gaps_outside(text: str, start: int, end: int, *, spaced: bool) -> Iterator[Gap]:
    """The illegible letters in `text[start:end]`, which lies outside square brackets."""
    for sign in _OUTSIDE.finditer(text, start, end):
        first, last = sign.span()
        if sign["unknown"] or sign[0] == "…":
            yield Gap(first, last, Extent("unknown"), illegible=True)
        elif sign["count"]:
            yield Gap(first, last, _counted(sign), illegible=True)
        elif ". ." in sign[0] or _is_spaced_letter(sign):
            # The spaces beside such dots divide no words, and so are part of the sign.
            first -= first > start and text[first - 1] == " "
            yield _dotted(
                sign, first, last + (last < end and text[last] == " " and text[last + 1] not in ".\u0323"), True
            )
        elif not _is_punctuation(sign, spaced):
            yield _dotted(sign, first, last, True)


def gaps_inside(text: str, start: int, end: int) -> list[Gap]:
    """The gaps in `text[start:end]`, which lies inside square brackets."""
    if _ONLY_UNKNOWN.fullmatch(text, start, end):
        return [Gap(start, end, Extent("unknown"))]
    gaps = []
    for sign in _INSIDE.finditer(text, start, end + text.startswith("]", end)):
        if sign["unknown"] or sign[0] == "…":
            gaps.append(Gap(*sign.span(), Extent("unknown")))
        elif sign["count"]:
            gaps.append(Gap(*sign.span(), _counted(sign)))
        elif sign[0] not in ".+" or not _AFTER_WORD.match(text, sign.start()) or _RUNS_ON.match(text, sign.end()):
            gaps.append(_dotted(sign, *sign.span(), False))
    _check_all_is_read(text, start, end, gaps)
    return gaps


def has_letters(text: str, start: int, end: int) -> bool:
    """Whether there are Greek or Coptic letters, apart from those that name ink traces."""
    return bool(ANY_LETTER.search(re.sub(_TRACE, "", text[start:end])))


def _check_all_is_read(text: str, start: int, end: int, gaps: list[Gap]) -> None:
    """Brackets with no letters in them must not be passed over, or half understood."""
    content = text[start:end]
    if has_letters(text, start, end):
        return
    edges = [start, *(edge for gap in gaps for edge in (gap.start, gap.end)), end]
    unread = "".join(text[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True))
    rest = re.sub(MARK, "", unread).strip(" ?\0\1()")
    is_note = re.fullmatch(r"[A-Za-z ]+", rest) and not re.fullmatch("[xX ]{2,}", rest)
    if gaps:
        sound = not rest.strip(",;:·\u0387’") and (len(gaps) == 1 or not re.search(r"\d", content))
    else:
        sound = bool(is_note) or len(rest) <= 1
    if not sound:
        problem = f"cannot read “[{content[:40]}]”. Write a gap as [....], [4], [ca. 4], [4-6] or [- - -]."
        raise NotationError(problem, text, start - text.startswith("[", max(0, start - 1), start))


def _is_spaced_letter(sign: re.Match[str]) -> bool:
    text, (first, last) = sign.string, sign.span()
    if sign[0] != "." or text[max(0, first - 1) : first] != " ":
        return False
    between = _BROKEN_BEFORE.search(text[max(0, first - 8) : first]) and _BROKEN_AFTER.match(text, last)
    return bool(between or _BROKEN_RIGHT_EDGE.match(text, last))


def _is_punctuation(sign: re.Match[str], spaced: bool) -> bool:
    """Whether a lone dot or cross is a full stop or a Christian cross, and not a lost letter."""
    if sign[0] not in ".+":
        return False
    runs_on = _RUNS_ON.match(sign.string, sign.end())
    if not runs_on or runs_on[0].isupper():
        return True
    return not (spaced if sign[0] == "." else _AFTER_WORD.match(sign.string, sign.start()))


def _counted(sign: re.Match[str]) -> Extent:
    numbers = sign["least"], sign["most"] or sign["least"], sign["slack"] or "0"
    place = sign.string, sign.start()
    if max(map(len, numbers)) > MOST_DIGITS:
        raise NotationError("no gap is this long. Write [- - -] if its length is unknown.", *place)
    least, most, slack = map(int, numbers)
    if least > most:
        raise NotationError(
            f"the range {least}–{most} is impossible. Put the smaller number first: [{most}-{least}].", *place
        )
    if most == 0:
        raise NotationError(
            "a gap cannot be 0 letters long. Give its length, or write [- - -] if that is unknown.", *place
        )
    if sign["lines"]:
        return Extent("lines")
    if (sign["about"] or sign["unsure"]) and least == most and not slack:
        return Extent.about(least)
    return Extent.between(max(1, least - slack), most + slack)


def _dotted(sign: re.Match[str], start: int, end: int, illegible: bool) -> Gap:
    length, perhaps, traces = 0, 0, []
    for one in _EACH.findall(sign.string, *sign.span()):
        if one.startswith("(."):
            perhaps += one.count(".")
            continue
        # Word turns three typed dots into an ellipsis.
        length += 3 if one.startswith("…") else 1
        if one.startswith("("):
            traces.append(Trace(length, "".join(re.findall(_INK, one)), exclude="!" in one))
    return Gap(start, end, Extent.between(max(1, length), length + perhaps), illegible, tuple(traces))
