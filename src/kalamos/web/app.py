"""The application: the page, the API and its manual, behind the guard."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from kalamos.corpus import Corpus
from kalamos.text.errors import KalamosError
from kalamos.version import __version__
from kalamos.web import coptic_nlp, tasks
from kalamos.web.answers import refusal
from kalamos.web.guard import KEY_COOKIE, Access, Guard
from kalamos.web.jobs import Jobs
from kalamos.web.page import corpus as corpus_routes
from kalamos.web.page import projects, routes
from kalamos.web.page.store import Store

STATIC = Path(__file__).parent / "static"
SUMMARY = "The tasks of Kalamos over HTTP. Results have the fields of the library, and offsets count code points."


def create_app(store: Store, corpus: Corpus, access: Access, model: Path | None = None) -> FastAPI:
    # FastAPI's own manual loads its scripts from the network.
    app = FastAPI(title="Kalamos", version=__version__, description=SUMMARY, docs_url=None, redoc_url=None)
    app.state.jobs, app.state.store, app.state.corpus, app.state.model = Jobs(), store, corpus, model
    app.include_router(tasks.router)
    app.include_router(coptic_nlp.router)
    app.include_router(projects.router, include_in_schema=False)
    app.include_router(corpus_routes.router, include_in_schema=False)
    app.include_router(routes.router, include_in_schema=False)
    # Windows may have scripts registered as plain text, and browsers then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/", include_in_schema=False)
    async def page(key: str = "") -> Response:
        if not key or not access.opens(key):
            return FileResponse(STATIC / "index.html")
        response = RedirectResponse("/")
        response.set_cookie(KEY_COOKIE, access.key or "", httponly=True, samesite="strict")
        return response

    @app.get("/docs", include_in_schema=False)
    async def manual() -> Response:
        return FileResponse(STATIC / "docs.html")

    async def refuse(_: Request, error: Exception) -> Response:
        return refusal(error)

    for kind in (KalamosError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, refuse)
    app.add_middleware(Guard, access=access)
    return app
