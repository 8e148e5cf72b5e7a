"""Writes fills, corrections and changes of letters into XML or Leiden+, and touches nothing else."""

import re
from bisect import bisect_right
from dataclasses import replace
from functools import cached_property

import numpy as np

from kalamos.emendation.results import Flag
from kalamos.formats.tagged import plus_writer, tei_writer
from kalamos.formats.tagged.tree import RIVALS, Node, Text
from kalamos.restoration.results import LIKELY
from kalamos.text.document import Column, Supplement
from kalamos.text.origin import Edit, Origin

RESPONSIBLE = "Kalamos"
# Elements that take no other inside them, or none in Leiden+.
_TEXT_ONLY = ("unclear", "ex", "am", "g", "m", "c", "pc")


def _expanded(text: str) -> list[Node | Text]:
    """A fill's words, with each abbreviated one as `expan`."""
    children: list[Node | Text] = []
    for at, piece in enumerate(re.split(r"(\S*\(\S+)", text)):
        parts = enumerate(re.split("[()]", piece))
        word = [Node("ex", {}, [Text(part)]) if inner % 2 else Text(part) for inner, part in parts if part]
        children += [Node("expan", {}, [*word])] if at % 2 else word
    return children


class Patcher:
    def __init__(self, origin: Origin, *, credited: bool = True) -> None:
        self._origin, self._root, self._is_xml = origin, origin.tree, origin.form != "leiden+"
        self._credited = credited
        self._children: dict[Node, list[Node]] = {}

    def _around(self, start: int, end: int) -> list[Node]:
        """The elements in which a span lies, the outermost first."""
        path = [self._root]
        while True:
            if path[-1] not in self._children:
                self._children[path[-1]] = [each for each in path[-1].elements if each.end > each.start]
            children = self._children[path[-1]]
            at = bisect_right(children, start, key=lambda each: each.start) - 1
            if at < 0 or children[at].end < end:
                return path
            path.append(children[at])

    def _written(self, node: Node, parent: Node) -> str:
        if not self._is_xml:
            return plus_writer.Writer().write(node)
        prefix = re.compile(r"<([\w.-]+:)").match(self._origin.typed, parent.start)
        return tei_writer.element(node, prefix[1] if prefix else "")

    def _credit(self, probability: float) -> dict[str, str]:
        return {"resp": RESPONSIBLE, "cert": "high" if probability >= LIKELY else "low"} if self._credited else {}

    def is_element(self, supplement: Supplement) -> bool:
        """Whether the gap is markup, and not dots typed in the text."""
        return self._around(*self._origin.span(supplement.gap.start, supplement.gap.end))[-1].name == "gap"

    def fill(self, supplement: Supplement) -> list[Edit]:
        *path, gap = self._around(*self._origin.span(supplement.gap.start, supplement.gap.end))
        if path[-1].name in _TEXT_ONLY or (not self._is_xml and path[-1].name == "hi" and path[-1].children == [gap]):
            return []
        text = {"after": "{} ", "before": " {}", None: "{}"}[supplement.rest].format(supplement.text)
        reason = "omitted" if gap.get("reason") == "omitted" else "lost"
        names = {key: gap.get(key) for key in ("xml:id", "n") if gap.get(key) and not supplement.rest}
        node = Node("supplied", {"reason": reason, **self._credit(supplement.probability), **names})
        node.children = _expanded(re.sub(" +", " ", text))
        if any(each.name == "supplied" for each in path):
            node = replace(node, name="seg", attributes=self._credit(supplement.probability) | names)
        elif supplement.gap.illegible:
            node = replace(node, name="unclear", attributes=self._credit(supplement.probability) | names)
        said = " ".join(gap.text.split()) if not supplement.rest and gap.text != "vestiges" else ""
        note = self._written(Node("note", {}, [Text(said)]), gap) * bool(said)
        start, end = {"after": (gap.start,) * 2, "before": (gap.end,) * 2, None: (gap.start, gap.end)}[supplement.rest]
        return [Edit(start, end, self._written(node, gap) + note)]

    @cached_property
    def _read(self) -> tuple[Column, Column]:
        """The spans of the characters that were read, in order, and how many begin or end at each offset."""
        spans = self._origin.spans[self._origin.spans[:, 0] < self._origin.spans[:, 1]]
        edges = np.bincount(spans.ravel(), minlength=len(self._origin.typed) + 1)
        return np.asfortranarray(spans[spans[:, 0].argsort()], np.int64), edges

    def correct(self, flag: Flag) -> list[Edit]:
        """Nothing, if markup runs from inside the word to beyond it, since the two could not nest."""
        start, end = flag.start, flag.end
        common = self._around(start, end)
        while common[-1].name in _TEXT_ONLY or (not self._is_xml and common[-1].name == "hi"):
            start, end = min(start, common[-1].start), max(end, common.pop().end)
        first, last = (self._around(at, at + 1)[len(common) :] for at in (flag.start, flag.end - 1))
        start, end = min([start, *(each.start for each in first)]), max([end, *(each.end for each in last)])
        read, edges = self._read
        read = read[slice(*read[:, 0].searchsorted([start, end]))]
        beyond = ((read[:, 0] >= start) & (read[:, 1] <= flag.start)) | ((read[:, 0] >= flag.end) & (read[:, 1] <= end))
        whole = (edges[[flag.start, flag.end]] <= 2).all()
        if beyond.any() or not whole or common[-1].name in (*RIVALS, "div", "body"):
            return []
        ours, theirs = ("reg", "orig") if flag.kind == "spelling" else ("corr", "sic")
        reading = Node(ours, self._credit(flag.probability), [Text(flag.suggestions[0].text)])
        choice = Node("choice", {}, [reading, Node(theirs, {}, [Text("\ue000")])])
        before, after = self._written(choice, common[-1]).split("\ue000")
        return [Edit(start, end, before + self._origin.typed[start:end] + after)]

    def change(self, edit: Edit) -> list[Edit]:
        """An edit of the printed text. What is put in after a letter goes outside the elements that end with it."""
        origin, text = self._origin, tei_writer.element(Text(edit.text)) if self._is_xml else edit.text
        if not origin.can_cut(edit.start) or not origin.can_cut(edit.end):
            return []
        if edit.text == "-":
            return self._run_on(edit.start)
        if edit.start < edit.end or not edit.text.endswith(" "):
            return origin.typed_edits(replace(edit, text=text))
        at, _ = origin.span(edit.start, edit.end)
        path = self._around(at - 1, at)
        while len(path) > 1 and at in (path[-1].content_end, path[-1].end):
            at = path.pop().end
            at = path.pop().end if path[-1].name in RIVALS else at
        return [
            Edit(
                at,
                at,
                text.replace(" ", "</phr>\n<phr>")
                if origin.typed.startswith("<phr", path[-1].start) and path[1:]
                else text,
            )
        ]

    def _run_on(self, place: int) -> list[Edit]:
        """Say of the next line break that a word runs on over it."""
        after, _ = self._origin.span(place, place)
        before = next((start for start, end in self._origin.spans[place:] if start < end), after)
        typed = self._origin.typed
        sign = re.compile(r"<(?:\w+:)?lb\b(?![^>]*\bbreak=)" if self._is_xml else r"\d\w*\.(?= )").search(
            typed, after, before
        )
        return [Edit(sign.end(), sign.end(), ' break="no"' if self._is_xml else "-")] if sign else []
