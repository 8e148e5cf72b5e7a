"""Writes results into a folder, and records what each was made from, so that finished work is not done again."""

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from kalamos.batch.needs import SHIPPED_MODELS
from kalamos.batch.task import Source, Task
from kalamos.formats import files
from kalamos.text.errors import InputError
from kalamos.version import __version__

FORMAT = 1
NAME = ".kalamos-finished.jsonl"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Ledger:
    """A line is added for each result, so a run that is killed loses none of the earlier ones."""

    def __init__(self, folder: Path, task: Task) -> None:
        self.folder = folder
        models = SHIPPED_MODELS.stamp() if "model" in task.options else None
        options = task.options_with(lambda need: need.stamp())
        self._task = json.dumps(
            [__version__, models, task.work.__name__, task.form, task.device, options], sort_keys=True, default=repr
        )
        # For each file, every content that was written to it, and what that was made from.
        self._made = defaultdict[str, dict[str, set[str]]](dict)
        path = folder / NAME
        for line in path.read_bytes().splitlines() if path.exists() else []:
            with suppress(ValueError, KeyError, TypeError):  # a line that was cut off
                record = json.loads(line)
                if record["format"] != FORMAT:
                    raise InputError(f"A later Kalamos has written to {folder}. Upgrade, or give another --output.")
                self._made[record["file"]].setdefault(record["content"], set()).add(record["from"])

    def key(self, source: Source) -> str:
        """Of all that the result depends on. Several formats give the name of their file."""
        return _digest(json.dumps([self._task, source.name]).encode() + source.data)

    def is_finished(self, place: Path, key: str) -> bool:
        return key in self._keys(place)

    def _keys(self, place: Path) -> set[str]:
        """Those that give the file that is there. One that someone else wrote or corrected is never replaced."""
        path = self.folder / place
        if not path.exists():
            return set()
        if path.is_file() and (keys := self._made[place.as_posix()].get(_digest(path.read_bytes()))):
            return keys
        raise InputError(f"{path} is not as Kalamos wrote it, and so is kept. Move it away to have it made anew.")

    def write(self, place: Path, key: str, content: str | bytes) -> None:
        self._keys(place)
        path = self.folder / place
        data = files.encoded(content, path)
        record = {"format": FORMAT, "file": place.as_posix(), "content": _digest(data), "from": key}
        # The record comes first, so that no result is ever there without one.
        with files.writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with (self.folder / NAME).open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps(record))
        files.write_text(path, data)
