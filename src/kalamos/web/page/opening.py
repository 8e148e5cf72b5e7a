"""The first pages of a long text, which can be shown while the whole is being divided."""

from dataclasses import replace

import numpy as np

from kalamos.text.alphabet import GAP
from kalamos.text.document import Document

LETTERS = 4000


def is_long(document: Document) -> bool:
    return len(document.letter) > 3 * LETTERS


def of(document: Document) -> Document:
    columns = {
        name: getattr(document, name)[:LETTERS] for name in ("letter", "start", "end", "marks", "state", "script")
    }
    gaps = document.gaps[: np.count_nonzero(columns["letter"] == GAP)]
    return replace(document, boundary=document.boundary[: LETTERS + 1], gaps=gaps, **columns)
