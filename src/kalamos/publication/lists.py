"""The apparatus of supplements, and the index of words."""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from kalamos.publication.results import Entry, Note, Occurrence
from kalamos.publication.signs import Sign, words_of
from kalamos.publication.symbols import UNEXPANDED
from kalamos.publication.texts import SUPPLIED, bracketed, gap_sign, lost, undotted
from kalamos.text.alphabet import COPTIC, Language
from kalamos.text.analysis import Word
from kalamos.text.dates import ALSO_WORDS, NUMERAL
from kalamos.text.document import State

_BRACKETS = {**SUPPLIED, State.EXPANDED: "()"}
_NOBODY = None, None


def apparatus(signs: Sequence[Sign]) -> Iterator[Note]:
    """A note for each run of words in which one person has supplied letters in one line."""
    starts = [0, *accumulate(map(len, words_of(signs)))]
    supplements: list[list[int]] = []
    for at in (at for at, sign in enumerate(signs) if sign.proposer is not None):
        last = supplements[-1][-1] if supplements else None
        joins = last is not None and (last + 1 == at or last >= starts[bisect_right(starts, at) - 1])
        if last is not None and joins and (_who(signs[last]), signs[last].line) == (_who(signs[at]), signs[at].line):
            supplements[-1].append(at)
        else:
            supplements.append([at])
    begins = set(starts)
    for own in supplements:
        first, stop, sign = own[0], own[-1] + 1, signs[own[0]]
        # The quotation runs to the ends of the words, but not into what someone else has supplied.
        while first not in begins and _who(signs[first - 1]) in (_NOBODY, _who(sign)):
            first -= 1
        while stop not in begins and _who(signs[stop]) in (_NOBODY, _who(sign)):
            stop += 1
        pieces = [piece for at in range(first, stop) for piece in _pieces(signs[at], at in begins) if piece[0]]
        line, words = sign.line, bracketed(pieces, _BRACKETS).strip()
        yield Note(line.folio, line.column, line.label, words, str(sign.proposer), sign.probability)


def _who(sign: Sign) -> tuple[str | None, float | None]:
    return sign.proposer, sign.probability


def _pieces(sign: Sign, begins: bool) -> list[tuple[str, State]]:
    dotted = sign.probability is not None and State.DOUBTFUL in sign.state and State.EXPANDED not in sign.state
    text = gap_sign(sign.gap).strip() if sign.gap else sign.text + "\u0323" * dotted
    return sign.pieces(text, lost(sign), space=begins)


def index(words: Sequence[Sequence[Sign]], analyse: Callable[[str], list[Word]]) -> list[Entry]:
    """Broken words are left out, and so are numerals. `analyse` gives the words of Coptic text."""
    places: dict[tuple[Language, str], list[Occurrence]] = defaultdict(list)
    whole = [word for word in words if not any(each.gap or each.letter == "?" for each in word)]
    whole = [word for word in whole if all(each.text != UNEXPANDED for each in word[-1].trail)]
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
        letters = "".join(each.letter for each in word)
        numeral = NUMERAL.fullmatch(letters) and accented and form == _bare(form) and form not in ALSO_WORDS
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
