"""A workbench for editors of Coptic and Greek manuscripts."""

from kalamos.annotation.results import Annotation
from kalamos.api import (
    annotate,
    apply,
    convert,
    divide,
    emend,
    export,
    learn_costs,
    parallels,
    parse,
    publish,
    rank,
    read,
    restore,
    write,
)
from kalamos.corpus import Corpus
from kalamos.division.results import Division, Doubt
from kalamos.emendation.results import Emendation, Flag, Suggestion
from kalamos.formats.output import Loss, Output
from kalamos.publication.results import Publication
from kalamos.restoration.results import Candidate, RankedReading, Ranking, Restoration, RestoredGap, Review, Space
from kalamos.retrieval.results import Added, Citation, Listed, Parallel, Parallels, Source
from kalamos.text.analysis import Entity, Group, Morph, Multiword, Sentence, Word
from kalamos.text.document import Document, Trace
from kalamos.text.errors import InputError, KalamosError, ModelError, NotationError
from kalamos.version import __version__

__all__ = [
    "Added",
    "Annotation",
    "Candidate",
    "Citation",
    "Corpus",
    "Division",
    "Document",
    "Doubt",
    "Emendation",
    "Entity",
    "Flag",
    "Group",
    "InputError",
    "KalamosError",
    "Listed",
    "Loss",
    "ModelError",
    "Morph",
    "Multiword",
    "NotationError",
    "Output",
    "Parallel",
    "Parallels",
    "Publication",
    "RankedReading",
    "Ranking",
    "Restoration",
    "RestoredGap",
    "Review",
    "Sentence",
    "Source",
    "Space",
    "Suggestion",
    "Trace",
    "Word",
    "__version__",
    "annotate",
    "apply",
    "convert",
    "divide",
    "emend",
    "export",
    "learn_costs",
    "parallels",
    "parse",
    "publish",
    "rank",
    "read",
    "restore",
    "write",
]
