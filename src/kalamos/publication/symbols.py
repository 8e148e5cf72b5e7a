"""What stands between the letters of a text and belongs in an edition: fractions, numeral signs, crosses, blanks."""

import re
from dataclasses import dataclass

from kalamos.text.document import State

_SYMBOL = re.compile(
    r"(?P<ink>[\u0374\u02b9\u0375´′″¼-¾†‡∠☧☨☩✝✠⳨⳩⳽\u2150-\u215e\U00010140-\U0001018e\U000102e1-\U000102fb]+)"
    r"|(?P<blank>(?<![a-zA-Z])vac(?:at|\.))|\( *\)|\(\?\)|\?(?=\])"
)
_LINE_END = re.compile(r"[\n\r\v\f\x85\u2028\u2029]")
UNEXPANDED = "( )"


@dataclass(frozen=True, slots=True)
class Symbol:
    text: str
    """With a space on the side of its letter, if it stands apart."""
    state: State
    on_the_page: bool
    """And not only an editor's sign."""


Symbols = tuple[Symbol, ...]


def symbols_in(between: str, *, restored: bool, added: bool, first: bool) -> tuple[Symbols, Symbols]:
    """Those that follow the letter before, which may be `restored` or `added`, and those that lead to the next."""
    trail, lead = list[Symbol](), list[Symbol]()
    for found in _SYMBOL.finditer(between):
        before = between[: found.start()]
        if added and found[0] == "´":  # it closes the addition
            continue
        bracket = re.findall(r"[][]", before)[-1:]
        state = State.RESTORED if (bracket == ["["] if bracket else restored) else State(0)
        text = UNEXPANDED if re.fullmatch(r"\( *\)", found[0]) else found[0]
        if first or text.endswith("\u0375") or _LINE_END.search(before):
            apart = between[found.end() :].lstrip("[]")[:1].isspace()
            lead.append(Symbol(text + " " * apart, state, bool(found.lastgroup)))
        else:
            trail.append(Symbol(" " * before.rstrip("[]")[-1:].isspace() + text, state, bool(found.lastgroup)))
    return tuple(trail), tuple(lead)
