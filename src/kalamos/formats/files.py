"""Users' files, in and out."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from kalamos.text.errors import InputError

LARGEST_FILE = 50_000_000
_ZIP = b"PK\3\4"


class TooLargeError(InputError):
    """A file or a text that is over the limit."""


def check_size(size: int, what: str) -> None:
    if size > LARGEST_FILE:
        raise TooLargeError(f"{what} is over the limit of {LARGEST_FILE // 10**6} MB. Split it into smaller files.")


def read_stream(stream: BinaryIO) -> str | bytes:
    """A Word document stays bytes. A text keeps its line ends and byte-order mark, to be written back as it was."""
    data = stream.read(LARGEST_FILE + 1)
    check_size(len(data), "The file")
    try:
        return data if data.startswith(_ZIP) else data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line}: this is not UTF-8 text. Save the file as .docx, or as plain text encoded as UTF-8."
        ) from error


def read_source(path: Path) -> str | bytes:
    try:
        with path.open("rb") as file:
            return read_stream(file)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the name of the file.") from error


def read_text(path: Path) -> str:
    if isinstance(source := read_source(path), bytes):
        raise InputError("This is not a text file. Save it as plain text, encoded as UTF-8.")
    return source


def check_writable(path: Path, inputs: Iterable[Path], *, word: bool = False) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}. Give the name of a file in a folder that exists.")
    if path.suffix.lower() in (".doc", ".odt", ".pdf", ".xls", ".xlsx", *[".docx"] * (not word)):
        raise InputError(f"Kalamos cannot write a {path.suffix} file. Give a name that ends in .txt or .json.")
    if path.exists() and any(each.exists() and each.samefile(path) for each in inputs):
        raise InputError(f"{path} is an input, and Kalamos never overwrites one. Give the output another name.")


def write_text(path: Path, text: str | bytes) -> None:
    """The file is replaced whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(text.encode() if isinstance(text, str) else text)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        if draft.exists():
            draft.unlink()
