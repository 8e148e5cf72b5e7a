"""Where words end in a row of letters, by the network and the word list together."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import exp, inf, log1p

import numpy as np
from numpy.typing import NDArray

from kalamos.model.folder import Model
from kalamos.model.lexicon import Lexicon
from kalamos.model.network import Floats, Output, sum_logs
from kalamos.model.threads import Mapper
from kalamos.model.tokens import CONTEXT, windows
from kalamos.text.alphabet import FIRST_LETTER, GAP, JOINED, LONGEST_WORD, UNKNOWN
from kalamos.text.document import Column

WINDOW, MARGIN = 352, 16
# Below these log odds, the word list is not asked.
HOPELESS = -9.0


@dataclass(frozen=True)
class Weights:
    """Of the network's log odds and a word's log frequency. A word that is not listed costs `unlisted`, and more with
    each letter. Every word gains `each_word`."""

    network: float
    frequency: float
    unlisted: float
    each_letter: float
    each_word: float


WEIGHTS = {"grc": Weights(0.8, 0.2, -3.0, -0.35, 0.3), "cop": Weights(0.8, 0.1, -1.0, -0.15, 0.3)}


def read_row(
    model: Model, letter: Column, boundary: Column, marks: Column, wanted: NDArray[np.bool_], mapper: Mapper = map
) -> Iterator[tuple[slice, Output]]:
    """The network's output, window by window, wherever an entry is `wanted`. `marks` are ids."""
    shown = np.where(letter == GAP, UNKNOWN, boundary[: len(letter)])

    def read(window: tuple[slice, slice]) -> tuple[slice, Output]:
        part, kept = window
        places = np.arange(part.stop - part.start)
        output = model.network.run((letter[part], shown[part], marks[part], CONTEXT, places), asked=places[kept])
        return slice(part.start + kept.start, part.start + kept.stop), Output(output.logits, [])

    return mapper(read, [each for each in windows(len(letter), WINDOW, MARGIN) if wanted[each[0]][each[1]].any()])


def boundary_scores(
    model: Model, letter: Column, boundary: Column, marks: Column, wanted: NDArray[np.bool_], mapper: Mapper = map
) -> Floats:
    """Shape (entries, 3): log probabilities of the boundary before each entry, counted from JOINED."""
    scores = np.zeros((len(letter), 3), np.float32)
    for part, output in read_row(model, letter, boundary, marks, wanted, mapper):
        scores[part] = output.boundaries
    return scores


def word_starts(model: Model, letter: Column, boundary: Column, scores: Floats) -> Floats:
    """The probability that a word begins at each entry. It is 0 or 1 where `boundary` is not UNKNOWN."""
    weights, size = WEIGHTS[model.language.code], len(letter)
    odds = sum_logs(scores[:, 1:], 1) - scores[:, 0]
    foreign = letter < FIRST_LETTER
    at_gap = foreign | np.append(True, foreign[:-1])
    is_open = (boundary[:size] == UNKNOWN) & ~at_gap
    starts: Floats = (~is_open & (boundary[:size] != JOINED)).astype(np.float64)
    firm = np.flatnonzero(np.append((starts > 0) | at_gap, True))
    cuts, letters = np.flatnonzero(is_open & (odds > HOPELESS)), model.language.spell(letter.tolist())
    # Beside a gap, a piece of a word is as likely as a word.
    ragged = np.append(at_gap & (boundary[:size] <= JOINED), False)
    for stretch in np.unique(firm.searchsorted(cuts)):
        first, last = firm[stretch - 1], firm[stretch]
        inner = cuts[slice(*cuts.searchsorted([first, last]))]
        gains = [0, *(weights.network * odds[inner]).tolist(), 0]
        places = [int(first), *inner.tolist(), int(last)]
        starts[inner] = _posteriors(letters, places, gains, (ragged[first], ragged[last]), model.lexicon, weights)
    return starts


def _posteriors(
    letters: str, places: list[int], gains: list[float], ragged: tuple[bool, bool], lexicon: Lexicon, weights: Weights
) -> list[float]:
    """Sums over all ways to cut a stretch at some of its `places`."""
    last, words = len(places) - 1, []
    for first, start in enumerate(places[:-1]):
        known = lexicon.words_starting(letters[start : start + LONGEST_WORD])
        for stop in range(first + 1, last + 1):
            length = places[stop] - start
            if length > LONGEST_WORD and stop > first + 1:
                break
            piece = (first == 0 and ragged[0]) or (stop == last and ragged[1])
            score = weights.unlisted * (0.3 if piece else 1) + weights.each_letter * length
            score = _added(score, weights.frequency * known[length]) if length in known else score
            words.append((first, stop, score + weights.each_word + gains[stop]))
    before, after = [0.0] + [-inf] * last, [-inf] * last + [0.0]
    for first, stop, score in words:
        before[stop] = _added(before[stop], before[first] + score)
    for first, stop, score in reversed(words):
        after[first] = _added(after[first], after[stop] + score)
    return [min(1, exp(before[at] + after[at] - after[0])) for at in range(1, last)]


def _added(first: float, second: float) -> float:
    return max(first, second) + log1p(exp(-abs(first - second)))
