"""Gaps and rankings for the page: each reading comes with the fill that accepting it would record."""

from dataclasses import replace
from typing import Any

from kalamos.formats import records
from kalamos.formats.leiden.writer import fill_edit
from kalamos.restoration.results import Candidate, RankedReading, Ranking, RestoredGap
from kalamos.text.document import Document


def offered(gap: RestoredGap, number: int, plain: Document) -> dict[str, Any]:
    """`number` is the gap's in `plain`, the text without the decisions."""
    candidates = [records.reported(each) | {"fill": _fill(gap, each, number, plain)} for each in gap.candidates]
    return records.reported(gap) | {"number": number, "candidates": candidates}


def ranked(ranking: Ranking, number: int, plain: Document) -> dict[str, Any]:
    candidates = [
        records.reported(each) | {"fill": _fill(ranking.gap, _as_candidate(each, ranking), number, plain)}
        for each in ranking.candidates
    ]
    return records.reported(ranking) | {"candidates": candidates}


def _as_candidate(reading: RankedReading, ranking: Ranking) -> Candidate:
    """It divides from its neighbours as the model's fill of the same letters does, and otherwise as the text does."""
    alone = replace(ranking.best, words=f"[{reading.text}]", space_before=False, space_after=False)
    same = (each for each in ranking.gap.candidates if each.letters == reading.letters)
    like = next((each for each in same if ("(" in each.text) == ("(" in reading.text)), alone)
    return replace(like, text=reading.text, words=like.words.replace(f"[{like.text}]", f"[{reading.text}]"))


def _fill(gap: RestoredGap, candidate: Candidate, number: int, plain: Document) -> dict[str, Any]:
    supplement = gap.supplement(candidate, plain.gaps[number - 1])
    kept = {name: getattr(supplement, name) for name in ("text", "rest", "closes", "runs_on")}
    return kept | {"words": candidate.words, "printed": fill_edit(plain, supplement).text}
