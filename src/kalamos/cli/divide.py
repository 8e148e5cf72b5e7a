"""`kalamos divide` and `kalamos convert`."""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any

import typer

from kalamos import api
from kalamos.batch.task import Result, Source
from kalamos.cli import common, running
from kalamos.division.results import Division
from kalamos.formats import records
from kalamos.model.threads import Progress
from kalamos.text.errors import InputError


class Format(StrEnum):
    SOURCE = "source"
    LEIDEN = "leiden"
    JSON = "json"


def divide(
    paths: running.PathsArgument = None,
    text: common.TextOption = None,
    marks: Annotated[bool, typer.Option("--marks", help="Add accents and breathings, or strokes.")] = False,
    punctuation: Annotated[bool, typer.Option("--punctuation", help="Add a raised dot where a clause ends.")] = False,
    form: Annotated[Format | None, typer.Option("--format", help="By default, the format of the input.")] = None,
    output: running.OutputOption = None,
    language: common.LanguageOption = None,
    source_format: common.FromOption = None,
    model: common.ModelOption = None,
    jobs: running.JobsOption = None,
    scheduler: running.SchedulerOption = None,
    device: running.DeviceOption = running.Device.CPU,
) -> None:
    """Divide unspaced text into words or bound groups. The letters, spaces and marks that it has are kept."""
    request = running.Request(paths, text, output, jobs, scheduler, device)
    usual = Format.LEIDEN if request.several and not request.folder else Format.SOURCE
    request.run(
        divide_one,
        form or (Format.JSON if request.suffix == ".json" else usual),
        reading=common.reading(language, source_format),
        to_screen=not form and not output,
        marks=marks,
        punctuation=punctuation,
        model=model,
    )


def divide_one(
    source: Source,
    _: Progress | None,
    view: running.View,
    reading: common.Reading,
    to_screen: bool,
    **options: Any,
) -> Result:
    if to_screen and isinstance(source.content, bytes):  # a Word document cannot be shown there
        view = replace(view, form=Format.LEIDEN)
    document = view.parse(source, reading)
    result = api.divide(document, **options)
    if view.form == Format.JSON:
        return Result(records.as_json([(source.name, result)]))
    doubts = [f"{source.name}:\n" * bool(source.name) + _doubts(result, view.width)] if result.doubts else []
    if view.form == Format.LEIDEN:
        return Result(result.text.removesuffix("\n") + "\n", (*doubts,))
    written = api.apply(document, result)
    return Result(written.content, (*common.losses(source.name, written), *doubts))


def _doubts(result: Division, width: int) -> str:
    from kalamos.cli.tables import new_table, plain, probability, render

    table = new_table("Line", "Uncertain", "Probability", "Or", numbers=[0, 2])
    for each in result.doubts:
        table.add_row(plain(each.line), plain(each.reading), probability(each.probability), plain(each.alternative))
    return render([table], colour=False, width=width).rstrip()


def convert(
    paths: running.PathsArgument = None,
    to: Annotated[
        common.InputFormat | None,
        typer.Option("--to", "--format", help="By default, what the output's name calls for."),
    ] = None,
    text: common.TextOption = None,
    output: running.OutputOption = None,
    language: common.LanguageOption = None,
    source_format: common.FromOption = None,
    jobs: running.JobsOption = None,
    scheduler: running.SchedulerOption = None,
) -> None:
    """Write a text in another format, and say what that format cannot keep."""
    request = running.Request(paths, text, output, jobs, scheduler)
    form = to or {".xml": "epidoc", ".docx": "docx"}.get(request.suffix)
    if not form:
        raise InputError(f"Say which format to write, with --to {', '.join(common.InputFormat)}.")
    request.run(convert_one, str(form), **common.reading(language, source_format))


def convert_one(source: Source, _: Progress | None, view: running.View, **reading: Any) -> Result:
    result = api.convert(source.content, view.form, title=source.title, **reading)
    return Result(result.content, (*common.losses(source.name, result, "Not kept"),))
