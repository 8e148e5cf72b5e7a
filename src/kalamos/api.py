"""The library's entry points. Each takes a text, or a Document from `read`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from kalamos.annotation import annotate as annotating
from kalamos.annotation import supplied, unspaced
from kalamos.annotation.model import load_annotator
from kalamos.annotation.results import Annotation
from kalamos.corpus import NO_TEXTS, Corpus, PathName, chosen_corpus, key_of
from kalamos.division import divide as dividing
from kalamos.division.results import Division
from kalamos.emendation import emend as emending
from kalamos.emendation.judge import USUAL_RATE
from kalamos.emendation.learning import learn_rules
from kalamos.emendation.results import TIERS, Emendation
from kalamos.formats import annotated, annotations, cost_choice, editions, files, leiden
from kalamos.formats import convert as converting
from kalamos.formats import costs as cost_tables
from kalamos.formats.output import Output
from kalamos.formats.write_back import write_back
from kalamos.model.folder import load_model
from kalamos.model.threads import Progress
from kalamos.publication import publish as publishing
from kalamos.publication.results import Publication
from kalamos.restoration import rank as ranking
from kalamos.restoration import restore as restoring
from kalamos.restoration.page import Edges
from kalamos.restoration.question import Settings
from kalamos.restoration.results import LIKELY, Ranking, Restoration, RestoredGap
from kalamos.retrieval import find
from kalamos.retrieval.results import Parallels
from kalamos.retrieval.store import Filter
from kalamos.text.alphabet import language_of
from kalamos.text.analysis import DIALECTS, Layer, Word
from kalamos.text.document import Document, State, Trace
from kalamos.text.errors import InputError
from kalamos.text.transcript import Transcript


def parse(text: str | bytes | Document, *, language: str | None = None, source_format: str | None = None) -> Document:
    """Read a text in any format, or the bytes of a Word document.

    `language` is `cop` or `grc`; without it, each word's script decides. Without a `source_format`, that is recognised.
    """
    if isinstance(text, Document):
        if language is None and source_format is None:
            return text
        return replace(parse(text.file, language=language, source_format=source_format or text.form), path=text.path)
    return editions.read(text, source_format, language_of(language) if language else None)


def read(path: PathName, *, language: str | None = None, source_format: str | None = None) -> Document:
    """Read a UTF-8 file or a Word document."""
    document = parse(files.read_source(Path(path)), language=language, source_format=source_format)
    return replace(document, path=key_of(path))


def convert(
    text: str | bytes | Document,
    to: str,
    *,
    source_format: str | None = None,
    language: str | None = None,
    title: str = "text",
) -> Output:
    """A text in another format, and what that format cannot keep. `title` is for a TEI header."""
    if isinstance(text, Document):
        source_format, text = text.form, text.file
    form = editions.checked(source_format) if source_format else editions.recognise(text)
    return converting.convert(text, form, editions.checked(to), language_of(language) if language else None, title)


def restore(
    text: str | Document,
    *,
    top: int = 5,
    review: bool = False,
    reconsider: bool = False,
    traces: Mapping[int, Sequence[Trace]] | None = None,
    gaps: Collection[int] | None = None,
    metre: str | None = None,
    widths: Mapping[str, float] | None = None,
    line_length: float | None = None,
    edges: Edges = "auto",
    corpus: Corpus | PathName | bool = True,
    language: str | None = None,
    model: PathName | None = None,
    progress: Progress | None = None,
    on_gap: Callable[[RestoredGap], None] | None = None,
) -> Restoration:
    """Propose the `top` fills for each gap.

    `review` also hides the editor's restorations, and `reconsider` the underdotted letters, and reports how they stand.
    `traces` and `gaps`, which limits the work, name gaps by their number from 1. With a `metre`, each line is a verse.
    `widths` of letters, `line_length` and `edges` change how the page is measured. `progress` is called with the number
    of gaps done and the number in all, and `on_gap` with each gap as it is done. `corpus` is the user's own if true.
    """
    hidden = State(State.RESTORED * review | State.DOUBTFUL * reconsider)
    document, folder = parse(text, language=language), None if model is None else Path(model)
    settings = Settings(hidden, traces or {}, metre, widths or {}, line_length, edges, folder, chosen_corpus(corpus))
    with editions.placing(document.origin):
        return restoring.restore(document, settings, top=top, only=gaps, progress=progress, on_gap=on_gap)


def rank(
    text: str | Document,
    candidates: Sequence[str],
    *,
    gap: int | None = None,
    traces: Mapping[int, Sequence[Trace]] | None = None,
    metre: str | None = None,
    widths: Mapping[str, float] | None = None,
    line_length: float | None = None,
    edges: Edges = "auto",
    corpus: Corpus | PathName | bool = True,
    language: str | None = None,
    model: PathName | None = None,
) -> Ranking:
    """Weigh the editor's readings of one gap, of any lengths. `gap`, from 1, chooses among several."""
    if isinstance(candidates, str):
        raise InputError("Give the readings as a list, even if there is only one.")
    document, folder = parse(text, language=language), None if model is None else Path(model)
    settings = Settings(State(0), traces or {}, metre, widths or {}, line_length, edges, folder, chosen_corpus(corpus))
    with editions.placing(document.origin):
        return ranking.rank(document, candidates, leiden.read, gap, settings)


