"""Follows the headings that say on which folio, and in which column, the next lines stand."""

import re
from dataclasses import dataclass

_NUMBER = r"\s*(?:(?P<{0}>\d+[a-z]?|[ivxlc]+|[a-e]|[a-z]{{1,3}}\d+[rv]?)\b)"
_HEADING = re.compile(
    rf"\b(?:fol(?:io|\.)?|f\.){_NUMBER.format('folio')}|\b(?:page|pag\.|p\.){_NUMBER.format('page')}"
    rf"|\b(?:frag(?:ment|\.)?|frg?\.){_NUMBER.format('fragment')}|\b(?:col(?:umn|\.)?|kol\.){_NUMBER.format('column')}"
    r"|\b(?P<side>recto|verso)\b|^\W*(?P<leaf>\d+[rv])\W*$|^(?:part|side|face) (?P<part>\S+)$",
    re.IGNORECASE,
)
_CITED = {"folio": "fol.", "leaf": "fol.", "page": "p.", "fragment": "fr.", "part": "part"}


@dataclass(frozen=True)
class Locus:
    folio: str = ""
    column: str = ""

    def after(self, heading: str) -> "Locus":
        """A heading that names no place changes nothing."""
        folio, column = self.folio, self.column
        for found in _HEADING.finditer(heading):
            kind = str(found.lastgroup)
            if kind == "column":
                column = f"col. {found[kind]}"
            elif kind == "side" or (found[kind].lower() in ("r", "v") and kind == "part"):
                side = "recto" if found[kind][0] in "rR" else "verso"
                folio, column = f"{re.sub(r'(?<=[0-9])[rv]$| ?(recto|verso)$', '', folio)} {side}".strip(), ""
            else:
                folio, column = f"{_CITED[kind]} {found[kind]}", ""
        return Locus(folio, column)


def is_heading(line: str) -> bool:
    """Whether a line names a place and nothing else."""
    return bool(_HEADING.search(line)) and not re.search(r"\w", _HEADING.sub("", line))
