"""Reads Leiden+, the notation of papyri.info, into a tree."""

import re
from collections.abc import Sequence

from kalamos.formats.tagged.plus_signs import (
    APPARATUS,
    DIACRITICS,
    LABEL,
    MILESTONES,
    PAIRS,
    SIZE,
    TAKE_CERT,
    size_attributes,
)
from kalamos.formats.tagged.tree import DEEPEST, MARKS, Node, Text, TooDeepError, marked_text
from kalamos.text.errors import NotationError

# Signs that papyri.info takes for others.
_ALIKE = str.maketrans("⟦⟧⟨⟩\u2329\u232a\u3008\u3009‹›‐‑–\u00a0\t", "〚〛<><><><>---  ")
_DOUBT = r"(?:\(\?\) ?)"
# Without the space, the doubt is that of the sign that closes next.
_OWN_DOUBT = r"(?:\(\?\)(?: |(?![\]>}〛|:/])))"
_DOTTED = rf"(?:(?=ca\.)|\.){SIZE}"
_DIACRITIC = "|".join(map(re.escape, DIACRITICS))
_SINGLE = {
    "lb": rf"(?<![\d.])(?P<n>{LABEL})\.(?P<joins>-)?(?: |(?=[\r\n])|$)|\((?P<m>{LABEL})(?P<runs>\.-)?, (?P<rend>\w+)\)",
    "hi": rf" (?P<under>\[\.\d+\]|\.\d+|[^\s()\[\]]{MARKS}*)\((?P<signs>(?:{_DIACRITIC})+)\)(?:\(\?\))?",
    "gap": rf"\[(?P<lost>{_DOTTED}){_DOUBT}?\]|<(?P<omitted>{_DOTTED}){_DOUBT}?>|lost\.(?P<rows>{SIZE})lin{_DOUBT}?"
    rf"|(?:vestig(?:\.{SIZE}(?:lin|char))|{_DOTTED}(?:lin)?){_OWN_DOUBT}?|vestig\b{_DOUBT}? ?"
    rf"|\((?P<untranscribed>Lang|Lines|Chars|Column): (?P<script>[A-Z]\w+)? ?{SIZE} [a-z ]+{_DOUBT}?\)",
    "space": rf"vac\.{SIZE}(?:lin)?(?:\(\?\) )?",
    "handShift": r"\$(?P<new>m\d+\w?)(?:\(\?\))? ?",
    "note": r"/\*(?P<said>(?s:.*?))\*/",
    "g": r"\*(?P<type>[\w -]+)(?:\((?P<drawn>[\w-]+)\))?\??(?:,(?P<shape>[^*\n]+))?\*",
    "milestone": "|".join(map(re.escape, MILESTONES)),
    "figure": r"#(?P<shown>[^\W\d][\w-]*) ",
}
_SINGLE_SIGN = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SINGLE.items()))
_EDITION = re.compile(r"<S=\.([\w-]+)")
_PART = re.compile(r"<D=\.([^\s.<]+)(?:\.([^\s.<]+))?(?:\.([^\s.<]+))?")
_NUMBER_END = re.compile(r"( ')?=(frac|[\d/]*|\d+-[\d?]+)(\(\?\))?#>")
_FOREIGN_END = re.compile(r"\|~([\w-]+) ?")
_READING_END = re.compile(
    r"(?:=([^|:<>\[\]]*))?(:>|\|\|?(reg|corr|subst|alt|ed|(?:BL|PN|SoSOL):?[^|]*)\|\|?|\|(?![_^|]))"
)
_CLOSERS = re.compile(r"=D>|=>|:>|#>|[\])}〛]")
_MAY_BE_SIGN = re.compile(r"""[-\d.<>\[\](){}〚〛\\/|~_¯"*$#=:?^]|ca\.|lost\.|vestig|vac\.| '| (?=[^(]{1,5}\()|\Z""")
_END = re.compile(r"(?=<S=)|\Z")


