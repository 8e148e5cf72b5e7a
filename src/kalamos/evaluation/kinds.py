"""Cases of the kinds on which a model of printed editions is apt to be sure and wrong."""

import re
import tarfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice, pairwise
from pathlib import Path

import numpy as np

from kalamos.evaluation.cases import (
    CONTEXT,
    LONGEST_MADE_UP,
    Case,
    Loss,
    Style,
    Text,
    held_out,
    made_up_cases,
    made_up_losses,
)
from kalamos.evaluation.corpus import Record, documents, kind_of, records
from kalamos.evaluation.respelling import RESPELLINGS, contracted, respelled
from kalamos.evaluation.verse import in_lines
from kalamos.formats import editions, leiden
from kalamos.text.alphabet import COPTIC, FIRST_LETTER, GREEK, SPACE, Language, Mark
from kalamos.text.dates import NUMERAL
from kalamos.text.document import State, runs
from kalamos.text.sacred import stroked
from kalamos.text.shortening import room_taken

AS_WRITTEN, WHOLE_WORDS = Style(expansions=True), Style(edges=True, expansions=True)
HEXAMETERS = {"dev": ("glaux:0013-002", "glaux:0020-003"), "test": ("glaux:1337-003", "glaux:0013-032")}
CHRISTIAN = ("Septuaginta", "Athanasius", "Severianus", "Origenes", "Clemens", "Didache")
FATHERS, NEW_TESTAMENT = "pta:", "glaux:0031-"
BYZANTINE = {"dev": "photius:pg103", "test": "pg:122-psellus"}
DOCUMENTS = ("cpr.4.16.xml", "o.frange.20.xml", "o.frange.65.xml")
LONGEST_TEXT = 60_000
# The fragments of Dorotheus have headings in prose: the name of a sign, or a title that names him or his source.
_HEADING = re.compile(r"(?<![^.·]\s)(?<!\S)(?:[^\W\d]+\.|[^.·]*(?:Δωροθέου|Ἡφαιστίωνος|τοῦ αὐτοῦ )[^.·]*[.·])\s")

Span = tuple[int, int]


def rewritten(chosen: Iterable[Record], language: Language, change: Callable[[str], str]) -> list[Text]:
    texts = []
    for record in chosen:
        whole = " ".join(record.get("sentences") or [record["text"][:LONGEST_TEXT]])
        found = documents({"text": change(whole)}, language)
        texts += [Text(each, record["id"], language) for each in found if len(each.letter) > 6 * LONGEST_MADE_UP]
    return texts


def _is_scribes(text: Text, first: int, last: int) -> bool:
    """Whether these entries and the one on each side are letters that no editor has supplied."""
    around = slice(first - 1, last + 1)
    inside = first > 0 and last < len(text) and text.letter[around].min() >= FIRST_LETTER
    return bool(inside and not (text.state[around] & (State.RESTORED | State.OMITTED | State.ADDED)).any())


def _drawn(spans: Sequence[tuple[Text, Span]], count: int, style: Style, seed: int = 0) -> list[Case]:
    """Documents take turns, so that no long one fills the set. Each gap is given at its written length."""
    random = np.random.default_rng(seed)
    turns: dict[Text, int] = {}
    ordered = []
    for at in random.permutation(len(spans)):
        text = spans[at][0]
        turns[text] = turns.get(text, 0) + 1
        ordered.append((turns[text], spans[at]))
    cases = []
    for _, (text, (first, last)) in sorted(ordered, key=lambda each: each[0])[:count]:
        sign = f"[{room_taken(text.document)[first:last].sum()}]"
        cases.append(text.case([Loss(first, last, sign=sign)], style, first - CONTEXT, last + CONTEXT))
    return cases


def words(texts: Sequence[Text], wanted: Callable[[Text, int, int], bool], count: int, seed: int = 0) -> list[Case]:
    """Gaps over whole words, with the spaces beside them."""
    spans = [
        (text, span)
        for text in texts
        for span in pairwise(np.flatnonzero(text.boundary[:-1] >= SPACE).tolist())
        if span[1] - span[0] < 20 and wanted(text, *span) and _is_scribes(text, *span)
    ]
    return _drawn(spans, count, WHOLE_WORDS, seed)


