"""The task `rank`: which of the editor's readings fits a hole best?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import log
from pathlib import Path

import numpy as np

from kalamos.model.folder import load_model
from kalamos.model.tree import Letters
from kalamos.restoration.holes import LONGEST_FILL, Place, find_places, written_entries
from kalamos.restoration.passages import Row
from kalamos.restoration.report import Answer
from kalamos.restoration.restore import answers, check_number, restored_gap
from kalamos.restoration.results import TIE, Candidate, RankedReading, Ranking
from kalamos.text.alphabet import FIRST_LETTER
from kalamos.text.document import Document, State, Trace
from kalamos.text.errors import InputError, NotationError
from kalamos.version import __version__

# With less probability than this between them, the order of the readings is no verdict.
BELIEVED = 0.1
OWN_FILLS = 5


@dataclass(frozen=True)
class _Reading:
    text: str
    letters: Letters
    wrong_length: str | None
    against_traces: int


def rank(
    document: Document,
    readings: Sequence[Document],
    *,
    gap: int | None,
    traces: Mapping[int, Sequence[Trace]],
    folder: Path | None,
) -> Ranking:
    entries = written_entries(document)
    places = find_places(document, entries, State(0), traces)
    place = choose_place(document, gap, traces)
    given = _distinct([_reading(each, place) for each in readings])

    def ask(asked: Sequence[_Reading], *, miscounted: bool) -> Answer:
        changed = replace(place, readings=tuple(each.letters for each in asked), miscounted=miscounted)
        row = Row(document, entries, [changed if each.number == place.number else each for each in places])
        found = next(each for each in answers(row.passages({place.number}), folder, OWN_FILLS) if each.place is changed)
        if not found.candidates:
            problem = "no text adjoins this gap, so there is nothing to rank by. Give its length, or some text beside it."
            raise NotationError(problem, document.source, place.gap.start)
        return found

    # Readings of the stated length are judged as `restore` judges them. The others have to assume a miscount.
    fitting, others = [each for each in given if not each.wrong_length], [each for each in given if each.wrong_length]
    found = ask(fitting, miscounted=False)
    scored = {each: candidate for each, (candidate, _) in zip(fitting, found.readings, strict=True)}
    if others:
        miscounts = {each: candidate for each, (candidate, _) in zip(others, ask(others, miscounted=True).readings, strict=True)}
        left = 1 - sum(candidate.probability for candidate in miscounts.values())
        scored = {each: _scaled(candidate, left) for each, candidate in scored.items()} | miscounts
        found = replace(found, candidates=tuple(_scaled(candidate, left) for candidate in found.candidates))

    ranked = _ranked(scored)
    total = sum(each.probability for each in ranked)
    return Ranking(
        gap=restored_gap(document, replace(found, readings=())),
        candidates=ranked,
        none_of_these=max(0.0, 1 - total),
        best=found.candidates[0],
        verdict="undecided" if total < BELIEVED else "tied" if ranked[0].tied else "favoured",
        language=place.language.code,
        version=__version__,
        model=load_model(place.language, folder).name,
    )


def choose_place(document: Document, number: int | None, traces: Mapping[int, Sequence[Trace]]) -> Place:
    places = find_places(document, written_entries(document), State(0), traces)
    if number is None and len(places) > 1:
        raise InputError(f"The text has {len(places)} gaps. Say which one the readings are for, as in --gap 1.")
    for each in (1 if number is None else number, *traces):
        check_number(each, places)
    place = places[(number or 1) - 1]
    if place.too_long:
        problem = f"this gap is too long to rank readings for. The limit is {LONGEST_FILL} letters."
        raise NotationError(problem, document.source, place.gap.start)
    return place


def _reading(document: Document, place: Place) -> _Reading:
    text, entries = document.source, written_entries(document)
    letters = tuple(document.letter[entries].tolist())
    if not letters or min(letters) < FIRST_LETTER:
        raise InputError(f"The reading “{text}” must consist of {place.language.name} letters, with no gap in it.")
    if len(letters) > LONGEST_FILL:
        raise InputError(f"The reading “{text[:40]}…” is too long. The limit is {LONGEST_FILL} letters.")
    spelled, extent = place.language.spell(letters), place.gap.extent
    against = sum((spelled[trace.position - 1 : trace.position] in list(trace.letters)) == trace.exclude for trace in place.gap.traces)
    wrong_length = None
    if not extent.admits(len(letters)):
        wrong_length = f"{len(letters)} letter{'s' * (len(letters) > 1)}, in a hole of {extent}"
    return _Reading(text, letters, wrong_length, against)


def _distinct(readings: Sequence[_Reading]) -> list[_Reading]:
    if not readings:
        raise InputError("There is nothing to rank. Give at least one reading.")
    return list({reading.text: reading for reading in readings}.values())


def _scaled(candidate: Candidate, factor: float) -> Candidate:
    return replace(candidate, probability=candidate.probability * factor, log_probability=candidate.log_probability + log(factor))


def _ranked(scored: Mapping[_Reading, Candidate]) -> tuple[RankedReading, ...]:
    """The model judges letters, so readings that differ only in accents or division share one probability."""
    alike = [each.letters for each in scored]
    scores = {each: candidate.log_probability - log(alike.count(each.letters)) for each, candidate in scored.items()}
    order = sorted(scores, key=lambda each: -scores[each])
    ranks: list[int] = []
    for at, each in enumerate(order):
        tied = ranks and scores[order[ranks[-1] - 1]] - scores[each] < log(TIE)
        ranks.append(ranks[-1] if tied else at + 1)
    total = np.logaddexp.reduce(list(scores.values()))
    return tuple(
        RankedReading(
            text=each.text,
            letters=scored[each].letters,
            probability=float(np.exp(scores[each])),
            log_probability=scores[each],
            share=float(np.exp(scores[each] - total)),
            rank=place,
            tied=ranks.count(place) > 1,
            fits=not (each.wrong_length or each.against_traces),
            misfit=each.wrong_length or ("against the traces" if each.against_traces else None),
            attested=scored[each].attested,
        )
        for each, place in zip(order, ranks, strict=True)
    )
