"""The annotator's model folder: two graphs that make up one network, its labels, counts and calibration."""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kalamos.annotation.labels import Labels
from kalamos.annotation.lexicon import Lexicon
from kalamos.annotation.sequences import GroupModel
from kalamos.model.folder import FORMAT, REMEDY, SHIPPED, Folder
from kalamos.model.network import Floats
from kalamos.model.sessions import open_session
from kalamos.text.alphabet import COPTIC
from kalamos.text.errors import ModelError

SETTINGS, ENCODER, WORDS, LEXICON = "annotator.json", "encoder.onnx", "words.onnx", "lexicon.json"


def groups_file(dialect: str) -> str:
    return f"{dialect}-groups.json"


@dataclass(frozen=True)
class Settings:
    name: str
    labels: Labels
    calibration: dict[str, list[float]]
    """For each kind of decision, the slope and intercept that turn the network's log odds into true ones."""


@dataclass(frozen=True)
class WordScores:
    tags: Floats
    """(words, labels): the logits of WORD_LAYERS, side by side."""
    pointers: Floats
    """(3, words, words)."""
    dependent: Floats
    governor: Floats

    def relations(self, words: slice, heads: NDArray[np.integer]) -> Floats:
        """Logits (words, relations), given the head of each word."""
        factors = self.dependent[words].reshape(len(heads), -1, self.governor.shape[1])
        logits: Floats = (factors @ self.governor[words][heads, :, None])[:, :, 0]
        return logits


class Annotator(Folder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, COPTIC)
        self.settings = self.load(SETTINGS, self._settings)
        self.name, self.labels = self.settings.name, self.settings.labels

    def _settings(self, path: Path) -> Settings:
        settings = self.read_settings(path)
        return Settings(settings["name"], Labels(**settings["labels"]), settings["calibration"])

    @property
    def lexicon(self) -> Lexicon:
        return self.load(LEXICON, lambda path: Lexicon(**json.loads(path.read_bytes())))

    def group_model(self, dialect: str) -> GroupModel:
        return self.load(groups_file(dialect), lambda path: GroupModel(**json.loads(path.read_bytes())))

    def encode(self, tokens: NDArray[np.int64], kept: slice) -> list[Floats]:
        """The vectors and the logits of the kept signs of one window, (4, signs)."""
        places = np.arange(tokens.shape[1])
        inputs = {"tokens": np.vstack([tokens, places]), "asked": places[kept]}
        outputs: list[Floats] = self.load(ENCODER, open_session).run(None, inputs)
        return outputs

    def score_words(self, vectors: Floats, starts: NDArray[np.int64], facts: NDArray[np.int64]) -> WordScores:
        inputs = {"vectors": vectors, "starts": starts, "facts": facts}
        return WordScores(*(each[0] for each in self.load(WORDS, open_session).run(None, inputs)))


def load_annotator(folder: Path | None = None) -> Annotator:
    """`folder` holds the annotator itself, or has it in `annotator` or in `cop/annotator`."""
    folder = folder or SHIPPED
    for place in (folder, folder / "annotator", folder / "cop" / "annotator"):
        if (place / SETTINGS).exists():
            return _open(place.absolute())
    raise ModelError(f"There is no annotator in {folder}. {REMEDY}")


_open = lru_cache(maxsize=2)(Annotator)


def write_settings(folder: Path, settings: Settings) -> None:
    text = json.dumps({"format": FORMAT, **asdict(settings)}, ensure_ascii=False)
    (folder / SETTINGS).write_text(text + "\n", encoding="utf-8")
    _open.cache_clear()
