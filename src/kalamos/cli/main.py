"""The `kalamos` command."""

from typing import Annotated

import typer

from kalamos.cli import (
    annotate,
    coptic_nlp,
    corpus,
    divide,
    emend,
    evaluate,
    parallels,
    process,
    publish,
    restore,
    serve,
    train,
)
from kalamos.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(restore.restore)
app.command()(restore.rank)
app.command()(emend.emend)
app.command()(divide.divide)
app.command()(annotate.annotate)
app.command()(parallels.parallels)
app.command()(publish.publish)
app.command()(divide.convert)
app.command()(serve.serve)
app.command(cls=coptic_nlp.Command, context_settings={"help_option_names": ["-h", "--help"]})(coptic_nlp.coptic_nlp)
app.add_typer(corpus.app, name="corpus")
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(train.app, name="train")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"kalamos {__version__}")
        raise typer.Exit


@app.callback()
def kalamos(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """A workbench for editors of Coptic and Greek manuscripts.

    Nothing that you give it leaves this computer, unless you name a cluster with --scheduler.
    """


def main() -> None:
    process.prepare()
    process.run(app)
