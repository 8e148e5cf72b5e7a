"""Reads CoNLL-U. A word's text is its `Orig`, or else its form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from kalamos.formats.annotated.languages import language_name
from kalamos.formats.annotated.markup import separate
from kalamos.text.analysis import DIALECTS, Entity, Layer, Morph, Multiword, Word
from kalamos.text.errors import NotationError
from kalamos.text.transcript import HIDDEN, Break, Markup, Transcript

LAYERS_NOTE = "# layers ="
_LINE = re.compile(r"^[\ufeff ]*+((?:[^\n]*[^\r\n ])?)", re.MULTILINE)
_ESCAPED = {"p": "|", "s": " ", "t": "\t", "n": "\n", "r": "\r"}
_BRACKET = re.compile(r"(\()?([^()]+)(\))?")
# What the annotator writes anew each time.
_OWN_NOTES = ("Orig", "OrigLang", "MSeg", "Morphs", "MorphLang", "Entity", "Multiword", "Confidence", "Doubt", "Markup")


@dataclass
class _Reader:
    source: str
    text: list[str] = field(default_factory=list)
    length: int = 0
    words: list[Word] = field(default_factory=list)
    breaks: list[Break] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    multiwords: list[Multiword] = field(default_factory=list)
    markup: list[Markup] = field(default_factory=list)
    settled: set[Layer] = field(default_factory=set)
    normalised: bool = True

    def sentence(self, lines: list[re.Match[str]]) -> None:
        notes = tuple(line[1] for line in lines if line[1].startswith("#"))
        for note in notes:
            if note.startswith(LAYERS_NOTE):
                self.settled.update(layer for layer in Layer if layer in note.split())
                self.normalised = Layer.NORM in note.split()
        dialect = next((each for each in DIALECTS if f"# dialect = {each}" in notes), None)
        kept = tuple(note for note in notes if not note.startswith(LAYERS_NOTE))
        self.breaks.append(Break(lines[0].start(), kept, dialect))
        rows = [(line, self._columns(line)) for line in lines if not line[1].startswith("#")]
        numbers = [columns[0] for _, columns in rows if columns[0].isdecimal()]
        places = {"0": 0} | {number: place for place, number in enumerate(numbers, 1)}
        bound, opened, multiwords = 0, list[Entity](), list[tuple[int, str]]()
        first = len(self.words)
        for line, columns in rows:
            if span := re.fullmatch(r"(\d{1,6})-(\d{1,6})", columns[0]):
                bound = int(span[1]) - int(span[2]) - 1
            elif columns[0].isdecimal():
                if columns[6] != "_" and len(places) <= len(numbers):
                    problem = "a word of this sentence has the number 0, or that of another. Number them from 1."
                    raise NotationError(problem, self.source, lines[0].start())
                if columns[6] != "_" and columns[6] not in places:
                    problem = f"no word of this sentence has the number {columns[6]}. Mend the head, or put _."
                    raise NotationError(problem, self.source, line.start())
                notes_of_word = dict(note.partition("=")[::2] for note in columns[9].split("|"))
                word = self._word(line, columns, notes_of_word, begins_group=bound <= 0)
                # SCRIPTORIUM's older files hang some words, and most punctuation, on nothing.
                word.head = None if columns[6] == "0" and columns[7] not in ("root", "_") else places.get(columns[6])
                self._markup(notes_of_word.get("Markup", ""), word)
                bound = max(abs(bound) - 1, 0)
                self._entities(notes_of_word.get("Entity", ""), word, opened, line)
                if notes_of_word.get("Multiword", "").replace("_", " ").strip():
                    multiwords.append((len(self.words) - 1, notes_of_word["Multiword"].replace("_", " ")))
        if opened:
            raise NotationError("this entity is never closed. Close it in its sentence.", self.source, opened[0].start)
        for at, text in multiwords if len(self.words) > first else []:
            self.multiwords.append(Multiword(self.words[at].start, self.words[at:][: len(text.split())][-1].end, text))
            self.settled.add(Layer.MULTIWORDS)

    def _columns(self, line: re.Match[str]) -> list[str]:
        columns = line[1].split("\t")
        if re.fullmatch(r"\d+\.\d+", columns[0]):
            raise NotationError("Kalamos does not read empty nodes. Remove this line.", self.source, line.start())
        if len(columns) != 10 or not re.fullmatch(r"\d{1,6}(?:-\d{1,6})?", columns[0]) or not columns[1].strip():
            problem = "this is not a line of CoNLL-U. Give a number, a form and eight more columns, parted by tabs."
            raise NotationError(problem, self.source, line.start())
        return [column or "_" for column in columns]

    def _word(self, line: re.Match[str], columns: list[str], notes: dict[str, str], *, begins_group: bool) -> Word:
        form, lemma, upos, pos, features, _, relation = (None if each == "_" else each for each in columns[1:8])
        start, typed = line.start(1) + len(columns[0]) + 1, columns[1]
        if notes.get("Orig", "_").strip("_ "):
            start, typed = line.start(1) + line[1].rindex("Orig=" + notes["Orig"]) + len("Orig="), notes["Orig"]
        shown = _unescaped(typed, HIDDEN)
        self.text += [HIDDEN * (start - self.length - 1), " " if begins_group else HIDDEN, shown]
        self.length = start + len(typed)
        morphs = _unescaped(notes.get("MSeg") or notes.get("Morphs") or "").split("-")
        origins = [*notes.get("MorphLang", "").split("-"), *[""] * len(morphs)]
        if upos == pos and upos not in ("ADV", "NUM", "PUNCT"):  # Coptic NLP writes the fine tag in both columns
            upos = None
        word = Word(
            start,
            self.length,
            shown.replace(HIDDEN, ""),
            form if self.normalised else None,
            begins_group,
            tuple(Morph(norm=morph, origin=language_name(code)) for morph, code in zip(morphs, origins, strict=False))
            if len(morphs) > 1 and all(morphs)
            else (),
            pos=pos,
            upos=upos,
            features=features or ("" if upos else None),
            lemma=lemma,
            origin=language_name(notes.get("OrigLang", "")),
            relation=relation,
            enhanced=None if columns[8] == "_" else columns[8],
            notes=tuple(note for note in columns[9].split("|") if note.split("=")[0] not in (*_OWN_NOTES, "_")),
        )
        self.settled.update([Layer.MORPHS] * bool(word.morphs) + [Layer.ORIGIN] * bool(word.origin))
        self.words.append(word)
        return word

    def _markup(self, value: str, word: Word) -> None:
        """Each tag goes after as many letters as it was, however the word has been corrected."""
        text, tags = separate(_unescaped(value))
        for each in tags:
            before = len(text[: each.at].replace(HIDDEN, ""))
            at_end = before and not text[each.at :].strip(HIDDEN)
            self.markup.append(Markup(word.end if at_end else min(word.start + before, word.end), each.tag))

    def _entities(self, brackets: str, word: Word, opened: list[Entity], line: re.Match[str]) -> None:
        for opens, name, closes in _BRACKET.findall(brackets):
            kind, _, identity = name.partition("-")
            if opens:
                opened.append(Entity(word.start, word.end, kind, unquote(identity.replace("_", " ")) or None))
                self.entities.append(opened[-1])
                self.settled.update([Layer.ENTITIES] + [Layer.IDENTITIES] * bool(identity))
            if closes:
                last = next((at for at in reversed(range(len(opened))) if opened[at].type == kind), None)
                if last is None:
                    problem = f"“{name})” closes no entity. Open it with “({name}” at its first word."
                    raise NotationError(problem, self.source, line.start())
                opened.pop(last).end = word.end


def _unescaped(value: str, filler: str = "") -> str:
    return re.sub(r"\\([pstnr\\])", lambda found: filler + _ESCAPED.get(found[1], found[1]), value)


def _blocks(source: str) -> Iterator[list[re.Match[str]]]:
    block: list[re.Match[str]] = []
    for line in _LINE.finditer(source + "\n"):
        if line[1].strip():
            block.append(line)
        elif block:
            yield block
            block = []


def read(source: str) -> Transcript:
    reader = _Reader(source)
    for block in _blocks(source):
        reader.sentence(block)
    return Transcript(
        source,
        "".join(reader.text).ljust(len(source), HIDDEN),
        reader.markup,
        words=reader.words,
        breaks=reader.breaks,
        all_breaks=True,
        entities=reader.entities,
        multiwords=reader.multiwords,
        settled=frozenset(reader.settled),
        running=False,
    )
