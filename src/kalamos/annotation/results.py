"""What `annotate` returns."""

from dataclasses import dataclass, field
from typing import Any

from kalamos.model.network import Floats
from kalamos.text.analysis import Layer, Sentence, Word
from kalamos.text.transcript import Transcript


@dataclass(frozen=True)
class Annotation:
    version: str
    model: str
    model_hash: str
    settings: dict[str, Any]
    dialect: str
    """That of most of the words. Each sentence has its own."""
    layers: tuple[Layer, ...]
    sentences: list[Sentence]
    transcript: Transcript = field(repr=False, metadata={"reported": False})
    certainty: Floats = field(repr=False, compare=False, metadata={"reported": False})
    """(words, aspects): how sure the network is, before calibration."""

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]
