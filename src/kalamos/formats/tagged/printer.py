"""Reads a tree as an edition would print it. An element that is not known here keeps its words."""

import re
from functools import cache

from kalamos.formats.leiden.gaps import MOST_DIGITS
from kalamos.formats.leiden.lines import LABEL
from kalamos.formats.tagged.page import Page
from kalamos.formats.tagged.tei_reader import OTHER_PARTS
from kalamos.formats.tagged.tree import RIVALS, SUPRALINE, Lost, Node, Text, lost_details, stray_text
from kalamos.text.alphabet import UNDERDOT
from kalamos.text.document import Credit, Extent, State
from kalamos.text.errors import NotationError
from kalamos.text.places import Locus

_ASIDES = frozenset(
    [
        "!--",
        "teiHeader",
        "note",
        "desc",
        "figDesc",
        "figure",
        "certainty",
        "precision",
        "bibl",
        "listBibl",
        "listApp",
        "witDetail",
        "fw",
        "facsimile",
        "standOff",
        "spanGrp",
        "linkGrp",
        "interpGrp",
    ]
)
_BLOCKS = ("div", "ab", "p", "lg", "l", "head", "item", "row", "body")
_STATES = {
    "ex": State.EXPANDED,
    "surplus": State.SURPLUS,
    "del": State.DELETED,
    "add": State.ADDED,
    "corr": State.CORRECTED,
    "num": State.NUMERAL,
}
_MARKS = {"diaeresis": "\u0308", "supraline": SUPRALINE}
# Of rival readings, the first of these is read: what the scribe left, unless the editor corrects it.
_PREFERRED = ("corr", "orig", "lem", "add", "sic", "expan")
_KEPT = {
    **{name: set[str]() for name in ("_", "ab", "p", "body", "unclear", "surplus", "expan", "abbr", "corr", "phr")},
    "div": {"type", "n", "subtype", "xml:lang"},
    "supplied": {"reason", "cert"},
    "ex": {"cert"},
    "del": {"rend"},
    "add": {"place"},
    "handShift": {"new"},
    "gap": {"reason", "quantity", "extent", "atLeast", "atMost", "precision", "unit"},
    "space": {"unit", "extent"},
    "lb": {"n", "break", "type"},
    "l": {"n"},
}
_USUAL = {("del", "rend"): "erasure", ("add", "place"): "above"}


def is_aside(node: Node) -> bool:
    return node.name in _ASIDES or (node.name == "div" and node.get("type") in OTHER_PARTS)


