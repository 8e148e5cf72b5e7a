"""A workbench for editors of Coptic and Greek manuscripts."""

from kalamos.api import parse, rank, read, restore, write
from kalamos.restoration.results import Candidate, RankedReading, Ranking, Restoration, RestoredGap, Review
from kalamos.text.document import Document, Trace
from kalamos.text.errors import InputError, KalamosError, ModelError, NotationError
from kalamos.version import __version__

__all__ = [
    "Candidate",
    "Document",
    "InputError",
    "KalamosError",
    "ModelError",
    "NotationError",
    "RankedReading",
    "Ranking",
    "Restoration",
    "RestoredGap",
    "Review",
    "Trace",
    "__version__",
    "parse",
    "rank",
    "read",
    "restore",
    "write",
]