class _Reader:
    def __init__(self, source: str) -> None:
        self._source, self._text, self._at = source, source.translate(_ALIKE), 0
        self._open: list[Node] = []

    def read(self) -> Node:
        root = Node("_")
        self._content(root, re.compile(r"\Z"), "")
        return root

    def _error(self, problem: str, at: int) -> NotationError:
        return NotationError(problem, self._source, at)

    def _content(self, node: Node, closer: re.Pattern[str], shown: str) -> re.Match[str]:
        """Read the children of a node up to its closing sign, which is returned."""
        if len(self._open) > DEEPEST:
            raise TooDeepError("signs", self._source, node.start)
        self._open.append(node)
        text, begun = self._text, self._at
        while True:
            place = _MAY_BE_SIGN.search(text, self._at)
            assert place  # the end of the text matches
            at = self._at = place.start()
            doubt = text.startswith("(?)", at) * 3 or (node.name == "ex" and text.startswith("?", at))
            if end := closer.match(text, at + doubt):
                node.children += marked_text(self._source[begun:at], begun, strokes=True)
                node.content_end, node.end, self._at = at, end.end(), end.end()
                if doubt:
                    _doubted(node)
                self._open.pop()
                return end
            stray = _CLOSERS.match(text, at)
            if at == len(text) or (stray and shown and (stray[0] in ("=>", "=D>") or node.name not in ("ab", "div"))):
                raise self._error(f"this sign is never closed. Put {shown} where it ends.", node.start)
            if stray:
                raise self._error(f"this {stray[0]} closes nothing. Open it, or remove it.", at)
            if found := None if doubt else self._single() or self._pair():
                node.children += [*marked_text(self._source[begun:at], begun, strokes=True), found]
                begun = self._at
            else:
                self._at += doubt or 1

    def _pair(self) -> Node | None:
        text, at = self._text, self._at

        def opened(size: int, name: str, attributes: dict[str, str | None]) -> Node:
            self._at += size
            return Node(name, {key: value for key, value in attributes.items() if value}, start=at)

        if sign := _EDITION.match(text, at):
            node = opened(len(sign[0]), "div", {"xml:lang": sign[1], "type": "edition", "xml:space": "preserve"})
            self._content(node, _END, "")
        elif sign := _PART.match(text, at):
            node = opened(
                len(sign[0]), "div", {"n": sign[1], "subtype": sign[2], "type": "textpart", "corresp": sign[3]}
            )
            self._content(node, re.compile("=D>"), "=D>")
        elif text.startswith("<#", at):
            node = opened(2, "num", {})
            _set_value(node, self._content(node, _NUMBER_END, "=VALUE#>"))
        elif text.startswith("~|", at) and not text.startswith("~||", at):
            node = opened(2, "foreign", {})
            node.attributes["xml:lang"] = self._content(node, _FOREIGN_END, "|~la")[1]
        elif text.startswith("<:", at):
            node = self._apparatus(opened(2, "app", {}))
        elif pair := next((each for each in PAIRS if text.startswith(each.opener, at)), None):
            if re.compile(r"\[(?:\.\.|- -)").match(text, at):
                raise self._error("Leiden+ writes a gap as [.4], [ca.4], [.4-6] or [.?].", at)
            inner = pair.name == "expan" and any(each.name == "expan" for each in self._open)
            node = opened(len(pair.opener), "ex" if inner else pair.name, {**pair.attributes})
            self._content(node, re.compile(re.escape(pair.closer) + "(?!\\*)" * (pair.closer == "/")), pair.closer)
            if node.name == "expan" and all(each.name != "ex" for each in node.walk()):
                raise self._error("Leiden+ puts a whole abbreviated word in parentheses too: (μην(ός)).", at)
        else:
            return None
        return node

    def _apparatus(self, node: Node) -> Node:
        ends: list[re.Match[str]] = []
        while not ends or ends[-1][2] != ":>":
            reading = Node("rdg", start=self._at)
            ends.append(self._content(reading, _READING_END, ":>"))
            node.children.append(reading)
        kinds = [(at, end[3]) for at, end in enumerate(ends) if end[3]]
        if len(kinds) != 1:
            raise self._error("say once what this entry is: |reg|, |corr|, |subst|, |alt| or |ed|.", node.start)
        [(last, kind)] = kinds
        node.name, node.attributes["type"], first, other = APPARATUS.get(kind, APPARATUS["ed"])
        node.attributes, node.end = node.attributes if node.name == "app" else {}, self._at
        for at, (reading, end) in enumerate(zip(node.elements, ends, strict=True)):
            reading.name = first if at <= last else other
            reading.attributes |= {"add": {"place": "inline"}, "del": {"rend": "corrected"}}.get(reading.name, {})
            if said := end[1] or (at == 0 and kind not in APPARATUS and kind.replace(":", " ")):
                reading.attributes["xml:lang" if reading.name == "reg" else "resp"] = said
            if reading.is_doubted and reading.name in TAKE_CERT:
                reading.children.pop()
                _doubted(reading)
        return node

    def _single(self) -> Node | None:
        sign = _SINGLE_SIGN.match(self._text, self._at)
        if not sign:
            return None
        name = next(name for name in _SINGLE if sign[name] is not None)
        node, self._at = Node(name, start=sign.start(), end=sign.end()), sign.end()
        if name == "hi":
            return self._diacritics(sign)
        node.attributes, node.children = _described(name, sign)
        if "(?)" in sign[0] and name != "note":
            _doubted(node)
        return Node("unclear", {}, [node], node.start, node.end, node.end) if name == "g" and "?" in sign[0] else node

    def _diacritics(self, sign: re.Match[str]) -> Node:
        self._at = sign.start("under")
        gap = self._single() if "." in sign["under"] else None
        inner: Sequence[Node | Text] = [gap] if gap else [*marked_text(sign["under"], self._at, strokes=True)]
        for each in reversed(re.findall(_DIACRITIC, sign["signs"])):
            node = Node("hi", {"rend": DIACRITICS[each]}, [*inner], sign.start(), sign.end(), sign.end("under"))
            inner = [node]
        self._at = sign.end()
        if sign[0].endswith("(?)"):
            _doubted(node)
        return node


