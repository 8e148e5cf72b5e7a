"""Makes held-out text unlike the training text by rule: other vowels, a poor speller, contracted names.

The results imitate dialects and are not real ones.
"""

import re
import unicodedata
from collections.abc import Sequence
from zlib import crc32

from kalamos.text.alphabet import Language
from kalamos.text.sacred import NAMES

# A pattern, what replaces it, and in what share of the surroundings in which it occurs.
Rule = tuple[str, str, float]
_O, _A, _LAST_E = "ⲟ(?!ⲩ)", "(?<=[^ ])ⲁ(?![ⲩⲓ])", r"ⲉ\b"

RESPELLINGS: dict[tuple[str, str], Sequence[Sequence[Rule]]] = {
    ("cop", "dev"): (
        ((_A, "ⲉ", 0.4), (_O, "ⲁ", 0.6), ("ⲱ", "ⲟ", 0.8), (r"([ⲁⲉⲏⲟ])\1", r"\1", 0.8)),
        ((_O, "ⲁ", 0.7), ("[ϩϣ]", "ⳉ", 0.4), ("ⲱ", "ⲟⲩ", 0.3), (r"\bⲉ(?!ⲧ)", "ⲁ", 0.5)),
        (("ϥ", "ⲃ", 0.4), (r"\b(?=[ⲛⲙ][^ⲁⲉⲏⲓⲟⲱ])", "ⲉ", 0.3), ("ⲉⲓ", "ⲓ", 0.6), ("ⲏ", "ⲉ", 0.3), ("ϭ", "ⲕ", 0.4)),
        ((_A, "ⲉ", 0.1), (_O, "ⲁ", 0.3), (r"\bⲉ(?!ⲧ)", "ⲁ", 0.3)),
    ),
    ("cop", "test"): (
        ((_A, "ⲉ", 0.35), (_O, "ⲁ", 0.75), (r"\bⲉ(?=[ⲃⲣⲡϩϫ])", "ⲁ", 0.9), ("ⲟⲟⲩ", "ⲁⲩ", 0.9)),
        ((_A, "ⲉ", 0.35), (_O, "ⲁ", 0.7), ("ⲣ", "ⲗ", 0.7), (_LAST_E, "ⲓ", 0.7)),
    ),
    ("grc", "dev"): (
        (("ει", "ι", 0.6), ("αι", "ε", 0.4), ("οι", "υ", 0.4), ("ω", "ο", 0.3)),
        (("η", "α", 0.4), ("ου", "ω", 0.4), ("σσ", "ττ", 0.9)),
    ),
}


def respelled(text: str, rules: Sequence[Rule]) -> str:
    """Like a scribe, a rule does the same thing wherever the letters around it are the same."""
    for pattern, replacement, share in rules:

        def change(found: re.Match[str], replacement: str = replacement, share: float = share) -> str:
            around = found.string[max(0, found.start() - 1) : found.end() + 1]
            return found.expand(replacement) if crc32(around.encode()) % 100 < 100 * share else found[0]

        text = re.sub(pattern, change, text)
    return text


_COPTIC_NAMES = {
    "ⲓⲏⲥⲟⲩⲥ": "ⲓⲥ",
    "ⲭⲣⲓⲥⲧⲟⲥ": "ⲭⲥ",
    "ⲡⲛⲉⲩⲙⲁ": "ⲡⲛⲁ",
    "ⲓⲥⲣⲁⲏⲗ": "ⲓⲏⲗ",
    "ⲓⲉⲣⲟⲩⲥⲁⲗⲏⲙ": "ⲓⲗⲏⲙ",
    "ⲇⲁⲩⲉⲓⲇ": "ⲇⲁⲇ",
}
OVERLINE = "\u0305"


def contracted(text: str, language: Language) -> str:
    """With every nomen sacrum in its commonest contraction, under an overline."""

    def stroked(letters: str) -> str:
        return "".join(letter + OVERLINE for letter in re.sub("σ$", "ς", letters))

    if language.code not in NAMES:
        return re.sub("|".join(_COPTIC_NAMES), lambda found: stroked(_COPTIC_NAMES[found[0]]), text)
    short = {form.word: form.written for name in reversed(NAMES[language.code]) for form in name.forms}

    def word(found: re.Match[str]) -> str:
        letters = "".join(language.bare(each) or "?" for each in found[0])
        return stroked(short[letters]) if letters in short else found[0]

    return re.sub(r"\w+", word, unicodedata.normalize("NFC", text))
