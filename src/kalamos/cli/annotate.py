"""`kalamos annotate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from kalamos import api
from kalamos.batch.task import Result, Source
from kalamos.cli import common, running
from kalamos.formats import annotated, files, records
from kalamos.formats.annotations import OUTPUT_FORMATS
from kalamos.model.threads import Progress
from kalamos.text.analysis import DIALECTS, Layer
from kalamos.text.errors import InputError

InputFormat = StrEnum("InputFormat", annotated.INPUT_FORMATS)  # type: ignore[misc]
OutputFormat = StrEnum("OutputFormat", OUTPUT_FORMATS)  # type: ignore[misc]
Dialect = StrEnum("Dialect", DIALECTS)  # type: ignore[misc]
_ANNOTATED = {".tt": "sgml", ".sgml": "sgml", ".pipes": "pipes", ".conllu": "conllu", ".conll": "conllu"}
_BY_SUFFIX = _ANNOTATED | {".xml": "tei", ".tei": "tei", ".json": "json"}
_LAYERS = ", ".join(Layer)


def annotate(
    paths: Annotated[
        list[Path] | None,
        running.paths_argument("Coptic as text, Leiden+, XML, Word, pipes, TT SGML or CoNLL-U."),
    ] = None,
    text: common.TextOption = None,
    form: Annotated[
        OutputFormat | None,
        typer.Option("--format", help="By default interlinear, or what the name of the output file calls for."),
    ] = None,
    output: running.OutputOption = None,
    without: Annotated[list[str] | None, typer.Option(metavar="LAYER", help=f"Leave out any of {_LAYERS}.")] = None,
    redo: Annotated[
        list[str] | None, typer.Option(metavar="LAYER", help="Do a layer again, although the text has it.")
    ] = None,
    dialect: Annotated[Dialect | None, typer.Option(help="By default it is recognised, sentence by sentence.")] = None,
    sentences: Annotated[
        str | None,
        typer.Option(metavar="HOW", help="What ends a sentence: lines, punctuation, an element's name, or predict."),
    ] = None,
    rebind: Annotated[bool, typer.Option("--rebind", help="Join groups that are spaced as in ϩⲙ ⲡⲏⲓ.")] = False,
    old_testament: Annotated[bool, typer.Option("--old-testament", help="Link no name to a later person.")] = False,
    language: common.LanguageOption = None,
    source_format: Annotated[InputFormat | None, typer.Option("--from", help="The format of the input.")] = None,
    model: common.ModelOption = None,
    jobs: running.JobsOption = None,
    scheduler: running.SchedulerOption = None,
    device: running.DeviceOption = running.Device.CPU,
) -> None:
    """Give the words, lemmas, tags, syntax and entities of Coptic. Whatever the text already says of them is kept."""
    request = running.Request(paths, text, output, jobs, scheduler, device)
    if output in OUTPUT_FORMATS and not form:
        raise InputError(f"--output names a file or a folder. For the format, give --format {output}.")
    request.run(
        annotate_one,
        form or _BY_SUFFIX.get(request.suffix, "interlinear"),
        suffixes=[*files.TEXT_SUFFIXES, *_ANNOTATED],
        width=100,
        without=without or (),
        redo=redo or (),
        dialect=dialect and str(dialect),
        sentences=sentences,
        rebind=rebind,
        old_testament=old_testament,
        model=model,
        **common.reading(language, source_format),
    )


def annotate_one(
    source: Source, progress: Progress | None, view: running.View, source_format: str | None, **options: Any
) -> Result:
    asked = source_format or {".pipes": "pipes", ".conllu": "conllu"}.get(Path(source.name or "").suffix.lower())
    result = api.annotate(source.content, source_format=asked, progress=progress, **options)
    if view.form == "json":
        return Result(records.as_json([(source.name, result)]))
    return Result(api.export(result, view.form, name=source.title, width=view.width))