def parallels(
    text: str | Document,
    *,
    top: int = 10,
    after: int | None = None,
    before: int | None = None,
    place: str = "",
    corpus: Corpus | PathName | bool = True,
    language: str | None = None,
    model: PathName | None = None,
    progress: Progress | None = None,
) -> Parallels:
    """The `top` passages of the corpus that are like the text, or like any part of it.

    `after` and `before` keep the texts that may be of those years, inclusive, and `place` those whose origin has it.
    """
    if top < 1:
        raise InputError(f"Cannot give the top {top} parallels. Ask for 1 or more.")
    if any(abs(year or 0) > 9999 for year in (after, before)) or (
        after is not None and before is not None and after > before
    ):
        raise InputError("No text can be of those years. Give the earlier as after, and those BCE as negative.")
    document, folder = parse(text, language=language), None if model is None else Path(model)
    if not (snapshot := chosen_corpus(corpus)):
        raise InputError(NO_TEXTS)
    return find.parallels(document, snapshot, top, Filter(after, before, place.strip()), folder, progress)


def publish(
    text: str | Document,
    restoration: Restoration | None = None,
    *,
    threshold: float = LIKELY,
    editor: str = "ed.",
    verse: bool = False,
    model: PathName | None = None,
) -> Publication:
    """A diplomatic text, a reading text, an apparatus of supplements and an index of words.

    The fills of a `restoration` go in from the probability `threshold`, credited to Kalamos. Supplements that the text
    credits to nobody are the `editor`'s. In `verse`, the reading text keeps its lines.
    """
    document, folder = parse(text), None if model is None else Path(model)
    settings = {"editor": editor, "verse": verse} | (
        {"threshold": threshold, **restoration.settings} if restoration else {}
    )
    options = publishing.Options(
        editor, verse, restoration.supplements(threshold) if restoration else (), settings, folder
    )
    # A folder of the user's own need not have an annotator.
    tagger = folder if folder and (folder / "cop/annotator").is_dir() else None
    others = [load_annotator(tagger)] if language_of("cop") in document.languages else []

    def analyse(words: str) -> list[Word]:
        return annotate(words, without=["syntax", "entities"], language="cop", model=tagger).words

    return publishing.publish(document, editions.as_the_scribe_wrote(document), options, leiden.read, analyse, others)


def divide(
    text: str | Document,
    *,
    marks: bool = False,
    punctuation: bool = False,
    language: str | None = None,
    model: PathName | None = None,
) -> Division:
    """Divide unspaced text into words or bound groups, and if asked add accents or strokes, and punctuation."""
    folder = None if model is None else Path(model)
    return dividing.divide(parse(text, language=language), marks=marks, punctuation=punctuation, folder=folder)


def apply(
    text: str | Document, result: Restoration | Emendation | Division, *, threshold: float | None = None
) -> Output:
    """The editor's own file, in its format, with a result written in.

    Fills and corrections go in from the probability `threshold`. By default, those that are likely do.
    """
    if isinstance(result, Restoration):
        return write_back(parse(text), result.supplements(LIKELY if threshold is None else threshold))
    if isinstance(result, Emendation):
        least = TIERS["likely"] if threshold is None else threshold
        return write_back(parse(text), [flag for flag in result.flags if flag.probability >= least])
    return write_back(parse(text), result.edits)