def _expanded(text: Text, first: int, last: int) -> float:
    return float(np.mean(text.state[first:last] & State.EXPANDED > 0))


def _papyri(data: Path, split: str) -> list[Text]:
    return held_out(data, GREEK, split, ["papyrus"])


def abbreviations(data: Path, split: str, count: int) -> list[Case]:
    return words(_papyri(data, split), lambda *word: 0 < _expanded(*word) < 1, count)


def symbols(data: Path, split: str, count: int) -> list[Case]:
    return words(_papyri(data, split), lambda *word: _expanded(*word) == 1, count)


def written_losses(texts: Sequence[Text], seed: int) -> Iterator[tuple[Text, Loss]]:
    """Losses of 1 to 10 written letters in turn. They take in abbreviations as these happen to fall."""
    random = np.random.default_rng(seed)
    for length in cycle(range(1, LONGEST_MADE_UP + 1)):
        while True:
            text = texts[int(random.integers(len(texts)))]
            ink = np.flatnonzero(room_taken(text.document))
            at = int(random.integers(max(1, len(ink) - length)))
            if at + length < len(ink) and _is_scribes(text, first := int(ink[at]), last := int(ink[at + length])):
                yield text, Loss(first, last, sign=f"[{length}]")
                break


def papyri_as_written(data: Path, split: str, count: int) -> list[Case]:
    losses = islice(written_losses(_papyri(data, split), 0), count)
    return [text.case([loss], AS_WRITTEN, loss.first - CONTEXT, loss.last + CONTEXT) for text, loss in losses]


def numerals(data: Path, split: str, count: int) -> list[Case]:
    def is_numeral(text: Text, first: int, last: int) -> bool:
        bare = not text.document.marks[first:last].any() and not _expanded(text, first, last)
        return bare and bool(NUMERAL.fullmatch(GREEK.spell(text.letter[first:last].tolist())))

    return words(_papyri(data, split), is_numeral, count)


def names(data: Path, split: str, count: int) -> list[Case]:
    def is_name(text: Text, first: int, last: int) -> bool:
        return bool(text.document.marks[first] & Mark.CAPITAL) and last - first > 3 and not _expanded(text, first, last)

    return words(_papyri(data, split), is_name, count)


def contracted_texts(data: Path, split: str, language: Language) -> list[Text]:
    held = records(data, language, f"text/{split}")
    chosen = (each for each in held if language is COPTIC or str(each.get("author")).startswith(CHRISTIAN))
    # Dev itself has only three such works.
    fathers = _reserved(data, FATHERS) if language is GREEK and split == "dev" else []
    return rewritten([*chosen, *fathers], language, lambda text: contracted(text, language))


def _reserved(data: Path, prefix: str) -> list[Record]:
    return [each for each in records(data, GREEK, "text/reserved") if each["id"].startswith(prefix)]


def _over_names(texts: Sequence[Text], count: int) -> list[Case]:
    lined = {text: stroked(text.document) for text in texts}
    return words(texts, lambda text, first, last: bool(lined[text][first:last].all()), count)


def nomina_sacra(data: Path, split: str, count: int) -> list[Case]:
    return _over_names(contracted_texts(data, split, GREEK), count)


def new_testament(data: Path, split: str, count: int) -> list[Case]:
    """Nothing is tuned on it."""
    books = rewritten(_reserved(data, NEW_TESTAMENT), GREEK, lambda text: contracted(text, GREEK))
    return _over_names(books, count if split == "test" else 0)


