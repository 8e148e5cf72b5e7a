"""Writes the results of a task into the editor's own file."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from kalamos.emendation.results import Flag
from kalamos.formats import betacode
from kalamos.formats.leiden.writer import fill_edit
from kalamos.formats.output import Output, placed
from kalamos.formats.tagged.patch import Patcher
from kalamos.formats.tagged.tree import Lost
from kalamos.text.document import Document, Supplement
from kalamos.text.origin import Edit, edited

Proposal = Supplement | Flag | Edit


def write_back(document: Document, proposals: Iterable[Proposal]) -> Output:
    """A proposal that the markup has no room for, or that overlaps an earlier one, is left out and listed."""
    edits, lost, done = file_edits(document, proposals)
    return Output(edited_file(document, edits), placed(lost, document.typed), done)


def edited_file(document: Document, edits: Sequence[Edit]) -> str | bytes:
    if document.origin and document.origin.package:
        from kalamos.formats import word

        return word.write(document.origin.package, edits)
    return edited(document.typed, edits)


def file_edits(
    document: Document, proposals: Iterable[Proposal], own: Collection[Proposal] = ()
) -> tuple[list[Edit], list[Lost], int]:
    """The edits of the file's text, what is left out, and how many proposals go in.

    Those that are the editor's `own` are not marked as the program's.
    """
    origin, edits, lost, done = document.origin, list[Edit](), [], 0
    taken = bytearray(len(document.typed) + 1)
    patchers = [Patcher(origin), Patcher(origin, credited=False)] if origin and origin.tree else []
    for proposal in proposals:
        found = _patched(proposal, document, patchers[proposal in own]) if patchers else _typed(proposal, document)
        if proposal in own:
            found = [replace(each, note=each.note and "The editor’s own reading.") for each in found]
        if found and not any(1 in taken[each.start : each.end] for each in found):
            edits += found
            done += 1
            for each in found:
                taken[each.start : each.end] = b"\1" * (each.end - each.start)
        else:
            lost.append(_left_out(proposal, document))
    return edits, lost, done


def _patched(proposal: Proposal, document: Document, patcher: Patcher) -> Sequence[Edit]:
    if isinstance(proposal, Flag):
        return patcher.correct(proposal)
    if isinstance(proposal, Edit):
        return patcher.change(proposal)
    if patcher.is_element(proposal):
        return patcher.fill(proposal)
    return patcher.change(fill_edit(document, proposal).narrowed(document.source))


def _typed(proposal: Proposal, document: Document) -> Sequence[Edit]:
    """For the formats that have Leiden's own signs."""
    form, origin = document.form, document.origin
    capitals = 2 * sum(map(str.isupper, sample := document.typed[:200])) > sum(map(str.isalpha, sample))

    def coded(text: str) -> str:
        code = betacode.encode(text)[0] if form == "beta" else text
        return code.upper() if form == "beta" and capitals else code

    if isinstance(proposal, Flag):
        best, written = proposal.suggestions[0], document.typed[proposal.start : proposal.end]
        note = (
            f"{best.text} ({best.operation}). Probability that the word is miscopied: {_shown(proposal.probability)}."
        )
        if form == "docx" and "\n" not in written:
            return [Edit(proposal.start, proposal.end, best.text, note)]
        return [
            Edit(proposal.start, proposal.start, coded("{")),
            Edit(proposal.end, proposal.end, coded(f"}}⟨{best.text}⟩"), note),
        ]
    if isinstance(proposal, Supplement):
        note = f"Restored with a probability of {_shown(proposal.probability)}."
        proposal = replace(fill_edit(document, proposal).narrowed(document.source), note=note)
    if origin and form == "beta":
        # An underdot is part of its letter's code.
        end = next(at for at in range(proposal.end, len(document.source) + 1) if origin.can_cut(at))
        return origin.typed_edits(Edit(proposal.start, end, coded(proposal.text + document.source[proposal.end : end])))
    return [proposal]


def _shown(probability: float) -> str:
    return f"{min(probability, 0.99):.2f}"


def _left_out(proposal: Proposal, document: Document) -> Lost:
    if isinstance(proposal, Flag):
        return Lost(f"the correction {proposal.suggestions[0].text}", proposal.start)
    place = proposal.gap if isinstance(proposal, Supplement) else proposal
    kind = "fill" if isinstance(proposal, Supplement) else "change"
    return Lost(f"the {kind} “{proposal.text}”", document.span(place.start, place.end)[0])
