"""The task `restore`: what stood in each hole of a document?"""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import log

from kalamos.model.folder import Model, load_model
from kalamos.model.threads import Progress
from kalamos.restoration.holes import Place
from kalamos.restoration.question import Question, Settings, ask
from kalamos.restoration.report import Answer
from kalamos.restoration.results import LIKELY, POSSIBLE, TIE, Kind, Restoration, RestoredGap, Review, Standing, Verdict
from kalamos.retrieval.search import left_out
from kalamos.text.alphabet import JOINED
from kalamos.text.document import Document
from kalamos.text.errors import InputError
from kalamos.version import __version__

# Letters quoted on each side of a gap, and as many more as finish a word.
QUOTED = 16
# Further down, the search may have missed fills that belong above a reading.
DEEPEST_RANK = 20


def restore(
    document: Document,
    settings: Settings,
    *,
    top: int,
    only: Collection[int] | None,
    progress: Progress | None,
    on_gap: Callable[[RestoredGap], None] | None,
) -> Restoration:
    if top < 1:
        raise InputError(f"Cannot give the top {top} fills. Ask for 1 or more.")
    alone = len(document.gaps if only is None else set(only)) == 1
    question = ask(document, settings) if alone else Question(document, settings)
    wanted = {place.number for place in (question.places if only is None else map(question.place, only))}
    languages = {question.place(number).language for number in wanted} or {document.language}
    models = sorted((load_model(language, settings.folder) for language in languages), key=lambda model: model.name)

    gaps, proposals = [], []
    with ThreadPoolExecutor(1) as aside:
        hashes = aside.map(_warmed, models)
        for found in [question.answer_one(min(wanted), top)] if len(wanted) == 1 else question.answers(wanted, top):
            if found.place.number not in wanted:
                continue
            gaps.append(restored_gap(question, found))
            if found.candidates and not found.place.readings:
                proposals.append(gaps[-1].supplement(found.candidates[0], found.place.gap))
            if on_gap:
                on_gap(gaps[-1])
            if progress:
                progress(len(gaps), len(wanted))
    return Restoration(
        gaps=tuple(gaps),
        language=document.language.code,
        version=__version__,
        model=", ".join(model.name for model in models),
        model_hash=", ".join(hashes),
        settings=settings.recorded(),
        left_out=left_out(question.searches.values()),
        proposals=tuple(proposals),
    )


def _warmed(model: Model) -> str:
    """The word list and the hash are needed last, so they can be read while the network runs."""
    _ = model.lexicon
    return model.hash


def restored_gap(question: Question, found: Answer) -> RestoredGap:
    document, place = question.document, found.place
    gap, source = place.gap, document.source
    best = found.candidates[0].probability if found.candidates else 0
    verdict: Verdict = "likely" if best >= LIKELY else "possible" if best >= POSSIBLE else "no idea"
    start, end = _quoted(document.written, place)
    first, last = document.span(gap.start, gap.end)
    line, usual = document.line_at(gap.start), question.page.usual(gap.start)
    return RestoredGap(
        number=place.number,
        start=first,
        end=last,
        line=line.label,
        place=line.citation,
        language=place.language.code,
        extent=place.extent,
        space=place.space,
        usual_line_length=round(usual.length, 1) if usual else None,
        source=source[gap.start : gap.end],
        before=source[start : gap.start],
        after=source[gap.end : end],
        verdict="too long" if place.too_long else verdict,
        rest="after" if found.site.mode == "next word" else "before" if found.site.mode == "previous word" else None,
        candidates=found.candidates,
        miscounted=found.miscounted,
        undetermined=_undetermined(found),
        seen=found.seen,
        unfamiliar=found.unfamiliar,
        scanned=found.scanned,
        likeliest_letters=found.likeliest_letters,
        review=_review(source[gap.start : gap.end], found),
    )


def _undetermined(found: Answer) -> Kind | None:
    """A formula, or a name that recurs, makes a fill likely. Otherwise one number or name is as good as another."""
    best = next(iter(found.candidates), None)
    return best.kind if best and best.probability < LIKELY else None


def _quoted(row: Document, place: Place) -> tuple[int, int]:
    first, last = max(0, place.first - QUOTED), min(len(row.letter), place.last + QUOTED)
    first = next((at for at in range(first, max(0, first - QUOTED) - 1, -1) if row.boundary[at] != JOINED), first)
    last = next((at for at in range(last, min(len(row.letter), last + QUOTED) + 1) if row.boundary[at] != JOINED), last)
    start, end = int(row.start[first]), int(row.end[last - 1])
    return start - row.source.startswith("[", max(0, start - 1), start), end + row.source.startswith("]", end)


def _review(typed: str, found: Answer) -> Review | None:
    if not found.readings:
        return None
    reading, rank = found.readings[0].candidate, found.readings[0].rank
    behind = (found.miscounted or (*found.candidates, reading)[0]).log_probability - reading.log_probability
    standing: Standing = "best" if rank == 1 else "tied" if behind < log(TIE) else "behind"
    return Review(replace(reading, text=typed), rank if rank <= DEEPEST_RANK else None, standing)
