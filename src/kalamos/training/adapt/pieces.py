"""Cuts the editor's texts into pieces, and holds some of them out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kalamos.evaluation.cases import Text
from kalamos.model.ngrams import run_hashes, run_lengths
from kalamos.text.alphabet import FIRST_LETTER, MASK, PAD, SPACE, UNKNOWN, Language
from kalamos.text.document import Column, Document, State
from kalamos.text.errors import InputError
from kalamos.training.letters.texts import BOUNDARY, LETTER, MARKS, SHORTEST_TEXT, Window, encode, token_starts

FEWEST_LETTERS = 10_000
# Some two hundred pieces, each far longer than the network's reach.
PIECES, SHORTEST_PIECE, LONGEST_PIECE = 200, 500, 3000
HELD_OUT, LEAST_HELD_OUT, MOST_HELD_OUT = 0.1, 3000, 30_000
# A piece is a copy, and no test, if other pieces have half of its runs of this many letters.
COPIED_RUN = 19


@dataclass(frozen=True, eq=False)
class Piece:
    """The entries `start:stop` of a text, and their tokens."""

    text: Text
    start: int
    stop: int
    tokens: Window

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.tokens[LETTER] >= FIRST_LETTER))


@dataclass(frozen=True)
class Split:
    train: list[Piece]
    held_out: list[Piece]


def letters_of(pieces: Sequence[Piece]) -> Column:
    """Each piece ends in a token that is no letter, so that no n-gram runs from one into the next."""
    return np.concatenate([np.append(piece.tokens[LETTER], np.uint8(PAD)) for piece in pieces])


def cut(documents: Sequence[Document], language: Language, *, verse: bool = False, size: int = 0) -> list[Piece]:
    """Restored letters are left out: a model that had learned a conjecture would only confirm it."""
    total = sum(len(document.letter) for document in documents)
    size, pieces = size or int(np.clip(total // PIECES, SHORTEST_PIECE, LONGEST_PIECE)), []
    for number, document in enumerate(documents):
        text, tokens, at = (
            Text(document, str(number), language),
            encode(document, language, verse=verse),
            token_starts(document),
        )
        restored = np.repeat(text.state & State.RESTORED > 0, np.diff(at)) & (tokens[LETTER] >= FIRST_LETTER)
        tokens[LETTER, restored], tokens[BOUNDARY, restored], tokens[MARKS, restored] = MASK, UNKNOWN, 0
        words, start = np.append(np.flatnonzero(text.boundary[:-1] >= SPACE), len(text)), 0
        while start < len(text):
            wanted = len(text) if len(text) - start < 1.5 * size else start + size
            stop = min(int(words[words.searchsorted(wanted)]), wanted + SHORTEST_TEXT)
            pieces.append(Piece(text, start, stop, tokens[:, at[start] : at[stop]]))
            start = stop
    return [piece for piece in pieces if piece.size >= SHORTEST_TEXT]


def split(pieces: Sequence[Piece], language: Language, seed: int) -> Split:
    total = sum(piece.size for piece in pieces)
    if total < FEWEST_LETTERS:
        raise InputError(
            f"These texts have {total:,} letters of {language.name} that are not restored. "
            f"Adapting needs at least {FEWEST_LETTERS:,}. Add more texts."
        )
    runs = [_runs(piece) for piece in pieces]
    every, holders = np.unique(np.concatenate(runs), return_counts=True)
    held, wanted = set(), np.clip(HELD_OUT * total, LEAST_HELD_OUT, MOST_HELD_OUT)
    for at in np.random.default_rng(seed).permutation(len(pieces)).tolist():
        if wanted > 0 and len(runs[at]) and np.mean(holders[every.searchsorted(runs[at])] > 1) < 0.5:
            held.add(at)
            wanted -= pieces[at].size
    if wanted > 0:
        raise InputError(
            "Nearly all of this text is given twice, or is in scraps, so too little can be held out to test on. "
            "Give each text once, in one format."
        )
    return Split(*([piece for at, piece in enumerate(pieces) if (at in held) == side] for side in (False, True)))


def _runs(piece: Piece) -> Column:
    letters = piece.tokens[LETTER]
    return np.unique(run_hashes(letters, np.flatnonzero(run_lengths(letters) >= COPIED_RUN), COPIED_RUN))
