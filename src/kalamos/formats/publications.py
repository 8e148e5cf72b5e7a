"""The parts of an edition as plain text."""

from collections.abc import Collection, Sequence
from itertools import groupby

from kalamos.publication.results import Entry, Note, Occurrence, Publication

PARTS = ("diplomatic", "reading", "apparatus", "index")
_TITLES = ("Diplomatic text", "Reading text", "Apparatus", "Index")


def as_text(result: Publication, parts: Collection[str]) -> str:
    """One part comes alone. Several have their titles, and a last line that says what made them."""
    bodies = (result.diplomatic, result.reading, _apparatus(result.apparatus), _index(result.index))
    chosen = [(title, body) for name, title, body in zip(PARTS, _TITLES, bodies, strict=True) if name in parts]
    if len(chosen) == 1:
        return chosen[0][1]
    settings = ", ".join(f"{name} {value}" for name, value in result.settings.items() if value)
    made = f"Made with Kalamos {result.version}, model {result.model} ({result.model_hash}); {settings}\n"
    return "\n".join([*(f"{title}\n\n{body}" for title, body in chosen if body), made])


def _column(place: Note | Occurrence) -> str:
    return ", ".join(filter(None, (place.folio, place.column)))


def _apparatus(notes: Sequence[Note]) -> str:
    rows = []
    for column, own in groupby(notes, _column):
        rows += [column] * bool(column)
        for line, each in groupby(own, lambda note: note.line):
            rows.append(f"{line:>3} {' ‖ '.join(map(_note, each))}")
    return "".join(f"{row}\n" for row in rows)


def _note(note: Note) -> str:
    return f"{note.words} {note.proposer}" + (
        "" if note.probability is None else f" ({min(note.probability, 0.99):.2f})"
    )


def _index(entries: Sequence[Entry]) -> str:
    """A line number is in brackets where the word is mostly restored."""
    rows = []
    for entry in entries:
        columns = []
        for column, own in groupby(dict.fromkeys(entry.places), _column):
            lines = ", ".join(f"[{each.line}]" if each.restored else each.line for each in own)
            columns.append(f"{column}: {lines}" if column else lines)
        rows.append(f"{entry.word}  {'; '.join(columns)}\n")
    return "".join(rows)
