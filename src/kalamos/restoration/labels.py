"""Says whether a fill supplies a numeral or a name, which the language around it seldom determines."""

import re

from kalamos.model.folder import Model
from kalamos.restoration.results import Kind
from kalamos.text.alphabet import Mark
from kalamos.text.dates import ALSO_WORDS, NUMERAL

_NUMBER_WORD = re.compile(
    "δυο|δυσι|τρ(?:ε?ισ|ια|ιων|ισι)|τεσσ[αε]ρ(?:α|εσ|ασ|ων|σι)|πεντε|επτα|οκτω|εννεα|(?:εν|δω)?δεκα(?:[δτπεο].+)?|εικοσι.*"
    "|(?:τρια|τεσσ[αε]ρα|πεντη|εξη|εβδομη|ογδοη|ενενη)κο(?:ντα.*|στ.{1,3})|εκατον|(?:δι|τρι|τετρ|πεντ|εξ|επτ|οκτ|εν)ακοσι.{1,3}"
    "|.{0,9}χε?ιλι(?:α|αι|ασ|οι|ουσ|ων)|(?:δευτερ|τριτ|τεταρτ|πεμπτ|εκτ|εβδομ|ογδο|ενατ|.{0,12}δεκατ|εικοστ)(?:ου|ωι?|η[σι]?)"
)


def kind_of(word: str, first: int, last: int, model: Model) -> Kind | None:
    """`first:last` is the fill's part of the word. An ending alone is determined by the syntax."""
    if model.names:
        # A Coptic name or numeral ends its group.
        at = next((at for at in range(min(last, len(word))) if word[at:] in model.names), None)
        if at is None or last - max(at, first) < 2:
            return None
        return "name" if model.names[word[at:]] == "name" else "numeral"
    forms = model.lexicon.forms(word)
    usual = forms[0].marks if forms else ()
    if NUMERAL.fullmatch(word) and not any(usual) and len(word) < 5 and word not in ALSO_WORDS:
        return "numeral"
    if first >= len(word) - 2 or last - first < 2:
        return None
    if _NUMBER_WORD.fullmatch(word):
        return "numeral"
    return "name" if usual and usual[0] & Mark.CAPITAL else None
