"""Keeps the projects in SQLite, in the user's data folder."""

import hashlib
import io
import secrets
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from fastapi import HTTPException

from kalamos.formats import files
from kalamos.text.errors import KalamosError
from kalamos.web.page.work import Project

FORMAT = 1
_TABLES = f"""
CREATE TABLE IF NOT EXISTS projects (id TEXT PRIMARY KEY, name TEXT, changed REAL, revision INTEGER, json TEXT);
CREATE TABLE IF NOT EXISTS texts (id TEXT, project TEXT, content BLOB, PRIMARY KEY (id, project));
PRAGMA user_version = {FORMAT};
"""
_GONE = "This project is no longer kept here. Open its project file, or its text."


@dataclass(frozen=True)
class Listed:
    id: str
    name: str
    changed: float


def text_id(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "workbench.sqlite"
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self.path.touch(0o600)
        except OSError as error:
            raise self._unusable(error.strerror) from error
        with self._open() as database:
            [found] = database.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise KalamosError(f"{self.path} has format {found}, and this Kalamos reads {FORMAT}. Upgrade Kalamos.")
            database.executescript(_TABLES)

    def _unusable(self, cause: object) -> KalamosError:
        return KalamosError(f"Cannot keep work in {self.path}: {cause}. Set KALAMOS_HOME to another folder.")

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=20)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                yield database
        except sqlite3.DatabaseError as error:
            raise self._unusable(error) from error

    def projects(self) -> list[Listed]:
        with self._open() as database:
            return [Listed(*row) for row in database.execute("SELECT id, name, changed FROM projects ORDER BY 3 DESC")]

    def create(self, project: Project, texts: Iterable[bytes]) -> str:
        key = secrets.token_hex(8)
        with self._open() as database:
            row = key, project.name, time.time(), project.model_dump_json()
            database.execute("INSERT INTO projects VALUES (?, ?, ?, 0, ?)", row)
            database.executemany("INSERT INTO texts VALUES (?, ?, ?)", [(text_id(each), key, each) for each in texts])
        return key

    def load(self, key: str) -> tuple[Project, int]:
        """With its revision."""
        with self._open() as database:
            row = database.execute("SELECT json, revision FROM projects WHERE id = ?", [key]).fetchone()
        if not row:
            raise HTTPException(404, _GONE)
        return Project.model_validate_json(row[0]), row[1]

    def save(self, key: str, project: Project, revision: int) -> int:
        """Only over the `revision` that the page has seen, so that one window cannot wipe out another's work."""
        with self._open() as database:
            saved = database.execute(
                "UPDATE projects SET name = ?, changed = ?, json = ?, revision = revision + 1"
                " WHERE id = ? AND revision = ?",
                [project.name, time.time(), project.model_dump_json(), key, revision],
            ).rowcount
        if not saved:
            self.load(key)
            raise HTTPException(409, "This project has been changed in another window.")
        return revision + 1

    def delete(self, key: str) -> None:
        with self._open() as database:
            database.execute("DELETE FROM projects WHERE id = ?", [key])
            database.execute("DELETE FROM texts WHERE project = ?", [key])

    def add_text(self, key: str, content: bytes) -> str:
        self.load(key)
        with self._open() as database:
            database.execute("INSERT OR IGNORE INTO texts VALUES (?, ?, ?)", [text_id(content), key, content])
        return text_id(content)

    def content(self, text: str) -> bytes:
        with self._open() as database:
            row = database.execute("SELECT content FROM texts WHERE id = ?", [text]).fetchone()
        if not row:
            raise HTTPException(404, _GONE)
        return bytes(row[0])

    def file(self, text: str) -> str | bytes:
        return files.read_stream(io.BytesIO(self.content(text)))
