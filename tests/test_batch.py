import csv
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from functools import partial

import psutil
import pytest
from test_cli import COMMAND, run
from texts import ISAIAH, JOHN_DAMAGED, ROOT, SAHIDIC

import kalamos
from kalamos.batch import inputs, ledger
from kalamos.batch.needs import ModelFolder, Need
from kalamos.batch.task import Failure, Result, Source, Task
from kalamos.batch.workers import DIED, Workers, outcomes
from kalamos.cli import running
from kalamos.model.folder import SHIPPED
from kalamos.text.errors import InputError

COPTIC, BROKEN = ISAIAH.format("[.....]"), "καὶ [... θεὸς ἦν"
POSIX = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def tree(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ledger.NAME)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def until(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)


def test_a_folder_is_mirrored_and_only_unfinished_work_is_done_again(tmp_path):
    texts = {"a.txt": COPTIC, "a.xml": "<ab>λόγος</ab>", "b/a.txt": JOHN_DAMAGED, "bad.txt": BROKEN}
    write(tmp_path / "in", texts | {"README.md": "x", ".git/x.txt": "x", "~$a.docx": "x"})

    def convert(*more):
        return run("convert", "in", "--to", "epidoc", "-o", "in/out", "--jobs", "1", *more, cwd=tmp_path)

    status, _, told = convert()
    assert (status, set(tree(tmp_path / "in/out"))) == (2, {"a.txt.xml", "a.xml.xml", "b/a.xml"})
    assert "bad.txt: line 1, column 5" in told and "3 written, 0 already finished, 1 failed" in told

    write(tmp_path / "in", {"bad.txt": COPTIC, "a.txt": SAHIDIC})
    (tmp_path / "in/out/b/a.xml").unlink()
    status, _, told = convert()
    assert (status, "3 written, 1 already finished, 0 failed" in told) == (0, True)

    (tmp_path / "in/out/bad.xml").write_text("corrected by the editor")
    status, _, told = convert("--from", "leiden")
    assert "bad.xml is not as Kalamos wrote it" in told and "3 written, 0 already finished, 1 failed" in told
    assert (tmp_path / "in/out/bad.xml").read_text() == "corrected by the editor"


@pytest.mark.parametrize(
    ("command", "suffix"),
    [
        ("restore --format csv", ".csv"),
        ("emend --format json", ".json"),
        ("divide", ".txt"),
        ("annotate --format conllu", ".conllu"),
        ("publish", ".txt"),
    ],
)
def test_each_task_gives_a_file_what_it_would_get_alone(tmp_path, command, suffix):
    write(tmp_path, {"a.txt": "ⲁϥⲃⲱⲕ ⲉ[.]ⲟⲗ", "b.txt": SAHIDIC})
    jobs = "2" if command.startswith("restore") else "1"
    assert run(*command.split(), "a.txt", "b.txt", "-o", "out", "-j", jobs, cwd=tmp_path)[:2] == (0, "")
    assert run(*command.split(), "a.txt", "-o", "alone" + suffix, cwd=tmp_path)[0] == 0
    assert set(made := tree(tmp_path / "out")) == {"a" + suffix, "b" + suffix}
    assert made["a" + suffix] == (tmp_path / f"alone{suffix}").read_bytes() != b""


def test_one_stream_keeps_the_order_and_goes_on_after_a_bad_file(tmp_path):
    write(tmp_path, {"1.txt": COPTIC, "2.txt": BROKEN, "3.txt": SAHIDIC})
    status, output, told = run("restore", ".", "--format", "json", "-j", "2", cwd=tmp_path)
    assert [each["file"] for each in json.loads(output)] == ["1.txt", "3.txt"]
    assert output == json.dumps(json.loads(output), ensure_ascii=False, indent=1) + "\n"
    assert (status, "2.txt: line 1" in told, "1 of 3 files failed" in told) == (2, True, True)
    status, _, told = run("convert", ".", "--to", "epidoc", cwd=tmp_path)
    assert (status, "Give --output a folder" in told) == (2, True)


def test_no_result_takes_the_place_of_an_input_or_of_another_result(tmp_path):
    write(tmp_path, dict.fromkeys(["a.txt", "a.xml", "a.txt.txt", "x/b.txt", "y/b.txt"], "x"))

    def places(names, output, suffix):
        named = [tmp_path / name for name in names.split()]
        paths = inputs.found(named, [".txt"], tmp_path / output)
        return [place.as_posix() for place in inputs.targets(named, paths, tmp_path / output, suffix)]

    assert places("x y/b.txt x/../x/b.txt", "out", ".json") == ["x/b.json", "y/b.json"]
    for names, output, suffix, problem in [
        ("a.txt a.xml", ".", None, "never overwrites"),
        ("x", "x", ".json", "would be read as texts"),
        ("a.txt a.xml a.txt.txt", "out", ".json", "would both be written"),
    ]:
        with pytest.raises(InputError, match=problem):
            places(names, output, suffix)


