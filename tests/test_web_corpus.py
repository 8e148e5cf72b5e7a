"""The editor's corpus, through the server."""

import asyncio
import json

import httpx
import pytest
import schemathesis
from serving import Project, Server, fill
from texts import ISAIAH, JOHN

import kalamos
from kalamos.formats import records
from kalamos.web.app import create_app
from kalamos.web.guard import Access
from kalamos.web.page.store import Store

HOLED, WHOLE = ISAIAH.format("[.....]"), ISAIAH.format("ⲛⲁⲃⲱⲕ")
DATED = f'<TEI><origPlace>Ephesus</origPlace><origDate when="0100"/><div type="edition"><ab>{JOHN}</ab></div></TEI>'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        for name, text in {"Isaiah.txt": WHOLE, "John.xml": DATED}.items():
            assert server.client.post("/page/corpus/files", params={"name": name}, content=text).json()["new"] == 1
        yield server
    assert len(server.said.splitlines()) == 2, "the server logs nothing after its greeting"


def names(citations):
    return [each["source"]["name"] for each in citations]


@pytest.mark.parametrize(
    ("task", "body", "cited"),
    [
        ("parallels", {"text": HOLED, "top": 3}, "Isaiah"),
        ("parallels", {"text": JOHN[:60], "after": 50, "before": 150, "place": "ephes"}, "John"),
        ("restore", {"text": HOLED}, "Isaiah"),
        ("rank", {"text": HOLED, "candidates": ["ⲛⲁⲃⲱⲕ"]}, "Isaiah"),
    ],
)
def test_a_task_cites_as_the_library_does(server, task, body, cited):
    response = server.client.post(f"/v1/{task}", json=body)
    expected = getattr(kalamos, task)(**body, corpus=server.home / "corpus.sqlite")
    assert response.json() == json.loads(json.dumps(expected, default=records.reported))
    assert f'"name":"{cited}"' in response.text
    schema = schemathesis.openapi.from_dict(server.client.get("/openapi.json").json())
    schema[f"/v1/{task}"]["POST"].validate_response(response)


def test_the_corpus_can_be_left_aside_and_filtered(server):
    client = server.client
    assert "Isaiah" not in client.post("/v1/restore", json={"text": HOLED, "corpus": False}).text
    assert client.post("/v1/restore", json={"text": HOLED, "corpus": "other.sqlite"}).status_code == 422
    assert Project(client, HOLED, corpus=False).gaps(1)[0]["candidates"][0]["citations"] == []
    assert client.post("/v1/parallels", json={"text": JOHN[:60], "after": 200}).json()["parallels"] == []
    listed = client.post("/page/corpus/list", json={"find": "EPHESUS jo"}).json()
    assert (names(listed["texts"]), listed["found"]) == (["John"], 1)


def test_a_project_is_not_its_own_parallel_once_it_is_filled_edited_or_divided(server):
    client, text = server.client, "ἀπέχω παρὰ σοῦ τὴν τιμὴν τοῦ ὄνου τοῦ λευκοῦ ἀργυρίου δραχμὰς πεντήκοντα"
    project = Project(client, text)
    assert client.post("/page/corpus/project", json={"work": project.work, "name": "Receipt"}).json()["new"] == 1
    holed = text.replace("λευκοῦ", "[......]").replace("σοῦ τὴν", "[...]τὴν")
    assert names(Project(client, holed).gaps(2)[0]["candidates"][0]["citations"]) == ["Receipt"], "another copy"

    def answers():
        return json.dumps([project.gaps(1), project.ask("parallels"), project.ask("parallels", passage=text)])

    project.edit(holed)
    project.work["gaps"] = {"2": fill("λευκοῦ")}
    assert "Receipt" not in answers()
    project.work = project.ask("accept-division", project=project.key)["work"]
    assert "Receipt" not in answers()
    assert project.ask("parallels", passage=HOLED)["parallels"][0]["source"]["name"] == "Isaiah"


def test_without_the_key_nothing_of_the_corpus_is_told(server, tmp_path):
    app = create_app(Store(tmp_path), kalamos.Corpus(server.home / "corpus.sqlite"), Access("sesame", ("study.test",)))

    def ask(path, headers=None, **body):
        async def post():
            async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://study.test") as client:
                return await client.post(path, json=body, headers=headers)

        return asyncio.run(post())

    for key in ({"authorization": "Bearer sesame"}, {"cookie": "kalamos-key=sesame"}):
        assert all("Isaiah" in ask(f"/v1/{task}", key, text=HOLED).text for task in ("parallels", "restore"))
    tasks = {"restore": {}, "rank": {"candidates": ["ⲛⲁⲃⲱⲕ"]}, "emend": {}, "publish": {"restore": True}}
    for task, more in tasks.items():
        assert ask(f"/v1/{task}", text=HOLED, **more).json()["settings"]["corpus"] is None
        assert ask(f"/v1/{task}", text=HOLED, corpus=True, **more).status_code == 403
    for path in ("/v1/parallels", "/page/parallels", "/page/corpus/list", "/page/corpus/files", "/page/corpus/remove"):
        assert ask(path, {"authorization": "Bearer barley"}, text=HOLED).status_code == 403
