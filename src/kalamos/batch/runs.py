"""Takes many inputs to their results: a file for each in a folder, or one stream of all."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kalamos.batch.inputs import Input
from kalamos.batch.ledger import Ledger
from kalamos.batch.task import Failure, Result, Source
from kalamos.batch.workers import Outcome, Workers, outcomes
from kalamos.formats import files
from kalamos.model.threads import Progress
from kalamos.text.errors import InputError


@dataclass
class Run:
    inputs: Sequence[Input]
    workers: Workers
    tell: Callable[[str], None]
    progress: Progress
    counts: Counter[str] = field(default_factory=Counter)
    """How many inputs are `done`, were `skipped` as finished, or have `failed`."""

    def into_folder(self, ledger: Ledger, places: Sequence[Path]) -> None:
        def unfinished() -> Iterator[tuple[tuple[int, str], Source | Failure]]:
            # The longest first, so that no core is left alone with one at the end.
            for number in sorted(range(len(places)), key=lambda number: -_size(self.inputs[number].path)):
                try:
                    key = ledger.key(source := self.inputs[number].read())
                    if ledger.is_finished(places[number], key):
                        self._count("skipped")
                    else:
                        yield (number, key), source
                except (InputError, OSError) as error:
                    yield (number, ""), Failure(str(error))

        for (number, key), outcome in outcomes(self.workers, unfinished()):
            if isinstance(outcome, Result):
                try:
                    ledger.write(places[number], key, outcome.content)
                except files.DiskFullError:
                    raise
                except (InputError, OSError) as error:
                    outcome = Failure(str(error))
            self._report(number, outcome)

    def in_order(self) -> Iterator[tuple[str | None, str]]:
        """The name and the result of each input that has one."""

        def read(given: Input) -> Source | Failure:
            try:
                return given.read()
            except InputError as error:
                return Failure(str(error))

        early, due = dict[int, Outcome](), 0
        for number, outcome in outcomes(self.workers, enumerate(map(read, self.inputs))):
            early[number] = outcome
            while ready := early.pop(due, None):
                if isinstance(ready, Result):
                    yield self.inputs[due].name, str(ready.content)
                self._report(due, ready)
                due += 1

    def _report(self, number: int, outcome: Outcome) -> None:
        if isinstance(outcome, Failure):
            self.tell(f"kalamos: {self.inputs[number].name or 'Standard input'}: {outcome.cause}")
        else:
            for note in outcome.notes:
                self.tell(note)
        self._count("failed" if isinstance(outcome, Failure) else "done")

    def _count(self, kind: str) -> None:
        self.counts[kind] += 1
        self.progress(self.counts.total(), len(self.inputs))


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
