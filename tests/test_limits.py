"""Inputs at and past the limits, given to every task in a process whose memory and CPU time are capped."""

import io
import json
import struct
import subprocess
import sys
import zipfile

import pytest

import kalamos
from kalamos.formats import editions, word

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs caps on a process")

TASKS = ("restore", "rank", "emend", "divide", "annotate", "publish", "convert")
# The caps are far above what is needed. They turn a hang or a blow-up into a failure.
CAPPED = """
import json, resource, sys
import kalamos
from kalamos.formats import files
from kalamos.model.threads import use_cores
from pathlib import Path

resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
use_cores(1)
more = {"rank": {"candidates": ["ⲁⲁ"], "gap": 1}, "convert": {"to": "leiden+"}}
for name, task in json.load(sys.stdin):
    try:
        getattr(kalamos, task)(files.read_source(Path(name)), **more.get(task, {}))
        print("a result")
    except kalamos.InputError as error:
        print(error)
"""


def zipped(size, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(size))
    return file.getvalue()


def understated(package, size):
    return package.replace(struct.pack("<I", size), struct.pack("<I", 1000))


def nested(depth):
    return "<ab>" + "<hi>" * depth + 'ⲁϥⲃⲱⲕ<gap quantity="2"/>' + "</hi>" * depth + "</ab>"


def laughs():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    return f'<!DOCTYPE ab [<!ENTITY e0 "ⲁⲁⲁⲁⲁⲁⲁⲁ">{entities}]><ab>&e9;</ab>'


def test_every_task_refuses_or_answers(tmp_path):
    bomb, editing = zipped(51_000_000), [task for task in TASKS if task != "annotate"]
    cases = [
        (b"\n" * 50_000_001, TASKS, "limit of 50 MB"),
        (bomb, TASKS, "limit of 50 MB"),
        (understated(bomb, 51_000_000), TASKS, "damaged"),
        (zipped(1000, zipfile.ZIP_BZIP2), TASKS, "damaged"),
        (nested(20_000), TASKS, "over 200 deep"),
        (nested(198), TASKS, "a result"),
        ("<=1. " + "{" * 5000 + "ⲁ" + "}" * 5000 + "=>", TASKS, "over 200 deep"),
        (laughs(), editing, "Write their text out"),
        ("ⲁϥⲃⲱⲕ " + "[" * 10**6, editing, "more brackets than letters"),
        ("ⲁϥⲃⲱⲕ " + "[]" * 500_000, editing, "more brackets than letters"),
        ("ⲁϥⲃⲱⲕ " + "[" * 10**6, ["annotate"], "a result"),
        ("ⲁ" * 50_000 + "[..]" + "ⲁ" * 50_000, ["restore", "rank", "convert"], "a result"),
        # These read every letter, and so take a minute for 100,000.
        ("ⲁ" * 400, ["emend", "divide", "annotate", "publish"], "a result"),
        ("[....] [ca. 5] [- - -]\n" * 40, TASKS, "Unicode"),
    ]
    asked, expected = [], []
    for number, (content, tasks, answer) in enumerate(cases):
        (tmp_path / str(number)).write_bytes(content if isinstance(content, bytes) else content.encode())
        asked += [(str(number), task) for task in tasks]
        expected += [answer] * len(tasks)
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", CAPPED],
        input=json.dumps(asked).encode(),
        capture_output=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr.decode()
    found = zip(asked, expected, done.stdout.decode().splitlines(), strict=True)
    assert [(case, line) for case, answer, line in found if answer not in line] == []


@pytest.mark.parametrize("element", ["hi", "supplied", "div", "choice", "expan", "unclear"])
def test_markup_at_the_limit_can_be_written(element):
    written = kalamos.convert(nested(198).replace("hi>", f"{element}>"), "leiden+")
    assert "ⲃ" in written.content or "between the readings" in written.losses[-1].what


@pytest.mark.parametrize(
    ("form", "text"),
    [
        (None, "λόγος" + "\n" * 200_000),
        ("beta", "lo/gos " + "[1 " * 9000 + "a " * 9000),
        ("leiden+", "λόγος " + "1" * 30_000),
        ("epidoc", "<ab>λόγος" + '<lb n="1"/>' * 20_000 + "</ab>"),
    ],
    ids=["line ends", "Beta Code brackets", "digits", "empty lines"],
)
def test_long_runs_of_one_sign_are_read(form, text):
    assert editions.printed(text, form or editions.recognise(text))[0].startswith("λόγος")


def test_a_word_document_of_many_lines_comes_back():
    text = "λόγος\tἦν\n" * 2000
    assert word.read(word.new(text)) == text
