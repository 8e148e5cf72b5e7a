"""Takes a command from its inputs to its output, for one text or for many."""

import shutil
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from kalamos import api
from kalamos.batch import inputs
from kalamos.batch.joining import JOINED_FORMATS, joined
from kalamos.batch.ledger import Ledger
from kalamos.batch.needs import CorpusFile, ModelFolder
from kalamos.batch.runs import Run
from kalamos.batch.task import Failure, Result, Source, Task
from kalamos.batch.workers import Workers, outcomes
from kalamos.cli import common
from kalamos.corpus import chosen_corpus
from kalamos.formats import files
from kalamos.model.sessions import use_device
from kalamos.model.threads import cores, use_cores
from kalamos.text.document import Document
from kalamos.text.errors import InputError


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"


def paths_argument(formats: str) -> Any:
    """A file that cannot be read is reported in its turn, and so does not stop the others."""
    return typer.Argument(metavar="[FILE | FOLDER]...", help=formats, readable=False)


PathsArgument = Annotated[list[Path] | None, paths_argument(common.FILE_HELP)]
OutputOption = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="PATH", help="Write to this file, or each result into this folder."),
]
JobsOption = Annotated[int | None, typer.Option("--jobs", "-j", min=1, help="How many cores to use. By default, all.")]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the texts to the Dask cluster of this scheduler.")
]
DeviceOption = Annotated[Device, typer.Option(help="cuda needs an NVIDIA GPU and onnxruntime-gpu.")]
# Of the results in a folder. Any other format is plain text, and `source` keeps the suffix of its file.
_SUFFIXES = {
    **{form: f".{form}" for form in ("json", "csv", "conllu", "pipes", "docx")},
    **dict.fromkeys(("epidoc", "scriptorium", "tei"), ".xml"),
    "sgml": ".tt",
    "source": None,
}


def corpus_for(path: Path | None, without: bool = False) -> CorpusFile | Literal[False]:
    """It is settled here, so that a worker on another machine never takes a corpus of its own."""
    if path and without:
        raise InputError("Give either --corpus or --no-corpus, not both.")
    snapshot = chosen_corpus(path or not without)
    return CorpusFile(snapshot.store.path) if snapshot else False


@dataclass(frozen=True)
class View:
    """How a result is to look. It goes with the task, since a worker has a terminal of its own or none."""

    form: str
    suffix: str | None
    """That of the output file. It is empty for standard output, and None in a folder, where it follows the format."""
    colour: bool
    width: int

    def parse(self, source: Source, reading: common.Reading) -> Document:
        """Whether the editor's own format suits the output is known before the long work begins."""
        document = api.parse(source.content, **reading)
        if self.form == "source":
            self.check(document.form)
        return replace(document, path=source.path)

    def check(self, form: str) -> None:
        """A file's name must not promise a format that it lacks."""
        if self.suffix is None:
            return
        if form == "docx" and self.suffix != ".docx":
            raise InputError("A Word document needs a file. Give --output a name that ends in .docx.")
        if (self.suffix == ".docx" and form != "docx") or (
            self.suffix == ".xml" and form not in ("epidoc", "scriptorium", "tei", "sgml")
        ):
            raise InputError(
                f"The output is {form}, and not a {self.suffix} file. Give it another name, or convert the text first."
            )


