"""Takes some fills for this scribe's spellings of those that the network prefers, as ⲁⲃⲁⲗ is of ⲉⲃⲟⲗ."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kalamos.model.network import Floats, log_softmax
from kalamos.model.tree import Letters
from kalamos.model.wording import Spelling
from kalamos.text.alphabet import GREEK, Language

# Letters that dialects and scribes exchange.
ALIKE = {"cop": "ⲁⲉⲏⲓⲟⲩⲱ ⲣⲗ ϣϩϧⳉⲭ ϭⲕϫⲅ ⲧⲇⲑ ⲃϥⲫⲡ ⲥⲍ ⲙⲛ", "grc": "αεηιουω ρλ τδθ κγχ πβφ σζ μν"}
FAVOURITES = 4
# What it costs, in nats, to exchange a letter, and the most that a fill can gain so.
EXCHANGE, MOST_GAIN = 2.5, 12.0
WINDOW, ENDING = 4, 3


@cache
def alike(language: Language) -> NDArray[np.bool_]:
    return language.grouped(ALIKE[language.code])


def respells(word: str, other: str, language: Language) -> bool:
    """In Greek, another ending is another form."""
    if len(word) != len(other) or (language is GREEK and word[-ENDING:] != other[-ENDING:]):
        return False
    ours, theirs = np.array([language.ids(word), language.ids(other)])
    return bool(alike(language)[ours, theirs].all() and 2 * np.count_nonzero(ours != theirs) <= len(word))


def as_spellings(
    fills: Sequence[Letters], network: Floats, left: Letters, right: Letters, spelling: Spelling, language: Language
) -> Floats:
    """Shape (fills, 3): what each gains as any respelling; and how often the scribe has it so and never the usual
    way, alone and times that gain."""
    features, shares = np.zeros((len(fills), 3)), np.exp(log_softmax(0.7 * network))
    for favourite in np.argsort(-network, kind="stable")[:FAVOURITES].tolist():
        usual = fills[favourite]
        same = np.array(
            [at for at, fill in enumerate(fills) if len(fill) == len(usual) and network[at] < network[favourite]], int
        )
        letters = np.array([fills[at] for at in same], int).reshape(-1, len(usual))
        changed = letters != usual
        near = alike(language)[letters, usual].all(1) & (changed.sum(1) <= (len(usual) + 1) // 2)
        if not near.any():
            continue
        same, changed = same[near], changed[near]
        gain = np.minimum(network[favourite] - network[same], MOST_GAIN)
        features[same, 0] = np.maximum(features[same, 0], np.logaddexp(0, gain - EXCHANGE * changed.sum(1)))
        counts = spelling.around(left, [usual, *(fills[at] for at in same)], right, WINDOW)
        times = np.where(changed, counts[1:] * (counts[0] == 0), np.inf).min(1)
        features[same, 1] += shares[favourite] * np.log1p(times)
        features[same, 2] += shares[favourite] * gain * (1 - 0.6**times)
    return features
