"""Counts the editor's own n-grams. They remember names and phrases that a few minutes of tuning cannot teach."""

import json
from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar

from kalamos.model.folder import FORMAT, Model
from kalamos.model.network import Floats
from kalamos.model.ngrams import HISTORY, Ngrams, hashes_of, mixed
from kalamos.text.alphabet import FIRST_LETTER
from kalamos.text.document import Column
from kalamos.training.adapt.pieces import Piece, letters_of
from kalamos.training.count_ngrams import count_ngrams

FEWEST_LETTERS, FEWEST_PIECES = 5000, 5
# Letters that are enough to tell a piece's register, and to fit a share.
TELLING, FITTING = 400, 30_000
# Counting takes some 400 bytes a letter, so of more text than this an even sample is taken.
MOST_LETTERS = 3_000_000


def add_ngrams(pieces: Sequence[Piece], model: Model, folder: Path) -> dict[str, float]:
    """Each piece adds to the register that it is most like. Returns the share that the new tables have in each."""
    groups, shares = defaultdict(list), {}
    for piece in pieces:
        letters = letters_of([piece])[:TELLING]
        groups[max(model.registers, key=lambda each: scores(each.forward, letters).sum()).name].append(piece)
    for register in model.registers:
        group = groups[register.name]
        size = sum(piece.size for piece in group)
        if len(group) < FEWEST_PIECES or size < FEWEST_LETTERS:
            continue
        group = group[:: ceil(size / MOST_LETTERS)]
        forward, backward = (folder / f"{register.name}-{way}.own.npy" for way in ("forward", "backward"))
        # The share is fitted on pieces that a first count has not seen.
        _count(letters_of([piece for at, piece in enumerate(group) if at % 10 != 4]), forward)
        unseen = letters_of(group[4::10])[:FITTING]
        shares[register.name] = share = _share(scores(register.forward, unseen), scores(Ngrams(forward), unseen))
        for path, letters in ((forward, letters_of(group)), (backward, letters_of(group)[::-1])):
            _count(letters, path)
            path.with_suffix(".json").write_text(json.dumps({"format": FORMAT, "share": share}) + "\n")
    return shares


def scores(ngrams: Ngrams, letters: Column) -> Floats:
    """The log probability of each letter."""
    padded = np.append(np.zeros(HISTORY, np.uint8), letters)
    return ngrams.log_probabilities(hashes_of(padded)[letters >= FIRST_LETTER])


def _count(letters: Column, path: Path) -> None:
    count_ngrams(letters, path, least_gain=0.3, least_count=1)


def _share(general: Floats, own: Floats) -> float:
    best = minimize_scalar(lambda share: -mixed(general, own, share).mean(), bounds=(0.01, 0.9), method="bounded")
    return round(float(best.x), 3)
