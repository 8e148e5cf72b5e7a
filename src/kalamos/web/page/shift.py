"""Follows a place in a text through changes of that text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from kalamos.text.origin import Edit

# Characters that are compared one by one. A longer stretch of changed lines counts as new.
LONGEST_COMPARED = 30_000


class Shift:
    def __init__(self, edits: Iterable[Edit]) -> None:
        self._edits = sorted(edits, key=lambda each: (each.start, each.end))
        self._starts, self._ends = [each.start for each in self._edits], [each.end for each in self._edits]
        self._growth = [0, *accumulate(len(each.text) - each.end + each.start for each in self._edits)]
        self._new_starts = [start + growth for start, growth in zip(self._starts, self._growth, strict=False)]

    @classmethod
    def between(cls, old: str, new: str) -> "Shift":
        return cls(_differences(old, new))

    def before(self, at: int) -> int:
        """Where an offset goes, ahead of anything that is put in there."""
        return at + self._growth[bisect_left(self._starts, at)]

    def after(self, at: int) -> int:
        """The same, behind anything that is put in there."""
        return at + self._growth[bisect_right(self._ends, at)]

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a span goes, if nothing in it changes."""
        if bisect_right(self._ends, start) < bisect_left(self._starts, end):
            return None
        return self.after(start), self.after(start) + end - start

    def anchor(self, place: int) -> tuple[int, int]:
        """For a place in the changed text: an offset in the old one, and how far `place` is from `before` that."""
        last = bisect_right(self._new_starts, place) - 1
        inside = last >= 0 and place < self._new_starts[last] + len(self._edits[last].text)
        at = self._starts[last] if inside else place - self._growth[last + 1]
        return at, place - self.before(at)


def _differences(old: str, new: str) -> Iterator[Edit]:
    """Lines are compared first, since a book is too long to compare by its letters."""
    lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    old_at, new_at = ([0, *accumulate(map(len, each))] for each in lines)
    done, taken = 0, 0
    for block in Levenshtein.opcodes(*lines).as_matching_blocks():
        pairs = [(range(done, block.a), range(taken, block.b))]
        if block.a - done == block.b - taken and old_at[block.a] - old_at[done] > LONGEST_COMPARED:
            pairs = [(range(a, a + 1), range(b, b + 1)) for a, b in zip(*pairs[0], strict=True)]
        for was, now in pairs:
            edit = Edit(old_at[was.start], old_at[was.stop], new[new_at[now.start] : new_at[now.stop]])
            yield from _letter_differences(old, edit.narrowed(old))
        done, taken = block.a + block.size, block.b + block.size


def _letter_differences(old: str, edit: Edit) -> Iterator[Edit]:
    if max(edit.end - edit.start, len(edit.text)) > LONGEST_COMPARED:
        yield edit
        return
    for each in Levenshtein.opcodes(old[edit.start : edit.end], edit.text):
        if each.tag != "equal":
            yield Edit(
                edit.start + each.src_start, edit.start + each.src_end, edit.text[each.dest_start : each.dest_end]
            )
