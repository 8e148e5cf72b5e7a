"""The task `parallels`: where else does this wording occur?"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from kalamos.model.folder import Model, load_model
from kalamos.model.recall import Recall
from kalamos.model.threads import Progress, thread_pool
from kalamos.retrieval.align import UNIT, Alignment, Pool, worth_of
from kalamos.retrieval.keys import RUN, keys
from kalamos.retrieval.results import Pair, Parallel, Parallels
from kalamos.retrieval.search import Search, left_out
from kalamos.retrieval.store import Filter, Snapshot
from kalamos.retrieval.wording import BEGINS, Letters, Wording
from kalamos.text.alphabet import FIRST_LETTER
from kalamos.text.document import Document
from kalamos.text.errors import InputError
from kalamos.version import __version__

# A long text is taken in windows, which overlap.
WINDOW, STEP = 400, 320
FEWEST_PIECES, MOST_PIECES = 30, 120
# The least score of a parallel: about twenty letters of a formula, or ten that are rare. Of a shorter passage, a share.
LEAST_SCORE, LEAST_SHARE = 20.0, 0.6


def parallels(
    document: Document, corpus: Snapshot, top: int, only: Filter, folder: Path | None, progress: Progress | None
) -> Parallels:
    searches = [Search(corpus, document, each, only if only != Filter() else None) for each in document.languages]
    if not any(keys(each.letters.letter.tobytes(), each.language) for each in searches):
        raise InputError(f"The passage is too short to search for. Give at least {RUN + 2} letters in a row.")
    windows = [(search, start) for search in searches for start in window_starts(search)]
    count = int(np.clip(3 * top / len(windows), FEWEST_PIECES, MOST_PIECES))

    def found_in(search: Search, start: int) -> list[tuple[Letters, Alignment]]:
        pool = Pool(search.near(start, start + WINDOW, phrases=True).pieces(count), search.language)
        found = aligned(search, start, pool, load_model(search.language, folder), LEAST_SCORE, LEAST_SHARE)
        return [(search.letters, each) for each in found]

    found: list[tuple[Letters, Alignment]] = []
    with thread_pool() as threads:
        for done, more in enumerate(threads.map(found_in, *zip(*windows, strict=True)), 1):
            found = _best([*found, *more], top)
            if progress:
                progress(done, len(windows))
    settings = {"top": top, "corpus": corpus.revision, **asdict(only)}
    return Parallels(tuple(_parallel(*each) for each in found), left_out(searches), __version__, settings)


def window_starts(search: Search) -> range:
    return range(0, max(1, len(search.letters) - WINDOW + STEP), STEP)


def aligned(
    search: Search, start: int, pool: Pool, model: Model, least: float, share: float = np.inf
) -> list[Alignment]:
    """With the window at `start`. Places count from the start of the text."""
    letters = search.letters.letter[start : start + WINDOW]
    if not pool.pieces:
        return []
    worth = worth_of(letters, Recall(model, letters).register.forward)
    least = min(least, share * UNIT * max(1, worth[letters >= FIRST_LETTER].sum()))
    return [replace(each, pairs=each.pairs + np.array([start, 0])) for each in pool.alignments(letters, worth, least)]


def _best(found: list[tuple[Letters, Alignment]], top: int) -> list[tuple[Letters, Alignment]]:
    """Windows and pieces overlap, so one parallel may be found twice."""
    kept: list[tuple[Letters, Alignment]] = []
    for letters, each in sorted(found, key=lambda pair: -pair[1].score):
        if len(kept) < top and not any(_repeats(each, other) for _, other in kept):
            kept.append((letters, each))
    return kept


def _repeats(each: Alignment, other: Alignment) -> bool:
    near = each.piece.source == other.piece.source and abs(each.piece.number - other.piece.number) <= 1
    return near and bool(np.isin(each.pairs[:, 0], other.pairs[:, 0]).mean() > 0.5)


def _parallel(letters: Letters, found: Alignment) -> Parallel:
    offset = max(0, int(found.pairs[0, 0]) - WINDOW)
    ours, theirs = letters.part(offset, int(found.pairs[-1, 0]) + WINDOW), found.piece.wording
    pairs = found.pairs - (offset, 0)
    (start, stop), (first, last) = (
        side.word_edges(places[0], places[-1] + 1)
        for side, places in zip((ours, theirs), pairs.T.tolist(), strict=True)
    )
    row, entry = letters.row, letters.entry[[offset + start, offset + stop - 1]]
    same = ours.letter[pairs[:, 0]] == theirs.letter[pairs[:, 1]]
    return Parallel(
        found.piece.source,
        theirs.place(first),
        *row.span(int(row.start[entry[0]]), int(row.end[entry[1]])),
        line=ours.place(start),
        passage=ours.quote(start, stop).strip(),
        wording=theirs.quote(first, last).strip(),
        restored=theirs.is_supplied(first, last),
        shared=int(np.count_nonzero(same & (ours.letter[pairs[:, 0]] >= FIRST_LETTER))),
        score=round(found.score, 1),
        alignment=tuple(_word_by_word(ours, theirs, [[start, first], *pairs[1:].tolist(), [stop, last]])),
    )


def _word_by_word(ours: Wording, theirs: Wording, pairs: list[list[int]]) -> Iterator[Pair]:
    """Cut where each side that is divided at all begins a word."""
    inner = np.array(pairs[1:-1], int).reshape(-1, 2)
    begins = [side.state[places] & BEGINS > 0 for side, places in zip((ours, theirs), inner.T, strict=True)]
    cuts = np.logical_and.reduce([each for each in begins if each.any()] or begins)
    for (start, first), (stop, last) in pairwise([pairs[0], *inner[cuts].tolist(), pairs[-1]]):
        left, right = ours.letter[start:stop], theirs.letter[first:last]
        passage, parallel = ours.quote(start, stop).strip(), theirs.quote(first, last).strip()
        if np.append(left, right).min() < FIRST_LETTER:
            yield Pair(passage, parallel, "lost")
        else:
            yield Pair(passage, parallel, "same" if np.array_equal(left, right) else "variant")
