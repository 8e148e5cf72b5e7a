"""What `restore` and `rank` return. JSON output has the same field names."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kalamos.retrieval.results import Citation
from kalamos.text.document import Extent, Gap, Supplement

# A gap's verdict, by the probability of its best fill.
LIKELY, POSSIBLE = 0.8, 0.3
Verdict = Literal["likely", "possible", "no idea", "too long"]
Kind = Literal["numeral", "name"]
Standing = Literal["best", "tied", "behind"]
# Readings whose probabilities are within this factor are tied: such odds are not worth a mention.
TIE = 3.0


@dataclass(frozen=True)
class Candidate:
    text: str
    """As an editor would print it."""
    letters: str
    """Those of `text`, bare and in lower case, with σ for ς."""
    length: int
    """How many letters it takes up on the page: an expansion none, and a symbol one."""
    probability: float
    log_probability: float
    confidence: tuple[float, ...]
    """For each of `letters`, the probability that this letter is right, whatever the others are."""
    words: str
    """The whole words that the fill is part of, with the fill in brackets."""
    attested: bool
    """False if one of those words is not in the training text."""
    kind: Kind | None
    """If it supplies a numeral or a name."""
    line_length: float | None
    """Of its line with it in place, in letter widths, unless more of the line is lost."""
    space_before: bool
    """Whether a word begins at the fill where the text shows no division."""
    space_after: bool
    citations: tuple[Citation, ...] = ()
    """Parallels in the corpus that speak for it."""


@dataclass(frozen=True)
class Review:
    """How the editor's own letters stand, with them hidden from the model."""

    reading: Candidate
    rank: int | None
    """Its place among all fills; None if it is not among the best 20."""
    standing: Standing


@dataclass(frozen=True)
class Space:
    """The room in a gap of unstated length, in letter widths, as the intact lines show it."""

    loss: float
    spread: float
    """Its standard deviation."""
    lines: int
    """How many intact lines were measured."""
    shared: int
    """How many lines have this one loss, because their edge is broken straight down."""


@dataclass(frozen=True)
class RestoredGap:
    number: int
    start: int
    """Code points in the file."""
    end: int
    line: str
    place: str
    """By folio, column and line, as far as the text gives them."""
    language: str
    extent: Extent
    space: Space | None
    usual_line_length: float | None
    source: str
    """The text at `start:end`, in printed Leiden."""
    before: str
    """A little of the source on each side."""
    after: str
    verdict: Verdict
    rest: Literal["before", "after"] | None
    """At a broken edge the candidates give only the nearest word. This says where the loss goes on."""
    candidates: tuple[Candidate, ...]
    miscounted: Candidate | None
    """A fill one letter longer or shorter than the hole, if it is far likelier than any that fits."""
    undetermined: Kind | None
    """If the best fill is a numeral or a name that nothing in the text determines."""
    seen: bool
    """Whether the passage is in the training text, so that the model may be repeating an editor."""
    unfamiliar: bool
    """Whether the passage is unlike the training text."""
    scanned: bool
    """Whether the fills were held to a metre."""
    likeliest_letters: str | None
    """For a gap of exact length, the likeliest letter at each position. Together they need not make a word."""
    review: Review | None

    def supplement(self, fill: Candidate, gap: Gap) -> Supplement:
        """A fill of this gap, to be written in at the document's own `gap`."""
        text = " " * fill.space_before + fill.text + " " * fill.space_after
        measured = gap.extent.most is None and self.extent.most is not None
        return Supplement(gap, text, self.rest, fill.probability, closes=measured, runs_on=not fill.words.endswith("]"))


@dataclass(frozen=True)
class Restoration:
    gaps: tuple[RestoredGap, ...]
    language: str
    version: str
    model: str
    model_hash: str
    settings: dict[str, Any]
    left_out: tuple[str, ...] = ()
    """The names of the texts of the corpus that were taken for this one itself."""
    proposals: tuple[Supplement, ...] = field(default=(), repr=False, metadata={"reported": False})

    def supplements(self, threshold: float = LIKELY) -> list[Supplement]:
        """The best fill of each gap, where it has at least this probability. No letter is ever replaced."""
        return [each for each in self.proposals if each.probability >= threshold]


@dataclass(frozen=True)
class RankedReading:
    text: str
    """As the editor typed it."""
    letters: str
    probability: float
    log_probability: float
    share: float
    """Its probability if one of the editor's readings must be right."""
    rank: int
    """Tied readings have the same rank."""
    tied: bool
    fits: bool
    misfit: str | None
    """Why it does not fit the hole."""
    attested: bool
    line_length: float | None
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class Ranking:
    gap: RestoredGap
    """With the model's own fills."""
    candidates: tuple[RankedReading, ...]
    """Best first."""
    none_of_these: float
    best: Candidate
    """The model's own best fill."""
    verdict: Literal["favoured", "tied", "undecided"]
    """`undecided` if the model believes in none of the readings, so that their order is weak evidence."""
    language: str
    version: str
    model: str
    model_hash: str
    settings: dict[str, Any]
