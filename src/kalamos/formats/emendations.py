"""The flags of emend as CSV, and as a critical apparatus."""

import re
from collections.abc import Sequence

from kalamos.emendation.confusions import DOUBLED, DROPPED
from kalamos.emendation.results import Emendation, Flag
from kalamos.formats.records import Cell, as_csv, citations_cell

# A hyphen at the end of a line, and the number of the next.
_LINE_END = re.compile(r"[-‐‑\u00ad]\s+(?:\d\S*\s+)?|(?<=\n)\s*\d\S*")


def flags_as_csv(results: Sequence[tuple[str | None, Emendation]]) -> str:
    """A row for each suggestion."""
    header = "file line start end word probability tier kind chance confidence ratio"
    header += " rank text letters operation share attested citations version model model_hash costs"
    rows: list[list[Cell]] = [
        [
            *(name, flag.line, flag.start, flag.end, flag.word, flag.probability, flag.tier, flag.kind),
            *(flag.chance, flag.confidence, flag.ratio),
            *(
                rank,
                each.text,
                each.letters,
                each.operation,
                each.probability,
                each.attested,
                citations_cell(each.citations),
            ),
            *(result.version, result.model, result.model_hash, result.costs),
        ]
        for name, result in results
        for flag in result.flags
        for rank, each in enumerate(flag.suggestions, 1)
    ]
    return as_csv(header, rows)


def apparatus(result: Emendation) -> str:
    """In the order of the text, a line of notes for each of its lines, with the spelling variants apart."""
    parts = []
    for kind, heading in (("sense", ""), ("spelling", "Orthographica\n")):
        notes: list[tuple[str, list[str]]] = []
        for flag in sorted((flag for flag in result.flags if flag.kind == kind), key=lambda flag: flag.start):
            if not notes or notes[-1][0] != flag.line:
                notes.append((flag.line, []))
            notes[-1][1].append(_note(flag))
        if notes:
            parts.append(heading + "".join(f"{line} {' ‖ '.join(each)}\n" for line, each in notes))
    return "\n".join(parts)


def _note(flag: Flag) -> str:
    best, word = flag.suggestions[0], " ".join(_LINE_END.sub("", flag.word).split())
    # A short word may stand in the line more than once.
    if len(word) <= 3 and (before := re.findall(r"[^\W\d][^\s\d.,;·]*", flag.before)):
        word += f" (post {before[-1]})"
    verb = {DOUBLED: "semel", DROPPED: "suppl."}.get(best.operation, "coni.")
    doubt = "" if flag.tier == "likely" else "fort. "
    compare = f", cf. {citations_cell(best.citations)}" * bool(best.citations)
    return f"{word}] {doubt}{best.text} {verb} Kalamos ({best.operation}, {min(flag.probability, 0.99):.2f}){compare}"
