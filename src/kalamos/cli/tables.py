"""Results as tables for a terminal."""

import io
import re
import shutil
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from kalamos.restoration.holes import LONGEST_FILL
from kalamos.restoration.results import TIE, Candidate, RankedReading, Ranking, Restoration, RestoredGap, Review
from kalamos.retrieval.results import Source
from kalamos.text.metre import METRES

UNATTESTED = "unattested"


def render(parts: Iterable[RenderableType], *, colour: bool, width: int | None = None) -> str:
    """Users' text is never read as markup: its brackets are Leiden's."""
    width = width or shutil.get_terminal_size((110, 24)).columns
    console = Console(
        file=(page := io.StringIO()), force_terminal=colour, width=width, markup=False, highlight=False, emoji=False
    )
    for part in parts:
        console.print(part)
    return "".join(line.rstrip() + "\n" for line in page.getvalue().splitlines())


def new_table(*headings: str, numbers: Sequence[int] = ()) -> Table:
    table = Table(box=None, header_style="dim", pad_edge=False)
    for at, heading in enumerate(headings):
        table.add_column(heading, justify="right" if at in numbers else "left", overflow="fold")
    return table


def probability(value: float) -> str:
    """Never 0 or 1, which the model cannot know."""
    if value > 0.99:
        return ">0.99"
    return f"{value:.2f}" if value >= 0.095 else f"{value:.3f}" if value >= 0.001 else "<0.001"


def restorations(results: Sequence[tuple[str | None, Restoration]], *, colour: bool, width: int | None = None) -> str:
    def parts() -> Iterator[RenderableType]:
        for name, result in results:
            if len(results) > 1 and result.gaps:
                yield Text(plain(name or "Standard input") + "\n", "bold underline")
            for gap in result.gaps:
                yield from _heading(gap)
                for line in (_verdict(gap), *_cautions(gap, result.settings["metre"])):
                    yield Padding(line, (0, 0, 0, 2))
                fills: list[RenderableType] = [_fills(gap), *_parallels(_shown(gap))] if gap.candidates else []
                yield from (Padding(each, (0, 0, 0, 2)) for each in fills)
                yield ""

    return render(parts(), colour=colour, width=width)


