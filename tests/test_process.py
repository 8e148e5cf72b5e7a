"""The command among things that go wrong: a full disk, a closed pipe, a locale that is not UTF-8, no GPU."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from test_batch import POSIX, tree, write
from test_cli import COMMAND, run
from test_package import SOURCE, imports
from texts import SAHIDIC

from kalamos.formats import files, records
from kalamos.model import sessions
from kalamos.text.errors import DeviceError


def test_help_and_convert_load_no_model_and_nothing_heavy():
    program = """
import sys
from kalamos.cli.main import app
for arguments in (["--help"], ["convert", "--text", "\\u03b1", "--to", "epidoc"]):
    app(arguments, standalone_mode=False)
print(*sys.modules)
"""
    loaded = set(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.split())
    assert b"kalamos.formats.convert" in loaded
    assert not loaded.intersection(b"onnxruntime torch scipy matplotlib fastapi distributed docx rich ssl".split())


def test_nothing_ties_the_product_to_unix():
    used = {name for path in SOURCE.rglob("*.py") for name in imports(path)}
    assert used.isdisjoint({"fcntl", "resource", "pwd", "grp", "termios", "pty"})


@POSIX
def test_names_and_text_under_an_ascii_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run("convert", "--text", "λόγος", "--to", "beta", **ascii_only) == (0, "lo/gos\n", "")
    write(tmp_path / "ⲡⲏⲓ", {"λόγος.txt": SAHIDIC})
    write(tmp_path / "ⲡⲏⲓ", {os.fsdecode(b"caf\xe9.txt"): SAHIDIC} if sys.platform == "linux" else {})
    assert run("restore", "ⲡⲏⲓ", "--format", "json", "-j", "1", "-o", "ἔξω", cwd=tmp_path, **ascii_only)[0] == 0
    assert len(made := tree(tmp_path / "ἔξω")) == len(tree(tmp_path / "ⲡⲏⲓ"))
    assert json.loads(made["λόγος.json"])["file"] == "ⲡⲏⲓ/λόγος.txt"


@POSIX
def test_a_closed_pipe_ends_the_command_in_silence():
    ours, theirs = os.pipe()
    os.close(ours)
    done = subprocess.run([COMMAND, "convert", "--text", "α", "--to", "beta"], stdout=theirs, stderr=subprocess.PIPE)
    os.close(theirs)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_under_standard_output_gets_one_message():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([COMMAND, "convert", "--text", "α", "--to", "beta"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n"), b"the disk is full" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "full"), files.DiskFullError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_is_cut_short_leaves_the_old_file_and_no_other(tmp_path, monkeypatch, fault, raised):
    def fail(_):
        raise fault

    files.write_text(tmp_path / "a.txt", "old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        files.write_text(tmp_path / "a.txt", "new")
    assert tree(tmp_path) == {"a.txt": b"old"}


@POSIX
def test_a_link_or_a_pipe_is_written_through_and_not_replaced(tmp_path):
    (tmp_path / "link").symlink_to("a.txt")
    files.write_text(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "a.txt").read_text() == "new"
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    files.write_text(tmp_path / "pipe", "new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@a", "\t=1", "\r=1", " =1"])
def test_no_csv_cell_runs_as_a_formula(cell):
    assert records.as_csv("a b", [[cell, -1.5]]).split("\r\n", 1)[1].lstrip('"').startswith("'")


def test_cuda_is_used_where_it_starts_and_otherwise_what_is_missing_is_said(monkeypatch):
    """With a stand-in for ONNX Runtime, since the tests need no GPU."""
    built, starting = ["CPUExecutionProvider"], ["CPUExecutionProvider"]

    class Session:
        def __init__(self, path, options, providers):
            self.get_providers = lambda: [each for each in providers if each in starting]

    runtime = SimpleNamespace(
        get_available_providers=lambda: built,
        preload_dlls=tuple,
        disable_telemetry_events=tuple,
        SessionOptions=SimpleNamespace,
        GraphOptimizationLevel=SimpleNamespace(ORT_DISABLE_ALL=0),
        InferenceSession=Session,
    )
    monkeypatch.setitem(sys.modules, "onnxruntime", runtime)
    monkeypatch.setattr(sessions, "_device", "cpu")
    monkeypatch.setattr(sessions, "_open", set())
    with pytest.raises(DeviceError, match="onnxruntime-gpu"):
        sessions.use_device("cuda")
    built.append("CUDAExecutionProvider")
    sessions.use_device("cuda")
    with pytest.raises(DeviceError, match="could not start CUDA"):
        sessions.open_session(Path("network.onnx"))
    starting.append("CUDAExecutionProvider")
    assert sessions.open_session(Path("network.onnx")).get_providers()[0] == "CUDAExecutionProvider"