def _described(name: str, sign: re.Match[str]) -> tuple[dict[str, str], list[Node | Text]]:
    """The attributes and children for which a sign stands."""
    unit = "line" if re.search("lin|Lines", sign[0]) else "column" if "Column" in sign[0] else "character"
    size, attributes, children = size_attributes(sign[0], unit), {}, list[Node | Text]()
    if name == "lb":
        attributes = {
            "n": sign["n"] or sign["m"],
            "rend": sign["rend"],
            "break": (sign["joins"] or sign["runs"]) and "no",
        }
    elif name == "gap":
        reason = "lost" if sign["lost"] or sign["rows"] else "omitted" if sign["omitted"] else "illegible"
        attributes = {"reason": "ellipsis" if sign["untranscribed"] else reason, **size}
        if sign["untranscribed"] or re.match(r"vestig(?!\.\?lin)", sign[0]):
            said = sign["script"] or ("non transcribed" if sign["untranscribed"] else "vestiges")
            children = [Node("desc", {}, [Text(said)])]
    elif name == "space":
        attributes = size
    elif name == "handShift":
        attributes = {"new": sign["new"]}
    elif name == "note":
        attributes, children = {"xml:lang": "en"}, [Text(sign.string[slice(*sign.span("said"))])]
    elif name == "g":
        attributes = {"rend": sign["drawn"], "type": sign["type"]}
        children = [*marked_text(sign["shape"], sign.start("shape"), strokes=False)] if sign["shape"] else []
    elif name == "milestone":
        attributes = {"rend": MILESTONES[sign[0]], "unit": "undefined"}
    else:
        children = [Node("figDesc", {}, [Text(sign["shown"])])]
    return {key: value for key, value in attributes.items() if value}, children


def _doubted(node: Node) -> None:
    if node.name in TAKE_CERT:
        node.attributes["cert"] = "low"
    else:
        named = node.name in ("gap", "space", "abbr", "add")
        about = {"match": "../@value" if node.name == "num" else "..", "locus": "name" if named else "value"}
        node.children.append(Node("certainty", about))


def _set_value(node: Node, end: re.Match[str]) -> None:
    least, dash, most = end[2].partition("-")
    values = {"atLeast": least, "atMost": most.strip("?")} if dash else {"value": least}
    attributes = ({"type": "fraction"} if least == "frac" else values) | {"rend": "tick" * bool(end[1])}
    node.attributes = {key: value for key, value in attributes.items() if value}
    if end[3]:
        _doubted(node)


def read(source: str) -> Node:
    return _Reader(source).read()