def coptic_nomina_sacra(data: Path, split: str, count: int) -> list[Case]:
    spans = []
    for text in contracted_texts(data, split, COPTIC):
        row = text.document
        lined = np.array(
            [row.source[start:end].endswith("\u0305") for start, end in zip(row.start, row.end, strict=True)]
        )
        for first, last in runs(lined):
            named = COPTIC.spell(row.letter[first:last].tolist()) in ("ⲓⲥ", "ⲭⲥ", "ⲡⲛⲁ", "ⲓⲏⲗ", "ⲓⲗⲏⲙ", "ⲇⲁⲇ")
            spans += [(text, (first, last))] * (named and _is_scribes(text, first, last))
    return _drawn(spans, count, WHOLE_WORDS)


def respelled_texts(data: Path, split: str, language: Language, kinds: Sequence[str]) -> list[Text]:
    """Greek loses its accents, which would hide its vowels from the rules."""
    chosen = [each for each in records(data, language, f"text/{split}") if kind_of(each) in kinds][:150]

    def bare(text: str) -> str:
        return "".join(
            c for c in unicodedata.normalize("NFD", text) if language is COPTIC or not unicodedata.combining(c)
        )

    return [
        text
        for rules in RESPELLINGS[language.code, split]
        for text in rewritten(chosen, language, lambda text, rules=rules: respelled(bare(text), rules))  # type: ignore[misc]
    ]


def other_spelling(data: Path, split: str, count: int) -> list[Case]:
    return made_up_cases(respelled_texts(data, split, COPTIC, ["sahidic"]), count, Style())


def coptic_documents(data: Path, split: str, count: int) -> list[Case]:
    """There are only three, and nothing was tuned on them."""
    with tarfile.open(data / "samples.tar.xz") as archive:
        files = [(each.name, archive.extractfile(each)) for each in archive if each.name.endswith(DOCUMENTS)]
        texts = [Text(editions.read(file.read().decode(), None, COPTIC), name, COPTIC) for name, file in files if file]
    return made_up_cases(texts, count if split == "test" else 0, Style())


def byzantine_text(data: Path, split: str) -> str:
    [record] = (each for each in records(data, GREEK, "text/reserved") if each["id"] == BYZANTINE[split])
    return str(record["text"])


def byzantine(data: Path, split: str, count: int) -> list[Case]:
    text = byzantine_text(data, split)
    parts = ({"id": f"{at}", "text": text[at : at + 6000]} for at in range(0, len(text), len(text) // 60))
    return made_up_cases(rewritten(parts, GREEK, str), count, Style())


def miscounted(texts: Sequence[Text], count: int, seed: int = 0) -> list[Case]:
    """The stated length is a letter too great and too small in turn."""
    cases = []
    for number, (text, loss) in enumerate(made_up_losses(texts, count, seed)):
        length = loss.last - loss.first
        wrong = replace(loss, sign=f"[{length + 1 if length == 1 or number // LONGEST_MADE_UP % 2 else length - 1}]")
        style = WHOLE_WORDS if number % 3 else AS_WRITTEN
        cases.append(text.case([wrong], style, loss.first - CONTEXT, loss.last + CONTEXT))
    return cases


def hexameters(data: Path, split: str, count: int) -> list[Case]:
    """No gap runs over the end of a verse. Stretches of ten verses stand for documents in the intervals."""
    chosen = (each for each in records(data, GREEK, f"text/{split}") if each["id"] in HEXAMETERS[split])
    verses = ((each["id"], {"text": _HEADING.sub("", each["text"])}) for each in chosen)
    poems = [(name, in_lines(document)) for name, text in verses for document in documents(text, GREEK)]
    texts = [Text(leiden.read(lines, GREEK), name, GREEK) for name, lines in poems]
    weighted = [text for text in texts for _ in range(1 + len(text) // 700)]
    cases = []
    for text, loss in made_up_losses(weighted, 2 * count):
        first, last = text.document.line_starts.searchsorted(text.document.start[[loss.first, loss.last - 1]], "right")
        if first == last:
            case = text.case([loss], Style(lines=True), loss.first - CONTEXT, loss.last + CONTEXT)
            cases.append(replace(case, source=f"{text.source} {first // 10}"))
    return cases[:count]
