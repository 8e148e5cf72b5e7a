"""Writes a tree as EpiDoc, and printed Leiden as the TEI of Coptic SCRIPTORIUM."""

import html
import re
from collections.abc import Iterator

from kalamos.formats.leiden.reader import noted
from kalamos.formats.tagged.tree import Node, Text

_FILE = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader>
<fileDesc>
<titleStmt><title>{title}</title></titleStmt>
<publicationStmt><authority/><idno type="filename">{title}</idno></publicationStmt>
<sourceDesc><msDesc><msIdentifier><msName>{title}</msName></msIdentifier></msDesc></sourceDesc>
</fileDesc>
</teiHeader>
<text>
<body>
{body}
</body>
</text>
</TEI>
"""
# XML has no way to write these.
NOT_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_IN_VALUES = str.maketrans({'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})
_REOPENED = re.compile(r'</unclear><unclear>|(<hi rend="supraline">(?:[^<]|</?unclear>)*+)</hi><hi rend="supraline">')


def element(node: Node | Text, prefix: str = "") -> str:
    if isinstance(node, Text):
        return html.escape(NOT_XML.sub("", node.text), quote=False)
    name, content = prefix + node.name, "".join(element(child, prefix) for child in node.children)
    attributes = "".join(
        f' {key}="{element(Text(value)).translate(_IN_VALUES)}"' for key, value in node.attributes.items()
    )
    return f"<{name}{attributes}>{content}</{name}>" if content else f"<{name}{attributes}/>"


def epidoc(edition: Node, title: str) -> str:
    body, merged = "\n".join(map(element, edition.elements)), 1
    while merged:
        body, merged = _REOPENED.subn(r"\1", body)
    return _FILE.format(title=element(Text(title)), body=body)


def scriptorium(leiden: str, title: str) -> str:
    """Each bound group is a `phr`, with Leiden's signs left in it. Words and their tags come from `annotate`."""
    return _FILE.format(title=element(Text(title)), body="<p>" + "".join(_groups(leiden)) + "\n</p>")


def _groups(leiden: str) -> Iterator[str]:
    draft, lines = noted(leiden)
    unspaced = list(leiden)
    for gap in draft.gaps:
        unspaced[gap.start : gap.end] = "x" * (gap.end - gap.start)
    spans = {line.start: (line.end, line.hyphen) for line in lines}
    spans |= {gap.start: (gap.end, None) for gap in draft.gaps if gap.extent.kind == "lines" and gap.start not in spans}
    labels, text, is_open, done = iter(draft.lines), "".join(unspaced), False, 0
    label = next(labels, None)
    for start, (end, hyphen) in sorted(spans.items()):
        if heading := re.search(r"[^\W\d]{2}.*", leiden[done:start], re.DOTALL):
            yield "\n" + element(Node("note", {}, [Text(heading[0].rstrip("0123456789. \r\n"))]))
        while label and label.start <= start:
            yield "\n" + element(Node("lb", {"n": label.label}))
            label = next(labels, None)
        for group in re.compile(r"\S+").finditer(text, start, end):
            runs_on = hyphen is not None and group.end() == end
            typed = "".join(leiden[at] for at in range(*group.span()) if at != hyphen)
            yield "\n<phr>" * (not is_open) + element(Text(typed)) + "</phr>" * (not runs_on)
            is_open = runs_on
        done = end
    yield "</phr>" * is_open
