"""Reads the data folder: `coptic/` and `greek/`, each with texts and lacunae as compressed JSON lines."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kalamos.formats import leiden
from kalamos.text.alphabet import Language
from kalamos.text.document import Document
from kalamos.text.errors import InputError

Record = dict[str, Any]


def records(data: Path, language: Language, name: str) -> Iterator[Record]:
    path = data / language.name.lower() / f"{name}.jsonl.xz"
    if not path.is_file():
        raise InputError(f"{path} is missing. Give the data folder that holds coptic/ and greek/.")
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def kind_of(record: Record) -> str:
    """A Greek text's genre, or a Coptic text's dialect."""
    return str(record.get("genre") or record["dialect"])


def documents(record: Record, language: Language) -> list[Document]:
    """A text as one document or, if it has a faulty bracket, those of its sentences that can be read."""
    parts = record.get("sentences") or record["text"].split("\n")
    return _readable([" ".join(parts)], language) or _readable(parts, language)


def _readable(texts: list[str], language: Language) -> list[Document]:
    found = []
    for text in texts:
        try:
            found.append(leiden.read(text, language))
        except InputError:
            continue
    return found
