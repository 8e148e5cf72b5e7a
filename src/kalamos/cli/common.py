"""What the commands share: options, output and progress."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from kalamos.formats import editions, files
from kalamos.formats.output import Output
from kalamos.text.errors import InputError, KalamosError


class LanguageCode(StrEnum):
    COP = "cop"
    GRC = "grc"


InputFormat = StrEnum("InputFormat", editions.FORMATS)  # type: ignore[misc]
FILE_HELP = "Leiden, Leiden+, EpiDoc, SCRIPTORIUM TEI, Beta Code or a Word document."
Reading = dict[str, Any]
MOST_PLACES = 8
FORMAT_HELP = "By default a table, or what the name of the output file calls for."
TextOption = Annotated[str | None, typer.Option("--text", help="The text itself, in place of a file.")]
LanguageOption = Annotated[LanguageCode | None, typer.Option(help="The language, if its script does not show it.")]
FromOption = Annotated[
    InputFormat | None, typer.Option("--from", help="The format of the input, if it is not recognised.")
]
ModelOption = Annotated[Path | None, typer.Option(metavar="DIR", help="A model folder of your own.")]
CorpusOption = Annotated[
    Path | None, typer.Option("--corpus", metavar="FILE", help="Another corpus than your usual one.")
]
NoCorpusOption = Annotated[bool, typer.Option("--no-corpus", help="Use no parallels from your corpus.")]
OutputOption = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")]
DataArgument = Annotated[Path, typer.Argument(help="The data folder, with coptic/ and greek/ in it.")]


@contextmanager
def naming(name: str | None) -> Iterator[None]:
    """Say in which file a fault is."""
    try:
        yield
    except InputError as error:
        if name is None:
            raise
        raise InputError(f"{name}: {error}") from error


def reading(language: str | None, source_format: str | None) -> Reading:
    """The options that say how a text is read, as plain values that can go to a worker."""
    return {"language": language and str(language), "source_format": source_format and str(source_format)}


def format_for(suffix: str) -> str:
    return {".json": "json", ".csv": "csv", ".xml": "source", ".docx": "source"}.get(suffix, "table")


def deliver(content: str | bytes, output: Path | None) -> None:
    deliver_pieces([content], output)


def deliver_pieces(pieces: Iterable[str | bytes], output: Path | None) -> None:
    """Standard output gets each piece as it comes, and a file gets all or none."""
    if output:
        files.write_pieces(output, (files.encoded(each, None if at else output) for at, each in enumerate(pieces)))
        return
    for each in pieces:
        with files.writing("the output"):
            print(each, end="", flush=True)


def about(name: str | None, sentence: str) -> str:
    return f"{name}: {sentence[0].lower()}{sentence[1:]}" if name else sentence


def left_out(name: str | None, texts: Sequence[str]) -> tuple[str, ...]:
    return (about(name, f"Left out of the parallels, as being this same text: {', '.join(texts)}."),) * bool(texts)


def losses(name: str | None, output: Output, heading: str = "The markup has no room for") -> Iterator[str]:
    places: dict[str, list[str]] = {}
    for each in output.losses:
        places.setdefault(each.what, []).append(f"{each.line}:{each.column}")
    if places:
        yield f"{name + ': ' if name else ''}{heading} (at line:column):"
    for what, found in places.items():
        more = f" and {len(found) - MOST_PLACES} more" * (len(found) > MOST_PLACES)
        yield f"  {what}: {', '.join(found[:MOST_PLACES])}{more}"


def tell(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(title: str, *, shown: bool = True) -> Iterator[Callable[[int, int], None]]:
    """A function to call with the work done and the work in all. The bar appears on a terminal, if more remains."""
    if not (shown and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=done < total)


def require(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise KalamosError(f'This needs {", ".join(missing)}. In the Kalamos folder, run: pip install ".[{extra}]"')
