"""The bodies that the API takes. Their fields are the library's options."""

import base64
import binascii
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from kalamos.emendation.judge import USUAL_RATE
from kalamos.emendation.results import TIERS
from kalamos.formats import annotated, cost_choice, editions
from kalamos.restoration.page import Edges
from kalamos.restoration.results import LIKELY
from kalamos.text.analysis import Layer
from kalamos.text.document import Trace
from kalamos.text.errors import InputError
from kalamos.text.metre import METRES, VERSE
from kalamos.web.guard import LARGEST_REQUEST

MOST_READINGS = 50

# With a constraint, pydantic also refuses half a surrogate pair.
Text = Annotated[str, StringConstraints(max_length=LARGEST_REQUEST)]
Short = Annotated[str, StringConstraints(max_length=300)]
Number = Annotated[int, Field(ge=1, le=10**7)]
Top = Annotated[int, Field(ge=1, le=100)]
Year = Annotated[int, Field(ge=-9999, le=9999)]
LanguageCode = Literal["cop", "grc"]
Form = Literal[editions.FORMATS]  # type: ignore[valid-type]
AnnotatedForm = Literal[annotated.INPUT_FORMATS]  # type: ignore[valid-type]
# Only names: the library would also read a file.
_COSTS = tuple(cost_choice.NAMES)
Costs = Literal[_COSTS]  # type: ignore[valid-type]
_METRES = (*METRES, VERSE)
Metre = Literal[_METRES]  # type: ignore[valid-type]
Dialect = Literal["sahidic", "bohairic"]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)


class InkTrace(Body):
    position: Number
    """The lost letter, counted from 1."""
    letters: Short
    exclude: bool = False
    """Whether it is none of `letters`, rather than one of them."""

    def as_trace(self) -> Trace:
        return Trace(self.position, self.letters, self.exclude)


class File(Body):
    text: Text | None = None
    """A text in any format."""
    docx: Text | None = None
    """A Word document in Base64, in place of `text`."""
    language: LanguageCode | None = None
    """Without it, each word's script decides."""

    def file(self) -> str | bytes:
        if (self.text is None) == (self.docx is None):
            raise InputError("Give either text or docx.")
        try:
            return self.text if self.text is not None else base64.b64decode(self.docx or "", validate=True)
        except (binascii.Error, ValueError) as error:
            raise InputError("The field docx is not Base64. Encode the bytes of the file.") from error


class Source(File):
    source_format: Form | None = None
    """Without it, the format is recognised."""


class CorpusOption(Body):
    corpus: bool | None = None
    """Whether to draw on the editor's corpus. Without it, that is done if the client may read the corpus."""


class PageOptions(Body):
    metre: Metre | None = None
    """Each line is a verse, and only fills that scan are given. `verse` scans nothing."""
    widths: dict[Short, float] = {}
    """Of letters, where a usual one is 1, as in {"ι": 0.4}."""
    line_length: float | None = None
    """In letter widths. Without it, that of the intact lines nearby."""
    edges: Edges = "auto"
    """Whether the lines at a broken edge have all lost the same."""


class Gaps(CorpusOption, PageOptions, Source):
    traces: dict[Number, list[InkTrace]] = {}
    """By the number of the gap, from 1."""

    def options(self) -> dict[str, Any]:
        traces = {number: [each.as_trace() for each in given] for number, given in self.traces.items()}
        return self.model_dump(exclude={*Source.model_fields, "corpus"}) | {"traces": traces}


class RestoreRequest(Gaps):
    top: Top = 5
    review: bool = False
    """Also hide the editor's restorations, and say how they stand."""
    reconsider: bool = False
    """The same for underdotted letters."""
    gaps: list[Number] | None = None
    """Restore only these."""


class RankRequest(Gaps):
    candidates: Annotated[list[Short], Field(min_length=1, max_length=MOST_READINGS)]
    """The lost letters of each reading."""
    gap: Number | None = None
    """Which gap, if there are several."""


class EmendOptions(Body):
    costs: Costs = "learned"
    error_rate: Annotated[float, Field(ge=1e-6, le=0.5)] = USUAL_RATE
    """The share of words that are expected to be wrong."""
    every_word: bool = False
    """Rescore them all, which takes about twenty times as long."""


class EmendRequest(CorpusOption, EmendOptions, Source):
    top: Top = 5
    threshold: Annotated[float, Field(ge=0, le=1)] = TIERS["faint"]


class ParallelsOptions(Body):
    top: Top = 10
    after: Year | None = None
    """Only texts that may be of this year or later. Years BCE are negative."""
    before: Year | None = None
    place: Short = ""
    """Only texts whose place of origin has this in its name."""


class ParallelsRequest(ParallelsOptions, Source):
    pass


class DivideOptions(Body):
    marks: bool = False
    """Add accents and breathings, or strokes."""
    punctuation: bool = False


class DivideRequest(DivideOptions, Source):
    pass


class AnnotateOptions(Body):
    dialect: Dialect | None = None
    sentences: Short | None = None
    """`lines`, `punctuation`, `predict` or the name of an element."""
    rebind: bool = False
    """Join groups that another convention spaces apart."""


class AnnotateRequest(AnnotateOptions, File):
    source_format: AnnotatedForm | None = None
    without: list[Layer] = []
    redo: list[Layer] = []
    """Layers that the text has, but that are to be done again."""
    old_testament: bool = False


class PublishRequest(CorpusOption, PageOptions, Source):
    editor: Short = "ed."
    """Who proposed the supplements that the text credits to nobody."""
    restore: bool = False
    """Add the model's fills, credited to Kalamos."""
    threshold: Annotated[float, Field(ge=0, le=1)] = LIKELY
    """The least probability of such a fill."""


class ConvertRequest(Source):
    to: Form
    title: Short = "text"
    """For a TEI header."""
