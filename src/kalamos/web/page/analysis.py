"""The annotation of a project's text, built on the editor's corrections, and its sentences as the page draws them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from kalamos.annotation import annotate, unspaced
from kalamos.annotation.corrections import CorrectedWord, Correction, corrected, relink
from kalamos.annotation.results import Annotation
from kalamos.formats import annotated
from kalamos.model.threads import Progress
from kalamos.text.analysis import Sentence, Word
from kalamos.web.page.edition import Edition, Written
from kalamos.web.page.work import WordWork
from kalamos.web.requests import AnnotateOptions

_SHOWN = ("original", "norm", "pos", "upos", "features", "lemma", "origin", "head", "relation", "confidence", "doubt")


def analyse(
    edition: Edition,
    options: AnnotateOptions,
    model: Path | None,
    progress: Progress,
    on_sentences: Callable[[list[Sentence]], None] | None = None,
) -> tuple[Annotation, list[str]]:
    """With the keys of the corrections that no longer fit the letters at their place, or the tree."""
    written, work = edition.written, edition.work
    form = work.source_format if work.source_format in annotated.INPUT_FORMATS else None
    transcript = unspaced.divided(annotated.read(written.file, form, surely_coptic=work.language == "cop"))
    asked = {key: Correction(*written.place(each), list(map(_said, each.words))) for key, each in work.groups.items()}
    corrections = [each for each in asked.values() if each.spells(transcript)]
    transcript = annotated.with_sentences(corrected(transcript, corrections), options.sentences)
    settings = annotate.Options(
        dialect=options.dialect, rebind=options.rebind, at_punctuation=options.sentences == "punctuation"
    )
    result = annotate.annotate(transcript, settings, model, progress, on_sentences=on_sentences)
    unfit = relink(result, corrections, model)
    return result, [key for key, each in asked.items() if each not in corrections or each in unfit]


def _said(word: WordWork) -> CorrectedWord:
    return CorrectedWord(word.original, word.begins_group, word.norm, word.pos, word.lemma, word.link)


def drawn(sentence: Sentence, written: Written) -> dict[str, Any]:
    def covered(span: Any) -> dict[str, int]:
        words = sentence.covered_by(span)
        return {"first": words.start, "last": words.stop - 1}

    return {
        "dialect": sentence.dialect,
        "groups": [
            {**written.anchor(group.start, group.end), "start": group.start, "words": list(map(_word, group.words))}
            for group in sentence.groups
        ],
        "entities": [
            {**covered(each), "type": each.type, "identity": each.identity, "confidence": each.confidence}
            for each in sentence.entities
        ],
        "multiwords": [{**covered(each), "text": each.text} for each in sentence.multiwords],
    }


def _word(word: Word) -> dict[str, Any]:
    """Without what is empty, since a book has very many."""
    shown = {name: getattr(word, name) for name in _SHOWN} | {"morphs": [each.norm for each in word.morphs] or None}
    return {name: value for name, value in shown.items() if value is not None}