class Printer:
    def __init__(self, edition: Node, source: str, *, scribal: bool = False) -> None:
        """A `scribal` page has what the scribe wrote, also where the editor corrects it or the scribe did."""
        self._scribal = scribal
        self.page, self.lost, self._source = Page(), list[Lost](), source
        # In the TEI of Coptic SCRIPTORIUM only `phr` parts the text, and line breaks in the file mean nothing.
        self.grouped = any(each.name == "phr" for each in edition.walk())
        self.typed_signs = self.grouped
        self._after_word = False
        self._is_expanded = cache(lambda node: any(each.name == "ex" for each in node.walk()))
        self._children(edition, State(0), "")

    def _children(self, node: Node, state: State, marks: str) -> None:
        tight = self.grouped or node.name in ("expan", "w")
        for at, child in enumerate(node.children):
            if isinstance(child, Node):
                self._element(child, node, state, marks)
            elif not tight or not child.text.isspace() or not _is_layout(node, at, self.grouped):
                self.typed_signs |= "[" in child.text or "]" in child.text
                self.page.add(_stripped(child) if self.grouped else child, state, marks)
                self._after_word = False

    def _element(self, node: Node, parent: Node, state: State, marks: str) -> None:
        name, page = node.name, self.page
        if is_aside(node) or (name == "am" and parent.name in ("abbr", "expan")):
            self.lost.append(Lost("a comment" if name == "!--" else f"the <{name}> with its content", node.start))
            return
        # The page has both parts of a substitution, but a line break in each of them is only one.
        if name in RIVALS and not (self._scribal and name == "subst" and all(e.name != "lb" for e in node.walk())):
            self._rivals(node, state | State.DISCUSSED, marks)
            return
        mark = UNDERDOT if name == "unclear" else _MARKS.get(node.get("rend"), "") * (name == "hi")
        self.lost += lost_details(node, _kept(node, mark))
        if name == "gap":
            self._gap(node, state)
            return
        if name == "supplied":
            state |= State.OMITTED if node.get("reason") in ("omitted", "subaudible") else State.RESTORED
        if name == "ex":  # there is no ink to doubt
            marks = marks.replace(UNDERDOT, "")
        self._before(node)
        start, inner = len(page.spans), len(page.credits)
        in_line = self._scribal and name == "add" and node.get("place") == "inline"
        self._children(node, state if in_line else state | _STATES.get(name, State(0)), marks + mark)
        if name in ("supplied", "unclear", "seg") and (who := node.get("resp") or node.get("source")):
            # An inner element's own credit is read later, and so counts.
            page.credits.insert(inner, Credit(start, len(page.spans), " ".join(who.replace("#", "").split())))
        if node.get("cert") == "low" and name in ("supplied", "ex") and node.text.strip():
            page.remark("(?)" if name == "supplied" else "?")
        elif (
            name == "abbr"
            and not self._scribal
            and not state & State.EXPANDED
            and all(each.name != "expan" for each in (parent, node))
        ):
            page.remark("( )" * (not self._is_expanded(parent)))
        elif name in (*_BLOCKS, "phr", "cell") or (name == "s" and not self.grouped):
            page.space()
        self._after_word = name == "w" and node.get("part") not in ("I", "M") and not self.grouped

    def _before(self, node: Node) -> None:
        name, page = node.name, self.page
        if name in ("lb", "cb", "pb") and node.joins:
            page.join()
        elif name in ("phr", *_BLOCKS) or (name in ("lb", "cb", "pb") and not self.grouped):
            page.space()
        if number := re.sub(r"[^\w.-]", "", node.get("n") or node.get("xml:id") * (name == "pb")):
            page.locus = _located(page.locus, node, number)
        if name == "w" and self._after_word:
            page.space()
        elif name == "div" and node.get("type") == "textpart" and node.get("n"):
            page.new_line(heading=re.sub(r"[^ -~]|[\[\]]", "", f"{node.get('subtype') or 'part'} {node.get('n')}"))
        elif name in ("lb", *_BLOCKS):
            page.new_line(node.get("n") if name in ("lb", "l") else "")
        elif name == "space":
            page.remark("vacat", apart=True)
        elif name == "handShift" and (hand := re.search(r"\d+", node.get("new"))):
            page.remark(f"(m. {hand[0]})", apart=True)

    def _rivals(self, node: Node, state: State, marks: str) -> None:
        readings = [each for group in node.elements for each in (group.elements if group.name == "rdgGrp" else [group])]
        readings = [each for each in readings if not is_aside(each)]
        self.lost += stray_text(node)
        preferred = ("sic", "orig", "abbr", *_PREFERRED) if self._scribal else _PREFERRED
        chosen = min(readings, key=lambda each: (*preferred, each.name).index(each.name), default=None)
        for each in readings:
            if each is not chosen and not (each.name == "add" == (chosen and chosen.name)):
                self.lost += [Lost(f"the reading in <{each.name}>", each.start)] * bool(each.children)
            elif each.name in ("add", "orig", "lem", "rdg", "sic"):
                self._children(each, state, marks)
            else:
                self._element(each, node, state, marks)

    def _gap(self, node: Node, state: State) -> None:
        reason, size = node.get("reason"), node.get("quantity") or node.get("extent")
        whole_lines = node.get("unit") in ("line", "lines", "column", "page") or reason == "ellipsis"
        extent = Extent("lines") if whole_lines else self._extent(node, size)
        lines = size if size.isdecimal() and node.get("unit") == "line" else ""
        if reason == "ellipsis" or (whole_lines and not lines and size != "unknown"):
            self.lost.append(Lost("the size or kind of a gap of whole lines", node.start))
        state |= State.OMITTED if reason == "omitted" else State(0)
        # Leiden+ makes illegible letters of a gap inside a supplement.
        illegible = reason == "illegible" and not state & State.RESTORED
        self.page.gap(extent, lines, (node.start, node.end), state, illegible=illegible)

    def _extent(self, node: Node, size: str) -> Extent:
        if node.get("unit") not in ("", "character", "characters", "chars", "letter", "letters"):
            return Extent("unknown")
        stated = [node.get("atLeast"), node.get("atMost")] if not size and node.get("atMost") else [size]
        if stated[0] in ("", "unknown", "?") and len(stated) == 1:
            return Extent("unknown")
        numbers = re.findall(r"\d+", " ".join(each or "1" for each in stated))
        if not numbers and not node.get("quantity"):
            return Extent("unknown")
        if (
            not 0 < len(numbers) < 3
            or max(map(len, numbers)) > MOST_DIGITS
            or not 0 < int(numbers[-1]) >= int(numbers[0])
        ):
            problem = f"a gap cannot be “{'-'.join(stated)}” letters long. Give its length, or say that it is unknown."
            raise NotationError(problem, self._source, node.start)
        vague = node.get("precision") in ("low", "medium") or any(each.name == "precision" for each in node.elements)
        if len(numbers) == 1 and (vague or not size.isdecimal()):
            return Extent.about(int(numbers[0]))
        return Extent.between(max(1, int(numbers[0])), int(numbers[-1]))


def _located(locus: Locus, node: Node, number: str) -> Locus:
    kind = node.get("subtype") if node.name == "div" and node.get("type") == "textpart" else None
    if node.name == "cb" or kind == "column":
        return Locus(locus.folio, f"col. {number}")
    if node.name == "pb":
        return Locus(f"{'fol.' if re.search('[0-9][rv]$', number) else 'p.'} {number}")
    if kind is None:
        return locus
    return (
        named if (named := locus.after(f"{kind or 'part'} {number}")) != locus else Locus(f"{kind or 'part'} {number}")
    )


def _kept(node: Node, mark: str) -> set[str] | None:
    """The attributes for which printed Leiden has signs, if it has one for the element."""
    if node.name == "hi":
        return {"rend"} if mark else None
    if node.name not in _KEPT:
        return None
    unusual = {key for (name, key), value in _USUAL.items() if name == node.name and node.get(key) != value}
    odd_label = node.name == "lb" and not re.fullmatch(LABEL, node.get("n"))
    return _KEPT[node.name] - unusual - ({"n"} if odd_label else set())


def _is_layout(node: Node, at: int, grouped: bool) -> bool:
    """Whether this blank child is only the indentation of the file. A line break comes as a child of its own."""
    near = node.children[max(0, at - 1) : at + 2]
    return grouped or any(isinstance(each, Text) and "\n" in each.text for each in near)


def _stripped(text: Text) -> Text:
    if len(text.text) != text.end - text.start:
        return text
    start = text.end - len(text.text.lstrip())
    return Text(text.text.strip(), start, start + len(text.text.strip()))
