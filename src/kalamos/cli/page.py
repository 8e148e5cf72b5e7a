"""The options that say how the lines of a text are measured and scanned."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Any

import typer

from kalamos.text.errors import InputError
from kalamos.text.metre import METRES, VERSE

Metre = StrEnum("Metre", (*METRES, VERSE))  # type: ignore[misc]


class Edges(StrEnum):
    AUTO = "auto"
    STRAIGHT = "straight"
    RAGGED = "ragged"


MetreOption = Annotated[
    Metre | None, typer.Option(help="Each line is a verse, and only fills that scan are given. verse scans nothing.")
]
WidthOption = Annotated[
    list[str] | None, typer.Option(metavar="LETTERS=WIDTH", help="As in ι=0.4 or μω=1.5, where a usual letter is 1.")
]
LineLengthOption = Annotated[
    float | None, typer.Option(help="In letter widths. By default, that of the intact lines nearby.")
]
EdgesOption = Annotated[Edges, typer.Option(help="Whether the lines at a broken edge have all lost the same.")]


def options(metre: str | None, widths: Sequence[str] | None, line_length: float | None, edges: str) -> dict[str, Any]:
    table = {}
    for each in widths or []:
        letters, _, width = each.replace(" ", "").partition("=")
        try:
            table[letters] = float(width.replace(",", "."))
        except ValueError:
            raise InputError(f"Cannot read the width “{each}”. Write LETTERS=WIDTH, as in ι=0.4.") from None
    return {"metre": metre and str(metre), "widths": table, "line_length": line_length, "edges": str(edges)}
