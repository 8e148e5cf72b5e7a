"""What a hole admits, and the evidence on any fill of it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kalamos.model.network import Floats, log_softmax, sum_logs
from kalamos.model.recall import FOLLOWING, USUAL_FIT, Recall
from kalamos.model.tree import Letters, Tree
from kalamos.restoration.calibration import (
    COLUMN,
    DEFAULTS,
    FILL_WEIGHTS,
    IMPOSSIBLE,
    RIVAL_DEFAULTS,
    Evidence,
    strangeness,
    vector,
)
from kalamos.restoration.fills import Fill
from kalamos.restoration.holes import FURTHER_MISCOUNT, LONGEST_FILL, MISCOUNT
from kalamos.restoration.passages import EDGES, Passage, Site
from kalamos.restoration.spellings import as_spellings
from kalamos.text.alphabet import END, FIRST_LETTER, JOINED, OTHER, SPACE, UNKNOWN

LONGEST_EDGE = 12
FEATURES = slice(COLUMN["ngrams"], COLUMN["own"] + 1)
SPELLINGS = slice(COLUMN["nearby"], COLUMN["scribal_gain"] + 1)
# The chance that a trace was misread. It weighs only on the editor's own readings.
MISREAD = 0.02
# From this strangeness up, the search itself follows the scribe's own spelling.
ADAPTS = 0.35
LONGEST_BROKEN_WORD = 12

# How often the network met a hole of each length in training.
_SHARES = {(1, 1): 0.36, (2, 2): 0.18, (3, 3): 0.12, (4, 7): 0.23, (8, 14): 0.09, (15, LONGEST_FILL): 0.02}
LENGTH_IN_TRAINING = np.log([1, *(share / (b - a + 1) for (a, b), share in _SHARES.items() for _ in range(a, b + 1))])

# Log weights of JOINED, SPACE and PUNCTUATION: for each boundary that the text may show, and where the text ends.
SHOWN_BOUNDARY = np.array([[0, 0, 0], [0, -np.inf, -np.inf], [-np.inf, 0, 0], [-np.inf, 0, 0]])
TEXT_EDGE = np.log([0.15, 1, 1])


class Scorer:
    def __init__(self, passage: Passage, site: Site, tree: Tree, masks: Floats, recall: Recall) -> None:
        """`masks` (letters, LETTER_IDS) is the network's guess at each lost letter alone; empty unless counted."""
        self.site, self.masks, self.recall, self._tree, self._passage = site, masks, recall, tree, passage
        self.language = passage.scribe.language
        self.weights = self.weights_of(str(site.mode))
        self.strange = float(strangeness(recall.wider_fit, recall.own_gain, self.weights))
        self.adapts = self.strange >= ADAPTS
        weights = vector(self.weights, FILL_WEIGHTS, self.strange)
        self.network_weight, self.recall_weights = float(weights[COLUMN["network"]]), weights[FEATURES]
        self.has_length = site.hole.places[0].extent.most is not None
        self.counted, self.at_edge = site.mode == "counted", site.mode in EDGES
        self._ends_with_token = site.mode in ("open", "previous word")

        text = passage.text
        self.left = tuple(text[: site.start].whole_end().letter.tolist())
        self.right = tuple(text[site.stop :].whole_start().letter[:FOLLOWING].tolist())
        self._ends_text = site.stop == len(text)

        self.admitted_letters = site.hole.admitted_letters()
        first = SPACE if site.mode == "previous word" else text.boundary[site.start]
        self._admitted_boundaries = SHOWN_BOUNDARY[[first, *[JOINED if self.at_edge else UNKNOWN] * LONGEST_FILL]]
        length = np.arange(LONGEST_FILL + 1)
        if site.mode == "open":
            self._prior = site.hole.places[0].length_prior()
        else:
            self._prior = np.where(length == site.hole.length if self.counted else length > 0, 0, -np.inf)
        self.lengths = np.flatnonzero(np.isfinite(self._prior[: LONGEST_EDGE + 1] if self.at_edge else self._prior))

    def weights_of(self, stage: str) -> dict[str, float]:
        return {**RIVAL_DEFAULTS.get(stage, DEFAULTS), **self.recall.register.calibration.get(stage, {})}

    def admits(self, fill: Letters | Fill) -> bool:
        """Whether a fill agrees with the traces. A symbol agrees with none."""
        if not self.site.hole.traced:
            return True
        written, admitted = fill.written if isinstance(fill, Fill) else fill, self.admitted_letters
        return all(
            (admitted[at] == admitted[-1]).all() if letter == OTHER else np.isfinite(admitted[at, letter])
            for at, letter in enumerate(written[:LONGEST_FILL])
        ) and bool((admitted[len(written) :] == admitted[-1]).all())

    def is_plain(self, fill: Fill) -> bool:
        return not (fill.ink or fill.cuts) and (not self.has_length or fill.width in self.lengths)

    def room_for(self, width: int) -> float:
        """The log probability that the hole is so wide."""
        nearest = int(np.clip(width, self.lengths[0], self.lengths[-1]))
        off = abs(width - nearest)
        return float(self._prior[nearest] + (np.log(MISCOUNT * FURTHER_MISCOUNT ** (off - 1)) if off else 0))

    def recalled(self, lefts: Sequence[Letters], fills: Sequence[Letters], right: Letters = ()) -> Floats:
        return self.recall.features(lefts, fills, right, own=self.adapts) @ self.recall_weights

    @cached_property
    def word_starts(self) -> set[int]:
        """How many letters before the hole a word may begin."""
        shown, starts = self._passage.text.boundary[: self.site.start + 1][::-1], set()
        for back, boundary in enumerate(shown[: min(len(self.left), LONGEST_BROKEN_WORD) + 1].tolist()):
            starts |= {back} if boundary != JOINED else set()
            if boundary >= SPACE:
                break
        return starts

    @property
    def broken_word(self) -> str:
        """The surviving letters that may belong to the hole's first word."""
        return self.language.spell(self.left[len(self.left) - max(self.word_starts, default=0) :])

    @property
    def runs_on(self) -> bool:
        """Whether the hole's last word is known to go on after it."""
        return bool((self._passage.text.boundary[self.site.stop :][:1] == JOINED).any())

    def next_letters(self, prefixes: Sequence[Letters]) -> Floats:
        """Log probabilities (prefixes, LETTER_IDS) of each admitted letter after prefixes of one length."""
        step = len(prefixes[0])
        joint = self._joint(prefixes) + self._admitted_boundaries[step, :, None]
        scores: Floats = sum_logs(joint, 1) + self.admitted_letters[step]
        return scores

    def stop(self, prefixes: Sequence[Letters]) -> Floats:
        """The log probability that each prefix is the whole fill."""
        if self.counted:
            return np.zeros(len(prefixes))
        joint = self._joint(prefixes)
        stop: Floats = sum_logs(joint[:, :, END] if self._ends_with_token else joint[:, 1:].reshape(len(joint), -1), 1)
        return stop

    def _joint(self, prefixes: Sequence[Letters]) -> Floats:
        joint = self._tree.next(prefixes)
        if self.site.mode == "next word":
            # The loss goes on beyond the word, so the network may not end it.
            joint[:, :, END] = IMPOSSIBLE
            joint = log_softmax(joint.reshape(len(joint), -1)).reshape(joint.shape)
        return joint

    def network_scores(self, fills: Sequence[Letters]) -> list[float]:
        if not fills:
            return []
        scores = []
        for fill, stop, steps in zip(fills, self.stop(fills), self._tree.steps(fills), strict=True):
            boundaries = self._admitted_boundaries[: len(fill)].copy()
            # At a broken edge the search stops at one word, but the editor's reading may have several.
            if Fill(fill) in self.site.hole.places[0].readings:
                boundaries[1:] = 0
            scores.append(float(stop + sum_logs(steps + boundaries, 1).sum()))
        return scores

    def boundaries(self, fill: Letters) -> Floats:
        """Log probabilities (letters, 3) of what stands before each letter of a fill."""
        return log_softmax(self._tree.steps([fill])[0])

    def mask_scores(self, fills: Sequence[Letters]) -> Floats:
        if not self.counted:
            return np.zeros(len(fills))
        scores: Floats = self.masks[np.arange(len(self.masks)), fills].sum(1)
        return scores

    def length_score(self, length: int) -> float:
        """What a fill gains or loses by its length alone. One that is still too short counts as the shortest."""
        prior = self._prior[max(length, self.lengths[0])]
        in_training = self._ends_with_token * LENGTH_IN_TRAINING[length]
        return float(prior + self.weights["length"] * length + self.weights["length_in_training"] * in_training)

    def evidence(self, fills: Sequence[Letters], network: Floats, given: float) -> Evidence:
        """`given` is the network's log probability of the traces and the boundary that the editor can see."""
        lengths = np.array([len(fill) for fill in fills])
        features = np.zeros((len(fills), len(FILL_WEIGHTS)))
        features[:, FEATURES] = self.recall.features([self.left] * len(fills), fills, self.right, own=True)
        features[:, SPELLINGS] = as_spellings(
            fills, network, self.left, self.right, self.recall.spelling, self.language
        )
        in_training = self._ends_with_token * LENGTH_IN_TRAINING[lengths]
        columns = {
            "network": network,
            "masks": self.mask_scores(fills),
            "word_edges": self._word_edges(fills),
            "length": lengths,
            "length_in_training": in_training,
        }
        for name, values in columns.items():
            features[:, COLUMN[name]] = values

        prior = self._prior[lengths] + [0 if self.admits(fill) else np.log(MISREAD) for fill in fills]
        expected = self.recall.fit * np.array([(length, len(self.right)) for length in lengths])
        return Evidence(
            features=features,
            prior=prior,
            ease=(features[:, [COLUMN["ngrams"], COLUMN["ngrams_after"]]] - expected) / FOLLOWING,
            neighbours=np.zeros(len(fills)),
            shortlisted=np.zeros(len(fills), bool),
            onward=np.zeros((len(fills), 2)),
            explored=np.exp(sum_logs(network - in_training + prior) - given),
            length=np.array(self.lengths.mean()),
            familiarity=np.clip(self.recall.fit - USUAL_FIT, -1.5, 1.0),
            wider_fit=np.array(self.recall.wider_fit),
            own_gain=np.array(self.recall.own_gain),
        )

    def _word_edges(self, fills: Sequence[Letters]) -> Floats:
        """The network takes any text for a window cut from a longer one, but people mostly give whole words."""
        scores = np.zeros(len(fills))
        if self.site.start == 0 and not self.at_edge:
            scores += [sum_logs(self.boundaries(fill)[0] + TEXT_EDGE) for fill in fills]
        if self._ends_text and not self.at_edge:
            following = log_softmax(sum_logs(self._tree.next(fills)[:, :, FIRST_LETTER:], 2))
            scores += sum_logs(following + TEXT_EDGE, 1)
        return scores
