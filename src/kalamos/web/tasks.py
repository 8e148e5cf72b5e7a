"""The API: an endpoint for each task, which calls the library and answers with its result."""

import base64
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from kalamos import api
from kalamos.annotation.results import Annotation
from kalamos.corpus import Corpus
from kalamos.division.results import Division
from kalamos.emendation.results import Emendation
from kalamos.formats.output import Loss, Output
from kalamos.publication.results import Publication
from kalamos.restoration.results import Ranking, Restoration
from kalamos.retrieval.results import Parallels
from kalamos.text.document import Document
from kalamos.web import requests
from kalamos.web.answers import answer
from kalamos.web.described import REFUSALS, described
from kalamos.web.jobs import Job, cost, run

router = APIRouter(prefix="/v1", responses=REFUSALS)
EVERY_WORD_COST = 20
_ISAIAH = "ⲁⲕϫⲟⲟⲥ ϫⲉϩⲙⲡⲁϣⲁⲓ ⲛⲛⲁϩⲁⲣⲙⲁ ϯ[.....] ⲉϩⲣⲁⲓ ⲉⲡϫⲓⲥⲉ"


@dataclass(frozen=True)
class Written:
    text: str | None
    docx: str | None
    """In Base64."""
    losses: tuple[Loss, ...]

    @classmethod
    def of(cls, output: Output) -> "Written":
        if isinstance(output.content, bytes):
            return cls(None, base64.b64encode(output.content).decode(), output.losses)
        return cls(output.content, None, output.losses)


def _example(**body: Any) -> Any:
    return Body(examples=[body])


def _document(body: requests.Source) -> Document:
    return api.parse(body.file(), language=body.language, source_format=body.source_format)


def _corpus(request: Request, wanted: bool | None) -> Corpus | bool:
    """It is as private as the saved work: even a probability would tell of its wording."""
    if wanted and not request.state.has_key:
        raise HTTPException(
            403, "The corpus needs the key that the server printed. Send it as Authorization: Bearer KEY."
        )
    corpus: Corpus = request.app.state.corpus
    return corpus if request.state.has_key and wanted is not False else False


def _answer(request: Request, size: int, task: Callable[[Job], Any]) -> Awaitable[Response]:
    return run(request, size, lambda job: answer(task(job)))


@router.post("/restore", response_model=described(Restoration))
async def restore(request: Request, body: Annotated[requests.RestoreRequest, _example(text=_ISAIAH)]) -> Response:
    """Propose fills for each gap."""

    def task(job: Job) -> Restoration:
        corpus, model = _corpus(request, body.corpus), request.app.state.model
        return api.restore(_document(body), corpus=corpus, model=model, progress=job.progress, **body.options())

    return await _answer(request, cost(body.file(), restoring=True), task)


@router.post("/rank", response_model=described(Ranking))
async def rank(
    request: Request, body: Annotated[requests.RankRequest, _example(text=_ISAIAH, candidates=["ⲛⲁⲃⲱⲕ", "ⲙⲟⲟϣⲉ"])]
) -> Response:
    """Weigh your own readings of one gap."""

    def task(_: Job) -> Ranking:
        corpus, model = _corpus(request, body.corpus), request.app.state.model
        return api.rank(_document(body), corpus=corpus, model=model, **body.options())

    return await _answer(request, cost(body.file()), task)


@router.post("/emend", response_model=described(Emendation))
async def emend(
    request: Request, body: Annotated[requests.EmendRequest, _example(text="καὶ ἡ ζωὴ ἦν τὸ φῶς τῶν ἀνθρόπων")]
) -> Response:
    """Flag the words that may be miscopied, with corrections."""

    def task(job: Job) -> Emendation:
        options = body.model_dump(exclude=set(requests.Source.model_fields))
        options["corpus"] = _corpus(request, body.corpus)
        return api.emend(_document(body), model=request.app.state.model, progress=job.progress, **options)

    return await _answer(request, cost(body.file()) * (EVERY_WORD_COST if body.every_word else 1), task)


@router.post("/parallels", response_model=described(Parallels))
async def parallels(request: Request, body: Annotated[requests.ParallelsRequest, _example(text=_ISAIAH)]) -> Response:
    """Find the passages of the editor's corpus that are like the text, or like any part of it."""
    options = body.model_dump(exclude=set(requests.Source.model_fields))
    options["corpus"] = _corpus(request, True)

    def task(job: Job) -> Parallels:
        return api.parallels(_document(body), model=request.app.state.model, progress=job.progress, **options)

    return await _answer(request, cost(body.file()), task)


@router.post("/divide", response_model=described(Division))
async def divide(
    request: Request, body: Annotated[requests.DivideRequest, _example(text="ΕΝΑΡΧΗΗΝΟΛΟΓΟΣ", marks=True)]
) -> Response:
    """Divide unspaced text into words or bound groups."""

    def task(_: Job) -> Division:
        model = request.app.state.model
        return api.divide(_document(body), marks=body.marks, punctuation=body.punctuation, model=model)

    return await _answer(request, cost(body.file()), task)


_AnnotateBody = Annotated[requests.AnnotateRequest, _example(text="ⲁϥⲃⲱⲕ ⲉⲧⲡⲟⲗⲓⲥ")]


def _annotation(request: Request, body: requests.AnnotateRequest, job: Job) -> Annotation:
    options = body.model_dump(exclude={"text", "docx"})
    return api.annotate(body.file(), model=request.app.state.model, progress=job.progress, **options)


@router.post("/annotate", response_model=described(Annotation))
async def annotate(request: Request, body: _AnnotateBody) -> Response:
    """Analyse Coptic: words, tags, lemmas, trees and entities."""
    return await _answer(request, cost(body.file()), lambda job: _annotation(request, body, job))


@router.post("/annotate/{form}", response_class=PlainTextResponse)
async def export(
    request: Request, form: Literal["conllu", "sgml", "pipes", "tei", "interlinear"], body: _AnnotateBody
) -> Response:
    """The same analysis, written in a format."""

    def task(job: Job) -> Response:
        return PlainTextResponse(api.export(_annotation(request, body, job), form))

    return await run(request, cost(body.file()), task)


@router.post("/publish", response_model=described(Publication))
async def publish(
    request: Request, body: Annotated[requests.PublishRequest, _example(text="καὶ ὁ λό[γος] ἦν πρὸς τὸν θ(εό)ν")]
) -> Response:
    """Make a diplomatic text, a reading text, an apparatus of supplements and an index of words."""

    def task(job: Job) -> Publication:
        document, model = _document(body), request.app.state.model
        page = body.model_dump(include=set(requests.PageOptions.model_fields))
        page["corpus"] = _corpus(request, body.corpus)
        fills = api.restore(document, top=1, model=model, progress=job.progress, **page) if body.restore else None
        verse = bool(body.metre)
        return api.publish(document, fills, threshold=body.threshold, editor=body.editor, verse=verse, model=model)

    return await _answer(request, cost(body.file(), restoring=body.restore), task)


@router.post("/convert", response_model=described(Written))
async def convert(
    request: Request, body: Annotated[requests.ConvertRequest, _example(text="καὶ ὁ λό[γος] ἦν", to="epidoc")]
) -> Response:
    """Write a text in another format, and say what that format cannot keep."""

    def task(_: Job) -> Written:
        return Written.of(api.convert(body.file(), **body.model_dump(exclude={"text", "docx"})))

    return await _answer(request, cost(body.file()), task)
