"""How likely a scribe who miscopies a word is to write it in a certain way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import inf, log

from rapidfuzz.distance import Levenshtein

from kalamos.emendation.changes import BEGINS, ENDS, Change, as_one, changes, rules_for
from kalamos.emendation.confusions import TEXTBOOK_PAIRS

# Log probabilities of a slip that no rule lists: of one letter, and for each further one.
UNLISTED, FURTHER = -9.0, -2.5
# Ramji's costs, and the fall in weight for each unit of cost, by which 0.35 weighs 3.7 times as much as 1.
CONFUSION, FALL = 0.35, 2.0
# Puts the costs that are not learned on the scale of those that are.
ONE_EDIT = -6.0
LONGEST_PIECE = 7


@dataclass(frozen=True, eq=False)
class Costs:
    """The probability of each rule, as (intended letters, written letters), in a word that is miscopied."""

    name: str
    rules: Mapping[tuple[str, str], float]
    farthest: int = 3
    """In edits, for the words that are tried without a rule to suggest them."""

    @property
    def is_table(self) -> bool:
        """The papers' costs admit only near words of the list."""
        return type(self) is Costs

    def score(self, intended: str, written: str) -> float:
        """The log probability, with each difference explained by its likeliest rule."""
        found = changes(intended, written)
        apart = sum(self._explain(intended, change) for change in found)
        return max(apart, self._explain(intended, as_one(intended, found))) if len(found) > 1 else apart

    def _explain(self, intended: str, change: Change) -> float:
        best = max(self.rules.get(rule, 0) for rule in rules_for(intended, change))
        unlisted = UNLISTED + FURTHER * (max(change.stop - change.start, len(change.written)) - 1)
        return max(log(best), unlisted) if best else unlisted

    @cached_property
    def _by_written(self) -> dict[str, list[tuple[str, float]]]:
        found = defaultdict[str, list[tuple[str, float]]](list)
        for (intended, written), probability in sorted(self.rules.items(), key=lambda rule: -rule[1]):
            found[written].append((intended, probability))
        return dict(found)

    def undo(self, written: str, least: float) -> Iterator[tuple[str, float]]:
        """What one rule of at least this probability would have turned into the word, with that probability."""
        word = BEGINS + written + ENDS
        for start in range(len(word)):
            for stop in range(start + (not start), min(start + LONGEST_PIECE, len(word)) + 1):
                head, tail = word[:start], word[stop:]
                for intended, probability in self._by_written.get(word[start:stop], ()):
                    if probability < least:
                        break
                    yield f"{head}{intended}{tail}"[1:-1], probability


class DistanceOne(Costs):
    """Logion's filter: every word at one edit is as likely, and no other is possible."""

    def score(self, intended: str, written: str) -> float:
        return ONE_EDIT if Levenshtein.distance(intended, written) == 1 else -inf


class Textbook(Costs):
    """Ramji's weighted distance, up to a cost of 1."""

    def score(self, intended: str, written: str) -> float:
        cost = weighted_distance(intended, written)
        return ONE_EDIT - FALL * (cost - 1) if cost <= 1 else -inf


def weighted_distance(intended: str, written: str) -> float:
    """Levenshtein's, except that a textbook confusion, of letters or of digraphs, costs less than 1."""
    table = [[float(a + b) for b in range(len(written) + 1)] for a in range(len(intended) + 1)]
    for a in range(1, len(intended) + 1):
        for b in range(1, len(written) + 1):
            changed = table[a - 1][b - 1] + (intended[a - 1] != written[b - 1])
            confused = (
                table[a - m][b - n] + CONFUSION
                for m in (1, 2)[:a]
                for n in (1, 2)[:b]
                if (intended[a - m : a], written[b - n : b]) in TEXTBOOK_PAIRS
            )
            table[a][b] = min(table[a - 1][b] + 1, table[a][b - 1] + 1, changed, *confused)
    return table[-1][-1]


DISTANCE_ONE = DistanceOne("distance-1", {}, farthest=1)
TEXTBOOK = Textbook("textbook", dict.fromkeys(TEXTBOOK_PAIRS, 0.01), farthest=2)
