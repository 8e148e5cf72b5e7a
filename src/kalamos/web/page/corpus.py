"""The routes that list the editor's corpus, and add texts to it and remove them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from kalamos.corpus import Corpus
from kalamos.formats import editions, witnesses
from kalamos.retrieval.results import Listed
from kalamos.web.answers import answer
from kalamos.web.jobs import run
from kalamos.web.page.edition import parsed
from kalamos.web.page.projects import Content, Kept
from kalamos.web.page.work import Offset, Work
from kalamos.web.requests import Body, Short, Text, Top

router = APIRouter(prefix="/page/corpus")


async def _corpus(request: Request) -> Corpus:
    corpus: Corpus = request.app.state.corpus
    return corpus


Own = Annotated[Corpus, Depends(_corpus)]


class Listing(Body):
    find: Short = ""
    skip: Offset = 0
    most: Top = 20


class Removal(Body):
    file: Text


class ProjectText(Body):
    work: Work
    name: Annotated[Short, Field(min_length=1)]


@router.post("/list")
async def listed(request: Request, corpus: Own, asked: Listing) -> Response:
    words = asked.find.casefold().split()

    def matches(each: Listed) -> bool:
        said = f"{each.source.name} {each.source.origin} {each.source.date}".casefold()
        return all(word in said for word in words)

    def task(_: object) -> Response:
        texts = corpus.texts()
        found = sorted(filter(matches, texts), key=lambda each: each.source.name.casefold())
        sizes = {"found": len(found), "total": len(texts), "letters": sum(each.letters for each in texts)}
        return answer({"texts": found[asked.skip :][: asked.most], "suffixes": witnesses.SUFFIXES, **sizes})

    return await run(request, 0, task)


@router.post("/files")
async def add_file(
    request: Request, corpus: Own, content: Content, name: Annotated[str, Query(min_length=1, max_length=300)]
) -> Response:
    return await run(request, 0, lambda _: answer(corpus.add_text(name, content)))


@router.post("/project")
async def add_project(request: Request, corpus: Own, store: Kept, asked: ProjectText) -> Response:
    """Without its decisions: a model's fill must not come back as a parallel."""

    def task(_: object) -> Response:
        work, file = asked.work, store.file(asked.work.text)
        if work.source_format not in (None, editions.recognise(file)):
            file = parsed(file, work.source_format, work.language).source
        return answer(corpus.add_text(asked.name, file, language=work.language))

    return await run(request, 0, task)


@router.post("/remove")
async def remove(request: Request, corpus: Own, asked: Removal) -> Response:
    def task(_: object) -> Response:
        # The library would also take a folder.
        listed = any(each.source.file == asked.file for each in corpus.texts())
        return answer(corpus.remove(asked.file) if listed else [])

    return await run(request, 0, task)