def test_finished_means_the_same_bytes_options_version_and_files(tmp_path, monkeypatch):
    write(tmp_path, {"model/model.json": "1", "model/checkpoint.pt": "1", "costs.csv": "1"})
    monkeypatch.setattr(ledger, "SHIPPED_MODELS", ModelFolder(tmp_path / "model"))
    needs = {"model": None, "costs": ["learned", Need(tmp_path / "costs.csv")]}

    def key(data=b"a", top=5):
        return ledger.Ledger(tmp_path, Task(print, "json", needs | {"top": top})).key(Source("a.txt", data))

    keys = [key(), key(b"b"), key(top=6)]
    write(tmp_path, {"model/checkpoint.pt": "2"})
    assert key() == keys[0]
    for name in ("model/model.json", "costs.csv"):
        write(tmp_path, {name: "2"})
        keys.append(key())
    monkeypatch.setattr(ledger, "__version__", "99")
    assert len({*keys, key()}) == 6


def test_the_corpus_is_chosen_by_option_and_a_change_in_it_makes_work_unfinished(tmp_path):
    write(tmp_path, {"in/a.txt": SAHIDIC, "copy.txt": f"{SAHIDIC} ⲁⲩⲱ", "other.txt": COPTIC})
    corpus = kalamos.Corpus(tmp_path / "own.sqlite")
    corpus.add(tmp_path / "in", tmp_path / "copy.txt")
    # It is still known by its file.
    write(tmp_path, {"in/a.txt": f"ⲁⲩⲱ {SAHIDIC}"})
    command = ["parallels", "in", "--corpus", "own.sqlite", "--format", "json", "-o", "out"]
    assert "1 written" in run(*command, cwd=tmp_path)[2]
    assert {each["source"]["name"] for each in json.loads(tree(tmp_path / "out")["a.json"])["parallels"]} == {"copy"}
    assert "1 already finished" in run(*command, cwd=tmp_path)[2]
    corpus.add(tmp_path / "other.txt")
    assert "1 written" in run(*command, cwd=tmp_path)[2]

    assert running.corpus_for(corpus.path).stamp() == corpus.revision
    assert running.corpus_for(None) is running.corpus_for(None, without=True) is False
    with pytest.raises(InputError, match="not both"):
        running.corpus_for(corpus.path, without=True)


def test_a_record_that_was_cut_off_spoils_no_other_and_a_later_format_is_refused(tmp_path):
    task, record = Task(print, "json", {}), tmp_path / ledger.NAME
    first, second = (path.relative_to(tmp_path) for path in (tmp_path / "a", tmp_path / "b"))
    ledger.Ledger(tmp_path, task).write(first, "key", "a")
    record.write_text(record.read_text() + '\n{"format": 1, "fi')
    ledger.Ledger(tmp_path, task).write(second, "key", "b")
    assert all(ledger.Ledger(tmp_path, task).is_finished(each, "key") for each in (first, second))
    record.write_text('{"format": 2}')
    with pytest.raises(InputError, match="later Kalamos"):
        ledger.Ledger(tmp_path, task)


def test_only_the_file_that_kills_its_worker_fails():
    asked = []

    def submit(source):
        """The first death takes the work beside it along."""
        asked.append(source.data)
        future, dies = Future(), source.data == b"2" or len(asked) <= 4
        future.set_exception(SystemError()) if dies else future.set_result(Result(source.data))
        return future

    sources = [(number, Source(None, b"%d" % number)) for number in range(6)]
    found = dict(outcomes(Workers(submit, lambda: 4, SystemError), sources))
    assert found == {number: DIED if number == 2 else Result(b"%d" % number) for number in range(6)}


def test_a_fault_of_ours_in_one_file_is_reported_and_not_raised():
    assert Task(lambda *_: 1 / 0, "json", {}).attempt(Source("a", b"")) == Failure(
        "Kalamos failed on it with ZeroDivisionError('division by zero'). Please report this."
    )


