"""The schemas of the results, made from the library's own dataclasses so that the two cannot drift apart."""

import operator
from dataclasses import fields, is_dataclass
from functools import cache, reduce
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, create_model

from kalamos.web.answers import Problem

_REFUSALS = {
    400: "The body cannot be decoded.",
    403: "The request comes from another web site, or lacks the key to the corpus.",
    413: "The request is past a limit.",
    422: "The text or an option cannot be used.",
    503: "The server is busy.",
}
REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description} for status, description in _REFUSALS.items()
}


@cache
def described(result: type) -> type[BaseModel]:
    hints = get_type_hints(result)
    shown: dict[str, Any] = {
        each.name: (_described_hint(hints[each.name]), ...)
        for each in fields(result)
        if each.metadata.get("reported", True)
    }
    return create_model(result.__name__, **shown)


def _described_hint(hint: Any) -> Any:
    if isinstance(hint, type) and is_dataclass(hint):
        return described(hint)
    origin = get_origin(hint)
    if origin in (None, Literal):
        return hint
    parts = tuple(map(_described_hint, get_args(hint)))
    return reduce(operator.or_, parts) if origin in (Union, UnionType) else origin[parts]
