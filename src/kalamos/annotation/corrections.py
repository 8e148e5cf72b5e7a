"""Puts the editor's corrections of single groups into a transcript, so that the later layers are built on them."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kalamos.annotation import annotate, confidence, spans, trees
from kalamos.annotation.model import load_annotator
from kalamos.annotation.results import Annotation
from kalamos.text.analysis import Sentence, Word
from kalamos.text.errors import InputError
from kalamos.text.transcript import HIDDEN, Transcript


@dataclass(frozen=True)
class Link:
    """A word's place in the tree. Its head is so many words further on, or with 0 it is the root."""

    distance: int
    head: str
    """The head's text, which shows whether the words between have changed."""
    relation: str


@dataclass(frozen=True)
class CorrectedWord:
    """A field that is None is left to the annotator."""

    original: str
    begins_group: bool = False
    norm: str | None = None
    pos: str | None = None
    lemma: str | None = None
    link: Link | None = None


@dataclass(frozen=True)
class Correction:
    """The words of one or more whole groups, at `start:end` of the source."""

    start: int
    end: int
    words: Sequence[CorrectedWord]

    def spells(self, transcript: Transcript) -> bool:
        """Whether its words are the letters that stand there."""
        letters = transcript.typed(self.start, self.end).replace(" ", "")
        parts = [word.original.replace(" ", "") for word in self.words]
        return bool(parts and parts[0]) and "".join(parts) == letters


def corrected(transcript: Transcript, corrections: Sequence[Correction]) -> Transcript:
    """Each correction has to spell the text.

    What the file itself says stays, except of a corrected word, and the tree of a sentence that is divided anew.
    """
    given = {(word.start, word.end): word for word in transcript.words}
    limits, redivided = sorted(each.at for each in transcript.breaks), set[int]()
    for correction in corrections:
        old = {span: given.pop(span) for span in list(given) if span[0] < correction.end and span[1] > correction.start}
        new = {(word.start, word.end): word for word in _words(transcript, correction)}
        if old and old.keys() != new.keys():
            redivided.add(bisect_right(limits, correction.start))
        given |= {span: _merged(old[span], word) if span in old else word for span, word in new.items()}
    words = [
        replace(word, head=None, relation=None, enhanced=None) if bisect_right(limits, start) in redivided else word
        for (start, _), word in sorted(given.items())
    ]
    return replace(transcript, words=words)


def _merged(old: Word, new: Word) -> Word:
    if new.pos not in (None, old.pos):
        old = replace(old, pos=new.pos, upos=None, features=None, lemma=None)
    return replace(old, begins_group=new.begins_group, norm=new.norm or old.norm, lemma=new.lemma or old.lemma)


def relink(annotation: Annotation, corrections: Sequence[Correction], folder: Path | None) -> list[Correction]:
    """Put the editor's links into the finished trees. Returns the corrections that have a link which does not fit."""
    links = {
        (word.start, word.end): (said.link, correction)
        for correction in corrections
        for said, word in zip(correction.words, _words(annotation.transcript, correction), strict=True)
        if said.link
    }
    unfit, done = list[Correction](), 0
    given = [confidence.ASPECTS.index(name) for name in ("head", "relation")]
    for sentence in annotation.sentences if links else ():
        own = {at: links[span] for at, word in enumerate(sentence.words) if (span := (word.start, word.end)) in links}
        certainty = annotation.certainty[done : (done := done + len(sentence.words))]
        if own and _relinked(sentence, {at: link for at, (link, _) in own.items()}):
            for at in own:
                certainty[at, given] = confidence.GIVEN
            layers, found = frozenset(annotation.layers), not annotation.transcript.all_breaks
            annotate.rate(sentence.words, certainty, layers, load_annotator(folder), found_sentences=found)
        else:
            unfit += [correction for _, correction in own.values()]
    return unfit


def _relinked(sentence: Sentence, links: dict[int, Link]) -> bool:
    """Only if the result is a tree. A root that has to make way depends on the new one."""
    words = sentence.words
    heads = [word.head - 1 if word.head else at for at, word in enumerate(words)]
    for at, link in links.items():
        heads[at] = at + link.distance
        if not 0 <= heads[at] < len(words) or words[heads[at]].original != link.head:
            return False
    roots = sorted((at for at, head in enumerate(heads) if at == head), key=lambda at: at not in links)
    if not roots or any(at in links for at in roots[1:]):
        return False
    heads = [roots[0] if at in roots else head for at, head in enumerate(heads)]
    if trees.in_cycle(heads):
        return False
    for at, (word, head) in enumerate(zip(words, heads, strict=True)):
        relation = links[at].relation if at in links else word.relation
        word.head = 0 if head == at else head + 1
        word.relation = "root" if head == at else "parataxis" if relation == "root" else relation
    for entity in sentence.entities:
        spans.describe(entity, sentence)
    return True


def _words(transcript: Transcript, correction: Correction) -> Iterator[Word]:
    text = transcript.text
    places = [at for at in range(correction.start, min(correction.end, len(text))) if text[at] not in HIDDEN + " \n"]
    done = 0
    for said in correction.words:
        part = said.original.replace(" ", "")
        if part and unicodedata.combining(part[0]) and done:
            raise InputError("A word cannot begin with a stroke or a dot. Divide after the mark.")
        # The second of two words that share a letter has none of its own.
        start = places[done] if part else places[done - 1] + 1
        done += len(part)
        end = places[done - 1] + 1
        begins = said.begins_group or start == places[0]
        yield Word(start, end, transcript.typed(start, end), said.norm, begins, pos=said.pos, lemma=said.lemma)
