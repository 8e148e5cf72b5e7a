"""A second look: the network reads from left to right through a fill, and on into the letters after it."""

from collections.abc import Sequence

import numpy as np

from kalamos.model.network import Floats, Network, sum_logs
from kalamos.model.tokens import READ_ON
from kalamos.model.tree import Letters, Tree
from kalamos.restoration.passages import Fills, Passage, Site
from kalamos.restoration.scoring import SHOWN_BOUNDARY
from kalamos.text.alphabet import START, UNKNOWN

BEFORE, AFTER = 28, 10


def read_onward(fills: Sequence[Letters], site: Site, passage: Passage, trusted: Fills, network: Network) -> Floats:
    """Shape (fills, 2): the log probability of each fill, and of the letters after it."""
    before, after = passage.around(site.start, site.stop, trusted)
    after = after.whole_start()[:AFTER]
    tree = passage.remember(("onward", site.start), lambda: _tree(before.letter[-BEFORE:].tolist(), network))
    steps = tree.steps([(*fill, *after.letter.tolist()) for fill in fills])
    # Where the text shows its word division, a fill has to lead into that too.
    shown = SHOWN_BOUNDARY[after.boundary]
    return np.array(
        [
            (sum_logs(each[: len(fill)], 1).sum(), sum_logs(each[len(fill) :] + shown, 1).sum())
            for fill, each in zip(fills, steps, strict=True)
        ]
    )


def _tree(before: list[int], network: Network) -> Tree:
    *left, last = [START, *before]
    cache = None
    if left:
        tokens = (left, UNKNOWN, 0, READ_ON, np.arange(len(left)))
        cache = network.run(tokens, sees=np.tri(len(left), dtype=np.bool_), asked=[0]).cache
    return Tree(network, cache, READ_ON, len(left), last)
