"""Annotates a transcript, a passage at a time."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kalamos.annotation import confidence, spans, trees
from kalamos.annotation.analysis import Job, analyse
from kalamos.annotation.model import Annotator, load_annotator
from kalamos.annotation.passage import Passage, Piece
from kalamos.annotation.results import Annotation
from kalamos.annotation.row import Row, read_row
from kalamos.annotation.supplied import check_trees, withhold
from kalamos.model.network import Floats
from kalamos.model.threads import Progress, thread_pool
from kalamos.text.analysis import Entity, Layer, Sentence, Word
from kalamos.text.transcript import Break, Transcript
from kalamos.version import __version__

# The signs whose vectors are held at one time, and the words that the network reads at one time.
PASSAGE, BATCH = 16_000, 100


@dataclass(frozen=True)
class Options:
    layers: frozenset[Layer] = frozenset(Layer)
    dialect: str | None = None
    rebind: bool = False
    at_punctuation: bool = False
    """Whether a sentence ends at each punctuation mark, and nowhere else."""
    old_testament: bool = False


def annotate(
    transcript: Transcript,
    options: Options,
    folder: Path | None = None,
    progress: Progress | None = None,
    *,
    on_sentences: Callable[[list[Sentence]], None] | None = None,
) -> Annotation:
    """While more of a long text remains, `on_sentences` gets a first view of the sentences of each passage."""
    model = load_annotator(folder)
    check_trees(transcript)
    row = read_row(transcript, rebind=options.rebind)
    pieces, entities = _analyse_row(transcript, row, options, model, progress, on_sentences)
    words = [word for piece in pieces for word in piece.words]
    sentences = _sentences(transcript, pieces, entities)
    certainty = np.concatenate([piece.certainty for piece in pieces])
    for sentence in sentences:
        _add_spans(sentence, transcript, options, model)
    found_sentences = not transcript.all_breaks
    rate(words, certainty, options.layers, model, found_sentences=found_sentences)
    _rate_entities(entities, model)
    withhold(words, transcript.words, frozenset(Layer) - options.layers)
    [(dialect, _)] = Counter(piece.dialect for piece in pieces for _ in piece.words).most_common(1)
    layers = tuple(layer for layer in Layer if layer in options.layers | transcript.settled)
    settings = {name: value for name, value in vars(options).items() if name != "layers"}
    return Annotation(__version__, model.name, model.hash, settings, dialect, layers, sentences, transcript, certainty)


def _analyse_row(
    transcript: Transcript,
    row: Row,
    options: Options,
    model: Annotator,
    progress: Progress | None,
    on_sentences: Callable[[list[Sentence]], None] | None,
) -> tuple[list[Piece], list[Entity]]:
    done: list[Piece] = []
    entities: list[Entity] = []
    start, size, before, goes_on = 0, PASSAGE, 0, False
    with thread_pool() as threads:
        while start < len(row.signs):
            passage = Passage(transcript, row, slice(start, start + size), model, threads.map)
            pieces = passage.pieces(options.dialect, at_punctuation=options.at_punctuation)
            pieces[0] = replace(pieces[0], begins_sentence=not goes_on)
            if start + size < len(row.signs):
                # The last piece may go on beyond the passage, so the next passage begins with it.
                goes_on = not pieces[-1].begins_sentence if len(pieces) > 1 else goes_on
                pieces.pop()
            if not pieces:
                size *= 2
                continue
            jobs = []
            for piece in pieces:
                jobs.append(Job(piece, 0 if piece.begins_sentence else before))
                before = jobs[-1].before + len(piece.words)
            tasks = [
                threads.submit(analyse, batch, passage.vectors, model, options.layers, transcript.settled)
                for batch in _batches(jobs)
            ]
            found = [entity for task in tasks for entity in task.result()]
            entities += found
            done += pieces
            start, size = start + pieces[-1].starts[-1], PASSAGE
            if on_sentences and start < len(row.signs):
                on_sentences(_first_view(transcript, pieces, found, options, model))
            if progress:
                progress(start, len(row.signs))
    return done, entities


def _first_view(
    transcript: Transcript, pieces: Sequence[Piece], entities: Sequence[Entity], options: Options, model: Annotator
) -> list[Sentence]:
    """Copies, since the words are finished only with the whole text. Of a very long sentence it has the first piece."""
    mentions, sentences = [replace(each) for each in entities], []
    _rate_entities(mentions, model)
    for piece in pieces:
        if piece.begins_sentence:
            words = [replace(each) for each in piece.words]
            rate(words, piece.certainty, options.layers, model, found_sentences=not transcript.all_breaks)
            own = [each for each in mentions if words[0].start <= each.start < words[-1].end]
            sentences.append(Sentence(words, piece.dialect, own))
            _add_spans(sentences[-1], transcript, options, model)
    return sentences


def _batches(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    for job in jobs:
        if batch and sum(len(each.piece.words) for each in (*batch, job)) > BATCH:
            yield batch
            batch = []
        batch.append(job)
    yield batch


def _sentences(transcript: Transcript, pieces: Sequence[Piece], entities: Sequence[Entity]) -> list[Sentence]:
    firsts = [piece for piece in pieces if piece.begins_sentence]
    breaks = [Break(piece.words[0].start) for piece in firsts] + [each for each in transcript.breaks if each.notes]
    words = [word for piece in pieces for word in piece.words]
    mentions = [*entities, *map(replace, transcript.entities)]
    sentences = replace(transcript, entities=mentions).sentences(words, breaks)
    given = {word.start for word in transcript.words if word.head is not None}
    for sentence, piece in zip(sentences, firsts, strict=True):
        sentence.dialect = piece.dialect
        if len(sentence.words) > len(piece.words):
            _join_pieces(sentence.words, [at for at, word in enumerate(sentence.words) if word.start in given])
    return sentences


def _join_pieces(words: Sequence[Word], fixed: Sequence[int]) -> None:
    heads = [word.head - 1 if word.head else at for at, word in enumerate(words)]
    trees.join(heads, set(fixed))
    for at, (word, head) in enumerate(zip(words, heads, strict=True)):
        word.head = 0 if head == at else head + 1
        if (head == at) != (word.relation == "root"):
            word.relation = "root" if head == at else "punct" if word.upos == "PUNCT" else "parataxis"


def _add_spans(sentence: Sentence, transcript: Transcript, options: Options, model: Annotator) -> None:
    wanted = options.layers - transcript.settled
    sentence.entities.sort(key=lambda entity: (entity.start, -entity.end))
    for entity in sentence.entities:
        spans.describe(entity, sentence)
        if Layer.IDENTITIES in wanted:
            entity.identity = spans.identify(entity, sentence, model.lexicon, old_testament=options.old_testament)
    if Layer.MULTIWORDS in wanted:
        sentence.multiwords = spans.find_multiwords(sentence, model.lexicon)


def _rate_entities(entities: Sequence[Entity], model: Annotator) -> None:
    if entities:
        chances = np.array([[entity.confidence] for entity in entities])
        rated = confidence.calibrated(chances, ["entity"], model.settings.calibration)
        for entity, [chance] in zip(entities, rated.tolist(), strict=True):
            entity.confidence = chance


def rate(
    words: Sequence[Word], certainty: Floats, layers: frozenset[Layer], model: Annotator, *, found_sentences: bool
) -> None:
    names = [
        confidence.HEAD_IN_FOUND_SENTENCE if name == "head" and found_sentences else name for name in confidence.ASPECTS
    ]
    shown = [name not in confidence.LAYER_OF or confidence.LAYER_OF[name] in layers for name in confidence.ASPECTS]
    chances = np.where(shown, confidence.calibrated(certainty, names, model.settings.calibration), 1)
    for word, chance, least in zip(words, chances.prod(1).tolist(), chances.argmin(1).tolist(), strict=True):
        word.confidence = chance
        word.doubt = confidence.ASPECTS[least] if chance < confidence.DOUBTFUL else None
