"""Builds the table that `kalamos.model.table` reads."""

from pathlib import Path

import numpy as np

from kalamos.model.table import Keys, locate
from kalamos.text.document import Column

# Three slots a key can be solved for almost surely from 1.23 slots an entry up.
ROOM = 1.24


def pack_table(keys: Keys, values: Column, path: Path) -> None:
    keys, first = np.unique(keys, return_index=True)
    size = 3 * (int(ROOM * len(keys)) // 3 + 100)
    while (rounds := _peel(locate(keys, size)[0], size)) is None:
        size += 3 * (size // 300)
    slots, check = locate(keys, size)
    wanted = check << 8 | values[first].astype(np.uint8)
    table = np.zeros(size, "<u4")
    for entries, own in reversed(rounds):
        table[own] = wanted[entries] ^ np.bitwise_xor.reduce(table[slots[:, entries]])
    np.save(path, table.view(np.uint8).reshape(-1, 4)[:, :3].ravel())


def _peel(slots: Column, size: int) -> list[tuple[Column, Column]] | None:
    """Take away, round by round, the entries that have a slot to themselves. None if some never do."""
    users, names = np.bincount(slots.ravel(), minlength=size), np.zeros(size, np.int64)
    np.add.at(names, slots.ravel(), np.tile(np.arange(slots.shape[1]), 3))
    rounds: list[tuple[Column, Column]] = []
    while len(alone := np.flatnonzero(users == 1)):
        entries, first = np.unique(names[alone], return_index=True)
        rounds.append((entries, alone[first]))
        np.subtract.at(users, slots[:, entries].ravel(), 1)
        np.subtract.at(names, slots[:, entries].ravel(), np.tile(entries, 3))
    return None if users.any() else rounds
