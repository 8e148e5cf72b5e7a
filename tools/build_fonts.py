"""Builds the workbench's font for Greek and Latin. It needs `fonttools[woff]`, and Debian's fonts-sil-gentiumplus and
fonts-noto-core under the folder that is given, such as /usr/share/fonts/truetype.

Gentium hides the underdot in the stem of φ and ψ, strikes through ζ and ξ with an overline, and lacks the signs of
papyri. Its licence lets a changed font have any name but its own.
"""

import sys
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from fontTools import subset
from fontTools.otlLib import builder
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

FONTS = Path(__file__).parent.parent / "src/kalamos/web/static/fonts"
UNDERDOT, OVERLINE = 0x323, 0x305
GREEK = [*range(0x370, 0x3E2), *range(0x3F0, 0x400), *range(0x1F00, 0x2000)]
# Numerals and measures, marginal signs and punctuation, metrical signs, and a few ornaments.
SIGNS = [*range(0x10140, 0x1018F), *range(0x2E00, 0x2E40), *range(0x2056, 0x205F), *range(0x23D1, 0x23DA)]
SIGNS += map(ord, "☧❦∠⋅")
LOOKALIKES = {"〚": "⟦", "〛": "⟧"}
# These have a descender at one side, and room for the dot beside it. The figure is its place across the letter.
DOT_BESIDE = {"β": 0.63, "η": 0.27, "μ": 0.58, "ρ": 0.62, "ϱ": 0.62}

Point = tuple[float, float]


def attach(font: TTFont, mark: int, centre: Point, places: Mapping[str, Point]) -> None:
    """Put the `centre` of a mark at each letter's place. Of several lookups, the last one holds."""
    marks = {font.getBestCmap()[mark]: (0, builder.buildAnchor(*map(round, centre)))}
    bases = {name: {0: builder.buildAnchor(*map(round, place))} for name, place in places.items()}
    table = font["GPOS"].table
    lookups = table.LookupList.Lookup
    lookups.append(builder.buildLookup([builder.buildMarkBasePosSubtable(marks, bases, font.getReverseGlyphMap())]))
    table.LookupList.LookupCount = len(lookups)
    for record in table.FeatureList.FeatureRecord:
        if record.FeatureTag == "mark":
            record.Feature.LookupListIndex.append(len(lookups) - 1)


def place_greek_marks(font: TTFont) -> None:
    names, glyphs, dots, lines = font.getBestCmap(), font["glyf"], {}, {}
    for code in GREEK:
        if code in names and chr(code).isalpha():
            name, (letter, *marks) = names[code], unicodedata.normalize("NFD", chr(code))
            width, share = font["hmtx"][name][0], None if "\u0345" in marks else DOT_BESIDE.get(letter)
            dots[name] = (width * share, -100) if share else (width / 2, min(-100, glyphs[name].yMin - 70))
            # One height for all, so that the line over a nomen sacrum or a numeral runs straight.
            lines[name] = width / 2, 1560
    attach(font, UNDERDOT, (-515, -100), dots)
    attach(font, OVERLINE, (-482, 1050), lines)


def add_signs(font: TTFont, donors: list[TTFont]) -> None:
    had = font.getBestCmap()
    added = {ord(sign): had[ord(like)] for sign, like in LOOKALIKES.items()}
    for donor in donors:
        scale, names, shapes = (
            font["head"].unitsPerEm / donor["head"].unitsPerEm,
            donor.getBestCmap(),
            donor.getGlyphSet(),
        )
        for code in sorted(names.keys() & SIGNS - had.keys() - added.keys()):
            shape, outline, pen = shapes[names[code]], DecomposingRecordingPen(shapes), TTGlyphPen(None)
            shape.draw(outline)
            outline.replay(TransformPen(pen, (scale, 0, 0, scale, 0, 0)))
            name = added[code] = f"sign{code:X}"
            font["glyf"][name], font["hmtx"][name] = pen.glyph(), (round(shape.width * scale), round(shape.lsb * scale))
    font.setGlyphOrder(font["glyf"].glyphOrder)
    for table in font["cmap"].tables:
        if table.format in (4, 12):
            table.cmap |= {code: name for code, name in added.items() if code <= 0xFFFF or table.format == 12}


def save(font: TTFont, family: str) -> None:
    """Without hints, which the added signs lack."""
    options = subset.Options(hinting=False, name_IDs=[0, 2, 5, 13, 14], notdef_outline=True)
    options.layout_features += ["smcp"]
    trimmer = subset.Subsetter(options)
    trimmer.populate(unicodes=font.getBestCmap())
    trimmer.subset(font)
    for number, name in {1: family, 3: family, 4: family, 6: family.replace(" ", "")}.items():
        font["name"].setName(name, number, 3, 1, 0x409)
    font.flavor, font.recalcTimestamp = "woff2", False
    font.save(FONTS / f"{family.replace(' ', '')}.woff2")


def main(folder: Path) -> None:
    def noto(name: str) -> TTFont:
        return TTFont(folder / f"noto/Noto{name}-Regular.ttf")

    text = TTFont(folder / "gentiumplus/GentiumPlus-Regular.ttf")
    place_greek_marks(text)
    add_signs(text, list(map(noto, ["Serif", "SansSymbols", "SansSymbols2", "SansMath"])))
    save(text, "Kalamos Text")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
