"""Beta Code, as the TLG and Perseus write it, with Leiden's brackets in it."""

import re
import unicodedata
from bisect import bisect_right

from kalamos.formats.leiden.gaps import ANY_LETTER
from kalamos.formats.tagged.tree import Lost

_LETTERS = dict(zip("abgdevzhqiklmncoprstufxyw", "αβγδεϝζηθικλμνξοπρστυφχψω", strict=True))
_LETTERS |= {"s1": "σ", "s2": "ς", "s3": "ϲ", "j": "ς", "#1": "ϟ", "#2": "ϛ", "#3": "ϙ", "#5": "ϡ"}
# In the order in which Unicode composes them.
_MARKS = dict(zip(")(+/\\=|?", "\u0313\u0314\u0308\u0301\u0300\u0342\u0345\u0323", strict=True))
_SIGNS = {":": "\u00b7", "'": "’", "_": "—", "#": "\u02b9", "#22": "\u0375", "!": "․", "%26": "\u0304", "%5": "|"}
_BRACKETS = {"1": "()", "2": "⟨⟩", "3": "{}", "4": "⟦⟧"}
_SIGNS |= {edge + number: pair[edge == "]"] for number, pair in _BRACKETS.items() for edge in "[]"}
_TOKEN = re.compile(
    r"&\d*(?P<latin>[^$\n]*)(?:\$\d*)?|(?P<shift>\$\d*)"
    r"|(?P<kept>\[[- .]*(?:ca?\.? *)?[\d?][-\d ?.]*\](?![1-4])|\bvacat\b)"
    r"|(?P<capital>\*(?P<early>[)(+/\\=|]*))?(?P<letter>s[123]|#[1235](?!\d)|[a-z])"
    r"(?P<marks>(?<=[aehiouwr])[)(+/\\=|?]*|\??)"
    r"|(?P<opener>\[[1-4])|(?P<sign>\][1-4](?!\d)|#22|%26|%5|[:'_#!])|.",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
# A sigma is not final before a letter, a hyphen or a gap, whatever brackets stand between.
_GOES_ON = re.compile(r"(?:\?|[\[\]][1-4]?|[<>{}])*+(?:[a-z!']|-|\.\.|(?<=\[)[.\d ])|\[\d+\]", re.IGNORECASE)
# Parentheses that come after a word's own breathing and close with it are Leiden's.
_EXPANSION = re.compile(
    r"(?<!\S)((?:\*[)(]?|[aehiouw]{1,2}[)(]|r\()?+[/\\=]?[a-z][a-z/\\=|+?\[\]]*)\(([a-z/\\=|+]+)\)(?![a-z/\\=])",
    re.IGNORECASE,
)
_ACCENTED = re.compile(r"[aehiouw]\??[)(+]?[/\\=]|\b[aehiouw]{1,2}[)(]|\*[)(]", re.IGNORECASE)
_CODES = {value: key for table in (_SIGNS, _MARKS, _LETTERS) for key, value in reversed(table.items())}
_CODES |= {"ς": "s", "σ": "s", **dict.fromkeys("ʼ᾽᾿'", "'"), "<": "[2", ">": "]2"}
_UNICODE = re.compile(
    r"(?P<gap>\[[- .]*(?:ca?\.? *)?[\d?][-\d ?.]*\]|\bvacat\b)|(?P<latin>[A-Za-z&$*#%](?:[ -@^-`]{0,80}+[A-Za-z])*+)"
    r"|\\(?P<added>[^\\/\n]*)/|.[\u0300-\u036f]*",
    re.DOTALL,
)


def is_beta_code(text: str) -> bool:
    """Without accents, it cannot be told from a legacy font or a transliteration."""
    if ANY_LETTER.search(text):
        return False
    # Beta Code is all in one case.
    words = len(re.findall(r"[A-Za-z]\S*", text)) + 3 * len(re.findall(r"[A-Z][a-z]{2}", text))
    return 3 * len(_ACCENTED.findall(text)) >= words > 0


def decode(typed: str) -> tuple[str, list[tuple[int, int]]]:
    """The text in Unicode, and the span of the Beta Code behind each of its characters."""
    characters, spans = list[str](), list[tuple[int, int]]()
    closers = [found.end() for found in re.finditer("]", typed)]

    def is_closed(opener: re.Match[str]) -> bool:
        """If none of the next few closing brackets has its digit, that is the length of a gap."""
        first = bisect_right(closers, opener.end())
        return any(typed.startswith(opener[0][1], at) for at in closers[first : first + 4])

    for token in _TOKEN.finditer(_EXPANSION.sub("\\1\uff08\\2\uff09", typed)):
        if token["latin"] is not None or token["kept"] or (token["opener"] and not is_closed(token)):
            start, end = token.span(0 if token["latin"] is None else "latin")
            characters += typed[start:end]
            spans += [(at, at + 1) for at in range(start, end)]
        elif not token["shift"]:
            is_sign = token["sign"] or token["opener"]
            text = _letter(token) if token["letter"] else _SIGNS[token[0]] if is_sign else typed[token.start()]
            characters += text
            spans += [token.span()] * len(text)
    return "".join(characters), spans


def _letter(token: re.Match[str]) -> str:
    code, signs = token["letter"].lower(), (token["early"] or "") + token["marks"]
    letter = "ς" if code == "s" and not _GOES_ON.match(token.string, token.end()) else _LETTERS[code]
    marks = "".join(mark for sign, mark in _MARKS.items() if sign in signs)
    return unicodedata.normalize("NFC", (letter.upper() if token["capital"] else letter) + marks)


def encode(text: str) -> tuple[str, list[Lost]]:
    """A character that Beta Code lacks stays as it is, and is listed."""
    pieces, lost = [], []
    for token in _UNICODE.finditer(text):
        if token["gap"] or token["latin"]:
            pieces.append(token["gap"] or f"&{token['latin']}$")
            continue
        if token["added"] is not None:
            pieces.append(f"⸌{encode(token['added'])[0]}⸍")
        else:
            pieces.append(
                _coded(token[0], final=not ANY_LETTER.match(text[token.end() : token.end() + 3].lstrip("[]")))
            )
        lost += [
            Lost(f"a code for {sign}, which stays in Unicode", token.start())
            for sign in re.findall(r"[^\0-\x7f]", pieces[-1])
        ]
    return "".join(pieces), lost


def _coded(cluster: str, *, final: bool) -> str:
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    code = _CODES.get(base.lower())
    if code is None:
        return cluster
    code = "s2" if base == "ς" and not final else code
    signs = "".join(sign for sign, mark in _MARKS.items() if mark in marks)
    signs += "".join(_CODES.get(mark, mark) for mark in marks if mark not in _MARKS.values())
    if not base.isupper():
        return code + signs
    early = len(signs) - len(signs.lstrip(")(+/\\="))
    return f"*{signs[:early]}{code}{signs[early:]}"
