"""Results and errors as JSON."""

import json
import logging
import traceback
from dataclasses import dataclass
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from kalamos.formats import records
from kalamos.formats.files import TooLargeError
from kalamos.formats.tagged.tree import TooDeepError
from kalamos.text.errors import InputError, KalamosError, NotationError

MOST_CAUSES = 5


@dataclass(frozen=True)
class Problem:
    error: str
    """The cause and the remedy."""
    line: int | None = None
    column: int | None = None
    offset: int | None = None


def encoded(value: Any) -> bytes:
    text = json.dumps(value, default=records.reported, ensure_ascii=False, separators=(",", ":"))
    # Half a surrogate pair comes out as its JSON escape.
    return text.encode(errors="backslashreplace")


def answer(value: Any, status: int = 200) -> Response:
    return Response(encoded(value), status, {"Retry-After": "5"} if status == 503 else None, "application/json")


def problem(error: Exception) -> tuple[Problem, int]:
    """With its status."""
    if isinstance(error, HTTPException):
        return Problem(error.detail), error.status_code
    if isinstance(error, RequestValidationError):
        causes = (f"{'.'.join(map(str, each['loc']))[:80]}: {each['msg']}." for each in error.errors()[:MOST_CAUSES])
        return Problem(" ".join(causes)), 422
    status = 413 if isinstance(error, TooLargeError | TooDeepError) else 422 if isinstance(error, InputError) else 500
    if isinstance(error, NotationError):
        return Problem(str(error), error.line, error.column, error.offset), status
    if isinstance(error, KalamosError):
        return Problem(str(error)), status
    # The message of an error may quote the text, so only its kind and its place in the code are logged.
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("uvicorn.error").error("%s in a request\n%s", type(error).__name__, frames)
    return Problem("Kalamos has failed at this. The window in which it was started says where."), status


def refusal(error: Exception) -> Response:
    response = answer(*problem(error))
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response
