"""`kalamos restore` and `kalamos rank`."""

import re
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kalamos import api
from kalamos.cli import common, page
from kalamos.formats import records
from kalamos.formats.output import Output
from kalamos.restoration.results import LIKELY, Restoration
from kalamos.text.document import State, Trace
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
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help=common.FILE_HELP)] = None,
    text: common.TextOption = None,
    top: Annotated[int, typer.Option(min=1, help="How many fills to give for each gap.")] = 5,
    form: Annotated[RestoreFormat | None, typer.Option("--format", help=common.FORMAT_HELP)] = None,
    output: common.OutputOption = None,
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
) -> None:
    """Propose what stood in each gap, with probabilities."""
    form = RestoreFormat(form or common.format_for(output))
    if form in (RestoreFormat.SOURCE, RestoreFormat.LEIDEN) and (review or reconsider):
        raise InputError("A review changes nothing in the text. Use --format table, json or csv to see it.")
    traces, results = _traces(trace), []
    inputs = common.read_inputs(paths or [], text, language, source_format, output)
    common.check_results(form, inputs, output)
    for each in inputs:
        with common.naming(each.name), common.progress_bar(each.name or "Restoring") as progress:
            result = api.restore(
                each.document,
                top=top,
                review=review,
                reconsider=reconsider,
                traces=traces,
                gaps=gap,
                model=model,
                progress=progress,
                **page.options(metre, width, line_length, edges),
            )
        if not result.gaps:
            common.tell(f"{each.name or 'The text'} has no gap. {_hint(each)}")
        results.append((each, result))

    named = [(each.name, result) for each, result in results]
    if form in (RestoreFormat.SOURCE, RestoreFormat.LEIDEN):
        common.deliver_texts([(each, _filled(each, result, form, threshold)) for each, result in results], output)
    elif form is RestoreFormat.JSON:
        common.deliver(records.as_json(named), output)
    elif form is RestoreFormat.CSV:
        common.deliver(records.restorations_as_csv(named), output)
    else:
        from kalamos.cli import tables

        common.deliver(tables.restorations(named, colour=output is None and sys.stdout.isatty()), output)


def rank(
    candidate: Annotated[list[str], typer.Option("--candidate", "-c", help="A reading to weigh. Give one or more.")],
    path: Annotated[Path | None, typer.Argument(metavar="[FILE]", help=common.FILE_HELP)] = None,
    text: common.TextOption = None,
    gap: Annotated[int | None, typer.Option(help="Which gap, counted from 1, if the text has several.")] = None,
    form: Annotated[RankFormat | None, typer.Option("--format", help=common.FORMAT_HELP)] = None,
    output: common.OutputOption = None,
    trace: TraceOption = None,
    metre: page.MetreOption = None,
    width: page.WidthOption = None,
    line_length: page.LineLengthOption = None,
    edges: page.EdgesOption = page.Edges.AUTO,
    language: common.LanguageOption = None,
    source_format: common.FromOption = None,
    model: common.ModelOption = None,
) -> None:
    """Weigh your own readings of a gap. They need not be equally long."""
    common.check_output(form or "table", output)
    form = RankFormat(form or common.format_for(output))
    [given] = common.read_inputs([path] if path else [], text, language, source_format, output)
    with common.naming(given.name):
        traces, options = _traces(trace, gap or 1), page.options(metre, width, line_length, edges)
        ranking = api.rank(given.document, candidate, gap=gap, traces=traces, model=model, **options)
    if form is RankFormat.JSON:
        common.deliver(records.as_json([(given.name, ranking)]), output)
    elif form is RankFormat.CSV:
        common.deliver(records.ranking_as_csv(given.name, ranking), output)
    else:
        from kalamos.cli import tables

        common.deliver(tables.ranking(ranking, colour=output is None and sys.stdout.isatty()), output)


def _traces(options: Sequence[str] | None, usual_gap: int = 1) -> dict[int, list[Trace]]:
    traces: dict[int, list[Trace]] = {}
    for option in options or []:
        if not (found := _TRACE.fullmatch(option.replace(" ", ""))):
            raise InputError(f"Cannot read the trace “{option}”. Write GAP:LETTER=LETTERS, as in 2:3=ⲁⲗ or 2:3=^ⲉ.")
        gap, position, not_equal, negated, letters = found.groups()
        traces.setdefault(int(gap or usual_gap), []).append(Trace(int(position), letters, bool(not_equal or negated)))
    return traces


def _hint(given: common.Input) -> str:
    if (given.document.state & State.RESTORED).any():
        return "To test the restorations that it has, add --review."
    return "Mark lost letters as [....], [ca. 8], [4-6] or [- - -]."


def _filled(given: common.Input, result: Restoration, form: RestoreFormat, threshold: float) -> Output:
    if form is RestoreFormat.SOURCE:
        filled = api.apply(given.document, result, threshold=threshold)
    else:
        text = api.write(given.document, result, threshold=threshold) + "\n" * given.document.is_tagged
        filled = Output(text, changes=len(result.supplements(threshold)))
    if result.gaps:
        counts = f"{filled.changes} of {len(result.gaps)} gaps, at a probability of {threshold:g} or more"
        common.tell(f"{given.name + ': f' if given.name else 'F'}illed {counts}.")
    return filled
