"""The paper's three simple baselines. Like the BiLSTM, each guesses a letter for every place of a sentence."""

from collections.abc import Callable, Sequence

import numpy as np

from kalamos.evaluation.levine.masking import LETTERS, Sentence
from kalamos.text.alphabet import LETTER_IDS, MASK, PAD
from kalamos.text.document import Column

Guesser = Callable[[Column], Column]


def simple_guessers(train: Sequence[Sentence]) -> dict[str, Guesser]:
    row = np.concatenate([[PAD, PAD, *sentence.letters.tolist()] for sentence in train])
    counts = np.zeros((LETTER_IDS,) * 3)
    np.add.at(counts, (row[:-2], row[1:-1], row[2:]), row[2:] >= LETTERS.start)
    pairs, singles = counts.sum(0), counts.sum((0, 1))
    # The shorter histories only break ties, which includes a pair of letters never seen.
    likeliest = (counts + (pairs + singles / len(row)) / (len(row) + 1)).argmax(-1)
    random = np.random.default_rng(0)

    def trigram(shown: Column) -> Column:
        """From left to right, reading its own guess where a letter is lost."""
        guesses, before, last = [], PAD, PAD
        for letter in shown.tolist():
            guesses.append(likeliest[before, last])
            before, last = last, guesses[-1] if letter == MASK else letter
        return np.array(guesses)

    return {
        "trigram": trigram,
        "mode": lambda shown: np.full(len(shown), singles.argmax()),
        "random": lambda shown: random.integers(LETTERS.start, LETTERS.stop, len(shown)),
    }
