"""`kalamos corpus`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kalamos.cli import common
from kalamos.corpus import Corpus, chosen_corpus
from kalamos.formats import records

app = typer.Typer(no_args_is_help=True, help="Keep your own texts, for parallels to be found in.")


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE|FOLDER...", help="In any format that Kalamos reads.")],
    language: common.LanguageOption = None,
    file: common.CorpusOption = None,
) -> None:
    """Add texts. A file that has changed since it was added replaces its old text."""
    corpus = Corpus(file)
    with common.progress_bar("Adding") as progress:
        added = corpus.add(*paths, language=language, progress=progress)
    for each in added.failed:
        common.tell(f"kalamos: {each.file}: {each.error}")
    counts = {
        "new": added.new,
        "changed": added.changed,
        "already there": added.unchanged,
        "without Greek or Coptic": added.empty,
        "failed": len(added.failed),
    }
    told = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count or name == "new")
    common.tell(f"Texts: {told}. The corpus is {corpus.path}")
    if added.failed:
        raise typer.Exit(2)


@app.command("list")
def list_texts(
    form: Annotated[Format, typer.Option("--format")] = Format.TABLE, file: common.CorpusOption = None
) -> None:
    """Give each text's name, letters, date, place and file, parted by tabs."""
    from kalamos.cli.tables import plain

    chosen_corpus(file or False)  # a mistyped name is an error, and not an empty corpus
    corpus = Corpus(file)
    texts = corpus.texts()
    if form is Format.JSON:
        listed = {"format": records.FORMAT, "revision": corpus.revision, "texts": texts}
        common.deliver(json.dumps(listed, default=records.reported, ensure_ascii=False, indent=1) + "\n", None)
        return
    rows = (
        (each.source.name, str(each.letters), each.source.date, each.source.origin, each.source.file) for each in texts
    )
    common.deliver("".join("\t".join(map(plain, row)) + "\n" for row in rows), None)
    common.tell(f"Texts: {len(texts):,}, with {sum(each.letters for each in texts):,} letters, in {corpus.path}")


@app.command()
def remove(
    names: Annotated[list[str], typer.Argument(metavar="NAME|FILE|FOLDER...", help="As the list gives them.")],
    file: common.CorpusOption = None,
) -> None:
    """Take texts out of the corpus. Their own files are not touched."""
    common.tell(f"Texts removed: {len(Corpus(file).remove(*names)):,}.")
