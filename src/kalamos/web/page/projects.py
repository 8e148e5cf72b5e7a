"""The routes that open, keep and delete projects."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from kalamos.web.answers import answer
from kalamos.web.page import edition, project_file
from kalamos.web.page.store import Store, text_id
from kalamos.web.page.work import Project, Work

router = APIRouter(prefix="/page/projects")


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


async def _content(request: Request) -> bytes:
    return await request.body()


Kept = Annotated[Store, Depends(_store)]
Content = Annotated[bytes, Depends(_content)]


@router.get("")
def listed(store: Kept) -> Response:
    return answer(store.projects())


@router.post("")
def create(store: Kept, content: Content, name: Annotated[str, Query(max_length=300)] = "Untitled") -> Response:
    """From a text in any format, or a project file."""
    if project_file.is_project(content):
        return answer(store.create(*project_file.read(content)))
    project_file.check_readable(content)
    return answer(store.create(Project(name=name, work=Work(text=text_id(content))), [content]))


@router.get("/{key}")
def load(store: Kept, key: str) -> Response:
    project, revision = store.load(key)
    return answer({"project": project.model_dump(mode="json"), "revision": revision})


@router.put("/{key}")
def save(store: Kept, key: str, project: Project, revision: Annotated[int, Query(ge=0, le=10**15)]) -> Response:
    return answer(store.save(key, project, revision))


@router.post("/copy")
def copy(store: Kept, project: Project) -> Response:
    return answer(store.create(project, [store.content(each) for each in project_file.texts_of(project)]))


@router.post("/file")
def as_file(store: Kept, project: Project) -> Response:
    return Response(project_file.write(project, store), media_type="application/json")


@router.delete("/{key}")
def delete(store: Kept, key: str) -> Response:
    store.delete(key)
    edition.forget()
    return answer(None)


@router.post("/{key}/texts")
def add_text(store: Kept, key: str, content: Content) -> Response:
    project_file.check_readable(content)
    return answer(store.add_text(key, content))