class Request:
    """What a command is to read, where its results go, and who does the work."""

    def __init__(
        self,
        paths: Sequence[Path] | None,
        text: str | None,
        output: str | None,
        jobs: int | None = None,
        scheduler: str | None = None,
        device: str = Device.CPU,
    ) -> None:
        if text is not None and paths:
            raise InputError("Give either files or --text, not both.")
        if text is None and not paths and sys.stdin and sys.stdin.isatty():
            raise InputError('No text was given. Name a file, or use --text "…".')
        self._paths, self._text = paths or [inputs.STANDARD_INPUT], text
        self._jobs, self._scheduler, self._device = jobs, scheduler, str(device)
        self.several = len(self._paths) > 1 or self._paths[0].is_dir()
        place = Path(output) if output else None
        is_folder = place and (str(output).endswith(("/", "\\")) or place.is_dir())
        is_folder = is_folder or (place and self.several and not place.suffix and not place.exists())
        self.file, self.folder = None if is_folder else place, place if is_folder else None
        self.suffix = self.file.suffix.lower() if self.file else ""

    def run(
        self,
        work: Callable[..., Result],
        form: str,
        *,
        suffixes: Collection[str] = files.TEXT_SUFFIXES,
        width: int = 110,
        **options: Any,
    ) -> None:
        """Call `work` with each source, a `Progress`, the `View` and the options. `width` is that of a file."""
        on_screen = not self.file and not self.folder and bool(sys.stdout and sys.stdout.isatty())
        width = width if self.folder else shutil.get_terminal_size((width, 0)).columns or width
        view = View(str(form), None if self.folder else self.suffix, on_screen, width)
        if form != "source":
            view.check(form)
        if options.get("model"):
            options["model"] = ModelFolder(options["model"])
        task = Task(work, view.form, options | {"view": view}, self._device)
        paths = inputs.found(self._paths, suffixes, self.folder)
        if self.file:
            files.check_writable(self.file, [*paths, *(need.path for need in task.needs)], word=True)
        if not self._scheduler:
            use_device(self._device)
            use_cores(self._jobs)
        if self.folder:
            self._into_folder(task, paths, self.folder)
        elif self.several:
            self._into_one(task, paths, on_screen)
        else:
            self._alone(task, next(inputs.titled(paths, distinct=False)))

    def _alone(self, task: Task, given: inputs.Input) -> None:
        with common.naming(given.name), common.progress_bar(given.name or "Working") as progress:
            typed = self._text
            source = given.read() if typed is None else Source(None, typed.encode(errors="surrogatepass"))
            if self._scheduler:
                with self._workers(task, 1) as workers:
                    [(_, result)] = outcomes(workers, [(None, source)])
                if isinstance(result, Failure):
                    raise InputError(result.cause)
            else:
                result = task.run(source, progress)
        # A file comes back to the byte. Anything else ends its last line.
        content = result.content
        if not given.name and isinstance(content, str) and content and not content.endswith(("\n", "\r")):
            content += "\n"
        common.deliver(content, self.file)
        for note in result.notes:
            common.tell(note)

    def _into_folder(self, task: Task, paths: Sequence[Path], folder: Path) -> None:
        if inputs.STANDARD_INPUT in paths:
            raise InputError(f"{folder} is a folder, and this text has no name. Give --output the name of a file.")
        places = inputs.targets(self._paths, paths, folder, _SUFFIXES.get(task.form, ".txt"))
        ledger = Ledger(folder, task)
        with files.writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        with self._run(task, list(inputs.titled(paths, distinct=False)), bar=True) as run:
            run.into_folder(ledger, places)
            counts = run.counts
            common.tell(
                f"{folder}: {counts['done']} written, {counts['skipped']} already finished, {counts['failed']} failed."
            )

    def _into_one(self, task: Task, paths: Sequence[Path], on_screen: bool) -> None:
        if task.form not in JOINED_FORMATS:
            raise InputError(
                "In this format each text needs a file of its own. Give --output a folder, as in results/."
            )
        with self._run(task, list(inputs.titled(paths, distinct=True)), bar=not on_screen) as run:
            pieces = joined(task.form, run.in_order(), colour=on_screen)
            # If every text fails, an earlier output stays.
            if (first := next(pieces, None)) is not None:
                common.deliver_pieces(chain([first], pieces), self.file)
            if run.counts["failed"]:
                common.tell(f"{run.counts['failed']} of {len(paths)} files failed.")

    @contextmanager
    def _run(self, task: Task, given: Sequence[inputs.Input], *, bar: bool) -> Iterator[Run]:
        for need in task.needs:
            need.files()  # a model that is missing is said once, and not for each file
        with self._workers(task, len(given)) as workers, common.progress_bar("Files", shown=bar) as progress:
            progress(0, len(given))
            yield (run := Run(given, workers, common.tell, progress))
        if run.counts["failed"]:
            raise typer.Exit(2)

    def _workers(self, task: Task, sources: int) -> AbstractContextManager[Workers]:
        if self._scheduler:
            common.require("cluster", "distributed")
            from kalamos.batch.cluster import cluster_workers

            return cluster_workers(task, self._scheduler, common.tell)
        from kalamos.batch.local import local_workers

        return local_workers(task, cores(), sources)
