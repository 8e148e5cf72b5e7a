"""Reads running text: plain, in Leiden notation, or with any markup in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kalamos.formats import editions
from kalamos.formats.annotated.markup import element, escape, open_tag, separate
from kalamos.formats.leiden.gaps import ANY_LETTER
from kalamos.formats.leiden.lines import read_lines
from kalamos.text.analysis import Word
from kalamos.text.draft import Draft
from kalamos.text.transcript import HIDDEN, Break, Markup, Transcript

# No word runs from one of these into the next, and no sentence either.
_BLOCKS = ("p", "ab", "div", "head", "item", "cell", "lg", "text", "body")
# A word may end with one of these, though no space says so.
_PARTS = ("l", "s", "verse", "verse_n", "translation", "chapter", "chapter_n")
_MILESTONES = ("lb", "cb", "pb")
_VISIBLE = re.compile(r"[^\0\n ](?:.*[^\0\n ])?", re.DOTALL)


def read(source: str) -> Transcript:
    text, markup = separate(source)
    blocks = block_edges(markup)
    transcript = _read_lines(Transcript(source, text, markup), blank_lines_count=not blocks)
    characters = list(transcript.text)
    milestones = [each for each in markup if element(each.tag).name in _MILESTONES]
    # Where spaces or `break` tell which lines end with a group, the others do not.
    spaced = any(
        "break" in each.tag or (text[each.at - 1] + text[each.at + len(each.tag) :][:1]).count(" ")
        for each in milestones
    )
    joined = 0
    for each in markup:
        tag = element(each.tag)
        if tag.attributes.get("break") == "no":
            # In a row of such tags, each blank is passed only once.
            after = max(each.at + len(each.tag), joined)
            for places in (range(each.at - 1, joined - 1, -1), range(after, len(text))):
                for at in places:
                    if characters[at] not in " \n" + HIDDEN:
                        break
                    characters[at] = HIDDEN
            joined = at if after < len(text) else after
        elif tag.name in ("gap", "space", "phr"):
            characters[each.at] = " "
        elif (tag.name in _PARTS and tag.kind == "close") or (tag.name in _MILESTONES and not spaced):
            characters[each.at] = "\n"
    for block in blocks:
        characters[block.at] = " "
    return replace(transcript, text="".join(characters), breaks=[*transcript.breaks, *blocks])


def read_leiden_plus(source: str) -> Transcript:
    """Its letters stay where they are, with the brackets of printed Leiden in place of its own signs."""
    document = editions.read(source, "leiden+")
    assert document.origin  # only printed Leiden has none
    shown, text = read(document.source), [HIDDEN] * (len(source) + 1)
    gaps = {gap.start: gap for gap in document.gaps}
    skipped = {at for gap in document.gaps for at in range(gap.start + 1, gap.end)}
    for at, (character, (start, end)) in enumerate(zip(shown.text, document.origin.spans.tolist(), strict=True)):
        if at in gaps:
            sign = "…" if gaps[at].illegible else "[…]"[: end - start]
            text[start : start + len(sign)] = sign
        elif start < end and at not in skipped:
            text[start] = character
        elif character in " \n" and text[start] == HIDDEN and at not in skipped and document.source[at - 1] != "-":
            text[start] = " "
    markup = [Markup(document.span(each.at, each.at)[0], each.tag) for each in shown.markup]
    breaks = [Break(document.span(each.at, each.at)[0]) for each in shown.breaks]
    return Transcript(source, "".join(text[:-1]), markup, breaks=breaks)


def block_edges(markup: Sequence[Markup]) -> list[Break]:
    return [
        Break(each.at) for each in markup if element(each.tag).name in _BLOCKS and element(each.tag).kind != "empty"
    ]


def _read_lines(transcript: Transcript, *, blank_lines_count: bool) -> Transcript:
    """Line numbers and headings become markup. A heading or a blank or lost line ends a sentence, but no word."""
    text, characters = transcript.text, list(transcript.text)
    found = read_lines(text.replace(HIDDEN, " "), Draft(transcript.source))
    lines = {text.rfind("\n", 0, line.start) + 1: line for line in found}
    markup, breaks, hyphenated = list(transcript.markup), [], False

    def set_aside(start: int, end: int) -> None:
        typed = transcript.typed(start, end).strip()
        if number := re.fullmatch(r"\(?(\d[\w/,.:′']*?)[).:-]*", typed):
            markup.append(Markup(start, open_tag("lb", {"n": number[1]}, "/>")))
        elif typed:
            markup.append(Markup(start, f"<note>{escape(typed)}</note>"))
        characters[start:end] = HIDDEN * (end - start)

    for row in re.finditer(r"[^\n]*\n|[^\n]+", text):
        start, end, content = row.start(), row.end() - row[0].endswith("\n"), row[0].strip(HIDDEN + " \n")
        if line := lines.get(start):
            set_aside(start, line.start)
            hyphenated = line.hyphen is not None
            if hyphenated or text[line.end : end].strip(HIDDEN + " "):
                set_aside(line.end, end)
            continue
        lost = bool(content) and not ANY_LETTER.search(content) and content[0] in "[.-–—…"
        if not lost:
            set_aside(start, end)
        blank = blank_lines_count and not transcript.source[start:end].strip()
        if lost or (not hyphenated and (blank or not (content.isdecimal() or not content))):
            breaks += [Break(start), Break(row.end())]
            hyphenated = False
        elif end < row.end():
            characters[end] = HIDDEN
    return replace(transcript, text="".join(characters), markup=sorted(markup, key=lambda each: each.at), breaks=breaks)


def read_word_lines(source: str) -> Transcript:
    """One word a line, each a group of its own."""
    text, markup = separate(source)
    transcript = Transcript(source, text, markup, running=False)
    words = [Word(start, end, transcript.typed(start, end)) for start, end in pieces(text, r"[^\n]+", 0, len(text))]
    return replace(transcript, words=words)


def pieces(text: str, pattern: str | re.Pattern[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    for piece in re.compile(pattern).finditer(text, start, end):
        if span := visible_span(text, *piece.span()):
            yield span


def visible_span(text: str, start: int, end: int) -> tuple[int, int] | None:
    """From the first character of text between two offsets to the last."""
    found = _VISIBLE.search(text, start, end)
    return found.span() if found else None