def plain(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    lines = " | ".join(line.strip() for line in f"x{text}x".splitlines())[1:-1]
    return "".join(" " if c.isspace() else c for c in lines if c.isspace() or unicodedata.category(c)[0] != "C")


def cited(source: Source, place: str) -> str:
    about = "; ".join(filter(None, (source.origin, source.date)))
    return plain(f"{source.name}, {place}" + f" ({about})" * bool(about))


def _shown(gap: RestoredGap) -> list[Candidate]:
    others = (gap.miscounted, gap.review.reading if gap.review else None)
    return list({each.letters: each for each in (*gap.candidates, *others) if each}.values())


def _parallels(fills: Iterable[Candidate | RankedReading]) -> Iterator[Text]:
    for fill in (each for each in fills if each.citations):
        yield Text(f"Parallels for {plain(fill.text)}:", "dim")
        for each in fill.citations:
            how = "only" if re.fullmatch(r"[\[⟨][^\]⟩]*[\]⟩]", each.wording) else "partly"
            notes = f", {how} restored by its editor" * each.restored + ", with a variant" * (not each.exact)
            quoted = plain(each.before), (f"«{plain(each.wording)}»", "bold"), plain(each.after)
            yield Text.assemble(f"  {cited(each.source, each.place)}{notes}: ", *quoted)


def _heading(gap: RestoredGap) -> Iterator[Text]:
    yield Text(plain(f"Gap {gap.number}, {gap.place}: {gap.extent}"), "bold")
    before, after = plain(gap.before).lstrip(" |"), plain(gap.after).rstrip(" |")
    yield Text.assemble("  ", before, (plain(gap.source), "bold reverse"), after)


def _verdict(gap: RestoredGap) -> Text:
    if gap.verdict == "too long":
        return Text(f"Too long to restore: the limit is {LONGEST_FILL} letters.", "yellow")
    if not gap.candidates and (gap.likeliest_letters or gap.miscounted or gap.scanned):
        return Text(f"No fill of this length {'scans' if gap.scanned else 'makes a possible date'}.", "yellow")
    if not gap.candidates:
        return Text("No text adjoins this gap, so the model has nothing to go on.", "yellow")
    lines = [_standing(gap.review, gap.candidates[0])] if gap.review else []
    if gap.verdict == "no idea" and gap.miscounted:
        lines.append(Text("Nothing of this length is likely.", "yellow"))
    elif gap.verdict == "no idea":
        lines.append(Text("The model has no real idea. These are guesses, and probably all wrong.", "yellow"))
    elif not gap.review:
        lines.append(Text("Likely.", "green") if gap.verdict == "likely" else Text("Possible, but far from sure."))
    if gap.rest:
        lines.append(Text(f"Only the {'first' if gap.rest == 'after' else 'last'} word of the loss is offered."))
    return Text(" ").join(lines)


def _cautions(gap: RestoredGap, metre: str | None) -> Iterator[Text]:
    if other := gap.miscounted:
        change = "longer" if other.length > gap.extent.least else "shorter"
        figure = probability(other.probability)
        yield Text(f"Check the count: {other.words}, one letter {change}, is far likelier ({figure}).", "yellow")
    if gap.undetermined:
        yield Text(f"This looks like a {gap.undetermined}, which language cannot determine.", "yellow")
    if gap.candidates and gap.seen:
        yield Text("This wording is in the training text, so the model may only be repeating an editor.", "yellow")
    if gap.candidates and gap.unfamiliar:
        yield Text("This text is unlike the training text, and the figures are lowered to match.")
    if gap.candidates and metre in METRES and not gap.scanned:
        yield Text(f"What survives of this line does not scan as {metre}, so the metre was not used.", "yellow")
    if space := gap.space:
        lines = f"{space.lines} intact lines leave" if space.lines else "The line length leaves"
        shared = f", in each of {space.shared} lines of a straight edge" * (space.shared > 1)
        yield Text(f"{lines} room for {space.loss:.1f} ± {space.spread:.1f} letter widths{shared}.")


def _length(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def _standing(review: Review, best: Candidate) -> Text:
    figure = probability(review.reading.probability)
    if review.standing == "best":
        return Text(f"The editor's reading comes first, at {figure}.", "green")
    if review.standing == "tied":
        return Text(f"The editor's reading, at {figure}, is as good as the model's best: a tie.")
    return Text(f"The editor's reading has {figure}. The model prefers {best.words}.", "yellow")


def _fills(gap: RestoredGap) -> Table:
    measured = gap.usual_line_length is not None and gap.candidates[0].line_length is not None
    line = [f"Line ({_length(gap.usual_line_length)})"] * measured
    table = new_table("", "Fill", "Probability", "Each letter, %", *line, "", numbers=[0, 2, *[4] * measured])
    rows = [(str(number), each) for number, each in enumerate(gap.candidates, 1)]
    own = gap.review.reading if gap.review else None
    if gap.review and own and all(each.letters != own.letters for each in gap.candidates):
        rows.append((str(gap.review.rank or "–"), own))
    for number, each in rows:
        notes = ["the editor's"] * bool(own and own.letters == each.letters) + [UNATTESTED] * (not each.attested)
        notes += [each.kind] if each.kind else []
        letters = " ".join(f"{min(99, round(100 * value)):2}" for value in each.confidence)
        table.add_row(
            number,
            each.words,
            probability(each.probability),
            letters,
            *[_length(each.line_length)] * measured,
            ", ".join(notes),
        )
    return table


def ranking(result: Ranking, *, colour: bool) -> str:
    table = new_table("", "Reading", "Probability", "Log", "Share", "", numbers=[0, 2, 3, 4])
    usual = _length(result.gap.usual_line_length)
    for each in result.candidates:
        notes = (
            ["tie"] * each.tied
            + [f"does not fit: {each.misfit}"] * (not each.fits)
            + [UNATTESTED] * (not each.attested)
            + [f"line {_length(each.line_length)} ({usual})"] * bool(usual and each.line_length)
        )
        figures = probability(each.probability), f"{each.log_probability:.1f}", probability(each.share)
        table.add_row(f"{each.rank}{'=' if each.tied else ' '}", plain(each.text), *figures, "; ".join(notes))
    table.add_row("", "none of these", probability(result.none_of_these))
    best = f"The model's own best fill is {result.best.words}, at {probability(result.best.probability)}"
    best += "." if result.best.attested else f" ({UNATTESTED})."
    cautions = _cautions(result.gap, result.settings["metre"])
    parts: list[RenderableType] = [
        _ranking_verdict(result),
        *cautions,
        table,
        *_parallels(result.candidates),
        Text(best),
    ]
    parts += _parallels([result.best] * all(each.letters != result.best.letters for each in result.candidates))
    body = [Padding(part, (0, 0, 0, 2)) for part in parts]
    return render([*_heading(result.gap), *body], colour=colour)


def _ranking_verdict(result: Ranking) -> Text:
    first = [plain(each.text) for each in result.candidates if each.rank == 1]
    if result.verdict == "undecided":
        return Text(
            "The model cannot decide this. It expects none of these readings, so their order is weak evidence.",
            "yellow",
        )
    if result.verdict == "tied":
        return Text(f"A tie between {' and '.join(first)}: they are within a factor of {TIE:g}.", "yellow")
    return Text(
        f"The model favours {first[0]}." if len(result.candidates) > 1 else f"The model finds {first[0]} plausible."
    )
