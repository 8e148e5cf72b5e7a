"""`kalamos publish`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from kalamos import api
from kalamos.batch.task import Result, Source
from kalamos.cli import common, page, running
from kalamos.formats import publications, records
from kalamos.model.threads import Progress
from kalamos.restoration.results import LIKELY

Part = StrEnum("Part", publications.PARTS)  # type: ignore[misc]


class Format(StrEnum):
    TEXT = "text"
    DOCX = "docx"
    JSON = "json"


def publish(
    paths: running.PathsArgument = None,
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
    output: running.OutputOption = None,
    language: common.LanguageOption = None,
    source_format: common.FromOption = None,
    model: common.ModelOption = None,
    corpus: common.CorpusOption = None,
    no_corpus: common.NoCorpusOption = False,
    jobs: running.JobsOption = None,
    scheduler: running.SchedulerOption = None,
    device: running.DeviceOption = running.Device.CPU,
) -> None:
    """Make a diplomatic text, a reading text, an apparatus of supplements and an index of words."""
    request = running.Request(paths, text, output, jobs, scheduler, device)
    form = form or {".json": Format.JSON, ".docx": Format.DOCX}.get(request.suffix, Format.TEXT)
    restoring = page.options(metre, width, line_length, edges)
    request.run(
        publish_one,
        form,
        reading=common.reading(language, source_format),
        parts=[str(each) for each in part or publications.PARTS],
        restoring=restoring if restore else None,
        threshold=threshold,
        editor=editor,
        verse=bool(metre),
        model=model,
        corpus=restore and running.corpus_for(corpus, no_corpus),
    )


def publish_one(
    source: Source,
    progress: Progress | None,
    view: running.View,
    reading: common.Reading,
    parts: list[str],
    restoring: dict[str, Any] | None,
    corpus: Path | bool,
    **options: Any,
) -> Result:
    document = view.parse(source, reading)
    fills = (
        api.restore(document, top=1, model=options["model"], corpus=corpus, progress=progress, **restoring)
        if restoring
        else None
    )
    result = api.publish(document, fills, **options)
    if view.form == Format.JSON:
        return Result(records.as_json([(source.name, result)]))
    if view.form == Format.DOCX:
        from kalamos.formats import word

        return Result(word.new(publications.as_text(result, parts)))
    return Result(publications.as_text(result, parts))
