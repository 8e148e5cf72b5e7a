"""Results as JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

from kalamos.annotation.results import Annotation
from kalamos.division.results import Division
from kalamos.emendation.results import Emendation
from kalamos.publication.results import Publication
from kalamos.restoration.results import Candidate, Ranking, Restoration, RestoredGap
from kalamos.retrieval.results import Citation, Parallels

FORMAT = 1
Cell = str | int | float | bool | None


def reported(result: Any) -> dict[str, Any]:
    return {name: getattr(result, name) for name in _reported_names(result.__class__)}


@cache
def _reported_names(kind: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(kind) if each.metadata.get("reported", True))


def as_json(
    results: Sequence[
        tuple[str | None, Restoration | Ranking | Annotation | Emendation | Division | Publication | Parallels]
    ],
) -> str:
    """One object for one text, and a list of them for several."""
    objects = [{"format": FORMAT, "file": name, **reported(result)} for name, result in results]
    return (
        json.dumps(objects[0] if len(objects) == 1 else objects, default=reported, ensure_ascii=False, indent=1) + "\n"
    )


def restorations_as_csv(results: Sequence[tuple[str | None, Restoration]]) -> str:
    """A row for each fill, and one for a gap that has none."""
    header = "file gap line start end extent verdict rank text letters words probability confidence attested editors"
    rows: list[list[Cell]] = []
    for name, result in results:
        for gap in result.gaps:
            place: list[Cell] = [name, gap.number, gap.line, gap.start, gap.end, str(gap.extent), gap.verdict]
            about: list[Cell] = [gap.place, gap.seen, gap.unfamiliar, result.version, result.model, result.model_hash]
            rows += [[*place, *fill, *about] for fill in _fill_cells(gap)]
    return as_csv(f"{header} kind line_length fits citations place seen unfamiliar version model model_hash", rows)


def _fill_cells(gap: RestoredGap) -> list[list[Cell]]:
    fills: list[tuple[int | None, Candidate]] = list(enumerate(gap.candidates, 1))
    own = gap.review.reading.letters if gap.review else None
    if gap.review and all(each.letters != own for each in gap.candidates):
        fills.append((gap.review.rank, gap.review.reading))
    fills += [(None, gap.miscounted)] if gap.miscounted else []
    rows: list[list[Cell]] = []
    for rank, each in fills:
        confidence = " ".join(f"{value:.3f}" for value in each.confidence)
        rows.append(
            [
                rank,
                each.text,
                each.letters,
                each.words,
                each.probability,
                confidence,
                each.attested,
                each.letters == own,
                each.kind,
                each.line_length,
                each is not gap.miscounted,
                citations_cell(each.citations),
            ]
        )
    return rows or [[None] * 12]


def ranking_as_csv(name: str | None, result: Ranking) -> str:
    header = "file gap kind rank text letters probability log_probability share tied fits attested verdict"
    header += " version model model_hash"
    best = result.best
    rows: list[list[Cell]] = [
        ["reading", c.rank, c.text, c.letters, c.probability, c.log_probability, c.share, c.tied, c.fits, c.attested]
        for c in result.candidates
    ]
    rows.append(["none of these", None, None, None, result.none_of_these, None, None, None, None, None])
    rows.append(
        [
            "model's best",
            None,
            best.text,
            best.letters,
            best.probability,
            best.log_probability,
            None,
            None,
            True,
            best.attested,
        ]
    )
    return as_csv(
        header,
        (
            [name, result.gap.number, *row, result.verdict, result.version, result.model, result.model_hash]
            for row in rows
        ),
    )


def parallels_as_csv(name: str | None, result: Parallels) -> str:
    header = "file rank line start end passage source source_file place date origin wording restored shared score"
    rows: list[list[Cell]] = [
        [
            *(name, rank, each.line, each.start, each.end, each.passage),
            *(each.source.name, each.source.file, each.place, each.source.date, each.source.origin),
            *(each.wording, each.restored, each.shared, each.score, result.version, result.settings["corpus"]),
        ]
        for rank, each in enumerate(result.parallels, 1)
    ]
    return as_csv(f"{header} version corpus", rows)


def citations_cell(citations: Sequence[Citation]) -> str:
    return "; ".join(f"{each.source.name}, {each.place}{' (restored)' * each.restored}" for each in citations)


def as_csv(header: str, rows: Iterable[Sequence[Cell]]) -> str:
    writer = csv.writer(page := io.StringIO())
    writer.writerow(header.split())
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return page.getvalue()


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
