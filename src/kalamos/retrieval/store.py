"""The corpus on disk: SQLite, with its full-text index over the keys of each piece."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from kalamos.retrieval.identity import digest_of
from kalamos.retrieval.keys import keys
from kalamos.retrieval.results import Listed, Source
from kalamos.retrieval.wording import PIECE, Letters, Piece, Wording
from kalamos.text.alphabet import FIRST_LETTER, language_of
from kalamos.text.document import Column, Document
from kalamos.text.errors import InputError

FORMAT = 1
APPLICATION = 0x4B4C4D43
# Seconds to wait for another writer.
PATIENCE = 60
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, file TEXT UNIQUE, date TEXT, earliest INTEGER, latest INTEGER,
    origin TEXT, folded_origin TEXT, letters INTEGER, digest BLOB, checksum INTEGER);
CREATE TABLE IF NOT EXISTS pieces (
    id INTEGER PRIMARY KEY AUTOINCREMENT, text INTEGER, language TEXT, letter BLOB, state BLOB, packed BLOB);
CREATE INDEX IF NOT EXISTS pieces_of_text ON pieces (text);
CREATE VIRTUAL TABLE IF NOT EXISTS runs USING fts5(keys, content='', detail=none, columnsize=0, tokenize='ascii');
CREATE TABLE IF NOT EXISTS totals AS SELECT 0 AS texts, 0 AS pieces, 0 AS checksum;
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_SOURCE = "name, file, date, earliest, latest, origin"
_FILTERED = """JOIN pieces ON pieces.id = runs.rowid JOIN texts ON texts.id = text
    AND (:after IS NULL OR coalesce(latest, earliest) >= :after)
    AND (:before IS NULL OR coalesce(earliest, latest) <= :before) AND instr(folded_origin, :origin)"""


@dataclass(frozen=True)
class Filter:
    """Only texts that may be of these years, and whose place of origin has this in its name."""

    after: int | None = None
    before: int | None = None
    origin: str = ""


@dataclass(frozen=True)
class Snapshot:
    """A corpus that is not empty, with what it held when a task began."""

    store: "Store"
    revision: str
    """Two corpora of the same files have the same one."""


def checksum_of(content: bytes) -> int:
    """Short enough for SQLite to add up millions of them."""
    return int.from_bytes(hashlib.sha256(content).digest()[:5])


@dataclass(frozen=True)
class Store:
    path: Path

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        """What is not committed by the end is rolled back."""
        try:
            with closing(sqlite3.connect(self.path, PATIENCE)) as connection:
                self._check(connection)
                connection.execute("PRAGMA mmap_size = 0x10000000")
                yield connection
        except sqlite3.Error as error:
            raise InputError(f"Cannot use the corpus {self.path}: {error}.") from error

    def _check(self, connection: sqlite3.Connection) -> None:
        asked = "SELECT * FROM pragma_application_id, pragma_user_version, (SELECT count(*) FROM sqlite_master)"
        application, version, tables = connection.execute(asked).fetchone()
        if not tables:
            # With a write-ahead log, a search need not wait for texts that are being added.
            connection.executescript(f"PRAGMA journal_mode = WAL; {_TABLES}")
        elif application != APPLICATION:
            raise InputError(f"{self.path} is not a corpus of Kalamos. Name another file.")
        elif version != FORMAT:
            raise InputError(f"{self.path} has format {version}, and this Kalamos reads {FORMAT}. Upgrade Kalamos.")

    def snapshot(self) -> Snapshot | None:
        if not self.path.exists():
            return None
        with self.connected() as connection:
            texts, checksum = connection.execute("SELECT texts, checksum FROM totals").fetchone()
        return Snapshot(self, f"{texts}-{checksum:010x}") if texts else None

    def texts(self) -> list[Listed]:
        if not self.path.exists():
            return []
        with self.connected() as connection:
            rows = connection.execute(f"SELECT {_SOURCE}, letters FROM texts ORDER BY file")
            return [Listed(Source(*source), letters) for *source, letters in rows]

    def having(self, queries: Sequence[tuple[str, int]], only: Filter | None = None) -> list[Column]:
        """For each query, which is keys with spaces between, up to so many of the pieces that have them all."""
        if not queries:
            return []
        join = _FILTERED if only else ""
        asked = f"""SELECT (SELECT group_concat(piece) FROM
            (SELECT runs.rowid AS piece FROM runs {join} WHERE runs MATCH value LIMIT :most)) FROM json_each(:keys)"""
        given = vars(only) | {"origin": only.origin.casefold()} if only else {}
        found: dict[tuple[str, int], Column] = {}
        with self.connected() as connection:
            for most in {most for _, most in queries}:
                own = [query for query in dict.fromkeys(queries) if query[1] == most]
                rows = connection.execute(asked, given | {"most": most, "keys": json.dumps([each for each, _ in own])})
                found |= zip(own, (np.fromstring(row or "", np.int64, sep=",") for (row,) in rows), strict=True)
        return [found[query] for query in queries]

    def pieces(self, numbers: Sequence[int]) -> list[Piece]:
        asked = f"""SELECT pieces.id, digest, language, letter, state, packed, {_SOURCE}
            FROM json_each(?) JOIN pieces ON pieces.id = value JOIN texts ON texts.id = text ORDER BY key"""
        with self.connected() as connection:
            rows = connection.execute(asked, [json.dumps(list(numbers))]).fetchall()
        return [
            Piece(
                number,
                Source(*source),
                digest,
                Wording(language_of(code), np.frombuffer(letter, np.uint8), np.frombuffer(state, np.uint8), packed),
            )
            for number, digest, code, letter, state, packed, *source in rows
        ]

    @contextmanager
    def writing(self) -> Iterator["Writer"]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {self.path.parent}: {error.strerror}.") from error
        with self.connected() as connection:
            # What the editor removes should not stay readable in the file.
            connection.execute("PRAGMA secure_delete = ON")
            yield (writer := Writer(connection))
            writer.finish()


class Writer:
    """Commits only between texts, so that a kill leaves each of them whole or absent."""

    BATCH = 2000

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._changed, self._committed = connection, 0, 0

    def checksum(self, file: str) -> int | None:
        found = self._connection.execute("SELECT checksum FROM texts WHERE file = ?", [file]).fetchone()
        return int(found[0]) if found else None

    def put(self, source: Source, document: Document, checksum: int) -> None:
        """In place of any text from the same file."""
        versions = [Letters(document, language) for language in document.languages]
        count = sum(int(np.count_nonzero(each.letter >= FIRST_LETTER)) for each in versions)
        self._delete(source.file)
        row = (*astuple(source), source.origin.casefold(), count, digest_of(document), checksum)
        execute = self._connection.execute
        text = execute("INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        for letters in versions:
            for start in letters.starts():
                part = letters.part(start, start + PIECE)
                row_of_piece = (text, part.language.code, part.letter.tobytes(), part.state.tobytes(), part.packed)
                piece = execute("INSERT INTO pieces VALUES (NULL, ?, ?, ?, ?, ?)", row_of_piece).lastrowid
                execute("INSERT INTO runs (rowid, keys) VALUES (?, ?)", (piece, _keys(*row_of_piece[1:3])))
                self._count(0, 1, 0)
        self._count(1, 0, checksum)
        self._commit_at_times()

    def remove(self, file: str) -> None:
        self._delete(file)
        self._commit_at_times()

    def _delete(self, file: str) -> None:
        execute = self._connection.execute
        for text, checksum in execute("DELETE FROM texts WHERE file = ? RETURNING id, checksum", [file]).fetchall():
            pieces = execute("DELETE FROM pieces WHERE text = ? RETURNING id, language, letter", [text]).fetchall()
            for piece, *letters in sorted(pieces):
                execute("INSERT INTO runs (runs, rowid, keys) VALUES ('delete', ?, ?)", (piece, _keys(*letters)))
            self._count(-1, -len(pieces), -checksum)

    def _count(self, texts: int, pieces: int, checksum: int) -> None:
        self._changed += abs(pieces)
        asked = "UPDATE totals SET texts = texts + ?, pieces = pieces + ?, checksum = checksum + ?"
        self._connection.execute(asked, (texts, pieces, checksum))

    def _commit_at_times(self) -> None:
        if self._changed - self._committed >= self.BATCH:
            self._connection.commit()
            self._committed = self._changed

    def finish(self) -> None:
        self._connection.commit()
        # An index in one part is searched several times as fast.
        if 10 * self._changed > self._connection.execute("SELECT pieces FROM totals").fetchone()[0]:
            self._connection.execute("INSERT INTO runs (runs) VALUES ('optimize')")
            self._connection.commit()


def _keys(code: str, letter: bytes) -> str:
    return " ".join(keys(letter, language_of(code)))
