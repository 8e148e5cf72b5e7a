import asyncio
import base64
import io
import json
import os
import socket
import subprocess
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import hypothesis
import pytest
import schemathesis
from fastapi import FastAPI
from serving import MAIN, Server
from texts import DATE, ISAIAH, JOHN, JOHN_DAMAGED, ROOT, SAHIDIC

import kalamos
from kalamos.formats import records
from kalamos.web.app import create_app
from kalamos.web.guard import Access
from kalamos.web.page import corpus, projects, routes
from kalamos.web.page.store import Store

HOLED = ISAIAH.format("[.....]")
MISCOPIED = (ROOT / "examples/miscopied.txt").read_text("utf-8")
EXAMPLES = int(os.environ.get("KALAMOS_SCHEMA_EXAMPLES", 4))
BOOK = f"{JOHN_DAMAGED} {DATE}\n" * 3000


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server
    assert len(server.said.splitlines()) == 2, "the server logs nothing after its greeting"


@pytest.fixture
def client(server):
    return server.client


def as_json(result):
    return json.loads(json.dumps(result, default=records.reported))


@pytest.mark.parametrize(
    ("task", "body"),
    [
        ("restore", {"text": HOLED, "top": 3}),
        ("restore", {"text": "καὶ ὁ λό[γος] ἦν πρὸς τὸν θε[..]", "review": True, "gaps": [1]}),
        ("restore", {"text": "μῆνιν ἄειδε θεὰ Πηληϊάδεω Ἀχ[ca. 4]", "metre": "hexameter", "widths": {"ι": 0.4}}),
        ("rank", {"text": HOLED, "candidates": ["ⲃⲏⲕ", "ⲛⲁⲃⲱⲕ"], "line_length": 45.0}),
        ("publish", {"text": "καὶ ὁ λό[γος] ἦν", "editor": "Hunt"}),
        ("emend", {"text": MISCOPIED, "costs": "majuscules"}),
        ("divide", {"text": "ΕΝΑΡΧΗΗΝΟΛΟΓΟΣ", "marks": True}),
        ("annotate", {"text": SAHIDIC, "sentences": "lines", "without": ["identities"]}),
    ],
)
def test_a_task_answers_as_the_library_does_and_as_its_schema_says(server, task, body):
    response = server.client.post(f"/v1/{task}", json=body)
    assert response.json() == as_json(getattr(kalamos, task)(**body))
    schema = schemathesis.openapi.from_dict(server.client.get("/openapi.json").json())
    schema[f"/v1/{task}"]["POST"].validate_response(response)


def test_traces_word_files_and_formats(client):
    traces = {"1": [{"position": 5, "letters": "ⲕ", "exclude": True}]}
    [gap] = client.post("/v1/restore", json={"text": HOLED, "traces": traces}).json()["gaps"]
    assert all(each["letters"][4] != "ⲕ" for each in gap["candidates"])
    word = client.post("/v1/convert", json={"text": HOLED, "to": "docx"}).json()["docx"]
    assert client.post("/v1/restore", json={"docx": word}).json()["gaps"][0]["candidates"][0]["text"] == "ⲛⲁⲃⲱⲕ"
    assert client.post("/v1/annotate/pipes", json={"text": "ⲁϥⲃⲱⲕ ⲉⲧⲡⲟⲗⲓⲥ"}).text == "ⲁ|ϥ|ⲃⲱⲕ_ⲉ|ⲧ|ⲡⲟⲗⲓⲥ\n"


def test_the_endpoint_of_coptic_nlp(client):
    def ask(**fields):
        return client.post("/api", data={"data": "ⲁϥⲃⲱⲕ\n ⲉⲧⲡⲟⲗⲓⲥ", **fields})

    usual = ask()
    assert usual.headers["content-type"] == "text/sgml; charset=utf-8"
    assert '<norm pos="N" lemma="ⲡⲟⲗⲓⲥ" xml:lang="Greek" orig="ⲡⲟⲗⲓⲥ" norm="ⲡⲟⲗⲓⲥ">' in usual.text
    assert '<lb n="2">' in usual.text
    assert ask(format="unheard-of").text == usual.text
    assert "<lb" not in ask(lb="noline").text
    assert ask(data='<lb n="7"/>ⲁϥⲃⲱⲕ').text.count("<lb") == 1
    assert ask(format="pipes").text == '<lb n="1">ⲁ|ϥ|ⲃⲱⲕ</lb>\n_<lb n="2">ⲉ|ⲧ|ⲡⲟⲗⲓⲥ</lb>\n'
    assert "3\tⲃⲱⲕ\tⲃⲱⲕ\tV\tV\t_\t0\troot\t_\t_\n" in ask(format="conll").text
    assert ask(format="sgml").text.startswith("<doc>\n")
    assert 'entity="place"' in ask(data=usual.text, format="sgml_entities").text
    assert 'norm="ⲁϥ"' in ask(data="ⲁϥ|ⲃⲱⲕ").text
    assert client.get("/api").text == ""
    fields = {"data": "ⲁϥⲃⲱⲕ", "lb": "noline", "format": "pipes"}
    assert client.get("/api", params=fields).text == "ⲁ|ϥ|ⲃⲱⲕ"
    assert client.post("/api", files={name: (None, value) for name, value in fields.items()}).text == "ⲁ|ϥ|ⲃⲱⲕ"


def packed(size):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(size))
    return base64.b64encode(file.getvalue()).decode()


