"""Scans a line of Greek verse, and says what that costs in licences.

Costs are rough negative log probabilities. Letters alone do not show the length of α, ι and υ, so those may be either.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf

from kalamos.text.alphabet import ACCENTS, BREATHINGS, JOINED, SPACE, UNKNOWN, Mark

# In place of a metre: lines are verses, and are not scanned.
VERSE = "verse"
LOST, ANY_LOSS = "?", "*"
VOWELS = "αεηιουω"
_DIPHTHONGS = {"αι", "ει", "οι", "υι", "αυ", "ευ", "ου", "ηυ", "ωυ", "ηι", "ωι"}
_MUTE_AND_LIQUID = {mute + liquid for mute in "πβφτδθκγχ" for liquid in "λρνμ"} - {"γν", "γμ", "δν", "δμ"}

# A foot's shapes, each with its cost. × is a syllable of either length.
Foot = dict[str, float]
_DACTYL: Foot = {"–⏑⏑": 0, "––": 0.4}
_RARELY_SPONDEE: Foot = {"–⏑⏑": 0, "––": 1.4}
_ODD_IAMB: Foot = {"⏑–": 0, "––": 0, "–⏑⏑": 2.5, "⏑⏑⏑": 3, "⏑⏑–": 3.5}
_EVEN_IAMB: Foot = {"⏑–": 0, "⏑⏑⏑": 2.5, "⏑⏑–": 4.5}
_HEXAMETER: Sequence[Foot] = (_DACTYL, _DACTYL, _RARELY_SPONDEE, _DACTYL, {"–⏑⏑": 0, "––": 2.8}, {"–×": 0})
_PENTAMETER: Sequence[Foot] = (_DACTYL, _DACTYL, {"–": 0, "⏑": 4}, {"–⏑⏑": 0}, {"–⏑⏑": 0}, {"×": 0})
_TRIMETER: Sequence[Foot] = (_ODD_IAMB, _EVEN_IAMB, _ODD_IAMB, _EVEN_IAMB, _ODD_IAMB, {"⏑×": 0})
METRES: dict[str, tuple[Sequence[Foot], ...]] = {
    "hexameter": (_HEXAMETER,),
    "pentameter": (_PENTAMETER,),
    "elegiac": (_HEXAMETER, _PENTAMETER),
    "trimeter": (_TRIMETER,),
}


@dataclass(frozen=True)
class Verse:
    letters: str
    """Bare, with LOST for one lost letter and ANY_LOSS for any number."""
    boundaries: Sequence[int]
    """Before each letter."""
    marks: Sequence[int | None]
    """None where the text does not show them."""


@dataclass(frozen=True)
class _Step:
    length: str
    to: int
    cost: float


@cache
def _steps(metre: str) -> list[list[_Step]]:
    """For each place in the line, the syllables that may come next. Place 0 begins the line, and place 1 ends it."""
    steps: list[list[_Step]] = [[], []]

    def place() -> int:
        steps.append([])
        return len(steps) - 1

    for feet in METRES[metre]:
        start = 0
        for foot in feet:
            end = 1 if foot is feet[-1] else place()
            for shape, cost in foot.items():
                at = start
                for number, length in enumerate(shape, 1):
                    steps[at].append(_Step(length, end if number == len(shape) else place(), cost * (number == 1)))
                    at = steps[at][-1].to
            start = end
    return steps


def cost_of(verse: Verse, metre: str) -> float:
    """Of the cheapest scansion; infinite if there is none."""
    steps, letters, stop = _steps(metre), verse.letters, len(verse.letters)
    reached: list[dict[int, float]] = [{} for _ in range(stop + 1)]
    reached[0][0] = 0.0

    def go(states: dict[int, float], to: dict[int, float], long: float, short: float, extra: float) -> None:
        costs = {"–": long, "⏑": short, "×": 0.0}
        for state, so_far in list(states.items()):
            for step in steps[state]:
                total = so_far + step.cost + costs[step.length] + extra
                if total < to.get(step.to, inf):
                    to[step.to] = total

    for at in range(stop):
        states = reached[at]
        if letters[at] == ANY_LOSS:
            for _ in range(18):
                go(states, states, 0, 0, 0)
        if letters[at] not in VOWELS:
            following = reached[at + 1]
            following |= {state: cost for state, cost in states.items() if cost < following.get(state, inf)}
        if letters[at] == LOST:
            go(states, reached[at + 1], 0, 0, 0)
        elif letters[at] in VOWELS and states:
            for end, nature, extra in _nuclei(verse, at):
                go(states, reached[end], *_lengths(verse, at, end, nature, epic=metre != "trimeter"), extra)
    return reached[stop].get(1, inf)


def _joins(verse: Verse, at: int) -> tuple[float, float]:
    """What it costs to read a vowel and the next letter as a diphthong, and as two syllables."""
    pair = verse.letters[at : at + 2]
    if pair not in _DIPHTHONGS or verse.boundaries[at + 1] >= SPACE:
        return inf, 0
    first, second = verse.marks[at], verse.marks[at + 1]
    if (second or 0) & Mark.DIAERESIS:
        return 4, 0
    if pair in ("ηι", "ωι"):
        return 0, 1
    if (first or 0) & (ACCENTS | BREATHINGS):
        return 3, 0
    return 0, 2 if verse.boundaries[at + 1] == UNKNOWN else 3.5 if second is None or first is None else 5


def _nuclei(verse: Verse, at: int) -> Iterator[tuple[int, str, float]]:
    """Each way in which the vowel at `at` begins a syllable: its end, its length by nature, and the cost."""
    letter, marks = verse.letters[at], verse.marks[at] or 0
    together, apart = _joins(verse, at)
    is_long = letter in "ηω" or marks & (Mark.CIRCUMFLEX | Mark.SUBSCRIPT)
    after_loss = verse.letters[at - 1 : at] in (LOST, ANY_LOSS) and at > 0
    yield at + 1, "any" if after_loss else "long" if is_long else "short" if letter in "εο" else "doubtful", apart
    if together < inf:
        yield at + 2, "long", together
    following = verse.letters[at + 1 : at + 2]
    if following and following in VOWELS and together > 0:
        # Synizesis, as in θεῶν and ἐπεὶ οὐ.
        cost = 2.5 if letter == "ε" and verse.boundaries[at + 1] < SPACE else 5.5
        yield from ((end, "long", cost + extra) for end, _, extra in _nuclei(verse, at + 1) if end <= at + 3)


def _lengths(verse: Verse, at: int, end: int, nature: str, *, epic: bool) -> tuple[float, float]:
    """The cost of the syllable as long, and as short."""
    letters, after = verse.letters, end
    while after < len(letters) and letters[after] not in VOWELS + LOST + ANY_LOSS:
        after += 1
    consonants = letters[end:after].replace("ϝ", "")
    count = len(consonants) + sum(map(consonants.count, "ζξψ"))
    if nature == "any" or after == len(letters) or (letters[after] not in VOWELS and count < 2):
        return 0, 0
    edges = verse.boundaries[end : after + 1]
    ends_word, may_end_word = max(edges) >= SPACE, any(each != JOINED for each in edges)
    if count > 1:
        light = consonants in _MUTE_AND_LIQUID and verse.boundaries[end + 1] < SPACE
        if nature == "long" or not light:
            return 0, 6.5 if nature != "long" and consonants in ("ζ", "σκ") else inf
        return (0.0, 1.5 if may_end_word else 3.0) if epic else (2.5 if ends_word else 1.0, 0.0)
    elided = (verse.marks[end - 1] or 0) & Mark.ELISION
    hiatus = 0 if count or not ends_word or elided else 1.5 if epic else 4
    if nature == "long":
        if count:
            return 0, inf
        # A long vowel is shortened before a vowel: often at the end of a word, and seldom inside one.
        return hiatus, (0.2 if epic else 5.0) if may_end_word else 4.0 if end - at == 2 else 6.0
    lengthened = 3.5 if count and may_end_word and epic else 5.5 if epic else 7.0
    return hiatus + (min(1.3, lengthened) if nature == "doubtful" else lengthened), hiatus + 0.2 * (
        nature == "doubtful"
    )