def started(folder, verses):
    write(folder / "in", {f"{number}.txt": f"{SAHIDIC}\n" * verses for number in range(8)})
    command = [COMMAND, "convert", "in", "--to", "epidoc", "-o", "out", "-j", "2"]
    # Tests that run as a background job ignore Ctrl+C, and their children would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed)
    until(lambda: any(folder.glob("out/*.xml")), process)
    return process, psutil.Process(process.pid).children()


@POSIX
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_stopped_leaves_whole_files_and_no_worker(tmp_path, number):
    process, workers = started(tmp_path, 900)
    # A terminal sends Ctrl+C to the workers too.
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    told = process.communicate()[1]  # returns when no worker holds the pipe any more
    made = {name: data for name, data in tree(tmp_path / "out").items() if number == signal.SIGINT or name[0] != "."}
    assert len(workers) >= 2 and 0 < len(made) < 8 and all(each.endswith(b"</TEI>\n") for each in made.values())
    assert number == signal.SIGKILL or (process.returncode, told.strip()) == (130, b"")


@POSIX
def test_a_local_worker_that_is_killed_loses_nothing(tmp_path):
    process, children = started(tmp_path, 300)
    next(each for each in children if "spawn_main" in " ".join(each.cmdline())).kill()
    assert b"8 written, 0 already finished, 0 failed" in process.communicate()[1]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each in an empty folder of its own."""
    distributed, processes = pytest.importorskip("distributed"), []

    def start(name, *arguments):
        (folder := tmp_path / name).mkdir()
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    def address():
        path = tmp_path / "scheduler/address.json"
        return path.exists() and path.read_text().endswith("}") and json.loads(path.read_text())["address"]

    try:
        start("scheduler", "scheduler", "--port", "0", "--scheduler-file", "address.json")
        until(address, processes[0])
        for name in ("first", "second"):
            start(name, "worker", address(), "--no-nanny", "--nthreads", "1", "--local-directory", ".", "--name", name)
        with distributed.Client(address()) as client:
            client.wait_for_workers(2, timeout=120)
            yield address(), client, processes
    finally:
        for each in processes:
            each.kill()
            each.wait()


def test_a_cluster_that_loses_a_worker_gives_what_one_process_does(tmp_path, cluster, monkeypatch):
    address, client, (scheduler, first, _) = cluster
    home, text = tmp_path / "editor", (ROOT / "examples/john-1.txt").read_text(encoding="utf-8")
    write(home / "in", {f"{number}.txt": text[: 60 + 9 * number].replace("ⲁ", "ⲟ", 1) for number in range(8)})
    write(home, {"in/bad.txt": BROKEN, "own.csv": "intended,written,probability\nⲁ,ⲟ,0.1\n"})
    # The paths are relative, so the workers find these files only if they are sent.
    shutil.copytree(SHIPPED / "cop", home / "own", ignore=shutil.ignore_patterns("annotator"))
    settings = home / "own/model.json"
    settings.write_text(settings.read_text().replace("coptic-1", "our-own"))
    emend = ["emend", "in", "--model", "own", "--costs", "learned", "--costs", "own.csv", "--format", "csv"]
    # The workers have no corpus under their own KALAMOS_HOME.
    write(home, {"copy.txt": text})
    monkeypatch.setenv("KALAMOS_HOME", str(home))
    kalamos.Corpus().add(home / "copy.txt")

    process = subprocess.Popen([COMMAND, *emend, "-o", "far", "--scheduler", address], cwd=home, stderr=subprocess.PIPE)
    [worker] = (key for key, each in client.scheduler_info()["workers"].items() if each["name"] == "first")
    until(lambda: client.processing()[worker], process)
    first.kill()
    told = process.communicate()[1].decode()
    assert "8 written, 0 already finished, 1 failed" in told and "bad.txt: line 1" in told
    assert run(*emend, "-o", "near", "-j", "1", cwd=home)[0] == process.returncode == 2
    assert tree(home / "far") == tree(home / "near")
    rows = list(csv.DictReader(io.StringIO(tree(home / "far")["7.csv"].decode())))
    assert (rows[0]["model"], rows[0]["costs"]) == ("our-own", "coptic + own.csv")
    assert any("copy" in str(row.values()) for row in rows)
    assert not list((tmp_path / "second").rglob("*.onnx"))

    process = subprocess.Popen([COMMAND, *emend[:2], "--scheduler", address], cwd=home, stderr=subprocess.PIPE)
    until(lambda: any(client.processing().values()), process)
    client.close()
    scheduler.kill()
    told = process.communicate()[1].decode()
    assert (process.returncode, "is gone" in told, "Traceback" in told) == (2, True, False)