@pytest.mark.parametrize(
    ("task", "body", "status", "cause"),
    [
        ("restore", {"text": "καὶ ὁ [.... λόγος ἦν"}, 422, "line 1, column 7: this [ is never closed"),
        ("restore", {"text": HOLED, "top": 0}, 422, "body.top"),
        ("restore", {"text": HOLED, "model": "elsewhere"}, 422, "body.model"),
        ("restore", {"text": "καὶ \ud800"}, 422, "body.text"),
        ("restore", {}, 422, "either text or docx"),
        ("restore", {"docx": "ⲁ"}, 422, "not Base64"),
        ("rank", {"text": HOLED, "candidates": ["walk"]}, 422, "Cannot read “walk”"),
        ("emend", {"text": JOHN, "costs": "README.md"}, 422, "body.costs"),
        ("annotate", {"text": JOHN}, 422, "only Coptic"),
        ("restore", {"text": "<ab>" + "<hi>" * 201 + "α" + "</hi>" * 201 + "</ab>"}, 413, "nested"),
        ("restore", {"docx": packed(51_000_000)}, 413, "50 MB"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_request_gets_its_cause(client, task, body, status, cause):
    response = client.post(f"/v1/{task}", content=json.dumps(body), headers={"content-type": "application/json"})
    assert (response.status_code, cause in response.json()["error"]) == (status, True), response.text


def test_a_large_request_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"POST /v1/restore HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10000001\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    unannounced = server.client.post("/api", content=iter([bytes(10**6)] * 11))
    assert (unannounced.status_code, "10 MB" in unannounced.text) == (413, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "elsewhere.example"},
        {"host": "localhost.elsewhere.example:8642"},
        {"origin": "http://elsewhere.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"referer": "http://elsewhere.example/page"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_can_neither_read_nor_drive_it(client, headers):
    for method, path in [("GET", "/page/projects"), ("GET", "/api?data=ⲁ"), ("POST", "/api"), ("OPTIONS", "/api")]:
        response = client.request(method, path, headers=headers)
        assert response.status_code == 403
        assert "access-control-allow-origin" not in response.headers


def test_the_page_may_load_nothing_from_elsewhere_and_cannot_be_framed(client):
    policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


def test_a_server_that_others_can_reach_keeps_the_saved_work_behind_a_key(tmp_path):
    async def statuses(*paths):
        transport = httpx.ASGITransport(
            create_app(Store(tmp_path), kalamos.Corpus(), Access("sesame", ("study.test",)))
        )
        async with httpx.AsyncClient(transport=transport, base_url="http://study.test") as client:
            return [(await client.get(path)).status_code for path in paths]

    paths = "/api", "/?key=barley", "/page/projects", "/?key=sesame", "/page/projects"
    assert asyncio.run(statuses(*paths)) == [200, 200, 403, 307, 200]


def test_a_port_that_is_taken_is_reported(server):
    command = [*MAIN, "serve", "--no-browser", "--port", str(server.port)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KALAMOS_HOME", str(server.home))
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "Choose another" in done.stderr) == (2, True)


def test_books_hold_up_no_short_request_are_refused_past_the_queue_and_stop_when_abandoned(server):
    body = json.dumps({"text": BOOK}).encode()
    head = (
        f"POST /v1/restore HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    )
    answered = threading.Event()
    with ThreadPoolExecutor(5) as readers, ExitStack() as stack:
        connections = [stack.enter_context(socket.create_connection(("127.0.0.1", server.port))) for _ in range(5)]
        replies = [readers.submit(each.recv, 1000) for each in connections]
        for connection, reply in zip(connections, replies, strict=True):
            stack.callback(connection.shutdown, socket.SHUT_RDWR)
            reply.add_done_callback(lambda _: answered.set())
            connection.sendall(f"{head}\r\n\r\n".encode() + body)
        assert answered.wait(60)
        assert server.client.post("/v1/restore", json={"text": HOLED}).status_code == 200
        [refusal] = [each.result() for each in replies if each.done()]
        assert refusal.startswith(b"HTTP/1.1 503")
        assert b"retry-after" in refusal
    # Were the books still running, this would wait behind them until it was refused.
    long_but_easy = {"text": JOHN + " " * 20_000, "to": "beta"}
    assert any(server.client.post("/v1/convert", json=long_but_easy).status_code == 200 for _ in range(200))


def page_schema():
    app = FastAPI()
    app.include_router(projects.router)
    app.include_router(corpus.router)
    app.include_router(routes.router)
    return app.openapi()


@pytest.fixture
def with_a_corpus(client):
    client.post("/page/corpus/files?name=Isaiah", content=ISAIAH.format("ⲛⲁⲃⲱⲕ"))
    yield
    for each in client.post("/page/corpus/list", json={"most": 100}).json()["texts"]:
        client.post("/page/corpus/remove", json={"file": each["source"]["file"]})


def test_requests_made_from_the_schemas_find_no_server_error(server, with_a_corpus):
    key = server.client.post("/page/projects", content=f"{HOLED} {JOHN_DAMAGED}").json()
    text = server.client.get(f"/page/projects/{key}").json()["project"]["work"]["text"]
    statuses = set()
    for described in (server.client.get("/openapi.json").json(), page_schema()):
        for operation in schemathesis.openapi.from_dict(described).get_all_operations():

            @hypothesis.given(operation.ok().as_strategy())
            @hypothesis.settings(max_examples=EXAMPLES, suppress_health_check=list(hypothesis.HealthCheck))
            def answered(case):
                # A made-up text or name is refused before the options are looked at.
                if isinstance(case.body, dict) and case.body.get("work"):
                    case.body["work"]["text"] = text
                elif isinstance(case.body, dict) and "text" in case.body:
                    case.body |= {"text": HOLED, "docx": None}
                response = case.call(base_url=server.url)
                statuses.add(response.status_code)
                assert response.status_code < 500

            answered()
    assert {200, 422} <= statuses
