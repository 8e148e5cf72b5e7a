"""`kalamos serve`."""

from typing import Annotated

import typer

from kalamos.cli import common


def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8642, or a free one.")] = None,
    host: Annotated[str, typer.Option(help="An address other than loopback lets other computers in.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open the workbench in a browser.")] = True,
    corpus: common.CorpusOption = None,
    model: common.ModelOption = None,
) -> None:
    """Open the workbench in a browser, and answer HTTP requests, until Ctrl+C."""
    from kalamos.web import server

    server.serve(host, port, model, corpus, browser=browser, tell=common.tell)
