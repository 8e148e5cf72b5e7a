"""The files that a task reads besides its text. A result depends on them, and a cluster's workers need copies."""

from dataclasses import dataclass
from pathlib import Path

from kalamos.corpus import Corpus
from kalamos.model.folder import MODEL_FILES, REMEDY, SHIPPED, hash_of
from kalamos.retrieval.store import Store
from kalamos.text.errors import ModelError

_SETTINGS = ("model.json", "annotator.json")


@dataclass(frozen=True)
class Need:
    """One file."""

    path: Path

    @property
    def name(self) -> str:
        """That of a copy."""
        return self.path.name

    def files(self) -> dict[str, Path]:
        """By their names in a copy."""
        return {self.name: self.path}

    def contents(self) -> dict[str, bytes]:
        return {name: path.read_bytes() for name, path in self.files().items()}

    def stamp(self) -> str:
        """Changes whenever the contents do."""
        return hash_of(self.files())


class ModelFolder(Need):
    @property
    def name(self) -> str:
        return "model"

    def files(self) -> dict[str, Path]:
        """Only what the models read, and no checkpoint or result that lies beside them."""
        places = (self.path / code / part for code in ("", "cop", "grc") for part in ("", "annotator"))
        folders = [place for place in places if any((place / name).is_file() for name in _SETTINGS)]
        if not folders:
            raise ModelError(f"There is no model in {self.path}. {REMEDY}")
        paths = (path for folder in folders for path in folder.iterdir() if path.suffix in MODEL_FILES)
        return {f"{self.name}/{path.relative_to(self.path).as_posix()}": path for path in paths}


class CorpusFile(Need):
    def contents(self) -> dict[str, bytes]:
        """The file alone would lack what is still in its log."""
        with Store(self.path).connected() as connection:
            return {self.name: connection.serialize()}

    def stamp(self) -> str:
        return str(Corpus(self.path).revision)


SHIPPED_MODELS = ModelFolder(SHIPPED)
