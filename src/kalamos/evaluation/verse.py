"""Finds the line ends of hexameters that the data has only as running text."""

import re
from math import inf

import numpy as np

from kalamos.text.alphabet import FIRST_LETTER, GREEK, SPACE
from kalamos.text.document import Document
from kalamos.text.metre import ANY_LOSS, Verse, cost_of

LETTERS = range(24, 50)
# A line that does not scan is kept, at this cost, so that the test is not only of lines that the scanner likes.
IRREGULAR = 16.0


def in_lines(document: Document) -> str:
    row = document.written
    starts = [*np.flatnonzero(row.boundary[:-1] >= SPACE).tolist(), len(row.letter)]
    letters = "".join(GREEK.spell([each]) if each >= FIRST_LETTER else ANY_LOSS for each in row.letter.tolist())
    boundaries, marks = row.boundary.tolist(), row.marks.tolist()
    best = {starts[0]: (0.0, 0)}
    for at, end in enumerate(starts[1:], 1):
        best[end] = (inf, 0)
        for start in starts[max(0, at - 16) : at]:
            cost = 2 * IRREGULAR
            if end - start in LETTERS and best[start][0] < best[end][0]:
                verse = Verse(letters[start:end], [*boundaries[start:end], SPACE], marks[start:end])
                cost = min(IRREGULAR, cost_of(verse, "hexameter"))
            if end - start < LETTERS.stop:
                best[end] = min(best[end], (best[start][0] + cost, start))
    lines, end, stop = [], starts[-1], len(row.source)
    while end > starts[0]:
        end = best[end][1]
        first = len(re.sub(r"\S*$", "", row.source[: row.start[end]][-5:])) + max(0, int(row.start[end]) - 5)
        lines.append(row.source[first:stop].strip())
        stop = first
    return "\n".join(reversed(lines))
