"""A document with the editor's settings, made ready to be restored."""

from collections import OrderedDict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from threading import Lock
from typing import Any, get_args

from kalamos.model.folder import load_model
from kalamos.model.threads import cores
from kalamos.restoration.fills import Fill
from kalamos.restoration.holes import Hole, Place, find_places
from kalamos.restoration.page import Edges, Page, letter_widths
from kalamos.restoration.passages import Passage
from kalamos.restoration.report import Answer, answer
from kalamos.restoration.row import Row
from kalamos.retrieval.search import Search
from kalamos.retrieval.store import Snapshot
from kalamos.text import sacred
from kalamos.text.document import Document, State, Trace
from kalamos.text.errors import InputError
from kalamos.text.metre import METRES, VERSE

# Each thread needs about 60 MB, and each gap that is kept open about 40.
MOST_THREADS, KEPT_OPEN = 6, 3


@dataclass(frozen=True)
class Settings:
    hidden: State = State(0)  # noqa: RUF009
    traces: Mapping[int, Sequence[Trace]] = field(default_factory=dict)
    metre: str | None = None
    widths: Mapping[str, float] = field(default_factory=dict)
    line_length: float | None = None
    edges: Edges = "auto"
    folder: Path | None = None
    corpus: Snapshot | None = None

    def __post_init__(self) -> None:
        if self.metre not in (None, VERSE, *METRES):
            raise InputError(f"There is no metre “{self.metre}”. Choose from {', '.join(METRES)} and {VERSE}.")
        if self.edges not in get_args(Edges):
            raise InputError(f"Edges cannot be “{self.edges}”. Choose from {', '.join(get_args(Edges))}.")
        if self.line_length is not None and not 2 <= self.line_length <= 1000:
            raise InputError("Give the length of a line as 2 to 1,000 letters.")

    def recorded(self) -> dict[str, Any]:
        """All that bears on a figure, besides the text and the model."""
        return {
            "review": State.RESTORED in self.hidden,
            "reconsider": State.DOUBTFUL in self.hidden,
            "traces": [{"gap": number, **asdict(each)} for number, given in self.traces.items() for each in given],
            "metre": self.metre,
            "widths": dict(self.widths),
            "line_length": self.line_length,
            "edges": self.edges,
            "corpus": self.corpus and self.corpus.revision,
        }


class Question:
    def __init__(self, document: Document, settings: Settings) -> None:
        self.document, contractions = sacred.in_full(document)
        self.settings = settings
        self.page = Page(self.document, letter_widths(settings.widths), settings.line_length, settings.edges)
        self.places = find_places(self.document, settings.hidden, settings.traces, self.page)
        for number in settings.traces:
            self.place(number)
        corpus, languages = settings.corpus, {place.language for place in self.places}
        self.searches = {language: Search(corpus, document, language) for language in languages} if corpus else {}
        self.row = Row(self.document, self.places, self.page, contractions, settings.metre, self.searches)
        self._open: tuple[int, Passage] | None = None
        self._lock = Lock()

    def place(self, number: int) -> Place:
        if not self.places:
            raise InputError("The text has no gap. Mark the hole with one dot for each lost letter, as in [....].")
        if not 1 <= number <= len(self.places):
            count = len(self.places)
            raise InputError(f"There is no gap {number}. The gaps of this text are numbered from 1 to {count}.")
        return self.places[number - 1]

    def answer_one(self, number: int, top: int, readings: tuple[Fill, ...] | None = None) -> Answer:
        """The gap stays open, so that a further reading costs only its own letters."""
        with self._lock:
            if not self._open or self._open[0] != number:
                self._open = number, replace(next(self.row.passages({number})), memory={})
            passage = self._open[1]
            if readings is not None:
                place = replace(self.place(number), readings=readings)
                holes = [Hole(tuple(place if p.number == number else p for p in s.hole.places)) for s in passage.sites]
                sites = (replace(site, hole=hole) for site, hole in zip(passage.sites, holes, strict=True))
                passage = replace(passage, sites=tuple(sites))
            found = answer(passage, load_model(passage.conventions.language, self.settings.folder), top)
        return next(each for each in found if each.place.number == number)

    def answers(self, wanted: Collection[int], top: int) -> Iterator[Answer]:
        """In the order of the text. Passages run side by side, and only a few are in memory at a time."""
        threads = min(MOST_THREADS, cores())
        pending: deque[Future[list[Answer]]] = deque()
        pool = ThreadPoolExecutor(threads)
        try:
            for passage in self.row.passages(wanted):
                model = load_model(passage.conventions.language, self.settings.folder)
                pending.append(pool.submit(answer, passage, model, top))
                if len(pending) > 2 * threads:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


_recent: OrderedDict[tuple[object, ...], Question] = OrderedDict()
_recent_lock = Lock()


def ask(document: Document, settings: Settings) -> Question:
    """The same question again, if it is one of the last few."""
    key = (document.typed, document.form, document.path, document.script.tobytes(), repr(settings))
    with _recent_lock:
        question = _recent.pop(key, None)
    question = question or Question(document, settings)
    with _recent_lock:
        _recent[key] = question
        while len(_recent) > KEPT_OPEN:
            _recent.popitem(last=False)
    return question
