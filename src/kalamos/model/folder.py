"""A model folder: the network, the counted tables and the calibration of one language."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from kalamos.model.abbreviations import Abbreviations
from kalamos.model.fingerprints import Fingerprints
from kalamos.model.lexicon import Lexicon
from kalamos.model.network import Network
from kalamos.model.ngrams import Ngrams
from kalamos.text.alphabet import Language
from kalamos.text.errors import KalamosError, ModelError
from kalamos.text.metre import VERSE

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "weights"
MODEL_FILES = (".csv", ".json", ".npy", ".npz", ".onnx")
REMEDY = "Give a whole model folder, or leave the model unset to use the one that comes with Kalamos."

T = TypeVar("T")
# Weights by register, by the way that a hole is searched, and by name.
Calibration = dict[str, dict[str, dict[str, float]]]


@dataclass(frozen=True)
class Register:
    """A kind of text, such as documents or literature, with n-grams and a calibration of its own."""

    name: str
    forward: Ngrams
    backward: Ngrams
    calibration: dict[str, dict[str, float]]


class Folder:
    """Each file is loaded when it is first needed."""

    name: str

    def __init__(self, folder: Path, language: Language) -> None:
        self.folder, self.language = folder, language
        self._loaded: dict[str, Any] = {}
        self._locks: dict[str, Lock] = {}

    def read_settings(self, path: Path) -> dict[str, Any]:
        settings: dict[str, Any] = json.loads(path.read_bytes())
        if settings["format"] != FORMAT:
            raise ModelError(
                f"{path} has format {settings['format']}, and this Kalamos reads {FORMAT}. Upgrade Kalamos."
            )
        return settings

    def load(self, name: str, loader: Callable[[Path], T]) -> T:
        with self._locks.setdefault(name, Lock()):
            if name not in self._loaded:
                path = self.folder / name
                if not path.is_file():
                    raise ModelError(f"No {self.language.name} model: {path} is missing. {self._remedy}")
                try:
                    self._loaded[name] = loader(path)
                except (KalamosError, MemoryError):
                    raise
                except Exception as error:  # ONNX Runtime's errors have no narrower base
                    raise ModelError(f"The model file {path} is damaged. {self._remedy}") from error
            loaded: T = self._loaded[name]
            return loaded

    @cached_property
    def hash(self) -> str:
        """Of the names and contents of the folder's files, as they are on disk."""
        return hash_of({path.name: path for path in self.folder.iterdir() if path.suffix in MODEL_FILES})[:16]

    @property
    def _remedy(self) -> str:
        return "Install Kalamos again." if self.folder.is_relative_to(SHIPPED) else REMEDY


def hash_of(files: Mapping[str, Path]) -> str:
    """Of these names, and the contents of their files."""
    whole = hashlib.sha256()
    for name, path in sorted(files.items()):
        with path.open("rb") as file:
            whole.update(name.encode(errors="surrogatepass") + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def names_and_hashes(models: Sequence[Folder]) -> tuple[str, str]:
    """What a result records of the models that made it."""
    return ", ".join(model.name for model in models), ", ".join(model.hash for model in models)


class Model(Folder):
    def __init__(self, folder: Path, language: Language) -> None:
        super().__init__(folder, language)
        self.name, self.calibrations = self.load("model.json", self._settings)

    def _settings(self, path: Path) -> tuple[str, Calibration]:
        settings = self.read_settings(path)
        if settings["language"] != self.language.code:
            raise ModelError(f"The model in {self.folder} is not for {self.language.name}. {REMEDY}")
        return settings["name"], settings["calibration"]

    @property
    def network(self) -> Network:
        return self.load("network.onnx", Network)

    @property
    def lexicon(self) -> Lexicon:
        return self.load("words.npz", lambda path: Lexicon(path, self.language))

    @property
    def abbreviations(self) -> Abbreviations:
        return self.load("abbreviations.npz", Abbreviations)

    @property
    def fingerprints(self) -> Fingerprints:
        return self.load("fingerprints.npy", Fingerprints)

    @property
    def names(self) -> dict[str, str]:
        """Whether each listed word is a `name` or a `numeral`."""
        return self.load("names.json", lambda path: dict(json.loads(path.read_bytes())))

    @property
    def registers(self) -> list[Register]:
        return [self._register(name, each) for name, each in self.calibrations.items()]

    @property
    def verse(self) -> list[Register]:
        """The n-grams of the poets, if the model has them. They go with the calibration of literature."""
        has_them = (self.folder / f"{VERSE}-forward.npy").exists()
        return [self._register(VERSE, self.calibrations.get("literature", {}))] if has_them else []

    def _register(self, name: str, calibration: dict[str, dict[str, float]]) -> Register:
        forward, backward = (self.load(f"{name}-{way}.npy", Ngrams) for way in ("forward", "backward"))
        return Register(name, forward, backward, calibration)


def load_model(language: Language, folder: Path | None = None) -> Model:
    """`folder` holds one model, or one for each language in subfolders named `cop` and `grc`."""
    folder = folder or SHIPPED
    if not folder.is_dir():
        raise ModelError(f"There is no model folder {folder}. {REMEDY}")
    return _open((folder if (folder / "model.json").exists() else folder / language.code).absolute(), language)


_open = lru_cache(maxsize=4)(Model)


def write_settings(folder: Path, language: Language, name: str, calibration: Calibration) -> None:
    settings = {"format": FORMAT, "language": language.code, "name": name, "calibration": calibration}
    (folder / "model.json").write_text(json.dumps(settings, indent=1) + "\n", encoding="utf-8")
    _open.cache_clear()
