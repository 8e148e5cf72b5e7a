"""The editor's own corpus, as the library gives it."""

import os
from collections import Counter
from collections.abc import Iterable
from os import PathLike
from pathlib import Path, PurePath

from kalamos.formats import files, witnesses
from kalamos.home import home
from kalamos.model.threads import Progress
from kalamos.retrieval.results import Added, Failure, Listed, Source
from kalamos.retrieval.store import Snapshot, Store, Writer, checksum_of
from kalamos.text.alphabet import language_of
from kalamos.text.errors import InputError

PathName = str | PathLike[str]
NO_TEXTS = "The corpus has no texts. Add some first, as with: kalamos corpus add FOLDER"


def key_of(path: PathName) -> str:
    """How the corpus knows a file."""
    return files.shown(os.path.realpath(path))


class Corpus:
    """The texts in one file: by default `corpus.sqlite`, in KALAMOS_HOME or the platform's data folder."""

    def __init__(self, path: PathName | None = None) -> None:
        self.path = Path(path or home() / "corpus.sqlite").absolute()
        self._store = Store(self.path)

    def __repr__(self) -> str:
        return f"Corpus({str(self.path)!r})"

    @property
    def revision(self) -> str | None:
        """Changes whenever its texts do. None if it has none."""
        snapshot = self.snapshot()
        return snapshot.revision if snapshot else None

    def snapshot(self) -> Snapshot | None:
        return self._store.snapshot()

    def texts(self) -> list[Listed]:
        return self._store.texts()

    def add(self, *paths: PathName, language: str | None = None, progress: Progress | None = None) -> Added:
        """Files, and the texts in folders. One that has changed replaces its old text, and a bad one stops no other."""
        if language:
            language_of(language)
        found = [
            each
            for path in map(Path, paths)
            for each in (files.texts_in(path, witnesses.SUFFIXES) if path.is_dir() else [path])
        ]
        counts, failed = Counter[str](), []
        with self._store.writing() as writer:
            for done, path in enumerate(found, 1):
                try:
                    source = Source(files.shown(path.stem), key_of(path))
                    counts[_put(writer, source, files.read_bytes(path), Path(source.file), language)] += 1
                except InputError as error:
                    failed.append(Failure(files.shown(path), str(error)))
                if progress:
                    progress(done, len(found))
        return _added(counts, failed)

    def add_text(self, name: str, content: str | bytes, *, language: str | None = None) -> Added:
        """A text, or the bytes of a file, that has no place on disk. Another of the same name stays beside it."""
        data = content.encode(errors="replace") if isinstance(content, str) else content
        files.check_size(len(data), "The text")
        name = files.shown(name)
        suffix = PurePath(name).suffix * (PurePath(name).suffix.lower() in witnesses.SUFFIXES)
        source = Source(name.removesuffix(suffix), f"{checksum_of(data):010x}:{name}")
        with self._store.writing() as writer:
            return _added(Counter([_put(writer, source, data, None, language)]), [])

    def remove(self, *names: PathName) -> list[Source]:
        """Each is a text's name, its file, or a folder. If one matches nothing, nothing is removed."""
        sources = [each.source for each in self.texts()]
        chosen = list(dict.fromkeys(each for name in names for each in _meant(os.fspath(name), sources)))
        if chosen:
            with self._store.writing() as writer:
                for each in chosen:
                    writer.remove(each.file)
        return chosen


def _put(writer: Writer, source: Source, data: bytes, path: Path | None, language: str | None) -> str:
    checksum, known = checksum_of(data + (language or "").encode()), writer.checksum(source.file)
    if checksum == known:
        return "unchanged"
    content = files.decoded(data)
    if not (document := witnesses.read(content, PurePath(source.file).suffix, language)):
        writer.remove(source.file)
        return "empty"
    writer.put(witnesses.described(source, content, path), document, checksum)
    return "new" if known is None else "changed"


def _added(counts: Counter[str], failed: Iterable[Failure]) -> Added:
    return Added(counts["new"], counts["changed"], counts["unchanged"], counts["empty"], tuple(failed))


def _meant(name: str, sources: list[Source]) -> list[Source]:
    key = key_of(name) if name else ""
    if found := [each for each in sources if name and (each.file in (name, key) or each.file.startswith(key + os.sep))]:
        return found
    found = [each for each in sources if each.name == name]
    if not found:
        raise InputError(f"The corpus has no text “{files.shown(name)}”. Give a name or a file from its list.")
    if len(found) > 1:
        raise InputError(f"{len(found)} texts are called “{name}”. Give one's file, such as {found[0].file}.")
    return found


def chosen_corpus(corpus: Corpus | PathName | bool) -> Snapshot | None:
    """True is the user's own, and False none."""
    if isinstance(corpus, bool):
        return Corpus().snapshot() if corpus else None
    if not isinstance(corpus, Corpus) and not Path(corpus).is_file():
        raise InputError(f"There is no corpus {files.shown(Path(corpus))}. Give the file that the texts were added to.")
    return (corpus if isinstance(corpus, Corpus) else Corpus(corpus)).snapshot()
