"""Writes a tree as Leiden+."""

import re
from dataclasses import replace
from itertools import pairwise

from kalamos.formats.tagged.plus_signs import APPARATUS, DIACRITICS, LABEL, MILESTONES, PAIRS
from kalamos.formats.tagged.printer import is_aside
from kalamos.formats.tagged.tree import MARKS, RIVALS, Lost, Node, Text, lost_details, stray_text
from kalamos.text.alphabet import UNDERDOT

_RESERVED = re.compile(r"""[\[\](){}<>⟨⟩‹›〚〛⟦⟧\\/|*$#"_^~=¯](?!(?<=\d/)\d)""")
_LETTER = re.compile(rf"(\S{MARKS}*)")
_SIZE = {"quantity", "extent", "atLeast", "atMost", "precision", "unit"}
_SIGN_OF = {name: sign for sign, name in (DIACRITICS | MILESTONES).items()}


class Writer:
    def __init__(self) -> None:
        self.lost: list[Lost] = []
        self._open: list[str] = []
        self._dotted, self._lines = False, 0

    def write(self, node: Node | Text) -> str:
        if isinstance(node, Text):
            self.lost += [Lost(f"the character {sign}", node.start) for sign in _RESERVED.findall(node.text)]
            text = _RESERVED.sub("", node.text)
            if text.isspace() and "\n" in text and {"expan", "w"} & set(self._open[-1:]):
                return ""
            return _LETTER.sub(rf"\1{UNDERDOT}", text) if self._dotted and not re.match(MARKS, text) else text
        if node.name == "certainty":
            return ""
        written, kept = self._single(node) or self._container(node) or self._paired(node)
        self.lost += lost_details(node, kept)
        return written

    def _content(self, node: Node, doubt: str = "(?)") -> str:
        self._open.append(node.name)
        # Words that stand side by side as elements are apart, though no space says so.
        parts = []
        for before, child in pairwise([Text(""), *node.children]):
            parts.append(" " * (_is_word(before) and _is_word(child)) + self.write(child))
        self._open.pop()
        return "".join(parts) + doubt * node.is_doubted

    def _single(self, node: Node) -> tuple[str, set[str] | None] | None:
        """The sign for an element that has no text of the edition in it, and the attributes that it keeps."""
        said = _RESERVED.sub("", " ".join(node.text.split()))
        if node.name == "lb":
            self._lines += 1
            plain = re.fullmatch(LABEL, node.get("n"))
            label, rend = node.get("n") if plain else str(self._lines), node.get("rend")
            if re.fullmatch(r"\w+", rend):
                return f"({label}{'.-' * node.joins}, {rend})", {"n" * bool(plain), "break", "type", "rend"}
            return f"\0{label}.{'-' * node.joins} ", {"n" * bool(plain), "break", "type"}
        if node.name in ("gap", "space"):
            return _gap(node, said), {"reason", *(_SIZE - {"unit"}), "unit" * (_unit(node) is not None)}
        if node.name == "handShift" and re.fullmatch(r"#?m\d+\w?", node.get("new")):
            return f"${node.get('new').lstrip('#')}{'(?)' * node.is_doubted} ", {"new", "cert"}
        if node.name == "note":
            self.lost += [Lost(f"the markup <{each.name}>", each.start) for each in node.elements]
            return f"/*{' '.join(node.text.replace('*/', '* /').split())}*/", {"xml:lang"}
        if node.name == "g" and (kind := re.sub(r"[^\w -]", "", node.get("type") or node.get("ref"))):
            drawn = f"({node.get('rend')})" if re.fullmatch(r"[\w-]+", node.get("rend")) else ""
            return f"*{kind}{drawn}{'?' * self._dotted}{',' * bool(said)}{said}*", {"type", "ref", "rend" * bool(drawn)}
        if node.name == "milestone" and node.get("rend") in MILESTONES.values():
            return _SIGN_OF[node.get("rend")], {"rend", "unit"}
        if node.name == "figure" and re.fullmatch(r"[^\W\d][\w-]*", said):
            return f"#{said} ", set()
        return ("", None) if is_aside(node) or node.name == "am" else None

    def _container(self, node: Node) -> tuple[str, set[str] | None] | None:
        if node.name in RIVALS:
            return self._apparatus(node), {"type"}
        if node.name == "unclear":
            was, self._dotted = self._dotted, True
            written, self._dotted = self._content(node, ""), was
            return written, set()
        if node.name == "num":
            least, most = node.get("atLeast"), node.get("atMost") or "?"
            value = "frac" if node.get("type") == "fraction" else f"{least}-{most}" if least else node.get("value")
            kept = {"type", "value", "atLeast", "atMost"} if re.fullmatch(r"frac|[\d/]*|\d+-[\d?]+", value) else set()
            tick = " '" * (node.get("rend") == "tick")
            written = f"<#{self._content(node, '')}{tick}={value * bool(kept)}{'(?)' * node.is_doubted}#>"
            return written, {*kept, "cert", "rend" * bool(tick)}
        if node.name == "foreign" and re.fullmatch(r"[\w-]+", node.get("xml:lang")):
            return f"~|{self._content(node, '')}|~{node.get('xml:lang')} ", {"xml:lang"}
        if node.name == "div":
            return self._division(node)
        if node.name == "hi" and node.get("rend") in DIACRITICS.values():
            written, sign = self._content(node, ""), _SIGN_OF[node.get("rend")]
            if re.fullmatch(r" .+\(.{1,2}\)", written) and len(node.children) == 1:
                return re.sub(r"\((?=.{1,2}\)$)", lambda _: "(" + sign, written), {"rend"}
            one = re.fullmatch(rf"\[\.\d+\]|\.\d+|\w{MARKS}*", written)
            return (f" {written}({sign}){'(?)' * node.is_doubted}", {"rend"}) if one else (written, None)
        return None

    def _paired(self, node: Node) -> tuple[str, set[str] | None]:
        name = {"p": "ab", "lg": "ab"}.get(node.name, node.name)
        if (name == "abbr" and "expan" in self._open) or name == "_":
            return self._content(node), set()
        if name == "expan" and ("expan" in self._open or all(each.name != "ex" for each in node.walk())):
            return self._content(node), None
        pairs = [each for each in PAIRS if each.name == name]
        pair = next((each for each in pairs if each.attributes.items() <= node.attributes.items()), None)
        kept = {*(pair.attributes if pair else ()), "cert"}
        # What these elements say of their letters matters more than its details.
        usual = {"supplied": "<" if node.get("reason") == "subaudible" else "[", "del": "〚", "add": "\\"}.get(name)
        pair = pair or next((each for each in pairs if each.opener == usual), None)
        if not pair or (name in ("q", "ab") and name in self._open):
            number = self._single(replace(node, name="lb")) if name == "l" else None
            apart = " " * (name in ("head", "item", "cell", "s", "ab"))
            return (number[0] if number else apart) + self._content(node, "") + apart, None
        written = pair.opener + self._content(node, "?" if name == "ex" else "(?)") + pair.closer
        return f"({written})" if name == "ex" and "expan" not in self._open else written, kept

    def _division(self, node: Node) -> tuple[str, set[str] | None]:
        content = self._content(node, "")
        if node.get("type") == "edition":
            return f"<S=.{node.get('xml:lang') or 'grc'}\n{content}", {"type", "xml:lang"}
        names = ["n", "subtype", "corresp"][: 1 + bool(node.get("subtype")) * (1 + bool(node.get("corresp")))]
        values = (re.sub(r"[\s.<]", "-", node.get(name)) or "1" for name in names)
        return f"<D=.{'.'.join(values)}{content if content.startswith('<') else ' ' + content}=D>", {"type", *names}

    def _apparatus(self, node: Node) -> str:
        self.lost += stray_text(node)
        names = {each.name for each in node.elements}
        kinds = [kind for kind, (name, _, *readings) in APPARATUS.items() if name == node.name and names == {*readings}]
        if not kinds:
            first, *others = sorted(node.elements, key=lambda each: each.name == "abbr") or [Node("_")]
            self.lost += [Lost(f"the reading in <{each.name}>", each.start) for each in others]
            return self.write(first)
        kind = "ed" if node.get("type") == "editorial" else kinds[0]
        sides = []
        for name in APPARATUS[kind][2:]:
            readings = []
            for each in (each for each in node.elements if each.name == name):
                said = "xml:lang" if name == "reg" else "resp" if node.name == "app" else ""
                self.lost += lost_details(each, {said, "cert", "place", "rend"})
                readings.append(self._content(each) + re.sub(r"[|:<>\[\]]", "", "=" + each.get(said)).removesuffix("="))
            sides.append("|".join(readings))
        bars = "|" if len(node.elements) == 2 else "||"
        return f"<:{sides[0]}{bars}{kind}{bars}{sides[1]}:>"


