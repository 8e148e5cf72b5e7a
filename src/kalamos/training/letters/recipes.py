"""The settings with which the shipped networks were trained, and the damage that has been added since."""

from dataclasses import dataclass

from kalamos.training.letters.rows import Damage


@dataclass(frozen=True)
class Recipe:
    language: str
    width: int
    layers: int
    steps: int
    rows: int
    """In a batch, each of `length` tokens."""
    rate: float
    decay: float
    dropout: float
    damage: Damage
    length: int = 640


RECIPES = {
    "greek": Recipe("grc", 512, 9, 18_945, 128, 2e-3, 0.05, 0, Damage(read_on=0.25, slips=0.3, whole_words=0.25)),
    # The shipped one began from the Greek network.
    "coptic": Recipe("cop", 512, 9, 8841, 48, 2e-3, 0.3, 0.1, Damage(0.1, 0.15, 0.1, respelled=0.15)),
    # The annotator's encoder.
    "coptic-small": Recipe("cop", 256, 6, 5241, 48, 3e-3, 0.1, 0.05, Damage(0.15, 0.15, 0.1, respelled=0.15)),
}
