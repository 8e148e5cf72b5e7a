"""The tasks, run on a project's text as the editor's decisions leave it. Long ones answer as their results come."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import fastapi
from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from kalamos import api
from kalamos.annotation.model import load_annotator
from kalamos.corpus import Corpus, chosen_corpus
from kalamos.division import divide as dividing
from kalamos.division.results import Division
from kalamos.emendation import emend as emending
from kalamos.emendation.results import Flag
from kalamos.formats import cost_choice, records
from kalamos.formats.output import Output
from kalamos.model.threads import thread_pool
from kalamos.retrieval.results import Parallels
from kalamos.text.analysis import Sentence
from kalamos.text.errors import InputError
from kalamos.web import requests
from kalamos.web.answers import answer
from kalamos.web.jobs import LONG, Job, Stream, cost, run
from kalamos.web.page import analysis, carry, fills, layout, opening
from kalamos.web.page.edition import Edition, printed_span
from kalamos.web.page.exports import exported, published
from kalamos.web.page.others import Others
from kalamos.web.page.project_file import as_bytes
from kalamos.web.page.projects import Kept
from kalamos.web.page.shift import Shift
from kalamos.web.page.work import Work
from kalamos.web.requests import Body, Number, Short
from kalamos.web.tasks import EVERY_WORD_COST, Written

router = APIRouter(prefix="/page")
# Up to this many gaps are a short job, however long their text.
FEW_GAPS = 20
SENTENCES_AT_ONCE = 200


def _edition(store: Kept, work: Annotated[Work, fastapi.Body(embed=True)]) -> Edition:
    return Edition(store.file(work.text), work)


Open = Annotated[Edition, Depends(_edition)]


def _corpus(request: Request, edition: Edition) -> Corpus | bool:
    return edition.work.corpus and Others(request.app.state.corpus, edition)


class RestoreOptions(Body):
    gaps: list[Number]
    top: requests.Top = 5


class RankOptions(Body):
    gap: Number


class ParallelsOptions(requests.ParallelsOptions):
    passage: requests.Text = ""
    """Without it, the project's text."""


class AcceptOptions(requests.DivideOptions):
    project: Short


class ChangeOptions(Body):
    text: Short
    source_format: requests.Form | None = None
    language: requests.LanguageCode | None = None


class ExportOptions(Body):
    to: requests.Form
    title: Short


class PublishOptions(Body):
    to: Literal["text", "docx"]
    editor: Short


class AnalysisOptions(requests.AnnotateOptions):
    to: Literal["conllu", "sgml", "pipes", "tei", "interlinear", "json"]
    title: Short


@router.post("/layout")
async def lay_out(request: Request, edition: Open) -> Response:
    return await run(request, 0, lambda _: answer(layout.lay_out(edition)))


@router.post("/check")
async def check(request: Request, edition: Open) -> Response:
    """Whether the file has room for every decision, can still be read with them, and admits the measurements."""

    def task(_: Job) -> Response:
        if losses := edition.written.losses:
            raise InputError(f"The markup has no room for {losses[0].what}. Make this change in the text itself.")
        document, settings = edition.as_measured()
        return answer(len(api.restore(document, gaps=(), corpus=False, model=request.app.state.model, **settings).gaps))

    return await run(request, 0, task)


@router.post("/restore")
async def restore(request: Request, edition: Open, options: RestoreOptions) -> Response:
    def task(job: Job) -> dict[str, Any]:
        # A gap that is asked for alone is shown its rivals even if it is filled.
        opened = edition.reopened(options.gaps[0]) if len(options.gaps) == 1 else edition
        document, settings = opened.as_measured()
        first = {opened.numbers[number]: number for number in options.gaps if number in opened.numbers}
        result = api.restore(
            document,
            top=options.top,
            gaps=first,
            corpus=_corpus(request, edition),
            model=request.app.state.model,
            progress=job.progress,
            on_gap=lambda gap: job.send(gap=fills.offered(gap, first[gap.number], edition.plain)),
            **settings,
        )
        return _without(result, "gaps")

    return Stream(0 if len(options.gaps) <= FEW_GAPS else LONG, task)


@router.post("/rank")
async def rank(request: Request, edition: Open, options: RankOptions) -> Response:
    def task(_: Job) -> Response:
        opened = edition.reopened(options.gap)
        if options.gap not in opened.numbers or options.gap not in opened.work.gaps:
            raise InputError("There is nothing to rank. Give at least one reading.")
        (document, settings), readings = opened.as_measured(), opened.work.gaps[options.gap].readings
        gap, corpus = opened.numbers[options.gap], _corpus(request, edition)
        ranking = api.rank(document, readings, gap=gap, corpus=corpus, model=request.app.state.model, **settings)
        return answer(fills.ranked(ranking, options.gap, edition.plain))

    return await run(request, 0, task)


@router.post("/emend")
async def emend(request: Request, edition: Open, options: requests.EmendOptions) -> Response:
    """On the text without the decisions, so that a flag stays when it is dealt with."""

    def task(job: Job) -> dict[str, Any]:
        document = edition.plain

        def in_print(flag: Flag) -> Flag:
            start, end = printed_span(document, flag.start, flag.end)
            return replace(flag, start=start, end=end)

        costs = cost_choice.chosen([options.costs], document.languages)
        corpus = chosen_corpus(_corpus(request, edition))
        with thread_pool() as pool:
            result = emending.emend(
                document,
                emending.Options(costs, every_word=options.every_word, error_rate=options.error_rate, corpus=corpus),
                request.app.state.model,
                lambda done, total: job.progress(done, total, "Weighing the suspects"),
                mapper=job.watching(pool.map, "Reading the text"),
                on_flag=lambda flag: job.send(flag=in_print(flag)),
            )
        return records.reported(replace(result, flags=list(map(in_print, result.flags))))

    return Stream(cost(edition.file) * (EVERY_WORD_COST if options.every_word else 1), task)


