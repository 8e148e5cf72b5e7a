"""Runs an exported letter network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kalamos.model.sessions import open_session
from kalamos.model.tokens import HEAD_SIZE, MARK_IDS
from kalamos.text.alphabet import LETTER_IDS

Floats = NDArray[np.floating]
Cache = list[Floats]
UNSEEN = np.float32(-1e4)
sum_logs = np.logaddexp.reduce


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(-1, keepdims=True)
    result: Floats = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return result


@dataclass(frozen=True)
class Output:
    """Log probabilities for each asked token, and the keys and values of all tokens so far."""

    logits: Floats
    cache: Cache

    @cached_property
    def joint(self) -> Floats:
        """Shape (asked, 3, LETTER_IDS): a letter together with the boundary before it, counted from JOINED."""
        return log_softmax(self.logits[:, : 3 * LETTER_IDS]).reshape(-1, 3, LETTER_IDS)

    @property
    def boundaries(self) -> Floats:
        """Shape (asked, 3): the hidden boundary before a known letter."""
        return log_softmax(self.logits[:, 3 * LETTER_IDS :][:, :3])

    @property
    def marks(self) -> Floats:
        """Shape (asked, MARK_IDS): the hidden marks of a known letter."""
        return log_softmax(self.logits[:, 3 * LETTER_IDS + 3 :][:, :MARK_IDS])

    @property
    def slips(self) -> Floats:
        """Shape (asked,): the log odds, in training, that a letter's word was miscopied."""
        return self.logits[:, 3 * LETTER_IDS + 3 + MARK_IDS]


class Network:
    def __init__(self, path: Path) -> None:
        self._session = open_session(path)
        cached = self._session.get_inputs()[3:]
        self._cache_names = [each.name for each in cached]
        self._empty = [np.zeros((1, each.shape[1], 0, HEAD_SIZE), np.float32) for each in cached]

    def run(
        self,
        tokens: Sequence[ArrayLike],
        *,
        sees: NDArray[np.bool_] | None = None,
        cache: Cache | None = None,
        asked: ArrayLike | None = None,
    ) -> Output:
        """Run new tokens, given as letter, boundary, marks, role and position.

        Every token sees the `cache`, except where `sees` (new, last tokens) hides some of the last tokens from it.
        """
        columns = np.array(np.broadcast_arrays(*tokens), np.int64)
        past = cache or self._empty
        count = columns.shape[1]
        bias = np.zeros((count, past[0].shape[2] + count), np.float32)
        if sees is not None:
            bias[:, -sees.shape[1] :] = ~sees * UNSEEN
        wanted = np.arange(count) if asked is None else np.asarray(asked, np.int64)
        inputs = {"tokens": columns, "bias": bias, "asked": wanted, **dict(zip(self._cache_names, past, strict=True))}
        logits, *next_cache = self._session.run(None, inputs)
        return Output(logits, next_cache)
