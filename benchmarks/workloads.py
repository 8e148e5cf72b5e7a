"""What speed.py asks of each task: texts of each size from the test sets, and the same options for each interface."""

import random
import re
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from kalamos.evaluation.corpus import kind_of, records
from kalamos.text.alphabet import COPTIC, GREEK, Language

SIZES = {"line": 12, "page": 300, "chapter": 2000, "book": 20_000, "long": 200_000}
WORDS_A_GROUP, PASSAGE = 2.2, 100
READINGS = ["ογοσ", "εται"]


@dataclass(frozen=True)
class Workload:
    options: dict[str, Any] = field(default_factory=dict)
    """For the library and HTTP."""
    arguments: tuple[str, ...] = ("--format", "json")


WORKLOADS = {
    "restore": Workload(),
    "rank": Workload({"candidates": READINGS, "gap": 1}, ("--gap", "1", *(f"--candidate={each}" for each in READINGS))),
    "emend": Workload(),
    "divide": Workload(),
    "annotate": Workload(),
    "parallels": Workload(),
    "convert": Workload({"to": "epidoc"}, ("--to", "epidoc")),
}


@cache
def _words(data: Path, language: Language) -> list[str]:
    """Greek literature or Sahidic, in shuffled passages, so that a short text is of the same stuff as a long one."""
    rows = (row for row in records(data, language, "text/test") if kind_of(row) in ("literature", "sahidic"))
    text = " ".join(row.get("text") or " ".join(row["sentences"]) for row in rows)
    words = [word for word in text.split() if not re.search(r"[\[\]{}⟦⟧()<>⟨⟩\dA-Za-z]|\.\S|^\W", word)]
    passages = [words[at : at + PASSAGE] for at in range(0, len(words), PASSAGE)]
    random.Random(0).shuffle(passages)
    return [word for passage in passages for word in passage]


def corpus_texts(data: Path) -> list[str]:
    """Every Greek test document, so that each passage has a parallel to be aligned with."""
    return [row["text"] for row in records(data, GREEK, "text/test")]


def text_for(data: Path, task: str, size: int, number: int = 0) -> str:
    """Each `number` gives another text. The test sets have 130,000 Greek and 22,000 Sahidic words, and then repeat."""
    count = round(size / WORDS_A_GROUP) if task == "annotate" else size
    start = number * max(count, PASSAGE)
    words = list(islice(cycle(_words(data, COPTIC if task == "annotate" else GREEK)), start, start + count))
    if task in ("restore", "rank", "convert"):
        # A page is badly damaged, and a book lightly.
        step = 20 if size <= SIZES["page"] else 1000
        words = [f"{word[:2]}[....]{word[6:]}" if at % step == 5 else word for at, word in enumerate(words)]
    lines = "\n".join(" ".join(words[at : at + 10]) for at in range(0, len(words), 10))
    return re.sub(r"\W", "", lines).replace("ς", "σ") if task == "divide" else lines
