"""Carries an editor's decisions over to a changed text."""

from collections.abc import Mapping
from typing import Any, TypeVar

from kalamos.web.page.edition import Edition
from kalamos.web.page.others import known_as
from kalamos.web.page.shift import Shift
from kalamos.web.page.work import Anchored, Work

A = TypeVar("A", bound=Anchored)


def carried(old: Edition, new: Edition) -> tuple[Work, int]:
    """The work of `old`, for the text of `new`, and how many of its records were for places that have changed."""
    work, gaps, flags = old.work, {}, {}
    if work.gaps or work.flags:
        shift = Shift.between(old.plain.source, new.plain.source)
        numbers = {(gap.start, gap.end): number for number, gap in enumerate(new.plain.gaps, 1)}
        for gap_number, gap in enumerate(old.plain.gaps, 1):
            span = shift.span(gap.start, gap.end)
            if gap_number in work.gaps and span in numbers and new.plain.gaps[numbers[span] - 1].extent == gap.extent:
                gaps[numbers[span]] = work.gaps[gap_number]
        for flag in work.flags.values():
            if (span := shift.span(flag.start, flag.end)) and _still_apart(old, new, flag.start, span):
                flags[span[0]] = flag.model_copy(update={"start": span[0], "end": span[1]})
    shift = Shift.between(_typed(old), _typed(new)) if work.groups or work.choices else Shift([])
    moved: dict[str, Any] = {
        "gaps": gaps,
        "flags": flags,
        "groups": _moved(work.groups, shift),
        "choices": _moved(work.choices, shift),
    }
    dropped = sum(len(getattr(work, name)) - len(kept) for name, kept in moved.items())
    read_as = new.work.model_dump(include={"text", "source_format", "language"})
    return work.model_copy(update=moved | read_as | {"known_as": known_as(old)}), dropped


def _still_apart(old: Edition, new: Edition, start: int, span: tuple[int, int]) -> bool:
    """A word that has gained a letter at either end is another word."""
    was, now, end = old.plain.source, new.plain.source, start + span[1] - span[0]
    pairs = (was[start - 1 : start], now[span[0] - 1 : span[0]]), (was[end : end + 1], now[span[1] : span[1] + 1])
    return all(before == after or not after.isalpha() for before, after in pairs)


def _typed(edition: Edition) -> str:
    return edition.file if isinstance(edition.file, str) else edition.plain.typed


def _moved(records: Mapping[str, A], shift: Shift) -> dict[str, A]:
    """A record's key ends with its place."""
    kept = {}
    for key, each in records.items():
        if span := shift.span(each.at, each.at + max(1, each.size * (not each.skip))):
            kept[f"{key.rpartition('@')[0]}@{span[0]}+{each.skip}"] = each.model_copy(update={"at": span[0]})
    return kept


def settled(edition: Edition) -> Edition:
    """With the fills and corrections as part of the text, and what is noted of the open gaps."""
    gaps = {edition.numbers[number]: each for number, each in edition.work.gaps.items() if number in edition.numbers}
    shift = Shift.between(edition.plain.source, edition.edited.source)
    flags = {
        span[0]: flag.model_copy(update={"start": span[0], "end": span[1]})
        for flag in edition.work.flags.values()
        if not flag.text and (span := shift.span(flag.start, flag.end))
    }
    groups = {
        f"@{at}+0": each.model_copy(update={"at": at, "skip": 0})
        for each in edition.work.groups.values()
        for at in edition.written.place(each)[:1]
    }
    kept = {"gaps": gaps, "flags": flags, "groups": groups, "choices": {}, "source_format": edition.plain.form}
    return Edition(edition.written.file, edition.work.model_copy(update=kept | {"known_as": known_as(edition)}))
