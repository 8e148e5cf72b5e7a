"""Turns a window of text into tokens with something to predict: lost letters, or each next letter."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from kalamos.model.tokens import CONTEXT, FILL_COUNTED, FILL_OPEN, READ_ON
from kalamos.restoration.scoring import LENGTH_IN_TRAINING
from kalamos.text.alphabet import END, FIRST_LETTER, GAP, MASK, PUNCTUATION, SPACE, START, UNKNOWN
from kalamos.training.letters.texts import BEGINS_VERSE, BOUNDARY, LETTER, MARKS, MISCOPIED, NOTES, Window

# Shape (len(Field), tokens).
Tokens = NDArray[np.int16]


class Field(IntEnum):
    """The network's five inputs; what sets its attention; and its targets, which are 0 where there is none."""

    LETTER = 0
    BOUNDARY = 1
    MARKS = 2
    ROLE = 3
    POSITION = 4
    WINDOW = 5
    FILL = 6
    TRUE_LETTER = 7
    TRUE_BEFORE = 8
    """The boundary before that letter."""
    TRUE_BOUNDARY = 9
    TRUE_MARKS = 10
    TRUE_SLIP = 11
    """1 for a letter of a sound word, and 2 for one of a miscopied word."""


# `restore` divides this distribution out again, so the two must be one.
_HOLE_LENGTHS = np.cumsum(np.exp(LENGTH_IN_TRAINING[1:]))
MEAN_HOLE = 4.0
# Shares of holes: of unknown length; of those, empty; of whole-word ones, two words; with the next boundary hidden.
OPEN, EMPTY, TWO_WORDS, HIDES_NEXT = 0.13, 0.03, 0.12, 0.7
# A torn edge takes the beginning or the end of a line, so in verse this share of the holes is moved there.
AT_LINE_END = 0.3
# How often a few letters lose their marks, and half the time their spaces, as broken words do in editions.
BARE_RATE = 0.008


@dataclass(frozen=True)
class Printing:
    """What a window shows of its text."""

    spaced: bool
    marked: bool = False
    miscopied: bool = False
    """Whether words may have slips, which the network is then asked to find."""
    punctuated: bool = True


@dataclass(frozen=True)
class Hole:
    start: int
    stop: int
    counted: bool
    whole_words: bool = False


def read_on(window: Window, printing: Printing) -> Tokens:
    tokens = _left_to_right(window, READ_ON, 0, _boundaries(window, printing))[:, :-1]
    tokens[Field.FILL] = 1
    tokens[Field.TRUE_LETTER] *= window[LETTER] >= FIRST_LETTER
    return tokens


def draw_holes(window: Window, rate: float, whole_words: float, room: int, random: Generator) -> list[Hole]:
    """Holes in sound text that take about `rate` of the letters, and whose fills add at most `room` tokens."""
    size, holes, at = window.shape[1], [], 0
    words, verses = np.flatnonzero(window[BOUNDARY] >= SPACE), np.flatnonzero(window[NOTES] & BEGINS_VERSE)
    unsound = np.append(0, np.cumsum((window[LETTER] < FIRST_LETTER) | (window[NOTES] & MISCOPIED > 0)))
    while rate and (start := at + random.geometric(min(1, rate / (MEAN_HOLE * (1 - rate)))) - 1) < size:
        kind, length = random.random(), 1 + int(_HOLE_LENGTHS[:-1].searchsorted(random.random()))
        aligned, counted = kind < whole_words, whole_words <= kind < 1 - OPEN
        if aligned:
            following = np.append(words[words >= start][:3], [size] * 3)
            start, length = following[0], following[1 + (random.random() < TWO_WORDS)] - following[0]
        elif len(verses) and random.random() < AT_LINE_END:
            start = max(at, verses[np.abs(verses - start).argmin()] - length * random.integers(2))
        length *= counted or random.random() >= EMPTY
        stop, added = start + length, length if counted else 2
        if stop < size and length <= len(_HOLE_LENGTHS) and unsound[start] == unsound[stop] and added <= room:
            holes.append(Hole(int(start), int(stop), counted, aligned))
            room -= added
            at = stop + 1
        else:
            at = start + 1
    return holes


