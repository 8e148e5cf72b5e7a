"""What a scribe does to a text: abbreviations, habits of spelling, and now and then a miscopied word."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.random import Generator

from kalamos.emendation.changes import BEGINS, ENDS
from kalamos.emendation.costs import LONGEST_PIECE
from kalamos.formats.costs import read_rules
from kalamos.model.folder import Model, load_model
from kalamos.text.alphabet import JOINED, SPACE, language_of
from kalamos.text.errors import ModelError
from kalamos.text.sacred import NAMES
from kalamos.training.letters.texts import (
    BEGINS_VERSE,
    BOUNDARY,
    EXPANDED,
    LETTER,
    MARKS,
    MISCOPIED,
    NOTES,
    Window,
)

# For each run of intended letters, what is written for it, and how likely that is.
Rules = Mapping[str, Sequence[tuple[str, float]]]
Word = tuple[int, int, str]

# Shares of slips: that no table lists; that are made twice over; that need not give a word of the language.
UNLISTED, DOUBLE, ANY_SPELLING = 0.25, 0.2, 0.2
TRIES = 12
MOST_HABITS = 3


# The nomina sacra that most scribes contract, each in its usual way.
SACRED = {
    "grc": {form.word: form.written for name in NAMES["grc"] if name.share > 0.5 for form in reversed(name.forms)},
    "cop": {"ⲓⲏⲥⲟⲩⲥ": "ⲓⲥ", "ⲭⲣⲓⲥⲧⲟⲥ": "ⲭⲥ", "ⲡⲛⲉⲩⲙⲁ": "ⲡⲛⲁ", "ⲥⲱⲧⲏⲣ": "ⲥⲏⲣ", "ⲓⲥⲣⲁⲏⲗ": "ⲓⲏⲗ"},
}
# Coptic binds its articles and prepositions to the name.
BINDS = {"grc": False, "cop": True}


class Scribe:
    """Slips and spellings come from the tables of costs in a model folder, and are checked against its word list."""

    def __init__(self, model: Model) -> None:
        self._language, self._folder = model.language, model.folder
        self._tables = [_by_intended(path.read_text("utf-8")) for path in sorted(model.folder.glob("costs-*.csv"))]
        if not self._tables:
            raise ModelError(f"{model.folder} has no table of costs. Add them with: kalamos train emend")
        self._words = model.lexicon

    def __reduce__(self) -> tuple[Callable[[str, Path], "Scribe"], tuple[str, Path]]:
        """A worker process reads the tables for itself."""
        return _scribe_of, (self._language.code, self._folder)

    def abbreviate(self, window: Window) -> Window:
        """The text as it stands on the page: without the editor's expansions, and with nomina sacra contracted."""
        kept = np.flatnonzero(window[NOTES] & EXPANDED == 0)
        if 0 < len(kept) < window.shape[1]:
            # A word that begins with an expansion still begins there.
            boundary = np.maximum.reduceat(window[BOUNDARY, : kept[-1] + 1], np.append(0, kept[:-1] + 1))
            window = window[:, kept]
            window[BOUNDARY] = boundary
        sacred, binds = SACRED[self._language.code], BINDS[self._language.code]
        names = tuple(sacred)
        shortened = (
            (start, stop, word.removesuffix(name) + sacred[name])
            for start, stop, word in self._whole_words(window)
            if word.endswith(names)
            for name in names
            if word == name or (binds and word.endswith(name))
        )
        return self._rewritten(window, shortened, keep_marks=False)

    def respell(self, window: Window, random: Generator) -> Window:
        """A few habits of spelling, held through the window. They are text to be learned, and not slips."""
        words, table = list(self._whole_words(window)), self._tables[random.integers(len(self._tables))]
        if not words:
            return window
        chances = [rule for at in random.integers(len(words), size=8) for rule in _chances(words[at][2], table)]
        swaps = [(intended, written, weight) for _, intended, written, weight in chances if intended.strip("^$")]
        if not swaps:
            return window
        habits = [swaps[_draw(swaps, random)] for _ in range(1 + random.integers(MOST_HABITS))]
        steadiness, respelled = random.uniform(0.3, 1), []
        for start, stop, word in words:
            spelling = BEGINS + word + ENDS
            for intended, written, _ in dict.fromkeys(habits) if random.random() < steadiness else ():
                spelling = spelling.replace(intended, written)
            if spelling[1:-1] not in ("", word):
                respelled.append((start, stop, spelling[1:-1]))
        return self._rewritten(window, respelled, keep_marks=True)

    def miscopy(self, window: Window, random: Generator) -> Window:
        """From 1 to 9 words in 100 are miscopied, and noted as such."""
        rate, table = random.uniform(0.01, 0.09), self._tables[random.integers(len(self._tables))]
        chosen = [word for word in self._whole_words(window) if random.random() < rate]
        slips = [(start, stop, slip) for start, stop, word in chosen if (slip := self.slip(word, table, random))]
        return self._rewritten(window, slips, keep_marks=False, note=MISCOPIED)

    def slip(self, word: str, table: Rules, random: Generator) -> str | None:
        """Most have to be words too: the others are found without a network."""
        any_spelling = random.random() < ANY_SPELLING
        for _ in range(TRIES):
            slip = self._changed(word, table, random)
            if slip and random.random() < DOUBLE:
                slip = self._changed(slip, table, random)
            if slip not in ("", word) and (any_spelling or self._words.frequency(slip) is not None):
                return slip
        return None

    def _changed(self, word: str, table: Rules, random: Generator) -> str:
        if random.random() >= UNLISTED and (chances := _chances(word, table)):
            at, intended, written, _ = chances[_draw(chances, random)]
            marked = BEGINS + word + ENDS
            return (marked[:at] + written + marked[at + len(intended) :])[1:-1]
        at, alphabet = int(random.integers(len(word))), self._language.alphabet
        letter, rest = alphabet[random.integers(len(alphabet))], word[at + 1 :]
        changes = (letter + rest, rest, letter + word[at:], rest[:1] + word[at] + rest[1:])
        return word[:at] + changes[random.integers(len(changes))]

    def _whole_words(self, window: Window) -> Iterator[Word]:
        spelled, before = self._language.spell(window[LETTER].tolist()), window[BOUNDARY].tolist()
        for start, stop in pairwise(np.flatnonzero(window[BOUNDARY] != JOINED).tolist()):
            if before[start] >= SPACE and before[stop] >= SPACE and "?" not in spelled[start:stop]:
                yield start, stop, spelled[start:stop]

    def _rewritten(self, window: Window, words: Iterable[Word], *, keep_marks: bool, note: int = 0) -> Window:
        pieces, at = [], 0
        for start, stop, spelling in words:
            if start < at:
                continue
            old, new = window[:, start:stop], np.zeros((4, len(spelling)), np.uint8)
            new[LETTER], new[BOUNDARY], new[NOTES] = self._language.ids(spelling), JOINED, note
            new[BOUNDARY, 0] = old[BOUNDARY, 0]
            new[NOTES, 0] |= old[NOTES, 0] & BEGINS_VERSE
            # Marks stay on the letters before the first change and after the last.
            for ours, theirs in ((new, old), (new[:, ::-1], old[:, ::-1])) if keep_marks else ():
                size = min(len(spelling), stop - start)
                same = int(np.append(ours[LETTER, :size] != theirs[LETTER, :size], True).argmax())
                ours[MARKS, :same] = theirs[MARKS, :same]
            pieces += [window[:, at:start], new]
            at = stop
        return np.hstack([*pieces, window[:, at:]])


def _scribe_of(code: str, folder: Path) -> Scribe:
    return Scribe(load_model(language_of(code), folder))


def _by_intended(table: str) -> Rules:
    rules = defaultdict(list)
    for (intended, written), probability in read_rules(table).items():
        rules[intended].append((written, probability))
    return dict(rules)


def _chances(word: str, table: Rules) -> list[tuple[int, str, str, float]]:
    """Each rule that can act on a word: its place, counted from BEGINS, its two sides, and its probability."""
    marked = BEGINS + word + ENDS
    return [
        (start, marked[start:stop], written, probability)
        for start in range(len(marked))
        for stop in range(max(1, start), min(start + LONGEST_PIECE, len(marked)) + 1)
        for written, probability in table.get(marked[start:stop], ())
    ]


def _draw(weighted: Sequence[tuple[*tuple[object, ...], float]], random: Generator) -> int:
    cumulative = np.cumsum([each[-1] for each in weighted])
    return int(cumulative.searchsorted(random.random() * cumulative[-1]))
