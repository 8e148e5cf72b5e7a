"""`kalamos parallels`."""

from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kalamos import api
from kalamos.batch.task import Result, Source
from kalamos.cli import common, running
from kalamos.corpus import NO_TEXTS
from kalamos.formats import records
from kalamos.model.threads import Progress
from kalamos.retrieval.results import Pair, Parallels
from kalamos.text.errors import InputError

if TYPE_CHECKING:
    from rich.console import RenderableType

_SIGNS = {"same": "", "variant": "≠", "lost": "·"}


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def parallels(
    paths: running.PathsArgument = None,
    text: common.TextOption = None,
    top: Annotated[int, typer.Option(min=1, help="How many parallels to give.")] = 10,
    after: Annotated[int | None, typer.Option(metavar="YEAR", help="Only texts of this year or later.")] = None,
    before: Annotated[int | None, typer.Option(metavar="YEAR", help="Or of this or earlier. 30 BCE is -30.")] = None,
    place: Annotated[str, typer.Option(metavar="NAME", help="Only texts whose place of origin has this in it.")] = "",
    form: Annotated[Format | None, typer.Option("--format", help=common.FORMAT_HELP)] = None,
    output: running.OutputOption = None,
    language: common.LanguageOption = None,
    source_format: common.FromOption = None,
    model: common.ModelOption = None,
    corpus: common.CorpusOption = None,
    jobs: running.JobsOption = None,
    scheduler: running.SchedulerOption = None,
) -> None:
    """Find passages like this one in your corpus."""
    request = running.Request(paths, text, output, jobs, scheduler)
    if not (chosen := running.corpus_for(corpus)):
        raise InputError(NO_TEXTS)
    request.run(
        parallels_one,
        form or {".json": Format.JSON, ".csv": Format.CSV}.get(request.suffix, Format.TABLE),
        reading=common.reading(language, source_format),
        top=top,
        after=after,
        before=before,
        place=place,
        model=model,
        corpus=chosen,
    )


def parallels_one(
    source: Source, progress: Progress | None, view: running.View, reading: common.Reading, **options: Any
) -> Result:
    result = api.parallels(view.parse(source, reading), progress=progress, **options)
    notes = (common.about(source.name, "No other text in the corpus has a parallel."),) * (not result.parallels)
    notes += common.left_out(source.name, result.left_out)
    if view.form == Format.JSON:
        return Result(records.as_json([(source.name, result)]), notes)
    if view.form == Format.CSV:
        return Result(records.parallels_as_csv(source.name, result), notes)
    from kalamos.cli import tables

    return Result(tables.render(_table(result, view.width), colour=view.colour, width=view.width), notes)


def _table(result: Parallels, width: int) -> Iterator["RenderableType"]:
    from rich.cells import cell_len, set_cell_size
    from rich.text import Text

    from kalamos.cli.tables import cited, plain

    def rows(pairs: list[Pair]) -> Iterator[str]:
        cells = [(plain(each.passage), plain(each.parallel), _SIGNS[each.relation]) for each in pairs]
        for at, label in enumerate(("here ", "there", "     ")):
            row = " ".join(set_cell_size(each[at], max(map(cell_len, each))) for each in cells)
            yield from [f"  {label}  {row}"] * bool(row.strip())

    for number, each in enumerate(result.parallels, 1):
        yield Text(f"{number}. {cited(each.source, each.place)}", "bold")
        restored = "; what is in square or angle brackets is only its editor's" * each.restored
        yield Text(f"  {each.shared} letters agree, from {plain(each.line)} here{restored}.")
        line, used = list[Pair](), 0
        for pair in each.alignment:
            size = 1 + max(cell_len(pair.passage), cell_len(pair.parallel))
            if line and used + size > width - 10:
                yield from rows(line)
                line, used = [], 0
            line, used = [*line, pair], used + size
        yield from (*rows(line), "")
