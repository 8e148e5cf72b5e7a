"""The task `rank`: which of the editor's readings fits a hole best?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log
from pathlib import Path

import numpy as np

from kalamos.model.folder import load_model
from kalamos.model.network import Floats, sum_logs
from kalamos.model.tree import Letters
from kalamos.restoration.holes import LONGEST_FILL, Place, find_places
from kalamos.restoration.passages import Row
from kalamos.restoration.report import Answer
from kalamos.restoration.restore import answers, check_number, restored_gap
from kalamos.restoration.results import TIE, Candidate, RankedReading, Ranking
from kalamos.text.alphabet import FIRST_LETTER, UNKNOWN, Language
from kalamos.text.document import Document, Extent, State, Trace
from kalamos.text.errors import InputError, NotationError
from kalamos.version import __version__

# With less probability than this between them, the order of the readings is no verdict.
BELIEVED = 0.1
OWN_FILLS = 5


@dataclass(frozen=True)
class _Reading:
    text: str
    letters: Letters
    division: tuple[int, ...]
    written_length: int
    """Without its expansions."""
    misfit: str | None


def rank(
    document: Document,
    texts: Sequence[str],
    read: Callable[[str, Language], Document],
    *,
    gap: int | None,
    traces: Mapping[int, Sequence[Trace]],
    folder: Path | None,
) -> Ranking:
    """`read` turns each of the editor's `texts` into a document, in the language of the gap."""
    if not texts:
        raise InputError("There is nothing to rank. Give at least one reading.")
    places = find_places(document, State(0), traces)
    for number in traces:
        check_number(number, places)
    place = _chosen(places, gap, document.source)
    readings = [_reading(text, read, place) for text in dict.fromkeys(texts)]

    # The model judges letters. Of readings with the same ones, it is asked for that which best fits the hole.
    room = replace(place, written_lengths=tuple(each.written_length for each in readings)).length_prior()
    by_fit = sorted(readings, key=lambda each: (room[each.written_length], each.written_length))
    distinct = list({each.letters: each for each in by_fit}.values())

    def ask(asked: Sequence[_Reading], written_lengths: tuple[int, ...]) -> tuple[Answer, dict[Letters, Candidate]]:
        letters, divisions = tuple(each.letters for each in asked), tuple(each.division for each in asked)
        changed = replace(place, readings=letters, divisions=divisions, written_lengths=written_lengths)
        row = Row(document, [changed if each is place else each for each in places])
        found = next(each for each in answers(row.passages({place.number}), folder, OWN_FILLS) if each.place is changed)
        if not found.candidates:
            problem = "no text adjoins this gap, so there is nothing to rank by. Give its length, or text beside it."
            raise NotationError(problem, document.source, place.gap.start)
        return found, {each: candidate for each, (candidate, _) in zip(letters, found.readings, strict=True)}

    # Readings of the stated length are judged as `restore` judges them. The others need a hole of open length.
    plain = [
        each
        for each in distinct
        if each.written_length == len(each.letters) and place.gap.extent.admits(len(each.letters))
    ]
    found, scored = ask(plain, ())
    if others := [each for each in distinct if each not in plain]:
        _, other_scores = ask(others, tuple(each.written_length for each in others))
        left = 1 - sum(each.probability for each in other_scores.values())
        scored = {each: _scaled(candidate, left) for each, candidate in scored.items()} | other_scores
        found = replace(found, candidates=tuple(_scaled(candidate, left) for candidate in found.candidates))

    ranked = _ranked(readings, scored, room)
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


def _chosen(places: Sequence[Place], number: int | None, source: str) -> Place:
    if number is None and len(places) > 1:
        raise InputError(f"The text has {len(places)} gaps. Say which one the readings are for, as in --gap 1.")
    check_number(1 if number is None else number, places)
    place = places[(number or 1) - 1]
    if place.too_long:
        problem = f"this gap is too long to rank readings for. The limit is {LONGEST_FILL} letters."
        raise NotationError(problem, source, place.gap.start)
    return place


def _reading(text: str, read: Callable[[str, Language], Document], place: Place) -> _Reading:
    unreadable = InputError(
        f"Cannot read “{text}”. Type a reading in {place.language.name} letters, with no gap in it."
    )
    try:
        row = read(text, place.language).written
    except InputError as error:
        raise unreadable from error
    letters = tuple(row.letter.tolist())
    if not letters or min(letters) < FIRST_LETTER:
        raise unreadable
    if len(letters) > LONGEST_FILL:
        raise InputError(f"The reading “{text[:40]}…” is too long. The limit is {LONGEST_FILL} letters.")
    # A word that is wholly expanded stands for a symbol.
    length = max(1, int(np.count_nonzero(row.state & (State.EXPANDED | State.OMITTED) == 0)))
    spelled, misfit = dict(enumerate(place.language.spell(letters), 1)), None
    if not place.gap.extent.admits(length):
        misfit = f"{Extent.exactly(length)}, in a hole of {place.gap.extent}"
    elif any((spelled.get(trace.position, "?") in trace.letters) == trace.exclude for trace in place.gap.traces):
        misfit = "against the traces"
    return _Reading(text, letters, (UNKNOWN, *row.boundary[1:-1].tolist(), UNKNOWN), length, misfit)


def _scaled(candidate: Candidate, factor: float) -> Candidate:
    return replace(
        candidate, probability=candidate.probability * factor, log_probability=candidate.log_probability + log(factor)
    )


def _ranked(
    readings: Sequence[_Reading], scored: Mapping[Letters, Candidate], room: Floats
) -> tuple[RankedReading, ...]:
    """Readings with the same letters share their probability, by how well each fits the hole."""
    scores = {}
    for each in readings:
        alike = sum_logs([room[other.written_length] for other in readings if other.letters == each.letters])
        scores[each] = float(scored[each.letters].log_probability + room[each.written_length] - alike)
    order = sorted(scores, key=lambda each: -scores[each])
    ranks: list[int] = []
    for at, each in enumerate(order):
        tied = ranks and scores[order[ranks[-1] - 1]] - scores[each] < log(TIE)
        ranks.append(ranks[-1] if tied else at + 1)
    total = sum_logs(list(scores.values()))
    return tuple(
        RankedReading(
            text=each.text,
            letters=scored[each.letters].letters,
            probability=float(np.exp(scores[each])),
            log_probability=scores[each],
            share=float(np.exp(scores[each] - total)),
            rank=place,
            tied=ranks.count(place) > 1,
            fits=each.misfit is None,
            misfit=each.misfit,
            attested=scored[each.letters].attested,
        )
        for each, place in zip(order, ranks, strict=True)
    )