def _is_word(node: Node | Text) -> bool:
    return isinstance(node, Node) and node.name == "w" and not node.get("part")


def _unit(node: Node) -> str | None:
    columns = {"column": "col"} if node.get("reason") == "ellipsis" else {}
    return {"": "", "character": "", "line": "lin", **columns}.get(node.get("unit"))


def _gap(node: Node, said: str) -> str:
    number, unit, doubt = node.get("quantity") or node.get("extent"), _unit(node), "(?) " * node.is_doubted
    size = "ca." * (node.get("precision") == "low") + number if number.isdecimal() else "?"
    if node.get("atLeast").isdecimal() and node.get("atMost").isdecimal():
        size = f"{node.get('atLeast')}-{node.get('atMost')}"
    size, unit = ("?", "") if unit is None else (size, unit)
    dotted = size if size.startswith("ca") else f".{size}"
    if node.name == "space":
        return f"vac.{size}{unit}{doubt}"
    if node.get("reason") == "ellipsis" and re.fullmatch(r"[A-Z]\w+", said):
        return f"(Lang: {said} {size} {'lines' if unit else 'char'}{doubt.strip()})"
    if node.get("reason") == "ellipsis":
        return f"({'Lines' if unit == 'lin' else 'Column' if unit else 'Chars'}: {size} non transcribed{doubt.strip()})"
    if node.get("reason") == "illegible" and said == "vestiges":
        return f"vestig.{size}{unit or 'char'}{doubt}" if unit or size != "?" else f"vestig{doubt or ' '}"
    if node.get("reason") == "illegible":
        return f"{dotted}{unit}{doubt}"
    if unit:
        return f"lost.{size}lin{doubt}"
    return f"<{dotted}{doubt.strip()}>" if node.get("reason") == "omitted" else f"[{dotted}{doubt.strip()}]"


def write(edition: Node) -> tuple[str, list[Lost]]:
    writer = Writer()
    # Each line number begins a line of the file.
    written = re.sub(r"\s*\0", "\n", writer.write(edition))
    return written.strip() + "\n", writer.lost
