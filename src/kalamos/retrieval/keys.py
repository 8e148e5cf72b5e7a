"""The keys of the index: short runs of sounds, so that spelling and word division do not hide a parallel.

Stored corpora hold these keys. A change to them needs a new format.
"""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kalamos.text.alphabet import LETTER_IDS, Language

RUN = 7
_DIGRAPHS = {
    "grc": {"ει": "ι", "οι": "ι", "αι": "ε", "ου": "ο"},
    "cop": {"ⲉⲓ": "ⲓ", "ⲟⲩ": "ⲩ", "ϯ": "ⲧⲓ", "ⲧϩ": "ⲧ", "ⲡϩ": "ⲡ"},
}
# Each letter of a group counts as the first.
_SOUNDS = {"grc": "ιηυ οω τδ κγ", "cop": "ⲉⲏ ⲟⲱ ⲧⲇⲑ ⲕⲅⲭ ⲡⲫ ϩϧⳉ ϫϭ ⲥⲍ"}
_DOUBLED = re.compile(r"(.)\1+")


@cache
def _folding(language: Language) -> dict[int, str]:
    return {ord(letter): group[0] for group in _SOUNDS[language.code].split() for letter in group}


@cache
def _spelling(language: Language) -> dict[int, str]:
    return dict.fromkeys(range(LETTER_IDS), " ") | dict(
        zip(language.ids(language.alphabet), language.alphabet, strict=True)
    )


@cache
def sound_alike(language: Language) -> NDArray[np.bool_]:
    return language.grouped(_SOUNDS[language.code])


def sounds(letters: bytes, language: Language) -> str:
    """From letter ids. Anything lost becomes a space."""
    text = letters.decode("ascii").translate(_spelling(language))
    for written, heard in _DIGRAPHS[language.code].items():
        text = text.replace(written, heard)
    return _DOUBLED.sub(r"\1", text.translate(_folding(language)))


def keys(letters: bytes, language: Language) -> list[str]:
    return [run[at : at + RUN] for run in sounds(letters, language).split() for at in range(len(run) - RUN + 1)]