@router.post("/parallels")
async def parallels(request: Request, store: Kept, options: ParallelsOptions, work: Work | None = None) -> Response:
    edition = await run_in_threadpool(_edition, store, work) if work else None
    corpus = request.app.state.corpus

    def task(job: Job) -> Parallels:
        return api.parallels(
            options.passage or (edition.edited if edition else ""),
            corpus=Others(corpus, edition) if edition else corpus,
            model=request.app.state.model,
            progress=job.progress,
            **options.model_dump(exclude={"passage"}),
        )

    return Stream(cost(options.passage or (edition.file if edition else "")), task)


def _divided(request: Request, edition: Edition, options: requests.DivideOptions, job: Job, *, whole: bool) -> Division:
    overruled = {(each.kind, *edition.written.place(each)) for each in edition.work.choices.values()}
    with thread_pool() as pool:
        return dividing.divide(
            edition.edited if whole else opening.of(edition.edited),
            marks=options.marks,
            punctuation=options.punctuation,
            folder=request.app.state.model,
            overruled=overruled,
            mapper=job.watching(pool.map, "Reading the text"),
        )


def _drawn_division(edition: Edition, division: Division, *, whole: bool) -> dict[str, Any]:
    document, shift = edition.edited, Shift(division.edits)
    doubts = []
    for each in division.doubts:
        kind, *span = each.choice
        start, end = printed_span(document, *span)
        place = shift.before(end) if kind == "marks" else shift.after(start)
        doubts.append(records.reported(each) | edition.written.anchor(*span) | {"point": place})
    limit = len(document.source) if whole else int(opening.of(document).end[-1])
    rows = [
        replace(row, start=shift.before(row.start), end=shift.after(min(row.end, limit)))
        for row in layout.rows(document)
        if row.start < limit
    ]
    text = division.text[: shift.after(limit)]
    return records.reported(division) | {"text": text, "doubts": doubts, "rows": rows, "changes": len(division.edits)}


@router.post("/divide")
async def divide(request: Request, edition: Open, options: requests.DivideOptions) -> Response:
    def task(job: Job) -> dict[str, Any]:
        if opening.is_long(edition.edited):
            job.send(
                opening=_drawn_division(edition, _divided(request, edition, options, job, whole=False), whole=False)
            )
        return _drawn_division(edition, _divided(request, edition, options, job, whole=True), whole=True)

    return Stream(cost(edition.file), task)


@router.post("/accept-division")
async def accept_division(request: Request, store: Kept, edition: Open, options: AcceptOptions) -> Response:
    """The division becomes the text, and with it the fills and corrections that it was built on."""

    def task(job: Job) -> dict[str, Any]:
        output = api.apply(edition.edited, _divided(request, edition, options, job, whole=True))
        before = carry.settled(edition)
        text = store.add_text(options.project, as_bytes(output.content))
        work, dropped = carry.carried(before, Edition(output.content, before.work.model_copy(update={"text": text})))
        return {"work": work.model_dump(mode="json"), "dropped": dropped, "losses": output.losses}

    return Stream(cost(edition.file), task)


@router.post("/change")
async def change(request: Request, store: Kept, edition: Open, options: ChangeOptions) -> Response:
    """The work, carried over to another text or another way to read it."""

    def task(_: Job) -> Response:
        new = Edition(store.file(options.text), edition.work.model_copy(update=options.model_dump()))
        work, dropped = carry.carried(edition, new)
        return answer({"work": work.model_dump(mode="json"), "dropped": dropped})

    return await run(request, 0, task)


@router.post("/annotate")
async def annotate(request: Request, edition: Open, options: requests.AnnotateOptions) -> Response:
    def task(job: Job) -> dict[str, Any]:
        def drawn(sentences: list[Sentence]) -> list[dict[str, Any]]:
            return [analysis.drawn(each, edition.written) for each in sentences]

        model = request.app.state.model
        result, unused = analysis.analyse(edition, options, model, job.progress, lambda s: job.send(early=drawn(s)))
        for at in range(0, len(result.sentences), SENTENCES_AT_ONCE):
            job.send(sentences=drawn(result.sentences[at : at + SENTENCES_AT_ONCE]))
        labels = load_annotator(model).labels
        tags, relations = (sorted(filter(None, each)) for each in (labels.pos, labels.relation))
        return _without(result, "sentences") | {"unused": unused, "tags": tags, "relations": relations}

    return Stream(cost(edition.file), task)


@router.post("/export")
async def export(edition: Open, options: ExportOptions) -> Response:
    return Stream(cost(edition.file), lambda _: Written.of(exported(edition, options.to, options.title)))


@router.post("/publish")
async def publish(request: Request, edition: Open, options: PublishOptions) -> Response:
    model, in_word = request.app.state.model, options.to == "docx"
    return Stream(cost(edition.file), lambda _: Written.of(published(edition, options.editor, model, in_word=in_word)))


@router.post("/export-analysis")
async def export_analysis(request: Request, edition: Open, options: AnalysisOptions) -> Response:
    def task(job: Job) -> Written:
        result, _ = analysis.analyse(edition, options, request.app.state.model, job.progress)
        return Written.of(Output(api.export(result, options.to, name=options.title)))

    return Stream(cost(edition.file), task)


def _without(result: Any, name: str) -> dict[str, Any]:
    return {key: value for key, value in records.reported(result).items() if key != name}
