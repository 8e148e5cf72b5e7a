"""The apparatus of supplements, and the index of words."""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from kalamos.publication.results import Entry, Note, Occurrence
from kalamos.publication.signs import Sign, words_of
from kalamos.publication.texts import SUPPLIED, bracketed, gap_sign, undotted
from kalamos.text.alphabet import COPTIC, Language
from kalamos.text.analysis import Word
from kalamos.text.dates import NUMERAL
from kalamos.text.document import State, runs

_BRACKETS = {**SUPPLIED, State.EXPANDED: "()"}


def apparatus(signs: Sequence[Sign]) -> Iterator[Note]:
    """A note for each run of letters that one person has supplied in one line."""
    words = list(words_of(signs))
    starts = [0, *accumulate(map(len, words))]
    keys = [(each.proposer, each.probability, each.line) for each in signs]
    for start, stop in runs(np.array([each.proposer is not None for each in signs], bool)):
        cuts = [start, *(at for at in range(start + 1, stop) if keys[at] != keys[at - 1]), stop]
        for first, last in pairwise(cuts):
            sign, quoted = signs[first], words[bisect_right(starts, first) - 1 : bisect_right(starts, last - 1)]
            pieces = [_piece(each, at) for word in quoted for at, each in enumerate(word) if each.text or each.gap]
            line = sign.line
            yield Note(
                line.folio,
                line.column,
                line.label,
                bracketed(pieces, _BRACKETS).strip(),
                str(sign.proposer),
                sign.probability,
            )


def _piece(sign: Sign, at: int) -> tuple[str, State]:
    if sign.gap:
        return " " * (not at) + gap_sign(sign.gap).strip(), sign.state | State.RESTORED * (not sign.gap.illegible)
    dotted = sign.probability is not None and State.DOUBTFUL in sign.state
    return " " * (not at) + sign.text + "\u0323" * dotted, sign.state


def index(words: Sequence[Sequence[Sign]], analyse: Callable[[str], list[Word]]) -> list[Entry]:
    """Broken words are left out, and so are numerals. `analyse` gives the words of Coptic text."""
    places: dict[tuple[Language, str], list[Occurrence]] = defaultdict(list)
    whole = [word for word in words if not any(each.gap or each.letter == "?" for each in word)]
    for language, key, own in (*_lemmas(whole, analyse), *_forms(whole)):
        line, supplied = own[0].line, sum(each.proposer is not None for each in own)
        places[language, key].append(Occurrence(line.folio, line.column, line.label, 2 * supplied > len(own)))

    def order(entry: tuple[Language, str]) -> tuple[str, tuple[int, ...], str]:
        language, word = entry
        return language.code, language.ids("".join(filter(None, map(language.bare, word)))), word

    return [Entry(word, language.code, tuple(places[language, word])) for language, word in sorted(places, key=order)]


def _forms(words: Sequence[Sequence[Sign]]) -> Iterator[tuple[Language, str, Sequence[Sign]]]:
    """A word is listed as it would stand alone: with an acute for a grave, and without the accent of an enclitic."""
    greek = [
        (word, _alone("".join(undotted(each.text) for each in word)))
        for word in words
        if word[0].language is not COPTIC
    ]
    small = {form for _, form in greek if form.islower()}
    accented = any(form != _bare(form) for _, form in greek)
    for word, form in greek:
        numeral = NUMERAL.fullmatch("".join(each.letter for each in word)) and accented and form == _bare(form)
        if not numeral and State.NUMERAL not in word[0].state:
            yield word[0].language, form.lower() if form.lower() in small else form, word


def _bare(form: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", form) if each.isalpha() or each in "\u0304\u0305")


def _alone(form: str) -> str:
    parts = unicodedata.normalize("NFD", form).replace("\u0300", "\u0301")
    if parts.count("\u0301") + parts.count("\u0342") > 1:
        parts = "".join(parts.rsplit("\u0301", 1))
    return unicodedata.normalize("NFC", parts)


def _lemmas(
    words: Sequence[Sequence[Sign]], analyse: Callable[[str], list[Word]]
) -> Iterator[tuple[Language, str, Sequence[Sign]]]:
    coptic = [word for word in words if word[0].language is COPTIC]
    signs = [each for word in coptic for each in word]
    texts = [
        undotted(each.text) + (f" {each.stop} " if each.stop else " " * (each is word[-1]))
        for word in coptic
        for each in word
    ]
    starts = [0, *accumulate(map(len, texts))]
    for word in analyse("".join(texts)) if signs else []:
        if word.lemma and word.pos != "PUNCT":
            yield (
                COPTIC,
                word.lemma,
                signs[bisect_right(starts, word.start) - 1 : bisect_right(starts, max(word.start, word.end - 1))],
            )
