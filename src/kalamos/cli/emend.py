"""`kalamos emend`."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kalamos import api
from kalamos.batch.needs import Need
from kalamos.batch.task import Result, Source
from kalamos.cli import common, running
from kalamos.emendation.judge import USUAL_RATE
from kalamos.emendation.results import TIERS, Emendation, Suggestion
from kalamos.formats import cost_choice, emendations, records
from kalamos.model.threads import Progress

if TYPE_CHECKING:
    from rich.console import RenderableType


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    APPARATUS = "apparatus"
    SOURCE = "source"


def emend(
    paths: running.PathsArgument = None,
    text: common.TextOption = None,
    form: Annotated[Format | None, typer.Option("--format", help=common.FORMAT_HELP)] = None,
    output: running.OutputOption = None,
    costs: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|FILE", help=f"{', '.join(cost_choice.NAMES)}, or a table. Several are merged."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many corrections to give for each word.")] = 5,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="The least probability of a flag.")] = TIERS["faint"],
    accept: Annotated[
        float,
        typer.Option(min=0, max=1, help="With --format source, the least probability of a correction that goes in."),
    ] = TIERS["likely"],
    error_rate: Annotated[float, typer.Option(help="The share of words that you expect to be wrong.")] = USUAL_RATE,
    every_word: Annotated[bool, typer.Option("--every-word", help="Rescore all words, not only the suspects.")] = False,
    language: common.LanguageOption = None,
    source_format: common.FromOption = None,
    model: common.ModelOption = None,
    corpus: common.CorpusOption = None,
    no_corpus: common.NoCorpusOption = False,
    jobs: running.JobsOption = None,
    scheduler: running.SchedulerOption = None,
    device: running.DeviceOption = running.Device.CPU,
) -> None:
    """List the words that a scribe may have miscopied, with corrections."""
    request = running.Request(paths, text, output, jobs, scheduler, device)
    form = Format(form or common.format_for(request.suffix))
    tables = [
        each if each in cost_choice.NAMES or not Path(each).is_file() else Need(Path(each)) for each in costs or []
    ]
    request.run(
        emend_one,
        form,
        reading=common.reading(language, source_format),
        accept=accept,
        costs=tables or "learned",
        top=top,
        threshold=min(threshold, accept) if form is Format.SOURCE else threshold,
        error_rate=error_rate,
        every_word=every_word,
        model=model,
        corpus=running.corpus_for(corpus, no_corpus),
    )


def emend_one(
    source: Source,
    progress: Progress | None,
    view: running.View,
    reading: common.Reading,
    accept: float,
    **options: Any,
) -> Result:
    document, name = view.parse(source, reading), source.name
    result = api.emend(document, progress=progress, **options)
    if view.form == Format.SOURCE:
        written = api.apply(document, result, threshold=accept)
        count = f"Corrections written in, at a probability of {accept:g} or more: {written.changes}."
        return Result(written.content, (*common.losses(name, written), common.about(name, count)))
    if view.form == Format.JSON:
        return Result(records.as_json([(name, result)]))
    if view.form == Format.CSV:
        return Result(emendations.flags_as_csv([(name, result)]))
    if view.form == Format.APPARATUS:
        return Result(
            emendations.apparatus(result), () if result.flags else (common.about(name, "No word is suspect."),)
        )
    from kalamos.cli import tables

    return Result(tables.render(_tables(result), colour=view.colour, width=view.width))


def _tables(result: Emendation) -> Iterator["RenderableType"]:
    from rich.text import Text

    from kalamos.cli.tables import cited, new_table, plain, probability

    def correction(each: Suggestion) -> str:
        compare = "".join(f"\n  cf. {cited(other.source, other.place)}" for other in each.citations)
        return f"{each.text} {probability(each.probability)} ({each.operation}){compare}"

    for kind, heading in (("sense", "Errors that may change the sense"), ("spelling", "Spelling variants")):
        table = new_table("Line", "Wrong", "Tier", "In context", "Corrections", numbers=[0, 1])
        for flag in (flag for flag in result.flags if flag.kind == kind):
            shown = [each for at, each in enumerate(flag.suggestions) if not at or each.probability >= 0.05]
            table.add_row(
                plain(flag.line),
                probability(flag.probability),
                flag.tier,
                Text.assemble(plain(flag.before), (f"*{plain(flag.word)}*", "bold"), plain(flag.after)),
                "\n".join(map(correction, shown)),
            )
        if table.row_count:
            yield from (Text(heading, "bold"), table, "")
    found = f"{len(result.flags) or 'No'} suspect{'s' * (len(result.flags) != 1)}"
    yield f"{found} among {result.words} words, with the costs “{plain(result.costs)}”."
