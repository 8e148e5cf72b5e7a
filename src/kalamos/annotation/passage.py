"""Runs the encoder over a part of the row, and divides that into words and into the pieces that are parsed."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from kalamos.annotation import division
from kalamos.annotation.confidence import GIVEN
from kalamos.annotation.labels import BOHAIRIC, CUTS, GROUP, MORPH, SENTENCE, WORD
from kalamos.annotation.model import Annotator
from kalamos.annotation.normalising import Speller, Spelling
from kalamos.annotation.row import FREE, NO, YES, Row, signs_at
from kalamos.annotation.signs import FOREIGN, STOP, is_letter, read_signs
from kalamos.annotation.spelling import morph_starts
from kalamos.model.network import Floats
from kalamos.model.threads import Mapper
from kalamos.model.tokens import windows
from kalamos.text.alphabet import GAP
from kalamos.text.analysis import DIALECTS, Layer, Morph, Word
from kalamos.text.transcript import Transcript

# Shorter than in training: as accurate, and attention costs half as much.
WINDOW, MARGIN = 160, 8
# Added to the log odds of a new sentence: a boundary missed spoils more of the trees than one too many.
SENTENCE_BIAS = 1.0
# The least log odds of a cut in a word such as ϯⲣⲏⲛⲏ, which much of the training text wrongly leaves whole.
SHARED_LETTER = 3.0
_PLAIN_TAGS = {STOP: "PUNCT", GAP: "UNKNOWN", FOREIGN: "FM"}


@dataclass(frozen=True)
class Piece:
    """Words that are parsed together: a sentence, or a part of a very long one."""

    words: list[Word]
    keys: list[str]
    """Each word's form as the lexicon spells it."""
    given: list[bool]
    starts: list[int]
    """Among the passage's signs."""
    certainty: Floats
    """(words, ASPECTS), filled in as the layers are."""
    dialect: str
    begins_sentence: bool


