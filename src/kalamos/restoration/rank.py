"""The task `rank`: which of the editor's readings fits a hole best?"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log

import numpy as np

from kalamos.model.folder import load_model
from kalamos.model.network import sum_logs
from kalamos.restoration.fills import Fill
from kalamos.restoration.holes import LONGEST_FILL, Place
from kalamos.restoration.question import Question, Settings, ask
from kalamos.restoration.report import Reading
from kalamos.restoration.restore import restored_gap
from kalamos.restoration.results import TIE, RankedReading, Ranking
from kalamos.text import sacred
from kalamos.text.alphabet import FIRST_LETTER, UNKNOWN, Language
from kalamos.text.document import Document, Extent
from kalamos.text.errors import InputError, NotationError
from kalamos.version import __version__

# With less probability than this between them, the order of the readings is no verdict.
BELIEVED = 0.1
OWN_FILLS = 5


@dataclass(frozen=True)
class _Typed:
    text: str
    fill: Fill
    misfit: str | None


def rank(
    document: Document,
    texts: Sequence[str],
    read: Callable[[str, Language], Document],
    gap: int | None,
    settings: Settings,
) -> Ranking:
    """`read` turns each of the editor's `texts` into a document, in the language of the gap."""
    if not texts:
        raise InputError("There is nothing to rank. Give at least one reading.")
    question = ask(document, settings)
    place = _chosen(question, gap)
    typed = [_typed(text, read, place) for text in dict.fromkeys(texts)]
    fills = tuple(dict.fromkeys(each.fill for each in typed))
    found = question.answer_one(place.number, OWN_FILLS, fills)
    if not found.readings:
        problem = "no text adjoins this gap, so there is nothing to rank by. Give its length, or text beside it."
        raise NotationError(problem, document.source, place.gap.start)

    ranked = _ranked(typed, dict(zip(fills, found.readings, strict=True)))
    total, model = sum(each.probability for each in ranked), load_model(place.language, settings.folder)
    return Ranking(
        gap=restored_gap(question, replace(found, readings=())),
        candidates=ranked,
        none_of_these=max(0.0, 1 - total),
        best=next(iter(found.candidates), found.miscounted or found.readings[0].candidate),
        verdict="undecided" if total < BELIEVED else "tied" if ranked[0].tied else "favoured",
        language=place.language.code,
        version=__version__,
        model=model.name,
        model_hash=model.hash,
        settings=settings.recorded(),
    )


def _chosen(question: Question, number: int | None) -> Place:
    if number is None and len(question.places) > 1:
        count = len(question.places)
        raise InputError(f"The text has {count} gaps. Say which one the readings are for, as in --gap 1.")
    place = question.place(1 if number is None else number)
    if place.too_long:
        problem = f"this gap is too long to rank readings for. The limit is {LONGEST_FILL} letters."
        raise NotationError(problem, question.document.source, place.gap.start)
    return place


def _typed(text: str, read: Callable[[str, Language], Document], place: Place) -> _Typed:
    unreadable = InputError(
        f"Cannot read “{text}”. Type a reading in {place.language.name} letters, with no gap in it."
    )
    try:
        row = read(text, place.language)
    except InputError as error:
        raise unreadable from error
    row = (sacred.in_full(row, surely=True)[0] if sacred.STROKES.search(text) else row).written
    if not len(row.letter) or row.letter.min() < FIRST_LETTER:
        raise unreadable
    if len(row.letter) > LONGEST_FILL:
        raise InputError(f"The reading “{text[:40]}…” is too long. The limit is {LONGEST_FILL} letters.")
    fill = Fill.of(row, 0, len(row.letter))
    # Where no length is known, it cannot matter how the words were written.
    ink = fill.ink if place.extent.most else ()
    fill = replace(fill, ink=ink, division=(UNKNOWN, *fill.division[1:-1], UNKNOWN))
    spelled, misfit = dict(enumerate(place.language.spell(fill.written), 1)), None
    if not place.extent.admits(fill.width):
        misfit = f"{Extent.exactly(fill.width)}, in a hole of {place.extent}"
    elif any((spelled.get(trace.position, "?") in trace.letters) == trace.exclude for trace in place.gap.traces):
        misfit = "against the traces"
    return _Typed(text, fill, misfit)


def _ranked(typed: Sequence[_Typed], scored: Mapping[Fill, Reading]) -> tuple[RankedReading, ...]:
    """The model judges letters, so readings that differ only in their marks share one probability."""
    alike = Counter(each.fill for each in typed)
    scores = {each: scored[each.fill].candidate.log_probability - log(alike[each.fill]) for each in typed}
    order = sorted(scores, key=lambda each: -scores[each])
    ranks: list[int] = []
    for at, each in enumerate(order):
        tied = ranks and scores[order[ranks[-1] - 1]] - scores[each] < log(TIE)
        ranks.append(ranks[-1] if tied else at + 1)
    total = sum_logs(list(scores.values()))
    return tuple(
        RankedReading(
            text=each.text,
            letters=scored[each.fill].candidate.letters,
            probability=float(np.exp(scores[each])),
            log_probability=scores[each],
            share=float(np.exp(scores[each] - total)),
            rank=place,
            tied=ranks.count(place) > 1,
            fits=not (each.misfit or scored[each.fill].objection),
            misfit=each.misfit or scored[each.fill].objection,
            attested=scored[each.fill].candidate.attested,
            line_length=scored[each.fill].candidate.line_length,
            citations=scored[each.fill].candidate.citations,
        )
        for each, place in zip(order, ranks, strict=True)
    )