def with_holes(window: Window, holes: list[Hole], printing: Printing, random: Generator) -> Tokens:
    """The context, with a MASK for each counted letter and a GAP for each other hole, and then the fills."""
    printed, context = _boundaries(window, printing), _context(window, holes, printing, random)
    pieces, fills, at, position = [], [], 0, 0
    for number, hole in enumerate(holes, 1):
        lost = window[:, hole.start : hole.stop]
        blank = np.zeros((len(Field), lost.shape[1] if hole.counted else 1), np.int16)
        blank[Field.LETTER] = MASK if hole.counted else GAP
        if hole.counted:
            blank[[Field.TRUE_LETTER, Field.TRUE_BEFORE]] = lost[[LETTER, BOUNDARY]]
        elif hole.whole_words:
            blank[Field.BOUNDARY] = printed[hole.start]
        pieces += [context[:, at : hole.start], blank]
        position += hole.start - at
        divided = random.random() < (0.2 if hole.counted else 0.6)
        role = FILL_COUNTED if hole.counted else FILL_OPEN
        fill = _left_to_right(lost, role, position, printed[hole.start : hole.stop] * divided)
        fill[Field.FILL] = number
        fills.append(fill[:, :-1] if hole.counted else fill)
        at, position = hole.stop, position + blank.shape[1]
    tokens = np.hstack([*pieces, context[:, at:]])
    tokens[Field.ROLE], tokens[Field.POSITION] = CONTEXT, np.arange(tokens.shape[1])
    return np.hstack([tokens, *fills])


def _boundaries(window: Window, printing: Printing) -> Window:
    """A verse is written on a line of its own even where words are not divided."""
    shown: Window = np.minimum(window[BOUNDARY], PUNCTUATION if printing.punctuated else SPACE)
    return shown if printing.spaced else shown * (window[NOTES] & BEGINS_VERSE > 0)


def _context(window: Window, holes: list[Hole], printing: Printing, random: Generator) -> Tokens:
    """Every letter as it is shown. What is hidden of it becomes its target."""
    size = window.shape[1]
    boundary, marks = _boundaries(window, printing), window[MARKS] * printing.marked
    for start in np.flatnonzero(random.random(size) < BARE_RATE):
        bare = slice(start, start + random.integers(2, 16))
        marks[bare] = 0
        boundary[bare] *= random.random() < 0.5
    boundary[[hole.stop for hole in holes if not hole.whole_words and random.random() < HIDES_NEXT]] = UNKNOWN
    tokens, known = np.zeros((len(Field), size), np.int16), window[LETTER] >= FIRST_LETTER
    tokens[[Field.LETTER, Field.BOUNDARY, Field.MARKS]] = window[LETTER], boundary, marks
    tokens[Field.TRUE_BOUNDARY] = window[BOUNDARY] * (known & (boundary == UNKNOWN))
    if printing.miscopied:
        tokens[Field.TRUE_SLIP] = known * (1 + (window[NOTES] & MISCOPIED > 0))
    else:
        tokens[Field.TRUE_MARKS] = window[MARKS] * (known & (marks == 0))
    return tokens


def _left_to_right(text: Window, role: int, position: int, shown: Window) -> Tokens:
    """START and then each letter, with what follows it as its target: the next letter, or at last END."""
    tokens = np.zeros((len(Field), text.shape[1] + 1), np.int16)
    tokens[Field.LETTER, 0], tokens[Field.TRUE_LETTER, -1] = START, END
    tokens[Field.LETTER, 1:], tokens[Field.BOUNDARY, 1:] = text[LETTER], shown
    tokens[Field.TRUE_LETTER, :-1], tokens[Field.TRUE_BEFORE, :-1] = text[LETTER], text[BOUNDARY]
    tokens[Field.ROLE], tokens[Field.POSITION] = role, position + np.arange(tokens.shape[1])
    return tokens
