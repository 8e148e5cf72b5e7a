"""`kalamos restore` and `kalamos rank`."""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from kalamos import api
from kalamos.batch.task import Result, Source
from kalamos.cli import common, page, running
from kalamos.formats import records
from kalamos.formats.output import Output
from kalamos.model.threads import Progress
from kalamos.restoration.results import LIKELY
from kalamos.text.document import Document, State, Trace
from kalamos.text.errors import InputError


class RestoreFormat(StrEnum):
    TABLE = "table"
    SOURCE = "source"
    LEIDEN = "leiden"
    JSON = "json"
    CSV = "csv"


class RankFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


TraceOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="GAP:LETTER=ⲁⲗ",
        help="Ink at a lost letter. 2:3=ⲁⲗ says that letter 3 of gap 2 is ⲁ or ⲗ, and 2:3=^ⲉ that it is not ⲉ.",
    ),
]
_TRACE = re.compile(r"(?:(\d{1,9}):)?(\d{1,9})(!?)=([!^]?)(.+)")


def restore(
    paths: running.PathsArgument = None,
    text: common.TextOption = None,
    top: Annotated[int, typer.Option(min=1, help="How many fills to give for each gap.")] = 5,
    form: Annotated[RestoreFormat | None, typer.Option("--format", help=common.FORMAT_HELP)] = None,
    output: running.OutputOption = None,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, help="The least probability of a fill that goes into the text.")
    ] = LIKELY,
    review: Annotated[bool, typer.Option("--review", help="Hide and test the restorations in the text.")] = False,
    reconsider: Annotated[bool, typer.Option("--reconsider", help="Hide and test the underdotted letters.")] = False,
    trace: TraceOption = None,
    gap: Annotated[list[int] | None, typer.Option(help="Restore only this gap, counted from 1.")] = None,
    metre: page.MetreOption = None,
    width: page.WidthOption = None,
    line_length: page.LineLengthOption = None,
    edges: page.EdgesOption = page.Edges.AUTO,
    language: common.LanguageOption = None,
    source_format: common.FromOption = None,
    model: common.ModelOption = None,
    corpus: common.CorpusOption = None,
    no_corpus: common.NoCorpusOption = False,
    jobs: running.JobsOption = None,
    scheduler: running.SchedulerOption = None,
    device: running.DeviceOption = running.Device.CPU,
) -> None:
    """Propose what stood in each gap, with probabilities."""
    request = running.Request(paths, text, output, jobs, scheduler, device)
    form = RestoreFormat(form or common.format_for(request.suffix))
    if form in (RestoreFormat.SOURCE, RestoreFormat.LEIDEN) and (review or reconsider):
        raise InputError("A review changes nothing in the text. Use --format table, json or csv to see it.")
    request.run(
        restore_one,
        form,
        reading=common.reading(language, source_format),
        threshold=threshold,
        top=top,
        review=review,
        reconsider=reconsider,
        traces=_traces(trace),
        gaps=gap,
        model=model,
        corpus=running.corpus_for(corpus, no_corpus),
        **page.options(metre, width, line_length, edges),
    )


def restore_one(
    source: Source,
    progress: Progress | None,
    view: running.View,
    reading: common.Reading,
    threshold: float,
    **options: Any,
) -> Result:
    document, name = view.parse(source, reading), source.name
    result = api.restore(document, progress=progress, **options)
    notes = (f"{name or 'The text'} has no gap. {_hint(document)}",) * (not result.gaps)
    notes += common.left_out(name, result.left_out)
    if view.form == RestoreFormat.JSON:
        return Result(records.as_json([(name, result)]), notes)
    if view.form == RestoreFormat.CSV:
        return Result(records.restorations_as_csv([(name, result)]), notes)
    if view.form == RestoreFormat.TABLE:
        from kalamos.cli import tables

        return Result(tables.restorations([(name, result)], colour=view.colour, width=view.width), notes)
    if view.form == RestoreFormat.SOURCE:
        filled = api.apply(document, result, threshold=threshold)
    else:
        text = api.write(document, result, threshold=threshold) + "\n" * document.is_tagged
        filled = Output(text, changes=len(result.supplements(threshold)))
    count = f"Filled {filled.changes} of {len(result.gaps)} gaps, at a probability of {threshold:g} or more."
    return Result(
        filled.content, (*notes, *[common.about(name, count)] * bool(result.gaps), *common.losses(name, filled))
    )


def rank(
    candidate: Annotated[list[str], typer.Option("--candidate", "-c", help="A reading to weigh. Give one or more.")],
    path: Annotated[Path | None, typer.Argument(metavar="[FILE]", help=common.FILE_HELP)] = None,
    text: common.TextOption = None,
    gap: Annotated[int | None, typer.Option(help="Which gap, counted from 1, if the text has several.")] = None,
    form: Annotated[RankFormat | None, typer.Option("--format", help=common.FORMAT_HELP)] = None,
    output: running.OutputOption = None,
    trace: TraceOption = None,
    metre: page.MetreOption = None,
    width: page.WidthOption = None,
    line_length: page.LineLengthOption = None,
    edges: page.EdgesOption = page.Edges.AUTO,
    language: common.LanguageOption = None,
    source_format: common.FromOption = None,
    model: common.ModelOption = None,
    corpus: common.CorpusOption = None,
    no_corpus: common.NoCorpusOption = False,
    device: running.DeviceOption = running.Device.CPU,
) -> None:
    """Weigh your own readings of a gap. They need not be equally long."""
    request = running.Request([path] if path else [], text, output, device=device)
    if request.several:
        raise InputError(f"{path} is a folder, and readings are of one gap. Name its file.")
    chosen = form or common.format_for(request.suffix)
    if chosen == "source":
        raise InputError(f"A ranking is not a {request.suffix} file. Give a name that ends in .txt, .json or .csv.")
    request.run(
        rank_one,
        chosen,
        reading=common.reading(language, source_format),
        candidates=candidate,
        gap=gap,
        traces=_traces(trace, gap or 1),
        model=model,
        corpus=running.corpus_for(corpus, no_corpus),
        **page.options(metre, width, line_length, edges),
    )


def rank_one(source: Source, _: Progress | None, view: running.View, reading: common.Reading, **options: Any) -> Result:
    ranking = api.rank(view.parse(source, reading), **options)
    if view.form == RankFormat.JSON:
        return Result(records.as_json([(source.name, ranking)]))
    if view.form == RankFormat.CSV:
        return Result(records.ranking_as_csv(source.name, ranking))
    from kalamos.cli import tables

    return Result(tables.ranking(ranking, colour=view.colour))


def _traces(options: Sequence[str] | None, usual_gap: int = 1) -> dict[int, list[Trace]]:
    traces: dict[int, list[Trace]] = {}
    for option in options or []:
        if not (found := _TRACE.fullmatch(option.replace(" ", ""))):
            raise InputError(f"Cannot read the trace “{option}”. Write GAP:LETTER=LETTERS, as in 2:3=ⲁⲗ or 2:3=^ⲉ.")
        gap, position, not_equal, negated, letters = found.groups()
        traces.setdefault(int(gap or usual_gap), []).append(Trace(int(position), letters, bool(not_equal or negated)))
    return traces


def _hint(document: Document) -> str:
    if (document.state & State.RESTORED).any():
        return "To test the restorations that it has, add --review."
    return "Mark lost letters as [....], [ca. 8], [4-6] or [- - -]."
