"""A project's text, without its decisions and with them written in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from kalamos import api
from kalamos.emendation.results import Flag, Suggestion
from kalamos.formats.output import Loss, placed
from kalamos.formats.write_back import edited_file, file_edits
from kalamos.text.document import Document, Extent, Gap, Supplement
from kalamos.text.errors import InputError
from kalamos.text.origin import Origin
from kalamos.web.page.shift import Shift
from kalamos.web.page.work import Anchored, FlagWork, Length, Work

_BLANK = Flag(0, 0, "", "", "", "", "", 0, "", "sense", 0, 0, 0, (), "")


@lru_cache(maxsize=4)
def parsed(file: str | bytes, form: str | None, language: str | None) -> Document:
    """An editor asks about the same text over and over."""
    return api.parse(file, language=language, source_format=form)


def forget() -> None:
    parsed.cache_clear()


def printed_span(document: Document, start: int, end: int) -> tuple[int, int]:
    """The reverse of `Document.span`."""
    if not document.origin:
        return start, end
    first, last = document.origin.spans.T
    inside = np.flatnonzero((first >= start) & (last <= end) & (first < last))
    return (int(inside[0]), int(inside[-1]) + 1) if len(inside) else (0, 0)


@dataclass(frozen=True)
class Written:
    file: str | bytes
    shift: Shift
    """From the file without the decisions."""
    losses: tuple[Loss, ...] = ()

    def place(self, anchored: Anchored) -> tuple[int, int]:
        start = self.shift.before(anchored.at) + anchored.skip
        return start, start + anchored.size

    def anchor(self, start: int, end: int) -> dict[str, int]:
        at, skip = self.shift.anchor(start)
        return {"at": at, "skip": skip, "size": end - start}


class Edition:
    def __init__(self, file: str | bytes, work: Work) -> None:
        self.file, self.work = file, work

    @cached_property
    def plain(self) -> Document:
        """Without the decisions."""
        return parsed(self.file, self.work.source_format, self.work.language)

    @cached_property
    def written(self) -> Written:
        """With the accepted fills and corrections. A text that has none need not be one that `restore` can read."""
        if not (proposals := dict(self._proposals())):
            return Written(self.file, Shift([]))
        edits, lost, _ = file_edits(self.plain, proposals, {each for each, own in proposals.items() if own})
        return Written(edited_file(self.plain, edits), Shift(edits), placed(lost, self.plain.typed))

    @cached_property
    def edited(self) -> Document:
        if self.written.file is self.file:
            return self.plain
        return parsed(self.written.file, self.plain.form, self.work.language)

    def _proposals(self) -> Iterator[tuple[Supplement | Flag, bool]]:
        """Each with whether it is the editor's own."""
        for number, each in self.work.gaps.items():
            if fill := each.fill:
                if number > len(self.plain.gaps):
                    raise InputError(f"There is no gap {number}. The text has {len(self.plain.gaps)}.")
                yield fill.supplement(self.plain.gaps[number - 1]), fill.own
        for flag in self.work.flags.values():
            if flag.text:
                yield self._flag(flag, flag.text), flag.own

    def _flag(self, flag: FlagWork, text: str) -> Flag:
        if not flag.start < flag.end <= len(self.plain.source):
            raise InputError("A correction lies outside the text. Undo it.")
        start, end = self.plain.span(flag.start, flag.end)
        # The writers ask only for the place, the kind, the probability and the first suggestion.
        suggestion = Suggestion(text, "", flag.operation, 1.0, True)
        return replace(
            _BLANK, start=start, end=end, probability=flag.probability, kind=flag.kind, suggestions=(suggestion,)
        )

    def reopened(self, *numbers: int) -> "Edition":
        """With these gaps open again."""
        gaps = {
            n: each.model_copy(update={"fill": None}) if n in numbers else each for n, each in self.work.gaps.items()
        }
        return Edition(self.file, self.work.model_copy(update={"gaps": gaps}))

    @cached_property
    def numbers(self) -> dict[int, int]:
        """For each open gap, its number once the decisions are written in."""
        now = {self.edited.span(gap.start, gap.end): number for number, gap in enumerate(self.edited.gaps, 1)}
        by_start, by_end = ({span[side]: number for span, number in now.items()} for side in (0, 1))
        shift, found = self.written.shift, {}
        for number, gap in enumerate(self.plain.gaps, 1):
            if not ((own := self.work.gaps.get(number)) and own.fill):
                start, end = self.plain.span(gap.start, gap.end)
                start, end = shift.after(start), shift.before(end)
                if later := now.get((start, end)) or by_start.get(start) or by_end.get(end):
                    found[number] = later
        return found

    def as_measured(self) -> tuple[Document, dict[str, Any]]:
        """The edited text with the lengths that the editor is trying, and the options for restoring it."""
        gaps, traces = list(self.edited.gaps), {}
        for number, own in self.work.gaps.items():
            if later := self.numbers.get(number):
                gap = gaps[later - 1]
                extent = _extent(own.length) if own.length else gap.extent
                kept = tuple(each for each in gap.traces if each.position <= extent.least)
                gaps[later - 1] = replace(gap, extent=extent, traces=kept)
                if own.traces:
                    traces[later] = [each.as_trace() for each in own.traces]
        return _with_gaps(self.edited, tuple(gaps)), self.work.page.model_dump() | {"traces": traces}


def _with_gaps(document: Document, gaps: tuple[Gap, ...]) -> Document:
    if gaps == document.gaps:
        return document
    # The library knows a search that it can reuse by the text of the file, so the new lengths have to show in that.
    spans = document.origin.spans if document.origin else np.add.outer(np.arange(len(document.source)), np.arange(2))
    return replace(document, gaps=gaps, origin=Origin(document.form, f"{document.typed}\n{gaps}", spans))


def _extent(length: Length) -> Extent:
    match length.kind:
        case "exact":
            return Extent.exactly(length.least)
        case "approximate":
            return Extent.about(length.least)
        case "range":
            return Extent.between(*sorted((length.least, length.most)))
    return Extent("unknown")
