"""A project's text in any format, with its decisions written in."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from kalamos import api
from kalamos.formats import publications
from kalamos.formats.output import Output
from kalamos.text.errors import InputError
from kalamos.web.page.edition import Edition


def exported(edition: Edition, to: str, title: str) -> Output:
    work, plain = edition.work, edition.plain
    if to == plain.form:
        return Output(edition.written.file, edition.written.losses)
    # Converting first lets the new format mark the decisions in its own way, as TEI does with `resp` and `choice`.
    converted = api.convert(plain, to, language=work.language, title=title)
    if (other := _in_other_format(edition, converted.content, to)) and not other.written.losses:
        return Output(other.written.file, converted.losses)
    converted = api.convert(edition.edited, to, language=work.language, title=title)
    return Output(converted.content, edition.written.losses + converted.losses)


def published(edition: Edition, editor: str, model: Path | None, *, in_word: bool) -> Output:
    """The model's fills are given apart from the text, so that the apparatus credits them and has their figures."""
    proposed = {number: each.fill for number, each in edition.work.gaps.items() if each.fill and not each.fill.own}
    own = edition.reopened(*proposed)
    if not proposed.keys() <= own.numbers.keys():
        raise InputError("A fill has no place once your own readings are in. Export the text, and open that.")
    proposals = tuple(fill.supplement(own.edited.gaps[own.numbers[n] - 1]) for n, fill in proposed.items())
    fills = replace(
        api.restore(own.edited, gaps=(), corpus=False, model=model, **edition.work.page.model_dump()),
        proposals=proposals,
    )
    result = api.publish(
        own.edited, fills, threshold=0, editor=editor, verse=bool(edition.work.page.metre), model=model
    )
    text = publications.as_text(result, publications.PARTS)
    if in_word:
        from kalamos.formats import word

        return Output(word.new(text))
    return Output(text)


def _in_other_format(edition: Edition, file: str | bytes, form: str) -> Edition | None:
    """None unless it has the same letters and gaps, so that each decision is sure of its place."""
    work, old = edition.work.model_copy(update={"source_format": form}), edition.plain
    try:
        new = Edition(file, work).plain
    except InputError:
        return None
    if not np.array_equal(old.letter, new.letter):
        return None
    flags = {}
    for key, flag in work.flags.items():
        first, last = int(old.start.searchsorted(flag.start)), int(old.start.searchsorted(flag.end)) - 1
        if flag.text and first <= last:
            flags[key] = flag.model_copy(update={"start": int(new.start[first]), "end": int(new.end[last])})
    return Edition(file, work.model_copy(update={"flags": flags}))
