"""`kalamos publish`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kalamos import api
from kalamos.cli import common, page
from kalamos.formats import publications, records
from kalamos.restoration.results import LIKELY

Part = StrEnum("Part", publications.PARTS)  # type: ignore[misc]


class Format(StrEnum):
    TEXT = "text"
    DOCX = "docx"
    JSON = "json"


def publish(
    path: Annotated[Path | None, typer.Argument(metavar="[FILE]", help=common.FILE_HELP)] = None,
    text: common.TextOption = None,
    part: Annotated[list[Part] | None, typer.Option(help="A part to give. By default, all four.")] = None,
    editor: Annotated[str, typer.Option(help="Who proposed the supplements that the text credits to nobody.")] = "ed.",
    restore: Annotated[bool, typer.Option("--restore", help="Add the model's fills, credited to Kalamos.")] = False,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="The least probability of such a fill.")] = LIKELY,
    metre: page.MetreOption = None,
    width: page.WidthOption = None,
    line_length: page.LineLengthOption = None,
    edges: page.EdgesOption = page.Edges.AUTO,
    form: Annotated[
        Format | None, typer.Option("--format", help="By default, what the output's name calls for.")
    ] = None,
    output: common.OutputOption = None,
    language: common.LanguageOption = None,
    source_format: common.FromOption = None,
    model: common.ModelOption = None,
) -> None:
    """Make a diplomatic text, a reading text, an apparatus of supplements and an index of words."""
    form = form or {".json": Format.JSON, ".docx": Format.DOCX}.get(
        output.suffix.lower() if output else "", Format.TEXT
    )
    common.check_output(form, output)
    [given] = common.read_inputs([path] if path else [], text, language, source_format, output)
    with common.naming(given.name), common.progress_bar("Restoring") as progress:
        options = page.options(metre, width, line_length, edges)
        fills = api.restore(given.document, top=1, model=model, progress=progress, **options) if restore else None
        result = api.publish(given.document, fills, threshold=threshold, editor=editor, verse=bool(metre), model=model)
    if form is Format.JSON:
        common.deliver(records.as_json([(given.name, result)]), output)
    elif form is Format.DOCX:
        from kalamos.formats import word

        common.deliver(word.new(publications.as_text(result, part or publications.PARTS)), output)
    else:
        common.deliver(publications.as_text(result, part or publications.PARTS), output)
