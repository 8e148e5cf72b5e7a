"""Greek numerals, and the dates that cannot be: a 21st year of Titus, a 35th of Thoth, a 16th indiction."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

_VALUES = {letter: (at % 9 + 1) * 10 ** (at // 9) for at, letter in enumerate("αβγδεϛζηθικλμνξοπϟρστυφχψωϡ")}
NUMERAL = re.compile("(?=.)(?:[αβγδεϛζηθ](?=[ρστυφχψωϡ]))?[ρστυφχψωϡ]?[ικλμνξοπϟ]?[αβγδεϛζηθ]?")
ALSO_WORDS = ("το", "τη", "τα", "μη", "ο", "σε", "με", "τε", "τι")
_ORDINALS = {
    "πρωτ|εν|μι": 1, "δευτερ|δω|δυο": 2, "τρ(?:ε?ισ|ιτ)": 3, "τεταρτ|τεσσαρ[εα]σ": 4, "πεμπτ|πεντε": 5, "εκτ|εκ|εξ": 6,
    "εβδομ|επτα": 7, "ογδο|οκτω": 8, "ενν?ατ|εννεα": 9, "δεκατ": 10, "εικοστ|εικαδ": 20, "τριακοστ|τριακαδ": 30,
    "τεσσ[αε]ρακοστ": 40, "πεντηκοστ": 50,
}  # fmt: skip
_PART = "|".join(f"(?P<n{value}>{stem})" for stem, value in reversed(_ORDINALS.items()))
_TEENS = "(?:εν|δω|τρε?ισκαι|τεσσαρ[εα]σκαι|πεντεκαι|ε[κξ]και|επτακαι|οκτωκαι|εννεακαι)?δεκατ"
_ONE = (
    f"(?:πρωτ|δευτερ|τριτ|τεταρτ|πεμπτ|εκτ|εβδομ|ογδο|ενν?ατ|{_TEENS}|(?:ει|τρια|τεσσ[αε]ρα|πεντη)κοστ|(?:ει|τρια)καδ)"
    "(?:ου|ο[νσ]|ωι?|[ηα][σι]?|ι)"
)
_ORDINAL = rf"{_ONE}(?:(?:και)?(?!{_TEENS}){_ONE})?"

# The last Egyptian year that each ruler began. A titulature names forebears too, so the order matters: the first
# that is found in it counts.
RULERS = (
    ("Caracalla", "σεουηρουαντωνε?ινου|αυρηλιουσεουηρου(?!αλεξ)", 26),
    ("Severus Alexander", "σεουηρουαλεξανδρου|αλεξανδρου", 14),
    ("Septimius Severus", "σεπτιμιου|σεουηρου", 20),
    ("Commodus", "κομμοδου", 33),
    ("Marcus Aurelius, Commodus or Caracalla", "αυρηλι(?:ου|ων)|μαρκου", 33),
    ("Antoninus Pius", "αιλιου|αντωνε?ινου", 24),
    ("Hadrian", "αδριανου", 22),
    ("Trajan", "τραιανου", 20),
    ("Nerva", "νερουα(?=καισ|σεβ|του)", 2),
    ("Domitian", "δομι?ε?τιανου", 16),
    ("Titus", "τιτου(?=καισ|ουεσ|του|σεβ|φλ|$|\\?)", 4),
    ("Vespasian", "ουεσπασιανου", 11),
    ("Galba", "γαλβα", 2),
    ("Otho", "οθωνοσ", 1),
    ("Nero", "νερωνοσ", 14),
    ("Claudius", "τιβεριουκλαυδιου", 15),
    ("Gaius", "γαιουκαισαροσ", 5),
    ("Tiberius", "τιβεριουκαισαροσ", 23),
    ("any emperor", "καισαροσ", 43),
)
# These come after names that they share with earlier rulers.
_LATER = (
    ("Pertinax", "ελουιου", 1), ("Macrinus", "μακρινου", 2), ("Maximinus", "ουηρουμαξιμινου", 4),
    ("Gordian", "γορδιανου", 7), ("Philip", "ιουλι(?:ου|ων)φιλιππ", 7), ("Decius", "δεκιου", 2),
    ("Gallienus", "γαλλιηνου", 16), ("Aurelian", "αυρηλιανου", 7), ("Tacitus", "τακιτου", 1), ("Probus", "προβου", 8),
)  # fmt: skip
_RULERS = [(name, re.compile(pattern), last) for name, pattern, last in (*_LATER, *RULERS)]
_TITLE = (
    "αυτοκρατορ(?:οσ|ων)|καισαρ(?:οσ|ων)|θεου|τουκυριου(?:ημων)?|τιτου|τιβεριου|γαιου|νερωνοσ|νερουα|τραιανου|αδριανου"
    "|αντωνε?ινου|αυρηλι(?:ου|ων)|μαρκ(?:ου|ων)|λουκιου|δομι?ε?τιανου|ουεσπασιανου|κομμοδου|σεουηρου|γαλβα|οθωνοσ"
)
TITULATURE = 72
_AFTER_TITULATURE = re.compile("και(?!σαρ)|ετο[υσ]|ετει")
_MONTHS = (
    "θω[υ]?θ|φαωφι|αθυρ|χοιαχ|χοιακ|τυβι|μεχε?ιρ|φαμενωθ|φαρμουθι|παχων|παυνι|επε?ιφι?|μεσορη|(?P<extra>επαγομενων)"
)
_GATE = re.compile(f"ετ(?:ουσ|ει)|ινδικτ|{_MONTHS}")
_YEAR = re.compile(f"ετ(?:ουσ|ει)(?P<number>{_ORDINAL}|[^?]{{1,2}}?)?(?={_TITLE})")
_BEFORE_NUMBER = re.compile(f"(?:ετουσ|ετει|{_MONTHS})$")
_UNIT = re.compile(
    "(?:(?:δραχμ|αρταβ|αρουρ|ταλαντ|νομισματι?|κερατι|μυριαδ|οβολ|δηναρι|λιτρ|ξεστ|κεραμι)(?:α[ισ]?|ο[ιν]|ουσ|ε?σ|ησ?|ων)"
    "|γι[γ]?ν[εο]ν?ται|ετων|ετη|ινδικτι[ωο]νοσ)$"
)
_DAY = re.compile(_MONTHS)
_INDICTION = re.compile("ινδικτι[ωο]νοσ")
_ORDINAL_AFTER, _ORDINAL_BEFORE = re.compile(_ORDINAL), re.compile(_ONE + "$")

Cuts = Callable[[], Collection[int]]


@dataclass(frozen=True)
class _Number:
    start: int
    end: int
    value: int


def value_of(letters: str) -> int:
    """Of a numeral or an ordinal. An ill-formed numeral is too large for any date."""
    if _ORDINAL_AFTER.fullmatch(letters):
        words = re.sub("και", " ", letters)
        parts = re.finditer(f"(?:{_PART})(?:ου|ο[νσ]|ωι?|[ηα][σι]?|ι)?", words)
        return sum(int((each.lastgroup or "n0")[1:]) for each in parts)
    # A final sigma is often typed for stigma.
    letters = re.sub("(?<![ρστυφχψω])σ$", "ϛ", letters)
    well_formed = NUMERAL.fullmatch(letters) or NUMERAL.fullmatch(letters[::-1])
    return sum(_VALUES[letter] for letter in letters) if well_formed else 1000


def stands_by_date(before: str, after: str) -> bool:
    """Whether a word between these letters is where a year or a day belongs."""
    return bool(_BEFORE_NUMBER.search(before) or after.startswith(("ετουσ", "ετει", "ινδικτ")))


def is_counted(before: str, word: str, after: str) -> bool:
    """Whether a word can be a numeral, and stands where a date or an amount belongs."""
    return value_of(word) < 1000 and (stands_by_date(before, after) or bool(_UNIT.search(before)))


def impossible_date(letters: str, first: int, last: int, cuts: Cuts) -> str | None:
    """What is wrong with a date that the fill `first:last` supplies. `cuts` gives the places where words begin."""
    if not _GATE.search(letters, 0, last + 30):
        return None
    for number, (start, end), limit, problem in _dates(letters, first, last, cuts):
        supplies_name = 2 * (min(end, last) - max(start, first)) >= end - start
        if number and number.value > limit and (supplies_name or (number.start < last and number.end > first)):
            return problem
    return None


def _dates(
    letters: str, first: int, last: int, cuts: Cuts
) -> Iterator[tuple[_Number | None, tuple[int, int], int, str]]:
    """Each number of a date, the name that limits it, the limit, and what to say if it is passed."""
    for year in _YEAR.finditer(letters):
        end = min(year.end() + TITULATURE, len(letters))
        stop = _AFTER_TITULATURE.search(letters, year.end(), end)
        if year.start() - 30 > last or end < first:
            continue
        for name, pattern, limit in _RULERS:
            if ruler := pattern.search(letters, year.end(), stop.start() if stop else end):
                # Where the titulature is broken or shared, a later name may be the one that counts.
                limit = limit if letters[ruler.end() : ruler.end() + 1] != "?" else max(limit, 33)
                number = _Number(*year.span("number"), value_of(year["number"])) if year["number"] else None
                number = number or _before(letters, year.start(), cuts)
                yield number, ruler.span(), limit, f"there was no such year of {name}"
                break
    for month in _DAY.finditer(letters, max(0, first - 40), last + 12):
        if month.start() < last and month.end() + 30 > first:
            limit = 6 if month["extra"] else 30
            yield _after(letters, month.end(), first, last, cuts), month.span(), limit, "the month has no such day"
    for word in _INDICTION.finditer(letters, first, last + 40):
        number = _before(letters, word.start(), cuts)
        # A number between a month and this word is the day.
        if number and not _BEFORE_NUMBER.search(letters, max(0, number.start - 12), number.start):
            yield number, word.span(), 15, "there is no such indiction"


def _before(letters: str, end: int, cuts: Cuts) -> _Number | None:
    if ordinal := _ORDINAL_BEFORE.search(letters, max(0, end - 32), end):
        return _Number(*ordinal.span(), value_of(ordinal[0]))
    spans = [(end - size, end) for size in (2, 1) if end >= size]
    return _numeral(letters, spans, cuts)


def _after(letters: str, start: int, first: int, last: int, cuts: Cuts) -> _Number | None:
    # A second ordinal may be that of the indiction.
    if ordinal := re.compile(_ONE).match(letters, start):
        return _Number(*ordinal.span(), value_of(ordinal[0]))
    return _numeral(letters, [(start, start + size) for size in (2, 1)], cuts) if start + 2 > first else None


def _numeral(letters: str, spans: list[tuple[int, int]], cuts: Cuts) -> _Number | None:
    for start, end in spans:
        word = letters[start:end]
        is_numeral = len(word) == end - start and NUMERAL.fullmatch(word) and word not in ALSO_WORDS
        if is_numeral and start in cuts() and end in cuts():
            return _Number(start, end, value_of(word))
    return None
