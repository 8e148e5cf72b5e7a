"""The endpoint of Coptic NLP, as its clients call it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response

from kalamos import api
from kalamos.formats import annotated, editions
from kalamos.formats.annotated import conllu, habits, pipes, sgml
from kalamos.formats.annotated.markup import TAG
from kalamos.model.threads import Progress
from kalamos.text.analysis import Layer
from kalamos.text.errors import InputError
from kalamos.web.described import REFUSALS
from kalamos.web.guard import LARGEST_REQUEST
from kalamos.web.jobs import cost, run

_TAGGED = {Layer.NORM, Layer.MORPHS, Layer.TAGS, Layer.LEMMAS, Layer.ORIGIN}
_LAYERS = {
    "sgml_no_parse": _TAGGED,
    "sgml": _TAGGED | {Layer.MULTIWORDS, Layer.SYNTAX},
    "sgml_entities": _TAGGED | {Layer.SYNTAX, Layer.ENTITIES},
    "pipes": {Layer.NORM, Layer.MORPHS},
    "conll": {Layer.NORM, Layer.TAGS, Layer.LEMMAS, Layer.SYNTAX},
}
# A text with more of these, standing alone, follows another convention of spacing.
_DETACHED, MOST_DETACHED = re.compile(r"(?<![^\s_])[ϩⲙ][\u0304\u0305\ufe24]?ⲛ[\u0304\u0305\ufe25]?(?=[ _])"), 4
_FIELDS = {
    "data": "The text.",
    "lb": "`line` puts an lb around each line, and `noline` does not. By default `line`, unless the text has `<lb`.",
    "format": "`sgml_no_parse` (the default), `sgml`, `sgml_entities`, `pipes` or `conll`.",
}
_FORM = {
    "schema": {
        "type": "object",
        "properties": {name: {"type": "string", "description": says} for name, says in _FIELDS.items()},
        "examples": [{"data": "ⲁϥⲃⲱⲕ ⲉⲧⲡⲟⲗⲓⲥ", "lb": "noline", "format": "pipes"}],
    }
}
_QUERY = [
    {"name": name, "in": "query", "description": says, "schema": {"type": "string"}} for name, says in _FIELDS.items()
]
_REPLY: dict[str, Any] = {"content": {kind: {"schema": {"type": "string"}} for kind in ("text/sgml", "text/plain")}}

router = APIRouter(responses={**REFUSALS, 200: _REPLY}, default_response_class=Response)


@router.get("/api", openapi_extra={"parameters": _QUERY})
async def coptic_nlp_by_query(request: Request) -> Response:
    """Annotate as Coptic NLP does, with the fields in the address."""
    return await _reply(request, request.query_params)


@router.post("/api", openapi_extra={"requestBody": {"content": {"application/x-www-form-urlencoded": _FORM}}})
async def coptic_nlp(request: Request) -> Response:
    """Annotate as Coptic NLP does, with the fields in a form."""
    if request.headers.get("content-type", "").startswith("application/json"):
        raise InputError("Send the fields as a form. For JSON, use /v1/annotate.")
    fields = dict(request.query_params)
    async with request.form(max_part_size=LARGEST_REQUEST) as form:
        for name, value in form.items():
            fields[name] = value if isinstance(value, str) else (await value.read()).decode(errors="replace")
    return await _reply(request, fields)


async def _reply(request: Request, fields: Mapping[str, str]) -> Response:
    data, form = fields.get("data", ""), fields.get("format", "")
    form = form if form in _LAYERS else "sgml_no_parse"
    lines = fields.get("lb", "noline" if "<lb" in data else "line") == "line"
    reply = await run(
        request, cost(data), lambda job: _analysed(data, form, lines, request.app.state.model, job.progress)
    )
    return Response(reply, media_type="text/sgml" if form.startswith("sgml") else "text/plain")


def _analysed(data: str, form: str, lines: bool, model: Path | None, progress: Progress) -> str:
    if not data.strip():
        return ""
    editions.check_characters(data)
    transcript = habits.read(data, piped="|" in TAG.sub("", data), word_lines=False)
    annotated.check_language(transcript.text, surely_coptic=True)
    parsed, marked = any(word.head is not None for word in transcript.words), "<translation" in data
    sentences = "translation" if form == "sgml_entities" and marked else "punctuation"
    result = api.annotate(
        transcript,
        without=set(Layer) - _LAYERS[form] - {Layer.IDENTITIES},
        sentences=sentences if Layer.SYNTAX in _LAYERS[form] and not parsed else None,
        rebind=form == "pipes" and len(_DETACHED.findall(data)) > MOST_DETACHED,
        model=model,
        progress=progress,
    )
    if form == "conll":
        return conllu.write_as_coptic_nlp(result.sentences)
    # In analysed SGML, the lines are only the layout.
    if lines and transcript.running:
        transcript = habits.with_line_spans(transcript)
    if form == "pipes":
        return pipes.write(transcript, result.sentences, lines=False).rstrip("\n").replace("</lb>", "</lb>\n")
    transcript = habits.with_meta(habits.with_milestones_as_spans(transcript), None, {})
    written = sgml.write(transcript, result.sentences, starts='new_sent="true"' in data)
    written = _LANGUAGE.sub(r"\1 xml:lang=", written)
    return f"<doc>\n{written}</doc>\n" if form == "sgml" else written


# Its command line writes `lang`, and its server `xml:lang`.
_LANGUAGE = re.compile(r"^(<(?:norm|morph)\b[^>]*?) lang=", re.MULTILINE)
