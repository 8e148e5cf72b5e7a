"""Users' files, in and out."""

import errno
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from kalamos.text.errors import InputError

LARGEST_FILE = 50_000_000
TEXT_SUFFIXES = (".txt", ".xml", ".tei", ".docx")
_ZIP = b"PK\3\4"


class TooLargeError(InputError):
    """A file or a text that is over the limit."""


class DiskFullError(InputError):
    """There is no room for this file, and so none for the next."""


def check_size(size: int, what: str) -> None:
    if size > LARGEST_FILE:
        raise TooLargeError(f"{what} is over the limit of {LARGEST_FILE // 10**6} MB. Split it into smaller files.")


def shown(name: str | Path) -> str:
    """A name on disk may have bytes that are no characters."""
    return str(name).encode(errors="backslashreplace").decode()


def texts_in(folder: Path, suffixes: Collection[str] | None = TEXT_SUFFIXES, skipped: Path | None = None) -> list[Path]:
    """The files in a folder and below it, in order, without hidden ones and Word's locks. No `suffixes` takes all."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot look into {error.filename}: {error.strerror}. Name the other folders.") from error

    found, left_out = [], skipped and skipped.resolve()
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if name[0] != "." and Path(parent, name).resolve() != left_out]
        found += [Path(parent, name) for name in names if not name.startswith((".", "~$"))]
    return sorted(path for path in found if (not suffixes or path.suffix.lower() in suffixes) and path.is_file())


def _limited(stream: BinaryIO) -> bytes:
    data = stream.read(LARGEST_FILE + 1)
    check_size(len(data), "The file")
    return data


def read_bytes(path: Path | None) -> bytes:
    """Without a path, standard input."""
    try:
        if path is None:
            return _limited(sys.stdin.buffer) if sys.stdin else b""
        with path.open("rb") as file:
            return _limited(file)
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the name of the file.") from error


def decoded(data: bytes) -> str | bytes:
    """A Word document stays bytes. A text keeps its line ends and byte-order mark, to be written back as it was."""
    try:
        return data if data.startswith(_ZIP) else data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"line {line}: this is not UTF-8 text. Save the file as .docx, or as plain text encoded as UTF-8."
        ) from error


def read_stream(stream: BinaryIO) -> str | bytes:
    return decoded(_limited(stream))


def read_source(path: Path) -> str | bytes:
    return decoded(read_bytes(path))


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


def encoded(content: str | bytes, begins: Path | None) -> bytes:
    """Content that `begins` a CSV file has a byte-order mark, without which Excel reads it as Latin letters."""
    encoding = "utf-8-sig" if begins and begins.suffix.lower() == ".csv" else "utf-8"
    return content if isinstance(content, bytes) else content.encode(encoding)


@contextmanager
def writing(place: Path | str) -> Iterator[None]:
    """Says what could not be written. A reader who has had enough and closes the pipe is no fault."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError(f"Cannot write {place}: the disk is full. Make room, and run this again.") from error
        raise InputError(f"Cannot write {place}: {error.strerror}. Choose another place.") from error


def write_text(path: Path, text: str | bytes) -> None:
    write_pieces(path, [text.encode() if isinstance(text, str) else text])


def write_pieces(path: Path, pieces: Iterable[bytes]) -> None:
    """A file is replaced whole or not at all. A device or a pipe cannot be, and is only written to."""
    is_stream, real = path.exists() and not path.is_file(), Path(os.path.realpath(path))
    draft = path if is_stream else real.with_name(f".kalamos-{os.getpid()}.part")
    file = None
    try:
        with writing(path):
            file = draft.open("wb")
        # A fault in making the pieces is not one of writing.
        for piece in pieces:
            with writing(path):
                file.write(piece)
        with writing(path):
            file.flush()
            if not is_stream:
                os.fsync(file.fileno())
                file.close()
                draft.replace(real)
    finally:
        with suppress(OSError):
            if file:
                file.close()
        with suppress(OSError):
            if not is_stream:
                draft.unlink()
