"""Turns the evidence against a word into a flag, with its suggestions printed as the text is."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import exp

import numpy as np
from rapidfuzz.distance import Levenshtein

from kalamos.emendation.accents import Rival
from kalamos.emendation.candidates import Site
from kalamos.emendation.confusions import ACCENT, DOUBLING, sounds_alike
from kalamos.emendation.evidence import NETWORK, RAREST, Evidence
from kalamos.emendation.reader import Reader
from kalamos.emendation.results import Flag, Suggestion, tier_of
from kalamos.emendation.text import Text
from kalamos.model.marking import mark_word
from kalamos.model.network import Floats
from kalamos.model.tokens import HIDDEN_MARKS
from kalamos.text.alphabet import ACCENTS, BREATHINGS, PUNCTUATION, Mark

# Characters shown on each side of a word.
SHOWN = 40
# A suggestion with less than this share is accented by the word list alone, if it is there.
WORTH_ASKING = 0.1
# Readings of two words are always tried, and seldom worth showing.
WORTH_TWO_WORDS = 0.02
RARE_WORD = -14.0
_SPACING_MARKS = "᾿῾῎῞῍῝῏῟"


def flag(
    site: Site, text: Text, reader: Reader, evidence: Evidence, shares: Floats, probability: float, top: int
) -> Flag:
    order, lexicon, code = np.argsort(-shares, kind="stable"), text.model.lexicon, text.language.code
    suggestions: list[Suggestion] = []
    for at in order:
        reading = evidence.readings[evidence.rivals[at]]
        if len(suggestions) == top or (suggestions and " " in reading.letters and shares[at] < WORTH_TWO_WORDS):
            continue
        printed = _printed(reading.letters, site, text, reader, worth_asking=shares[at] >= WORTH_ASKING)
        attested = all(map(lexicon.frequency, reading.letters.split()))
        suggestions.append(Suggestion(printed, reading.letters, reading.operation or "", float(shares[at]), attested))
    best = suggestions[0]
    # Misspellings are in the word list too, but are rare there.
    no_word = (lexicon.frequency(site.written) or RAREST) < RARE_WORD
    no_word &= not {*best.operation.split(" + ")} & {*DOUBLING} or abs(len(best.letters) - len(site.written)) < 2
    chance, confidence = evidence.features[[0, evidence.rivals[order[0]]], NETWORK].tolist()
    return _flag(
        site,
        text,
        probability,
        chance,
        confidence,
        suggestions,
        spelling=no_word and sounds_alike(best.operation, code),
    )


def accent_flag(site: Site, rival: Rival, text: Text, probability: float) -> Flag:
    [word] = site.words
    marks = _with_case(rival.marks, int(text.document.marks[word.start]))
    printed = _print(word.letters, marks, site, text)
    suggestion = Suggestion(printed, word.letters, ACCENT, 1.0, True)
    return _flag(site, text, probability, rival.chance, rival.confidence, [suggestion], spelling=False)


def _flag(
    site: Site,
    text: Text,
    probability: float,
    chance: float,
    confidence: float,
    suggestions: Sequence[Suggestion],
    *,
    spelling: bool,
) -> Flag:
    row = text.document
    start, end = int(row.start[site.start]), int(row.end[site.stop - 1])
    start -= row.source[max(0, start - 1) : start] in tuple(_SPACING_MARKS)
    end -= text.language.marks.get(row.source[end - 1]) == Mark.ELISION  # here it closes a quotation
    before, after = row.source[max(0, start - SHOWN) : start], row.source[end : end + SHOWN]
    first, last = row.span(start, end)
    return Flag(
        start=first,
        end=last,
        word=row.source[start:end],
        line=row.line_at(start).label,
        place=row.line_at(start).citation,
        before=before.split(maxsplit=1)[-1] if start > SHOWN and before.strip() else before,
        after=after.rsplit(maxsplit=1)[0] if end + SHOWN < len(row.source) and after.strip() else after,
        probability=probability,
        tier=tier_of(probability),
        kind="spelling" if spelling else "sense",
        chance=exp(chance),
        confidence=exp(confidence),
        ratio=exp(chance - confidence),
        suggestions=tuple(suggestions),
        language=text.language.code,
    )


def _with_case(marks: Sequence[int], written: int) -> list[int]:
    return [marks[0] & ~Mark.CAPITAL.value | written & Mark.CAPITAL.value, *marks[1:]]


def _print(word: str, marks: Sequence[int], site: Site, text: Text) -> str:
    """In capitals if the written word is, and with the acute alone if the text has no breathings."""
    written = text.document.marks[site.start : site.stop]
    if len(written) > 1 and (written & Mark.CAPITAL).all() and not text.conventions.upper:
        return word.upper()
    if text.is_monotonic:
        marks = [bits & ~(ACCENTS | BREATHINGS | Mark.SUBSCRIPT) | Mark.ACUTE * bool(bits & ACCENTS) for bits in marks]
    return "".join(text.conventions.print_word(word, marks, ends=True))


def _as_written(word: str, site: Site, text: Text) -> list[int]:
    """The written marks, on the letters that stay."""
    written, marks = site.written.replace(" ", ""), [0] * len(word)
    for block in Levenshtein.opcodes(written, word).as_matching_blocks():
        marks[block.b : block.b + block.size] = text.document.marks[site.start + block.a :][: block.size].tolist()
    return marks


def _printed(reading: str, site: Site, text: Text, reader: Reader, *, worth_asking: bool) -> str:
    start, stop, model = site.start, site.stop, text.model
    words = reading.split()
    own = {word.letters: text.document.marks[word.start : word.stop].tolist() for word in site.words}
    unsure = any(len(forms) != 1 if worth_asking else not forms for forms in map(model.lexicon.forms, words))
    guesses = reader.in_place(reading).marks if text.conventions.marked and unsure else None
    printed = []
    for place, (word, (first, last)) in enumerate(
        zip(words, pairwise(accumulate(map(len, words), initial=0)), strict=True)
    ):
        at_end = place == len(words) - 1 and (text.boundary[stop] == PUNCTUATION or stop == len(text.letter))
        asked = {} if guesses is None else dict(enumerate(guesses[first:last]))
        marks = own.get(word) if len(words) != len(site.words) and word in own else None
        marks = marks or mark_word(
            word, [HIDDEN_MARKS] * len(word), range(len(word)), asked, model, before_stop=bool(at_end)
        )
        if (
            text.conventions.marked
            and not any(bits & text.language.word_marks for bits in marks)
            and not model.lexicon.forms(word)
        ):
            marks = _as_written(word, site, text)
        if not place and text.document.marks[start] & Mark.CAPITAL:
            marks = _with_case(marks, Mark.CAPITAL.value)
        elif place and word in own and text.boundary[start] == PUNCTUATION:
            marks = _with_case(marks, 0)
        printed.append(_print(word, marks, site, text))
    return " ".join(printed)