def write(text: str | Document, restoration: Restoration, *, threshold: float = LIKELY) -> str:
    """The text that was restored, in printed Leiden, with each best fill of at least this probability in brackets."""
    return leiden.write(parse(text), restoration.supplements(threshold))


def annotate(
    text: str | bytes | Document | Transcript,
    *,
    without: Collection[str] = (),
    redo: Collection[str] = (),
    dialect: str | None = None,
    sentences: str | None = None,
    rebind: bool = False,
    old_testament: bool = False,
    source_format: str | None = None,
    language: str | None = None,
    model: PathName | None = None,
    progress: Progress | None = None,
) -> Annotation:
    """Divide Coptic into sentences, groups, words and morphs, and analyse them. What the text already says is kept.

    `without` names layers to leave out, and `redo` layers that the text has but are to be done again. `sentences` is
    `lines`, `punctuation`, `predict` or the name of an element. `rebind` joins groups that another convention parts.
    """
    if dialect not in (None, *DIALECTS):
        raise InputError(f"There is no dialect “{dialect}”. Choose {' or '.join(DIALECTS)}.")
    if language and language_of(language).code != "cop":
        raise InputError("Only Coptic is annotated. Leave the language unset.")
    if isinstance(text, Document):
        text = text.file
    if not isinstance(text, Transcript):
        text = annotated.read(text, source_format, surely_coptic=bool(language))
    text = unspaced.divided(text)
    transcript = annotated.with_sentences(supplied.without(text, _layers(redo)), sentences)
    layers = frozenset(Layer) - _layers(without)
    options = annotating.Options(layers, dialect, rebind, sentences == "punctuation", old_testament)
    return annotating.annotate(transcript, options, None if model is None else Path(model), progress)


def _layers(names: Collection[str]) -> frozenset[Layer]:
    listed = [
        name for each in ([names] if isinstance(names, str) else names) for name in each.replace(",", " ").split()
    ]
    if unknown := [name for name in listed if name not in tuple(Layer)]:
        raise InputError(f"There is no layer “{unknown[0]}”. Choose from {', '.join(Layer)}.")
    return frozenset(map(Layer, listed + [Layer.IDENTITIES] * (Layer.ENTITIES in listed)))


def export(annotation: Annotation, form: str, *, name: str = "text", width: int = 100) -> str:
    """An annotation as `sgml`, `pipes`, `conllu`, `tei`, `json` or an `interlinear` view of this width."""
    return annotations.write(annotation, form, name=name, width=width)


def emend(
    text: str | Document,
    *,
    costs: PathName | Sequence[PathName] = "learned",
    top: int = 5,
    threshold: float = TIERS["faint"],
    error_rate: float = USUAL_RATE,
    every_word: bool = False,
    corpus: Corpus | PathName | bool = True,
    language: str | None = None,
    model: PathName | None = None,
    progress: Progress | None = None,
) -> Emendation:
    """Flag each word whose probability of being miscopied is at least `threshold`, and give its `top` corrections.

    `costs` is a name or a table's file, or several tables to merge. `error_rate` is the share of words expected
    to be wrong. `every_word` rescores them all, and not only those that the screen suspects.
    """
    if not 0 < error_rate <= 0.5:
        raise InputError("Give the error rate as a share above 0 and at most 0.5, such as 0.005 for one word in 200.")
    if top < 1 or not 0 <= threshold <= 1:
        raise InputError("Ask for at least one correction, and give a threshold from 0 to 1.")
    document = parse(text, language=language)
    chosen = cost_choice.chosen([costs] if isinstance(costs, str | PathLike) else costs, document.languages)
    options = emending.Options(chosen, top, every_word, error_rate, threshold, chosen_corpus(corpus))
    return emending.emend(document, options, None if model is None else Path(model), progress)


def learn_costs(pairs: str, *, model: PathName | None = None) -> str:
    """A table of costs, from a list of miscopied words with the columns `intended`, `written` and, if wanted, `count`.

    Both are CSV text.
    """
    alphabet = cost_tables.language_of_table(pairs)
    slips = cost_tables.read_slips(pairs)
    rules = learn_rules(slips, load_model(alphabet, None if model is None else Path(model)).lexicon)
    if not rules:
        raise InputError("These pairs teach nothing. Give words whose letters differ, and not only their accents.")
    return cost_tables.write_rules(rules)
