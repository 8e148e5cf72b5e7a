"""An edition as a tree, with the place of each part in its file."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from kalamos.text.alphabet import UNDERDOT
from kalamos.text.errors import NotationError

DEEPEST = 200
# Their children are rival readings of one place.
RIVALS = ("choice", "app", "subst")
SUPRALINE = "\u0304"
MARKS = r"[\u0300-\u036f\u1dc0-\u1dff\ufe20-\ufe2f]"
_CLUSTER = re.compile(rf"[^\s\u0300-\u036f]{MARKS}*?[{UNDERDOT}{SUPRALINE}]{MARKS}*|[\u1e00-\u1eff]")


class TooDeepError(NotationError):
    """Markup that is nested past the limit."""

    def __init__(self, what: str, source: str, offset: int) -> None:
        super().__init__(f"{what} are nested over {DEEPEST} deep here, which is the limit.", source, offset)
        self.args = what, source, offset


@dataclass(frozen=True, slots=True)
class Text:
    """If it is not as long as `start:end`, that is one sign which stands for all of it."""

    text: str
    start: int = 0
    end: int = 0


@dataclass(eq=False, slots=True)
class Node:
    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Node | Text"] = field(default_factory=list)
    start: int = 0
    end: int = 0
    content_end: int = 0

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "").strip()

    @property
    def elements(self) -> list["Node"]:
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def text(self) -> str:
        return "".join(child.text for child in self.children)

    @property
    def is_doubted(self) -> bool:
        return self.get("cert") == "low" or any(each.name == "certainty" for each in self.elements)

    @property
    def joins(self) -> bool:
        """Whether a word runs on over this break. Older EpiDoc says so in `type`."""
        return self.get("break") == "no" or self.get("type") in ("inWord", "worddiv")

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.elements)


@dataclass(frozen=True)
class Lost:
    """Something that a format has no place for, and its offset in the file that it comes from."""

    what: str
    at: int


def lost_details(node: Node, kept: set[str] | None) -> list[Lost]:
    """`kept` are the attributes that a format has signs for, if it has one for the element."""
    if kept is None:
        return [Lost("a comment" if node.name == "!--" else f"the markup <{node.name}>", node.start)]
    dropped = (name for name in node.attributes if name not in kept and not name.startswith(("xmlns", "xml:space")))
    return [Lost(f"the {name} of <{node.name}>", node.start) for name in dropped]


def stray_text(rivals: Node) -> list[Lost]:
    """Words that stand between rival readings belong to none of them."""
    texts = (each for each in rivals.children if isinstance(each, Text) and each.text.strip())
    return [Lost(f"the text between the readings of <{rivals.name}>", each.start) for each in texts]


def marked_text(text: str, start: int, *, strokes: bool) -> Iterator[Node | Text]:
    """Typed text, with underdots, and if wanted `strokes`, as the elements that they stand for."""
    done = 0
    for cluster in _CLUSTER.finditer(text):
        dotted, stroked = UNDERDOT in unicodedata.normalize("NFD", cluster[0]), strokes and SUPRALINE in cluster[0]
        if not dotted and not stroked:
            continue
        if done < cluster.start():
            yield Text(text[done : cluster.start()], start + done, start + cluster.start())
        done, signs = cluster.end(), (UNDERDOT, SUPRALINE * stroked)
        letters = [
            Text(_undotted(character), at, at + 1)
            for at, character in enumerate(cluster[0], start + cluster.start())
            if character not in signs
        ]
        place = letters[0].start, start + done, letters[-1].end
        node = Node("unclear", {}, [*letters], *place)
        yield Node("hi", {"rend": "supraline"}, [node] if dotted else [*letters], *place) if stroked else node
    if done < len(text):
        yield Text(text[done:], start + done, start + len(text))


def _undotted(character: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    return unicodedata.normalize("NFC", parts.replace(UNDERDOT, "")) if UNDERDOT in parts else character
