"""An editor's work on one text. The decisions stand off: the text itself changes only when it is edited or divided.

Offsets count code points of the text in printed Leiden, unless a field says otherwise. The page keeps more in each
record, for its report, and the server passes that on.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from kalamos.annotation.corrections import Link
from kalamos.text.document import Gap, Supplement
from kalamos.web.requests import MOST_READINGS, Form, InkTrace, LanguageCode, Number, PageOptions, Short, Text

Offset = Annotated[int, Field(ge=0, le=10**8)]
Probability = Annotated[float, Field(ge=0, le=1.001)]
TextId = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]


class Record(BaseModel):
    model_config = ConfigDict(extra="allow")


class Length(Record):
    kind: Literal["exact", "approximate", "range", "unknown"]
    least: Annotated[int, Field(ge=1, le=999)] = 1
    most: Annotated[int, Field(ge=1, le=999)] = 1


class Fill(Record):
    text: Annotated[Short, StringConstraints(min_length=1)]
    rest: Literal["before", "after"] | None = None
    closes: bool = False
    runs_on: bool = False
    probability: Probability
    own: bool = False
    """Whether the editor thought of it."""

    def supplement(self, gap: Gap) -> Supplement:
        return Supplement(gap, self.text, self.rest, self.probability, self.closes, self.runs_on)


class GapWork(Record):
    length: Length | None = None
    traces: list[InkTrace] = []
    readings: Annotated[list[Short], Field(max_length=MOST_READINGS)] = []
    fill: Fill | None = None


class FlagWork(Record):
    start: Offset
    end: Offset
    probability: Probability
    kind: Literal["sense", "spelling"]
    text: Short | None = None
    """The correction, if one is accepted."""
    operation: Short = ""
    own: bool = False


class Anchored(Record):
    """A place in the file with the decisions written in: `skip` characters after what was at `at` without them."""

    at: Offset
    skip: Offset
    size: Offset


class WordWork(Record):
    original: Short
    begins_group: bool = False
    norm: Short | None = None
    pos: Short | None = None
    lemma: Short | None = None
    link: Link | None = None


class GroupWork(Anchored):
    words: list[WordWork]


class ChoiceWork(Anchored):
    kind: Literal["division", "marks", "punctuation"]


class Work(Record):
    text: TextId
    source_format: Form | None = None
    language: LanguageCode | None = None
    gaps: dict[Number, GapWork] = {}
    flags: dict[Offset, FlagWork] = {}
    groups: dict[Short, GroupWork] = {}
    choices: dict[Short, ChoiceWork] = {}
    """The doubts of the division that are overruled."""
    page: PageOptions = PageOptions()
    corpus: bool = True
    """Whether restoring and emending use the editor's corpus."""
    known_as: list[Short] = []
    """The digests by which the corpus may know earlier states of the text."""
    settings: dict[Short, Any] = {}
    """The options of the other views."""
    earlier: list[dict[Short, Any]] = []
    """The record of decisions that have become part of the text."""


class Change(BaseModel):
    path: Annotated[list[Short], Field(min_length=1, max_length=2)]
    before: Any = None
    after: Any = None


class Step(BaseModel):
    label: Short
    changes: list[Change]


class Project(BaseModel):
    name: Short
    work: Work
    done: list[Step] = []
    undone: list[Step] = []
    draft: Text | None = None
    """The text as it is being typed."""