class Passage:
    def __init__(self, transcript: Transcript, row: Row, part: slice, model: Annotator, mapper: Mapper) -> None:
        self._transcript, self._row, self._part, self._model = transcript, row, part, model
        tokens = row.tokens(part)
        outputs = list(
            mapper(lambda each: model.encode(tokens[:, each[0]], each[1]), windows(tokens.shape[1], WINDOW, MARGIN))
        )
        self.vectors, self._logits = (np.concatenate(each) for each in zip(*outputs, strict=True))
        self._signs = row.signs[part]
        self._speller = Speller(self._signs, self._logits[:, CUTS:], model.labels, model.lexicon)
        self._bohairic = np.append(0, np.tanh(self._logits[:, BOHAIRIC] / 4).cumsum())

    def _dialect(self, start: int, stop: int) -> str:
        """A few letters do not outweigh the passage around them."""
        whole = self._bohairic[-1] / len(self._signs)
        return DIALECTS[int(self._bohairic[stop] - self._bohairic[start] + 10 * whole > 0)]

    def pieces(self, dialect: str | None, *, at_punctuation: bool) -> list[Piece]:
        row, part = self._row, self._part
        groups, words = self._divide(dialect)
        firsts = np.array(words.starts[:-1])
        stops = np.array([self._signs[at].letter == STOP for at in firsts])
        hints = np.where(groups[firsts] & ~stops, self._logits[firsts, SENTENCE] + SENTENCE_BIAS, -np.inf)
        demands = np.array(row.sentence[part])[firsts]
        if at_punctuation:
            demands = np.where(np.append(False, stops[:-1]) & ~stops, YES, np.maximum(demands, NO))
        new_line = np.array(row.new_line[part])[firsts] & (demands == FREE) & np.isfinite(hints)
        hints[new_line] += division.habit(hints[new_line], division.SENTENCE_RATE)
        limits = division.divide_sentences(division.settle(hints, demands), hints)
        found = []
        for (first, begins), (last, _) in pairwise([*limits, (len(firsts), True)]):
            starts = words.starts[first : last + 1]
            own = dialect or row.dialects.get(part.start + starts[0]) or self._dialect(starts[0], starts[-1])
            found.append(self._piece(starts, words.certainty[first:last], groups, own, begins))
        return found

    def _divide(self, dialect: str | None) -> tuple[division.Flags, division.Words]:
        row, part = self._row, self._part
        demands, logits = np.array(row.group[part]), self._logits[:, [GROUP, WORD]].astype(np.float64)
        new_line = np.array(row.new_line[part]) & (demands == FREE) & (np.array(row.word[part]) == FREE)
        logits[new_line, 0] += division.habit(logits[new_line, 0], division.GROUP_RATE)
        groups = division.settle(logits[:, 0], demands) > 0

        shared = self._speller.shared_letters()
        logits[shared, 1] = np.maximum(logits[shared, 1], SHARED_LETTER)

        def order(limits: list[int]) -> float:
            own = dialect or self._dialect(limits[0], limits[-1])
            return self._model.group_model(own).score(self._speller.guesses(limits, own))

        return groups, division.divide_words(division.settle(logits[:, 1], np.array(row.word[part])), groups, order)

    def _piece(
        self, starts: list[int], divided: list[float], groups: division.Flags, dialect: str, begins: bool
    ) -> Piece:
        row, offset, speller = self._row, self._part.start, self._speller
        spans = list(pairwise(starts))
        given = [replace(own) if (own := row.given.get(offset + start)) else None for start, _ in spans]
        spellings: list[Spelling] = []
        for (start, stop), own in zip(spans, given, strict=True):
            if own and own.norm is not None:
                spellings.append(speller.given(start, stop, "".join(sign.bare for sign in read_signs(own.norm))))
                continue
            spellings.append(speller.spell(start, stop, dialect))
            if len(spellings) > 1 and not groups[start]:
                left, right = spellings[-2].pieces, spellings[-1].pieces
                if (shared := speller.unfused(start, "".join(left[:-1]), "".join(right), dialect))[0]:
                    left[-1], right[0] = shared[0], shared[1] + right[0]
        words, keys, certainty = [], [], np.full((len(spans), 6), GIVEN)
        for at, ((start, stop), own, spelling) in enumerate(zip(spans, given, spellings, strict=True)):
            first, last = row.start[offset + start], row.end[offset + stop - 1]
            word = own or Word(first, last, self._transcript.typed(first, last))
            word.begins_group = bool(groups[start]) or (begins and not at)
            keys.append("".join(spelling.pieces))
            certainty[at, :2] = GIVEN if own else divided[at], spelling.certainty if word.norm is None else GIVEN
            word.norm = keys[-1] if word.norm is None else word.norm
            if not (lettered := any(is_letter(sign.letter) for sign in self._signs[start:stop])):
                word.pos = word.pos or ("NUM" if keys[-1].isdecimal() else _PLAIN_TAGS[self._signs[start].letter])
            if word.morphs or (lettered and not (own and Layer.MORPHS in self._transcript.settled)):
                word.morphs = self._morphs(word, start, stop, spelling)
            words.append(word)
        return Piece(words, keys, [own is not None for own in given], starts, certainty, dialect, begins)

    def _morphs(self, word: Word, start: int, stop: int, spelling: Spelling) -> tuple[Morph, ...]:
        offset, given = self._part.start + start, word.morphs
        if not given:
            likely = self._logits[start + 1 : stop, MORPH].tolist()
            cuts = [at for at, odds in enumerate(likely, 1) if odds > 0 and spelling.pieces[at]]
        elif given[0].end:
            cuts = [at - offset for at in signs_at(self._row, [morph.start for morph in given[1:]])]
        else:
            cuts = morph_starts(tuple(self._speller.bare[start:stop]), [morph.norm or "" for morph in given])
        if not cuts:
            return ()
        row, found = self._row, []
        for place, (first, last) in enumerate(pairwise([0, *cuts, stop - start])):
            own, begins = (
                given[place] if given else Morph(),
                row.start[offset + first] if first < stop - start else word.end,
            )
            a, b = (own.start, own.end) if own.end else (begins, row.end[offset + last - 1] if last > first else begins)
            norm = own.norm or "".join(spelling.pieces[first:last])
            found.append(Morph(a, b, self._transcript.typed(a, b), norm, own.origin))
        return tuple(found) if given or all(morph.norm for morph in found) else ()
