"""A project as one JSON file, with its texts."""

import base64
import io
import json
import re

from pydantic import BaseModel, ValidationError

from kalamos.formats import files
from kalamos.text.errors import InputError
from kalamos.version import __version__
from kalamos.web.guard import LARGEST_REQUEST
from kalamos.web.page.store import Store, text_id
from kalamos.web.page.work import Project, TextId
from kalamos.web.requests import File

FORMAT = 1
_PROJECT = re.compile(rb'\s*\{\s*"kalamos_project"\s*:\s*(\d{1,9})')
_DAMAGED = "This project file is damaged. Open an earlier copy, or the text itself."


class _ProjectFile(BaseModel):
    project: Project
    texts: dict[TextId, File]


def is_project(content: bytes) -> bool:
    return bool(_PROJECT.match(content))


def texts_of(project: Project) -> set[str]:
    changes = [each for step in project.done + project.undone for each in step.changes if each.path == ["text"]]
    return {project.work.text, *(str(text) for each in changes for text in (each.before, each.after))}


def write(project: Project, store: Store) -> bytes:
    """A file that would be too large to open again is written without the steps to undo."""
    texts = {}
    for name in sorted(texts_of(project)):
        file = store.file(name)
        texts[name] = {"text": file} if isinstance(file, str) else {"docx": base64.b64encode(file).decode()}
    record = {"kalamos_project": FORMAT, "version": __version__, "project": project.model_dump(mode="json")}
    content = json.dumps(record | {"texts": texts}, ensure_ascii=False, indent=1).encode() + b"\n"
    if len(content) > LARGEST_REQUEST and (project.done or project.undone):
        return write(project.model_copy(update={"done": [], "undone": []}), store)
    return content


def read(content: bytes) -> tuple[Project, list[bytes]]:
    if (found := _PROJECT.match(content)) and int(found[1]) != FORMAT:
        raise InputError(f"This project has format {int(found[1])}, and this Kalamos reads {FORMAT}. Upgrade Kalamos.")
    try:
        record = _ProjectFile.model_validate_json(content)
    except ValidationError as error:
        raise InputError(_DAMAGED) from error
    texts = [as_bytes(each.file()) for each in record.texts.values()]
    # The decisions point into the text, and would land on the wrong letters of one that has been changed.
    if list(map(text_id, texts)) != list(record.texts) or not texts_of(record.project) <= record.texts.keys():
        raise InputError(_DAMAGED)
    return record.project, texts


def as_bytes(file: str | bytes) -> bytes:
    return file.encode() if isinstance(file, str) else file


def check_readable(content: bytes) -> None:
    files.read_stream(io.BytesIO(content))
