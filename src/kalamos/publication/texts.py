"""The diplomatic text and the reading text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby

from kalamos.publication.signs import Sign, words_of
from kalamos.text.alphabet import UNDERDOT
from kalamos.text.document import Gap, Line, State

SYMBOL = "(*)"
MOST_DOTS = 20
_ON_THE_PAGE = {State.DELETED: "⟦⟧", State.ADDED: "⸌⸍", State.CORRECTED: "⌈⌉", State.RESTORED: "[]"}
SUPPLIED = {State.OMITTED: "⟨⟩", State.RESTORED: "[]"}
# Accents, breathings and the iota subscript are the editor's.
_EDITORIAL = re.compile("[\u0300\u0301\u0313\u0314\u0342\u0345’ʼ'᾽᾿]")


def bracketed(pieces: Iterable[tuple[str, State]], brackets: Mapping[State, str]) -> str:
    """Each run of a state in its brackets, the first state outermost."""
    if not brackets:
        return "".join(text for text, _ in pieces)
    (state, pair), *inner = brackets.items()
    runs = ((inside, bracketed(run, dict(inner))) for inside, run in groupby(pieces, lambda each: state in each[1]))
    return "".join(
        re.sub(r"^( ?)(.*)", lambda run: f"{run[1]}{pair[0]}{run[2]}{pair[1]}", text) if inside else text
        for inside, text in runs
    )


def gap_sign(gap: Gap) -> str:
    extent = gap.extent
    if extent.kind == "exact" and extent.least <= MOST_DOTS:
        return "․" * extent.least if gap.illegible else "." * extent.least
    said = {
        "exact": f"{extent.least}",
        "approximate": f"ca. {extent.estimate}",
        "range": f"{extent.least}-{extent.most}",
    }
    return f" {said[extent.kind]} " if extent.kind in said else "- - -"


def _heading(line: Line) -> str:
    return ", ".join(filter(None, (line.folio, line.column)))


def diplomatic(signs: Sequence[Sign]) -> str:
    """What is on the page, line by line: no word division or accents, and a dot for each restored letter."""
    symbols = {id(word[0]) for word in words_of(signs) if all(State.EXPANDED in each.state for each in word)}
    parts = []
    for heading, column in groupby(signs, lambda sign: _heading(sign.line)):
        rows = [heading] * bool(heading)
        for line, own in ((line, list(own)) for line, own in groupby(column, lambda sign: sign.line)):
            pieces = [piece for sign in own for piece in _on_the_page(sign, id(sign) in symbols) if piece[0]]
            text = re.sub(r"(?<=\[) +| +(?=[][])|(?<= ) +", "", bracketed(pieces, _ON_THE_PAGE))
            no_line = all(sign.gap and sign.gap.extent.kind == "lines" for sign in own)
            rows.append(f"{'' if no_line else line.label:>3} {text.strip()}")
        parts.append("\n".join(rows) + "\n")
    return "\n".join(parts)


def _on_the_page(sign: Sign, symbol: bool) -> list[tuple[str, State]]:
    lead, trail = (
        [("." if each.state else each.text, each.state) for each in side if each.on_the_page]
        for side in (sign.lead, sign.trail)
    )
    return [*lead, (_as_written(sign, symbol), lost(sign)), *trail]


def lost(sign: Sign) -> State:
    return sign.state | State.RESTORED if sign.gap and not sign.gap.illegible else sign.state


def _as_written(sign: Sign, symbol: bool) -> str:
    stop = "" if sign.language.word_marks or State.RESTORED in sign.state else sign.stop
    if sign.state & State.OMITTED or (sign.state & State.EXPANDED and not symbol):
        return stop
    if sign.gap:
        return _loss(sign, sign.gap) + stop
    if State.RESTORED in sign.state:
        return "."
    if symbol:
        return SYMBOL
    text = unicodedata.normalize("NFD", sign.text).lower()
    if sign.language.word_marks:
        text = re.sub("[σς]", "ϲ", _EDITORIAL.sub("", text))
    return text + UNDERDOT * (State.DOUBTFUL in sign.state and UNDERDOT not in text) + stop


def _loss(sign: Sign, gap: Gap) -> str:
    lines = re.search(r"\d+", sign.text) if gap.extent.kind == "lines" else None
    return f"{lines[0]} line{'s' * (lines[0] != '1')}" if lines else gap_sign(gap)


def undotted(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace(UNDERDOT, ""))


def read_words(signs: Sequence[Sign], in_full: Callable[[list[Sign]], list[Sign]]) -> list[list[Sign]]:
    """The words as they are meant to be read: without what is cancelled, and with contracted names in full."""
    words = ([each for each in word if not each.state & (State.SURPLUS | State.DELETED)] for word in words_of(signs))
    return [word if all(each.text or each.gap for each in word) else in_full(word) for word in words if word]


def reading(words: Sequence[Sequence[Sign]], *, verse: bool) -> str:
    """Running text. Supplements keep their brackets, so that nobody takes them for the scribe's."""
    parts = []
    for key, column in groupby(words, lambda word: (_heading(word[0].line), word[0].line if verse else None)):
        pieces = [piece for word in column for at in range(len(word)) for piece in _as_read(word, at)]
        parts.append((key[0], bracketed(pieces, SUPPLIED).strip()))
    return "\n".join(
        "".join(f"{text}\n" for text in [heading, *(text for _, text in own)] if text)
        for heading, own in groupby(parts, lambda part: part[0])
    )


def _as_read(word: Sequence[Sign], at: int) -> list[tuple[str, State]]:
    sign = word[at]
    # A fill of illegible traces would lose its underdots here.
    state = sign.state | State.RESTORED if sign.probability is not None else lost(sign)
    text = _loss(sign, sign.gap).strip() if sign.gap else undotted(sign.text)
    both_vague = all(each.gap and each.gap.extent.kind != "exact" for each in (sign, word[at - 1]))
    *pieces, (last, its_state) = sign.pieces(text, state, space=not at or both_vague)
    return [*pieces, (last + sign.stop, its_state)]
