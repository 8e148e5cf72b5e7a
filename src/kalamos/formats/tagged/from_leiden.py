"""Builds a tree from printed Leiden."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from kalamos.formats.leiden.lines import TextLine
from kalamos.formats.leiden.reader import DOUBT, PAIRS, REMARK, noted
from kalamos.formats.tagged.tree import MARKS, Node, Text, marked_text
from kalamos.text.document import Gap, State
from kalamos.text.draft import Draft

# From the outermost to the innermost.
_ELEMENTS = {
    State.DELETED: ("del", {"rend": "erasure"}),
    State.SURPLUS: ("surplus", {}),
    State.ADDED: ("add", {"place": "above"}),
    State.CORRECTED: ("corr", {}),
    State.OMITTED: ("supplied", {"reason": "omitted"}),
    State.RESTORED: ("supplied", {"reason": "lost"}),
    State.EXPANDED: ("ex", {}),
}
_SIGNS = {sign: state for state, pair in PAIRS.items() for sign in "".join(pair)} | dict.fromkeys(
    "\\/`´⸌⸍", State.ADDED
)
_TOKEN = re.compile(
    r"\((?:m\.|manus|hand) *(?P<hand>\d+)\)|(?P<vacat>\bvac(?:at|\b\.?)(?: *(?P<width>\d+))?)"
    rf"|(?P<remark>{REMARK})|(?P<doubt>{DOUBT.pattern}|\?(?=\)))|(?P<unresolved>\( *\))"
    # Letters without a mark of their own go together, since only a sign changes the state.
    rf"|[^\W\d\0-\u036f\u1e00-\u1eff]+(?!\]?{MARKS})|.(?:\]?{MARKS})*",
    re.DOTALL,
)
_PLAIN = State(0)


@dataclass(frozen=True)
class _Atom:
    item: Node | Text
    state: State = _PLAIN
    parts: bool = False
    """Whether it stands between words."""


def read(source: str, language: str) -> Node:
    draft, lines = noted(source)
    words = [list(word) for _, word in groupby(_atoms(draft, lines), lambda atom: atom.parts)]
    atoms = [atom for word in words for atom in _abbreviated(word)]
    block = Node("ab", {}, [*_nested(atoms, list(_ELEMENTS)), Text("\n")])
    return Node("_", {}, [Node("div", {"xml:lang": language, "type": "edition", "xml:space": "preserve"}, [block])])


def _atoms(draft: Draft, lines: Sequence[TextLine]) -> Iterator[_Atom]:
    labels = {line.start: line.label for line in draft.lines}
    texts, gaps = list(reversed(lines)), sorted(draft.gaps, key=lambda gap: (gap.start, gap.end))[::-1]
    joins = False
    for row in re.finditer(r"[^\n\r\v\f\x85\u2028\u2029]+", draft.source):
        line = texts.pop() if texts and texts[-1].start < row.end() else None
        lost = not line and gaps and gaps[-1].start < row.end()
        if row.start() in labels and (line or re.match(r"\s*\d", row[0])):
            attributes = {"n": labels[row.start()]} | ({"break": "no"} if joins else {})
            yield from (_Atom(each, parts=not joins) for each in (Text("\n"), Node("lb", attributes)))
        elif lost or row[0].strip("\ufeff").strip():
            yield _Atom(Text("\n"), parts=True)
        if line:
            yield from _line(draft, line, gaps)
            joins = line.hyphen is not None
        elif lost:
            yield _Atom(_gap(gaps.pop(), draft.source), parts=True)
        elif re.search(r"[^\W\d_]", row[0]):
            yield _Atom(Node("note", {"xml:lang": "en"}, [Text(row[0].strip("\ufeff").strip())]), parts=True)
        elif re.fullmatch(r"\s*[—―_⸏]+\s*", row[0]):
            yield _Atom(Node("milestone", {"rend": "paragraphos", "unit": "undefined"}), parts=True)


def _line(draft: Draft, line: TextLine, gaps: list[Gap]) -> Iterator[_Atom]:
    at = line.start
    while at < line.end or (gaps and gaps[-1].start <= line.end):
        state = State(int(draft.state[at]))
        if gaps and gaps[-1].start <= at:
            gap = gaps.pop()
            yield _Atom(_gap(gap, draft.source), state & ~(State.RESTORED | State.EXPANDED))
            at = max(at, gap.end)
            continue
        token = _TOKEN.match(draft.source, at, min(line.end, gaps[-1].start) if gaps else line.end)
        assert token  # any character matches
        if token["hand"]:
            yield _Atom(Node("handShift", {"new": f"m{token['hand']}"}), parts=True)
        elif token["vacat"]:
            size = {"quantity": token["width"]} if token["width"] else {"extent": "unknown"}
            yield _Atom(Node("space", size | {"unit": "character"}), parts=True)
        elif token["remark"]:
            yield _Atom(Node("note", {"xml:lang": "en"}, [Text(token[0][1:-1])]))
        elif token["doubt"] and state & (State.RESTORED | State.EXPANDED | State.OMITTED):
            yield _Atom(Node("certainty"), state)
        elif token["unresolved"]:
            yield _Atom(Node("abbr"))
        elif at != line.hyphen and token[0][0] not in "[]" and not state.value & _SIGNS.get(token[0][0], 0):
            typed = token[0].replace("]", "")
            yield from (_Atom(each, state, typed.isspace()) for each in marked_text(typed, at, strokes=False))
        at = token.end()


def _gap(gap: Gap, source: str) -> Node:
    extent, sign, size = gap.extent, source[gap.start : gap.end], {"extent": "unknown"}
    if extent.kind == "range":
        size = {"atLeast": str(extent.least), "atMost": str(extent.most)}
    elif extent.kind in ("exact", "approximate"):
        size = {"quantity": str(extent.estimate or extent.least)} | ({"precision": "low"} if extent.estimate else {})
    elif extent.kind == "lines" and len(numbers := re.findall(r"\d+", sign)) == 1:
        size = {"quantity": numbers[0]}
    reason = "illegible" if gap.illegible or re.search("illegible|trace|vestig|[Ss]puren", sign) else "lost"
    return Node("gap", {"reason": reason, **size, "unit": "line" if extent.kind == "lines" else "character"})


def _abbreviated(word: list[_Atom]) -> list[_Atom]:
    """The whole of an abbreviated word is one element. The stops after it are not part of it."""
    if all(isinstance(each.item, Text) and State.EXPANDED not in each.state for each in word):
        return word
    end = len(word)
    while end and isinstance(item := word[end - 1].item, Text) and not re.search(r"\w", item.text):
        end -= 1
    letters = [each for each in word[:end] if not (isinstance(each.item, Node) and each.item.name == "abbr")]
    if word[0].parts or (len(letters) == end and not any(each.state & State.EXPANDED for each in letters)):
        return [replace(each, state=each.state & ~State.EXPANDED) for each in word]
    node = Node("expan" if len(letters) == end else "abbr", {}, list(_nested(letters, list(_ELEMENTS))))
    return [_Atom(node), *(replace(each, state=each.state & ~State.EXPANDED) for each in word[end:])]


def _nested(atoms: Sequence[_Atom], states: Sequence[State]) -> Iterator[Node | Text]:
    present = {atom.state for atom in atoms}
    if not (states := [state for state in states if any(state in each for each in present)]):
        yield from (atom.item for atom in atoms)
        return
    name, attributes = _ELEMENTS[states[0]]
    for inside, group in groupby(atoms, lambda atom: states[0] in atom.state):
        node = Node(name, {**attributes}, list(_nested(list(group), states[1:])))
        if inside and name in ("supplied", "ex") and node.is_doubted:
            node.attributes["cert"] = "low"
            node.children = [each for each in node.children if isinstance(each, Text) or each.name != "certainty"]
        if not inside or not (node.elements or node.text.strip()):
            yield from node.children
        else:
            yield Node("choice", {}, [node, Node("sic")]) if name == "corr" else node
