import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from texts import DATE, ISAIAH, JOHN_DAMAGED

import kalamos
from kalamos.model.folder import SHIPPED

COMMAND = str(Path(sys.executable).with_name("kalamos"))
TEXT = ISAIAH.format("[.....]")


def run(*arguments, given=b"", cwd=None, **environment):
    done = subprocess.run(
        [COMMAND, *arguments], input=given, capture_output=True, cwd=cwd, env=os.environ | environment
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_the_table_shows_brackets_as_text_in_any_locale():
    status, table, _ = run(
        "restore", "-", given=f"[bold] \x1b[2J]\n{TEXT}".encode(), LC_ALL="C", PYTHONIOENCODING="ascii"
    )
    assert status == 0
    assert "Gap 1, line 1: 5 letters" in table
    assert "ϯ[.....] ⲉϩⲣⲁⲓ" in table
    assert re.search(r"1 +ϯ\[ⲛⲁⲃⲱⲕ\] +0\.\d\d +\d\d \d\d", table)
    assert "\x1b" not in table


def test_json_has_the_library_s_names_and_values():
    result, expected = json.loads(run("restore", "--text", TEXT, "--format", "json")[1]), kalamos.restore(TEXT)
    assert (result["version"], result["model"], result["format"]) == (kalamos.__version__, "coptic-1", 1)
    [gap] = result["gaps"]
    assert (gap["start"], gap["end"]) == (expected.gaps[0].start, expected.gaps[0].end)
    for found, candidate in zip(gap["candidates"], expected.gaps[0].candidates, strict=True):
        assert found == {**vars(candidate), "confidence": list(candidate.confidence), "citations": []}


def test_csv_for_several_files_is_safe_in_a_spreadsheet(tmp_path):
    (tmp_path / "=a.txt").write_text(TEXT + " [50]", encoding="utf-8")
    (tmp_path / "b.txt").write_text(JOHN_DAMAGED, encoding="utf-8")
    assert run("restore", "=a.txt", "b.txt", "--top", "1", "--output", "out.csv", cwd=tmp_path)[:2] == (0, "")
    rows = csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text(encoding="utf-8-sig")))
    assert [(row["file"], row["text"]) for row in rows] == [
        ("'=a.txt", "ⲛⲁⲃⲱⲕ"),
        ("'=a.txt", ""),
        ("b.txt", "όγος ἦν π"),
    ]


def test_only_likely_fills_go_in_and_every_other_byte_is_kept(tmp_path):
    text = "\ufeffA title\r\n1  " + DATE.replace("Σεβαστοῦ", "Σεβ[...]οῦ") + "\r\n2  κ[αὶ] ὁ [ca. 20] δὲ"
    (tmp_path / "in.txt").write_bytes(text.encode())
    status, _, message = run("restore", "in.txt", "--format", "leiden", "--output", "out.txt", cwd=tmp_path)
    assert (status, (tmp_path / "out.txt").read_bytes()) == (0, text.replace("[...]", "[αστ]").encode())
    assert "1 of 2 gaps, at a probability of 0.8" in message


def test_rank_in_each_format():
    arguments = ["rank", "--text", TEXT, "--candidate", "ⲃⲏⲕ", "--candidate", "ⲛⲁⲃⲱⲕ"]
    table = run(*arguments)[1]
    assert all(words in table for words in ("favours ⲛⲁⲃⲱⲕ", "does not fit", "none of these", "own best fill"))
    assert json.loads(run(*arguments, "--format", "json")[1])["candidates"][0]["text"] == "ⲛⲁⲃⲱⲕ"
    rows = csv.DictReader(io.StringIO(run(*arguments, "--format", "csv")[1]))
    assert [row["kind"] for row in rows] == ["reading", "reading", "none of these", "model's best"]


def test_a_text_with_no_gap_says_so_and_succeeds():
    status, _, message = run("restore", "--text", DATE)
    assert (status, "no gap" in message) == (0, True)


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("ὁ λόγος\nκαὶ [... θεὸς ἦν", [], "in.txt: line 2, column 5: this [ is never closed. Put ]"),
        ("ὁ [6-4] ἦν", [], "line 1, column 4: the range 6–4 is impossible"),
        ("", [], "in.txt: The text is empty"),
        ("In the [....] was the Word", [], "neither Coptic nor Greek"),
        ("В начале [....] Слово", [], "neither Coptic nor Greek"),
        ("<?xml version='1.0'?><ab>λόγος", [], "the XML is malformed"),
        (TEXT.encode("utf-16"), [], "UTF-8"),
        (TEXT, ["--model", "nowhere"], "no model folder nowhere"),
        (TEXT, ["--model", "."], "model.json is missing"),
        (TEXT, ["--model", str(SHIPPED / "grc")], "not for Coptic"),
        (TEXT, ["--output", "./in.txt"], "never overwrites"),
        (TEXT, ["--output", "no/such.txt"], "folder that exists"),
        (TEXT, ["--output", "out.docx"], "not a .docx file"),
        (TEXT, ["other.txt"], "other.txt: No such file"),
        (TEXT, ["--trace", "third"], "GAP:LETTER=LETTERS"),
        (TEXT, ["--gap", "2"], "no gap 2"),
        (TEXT, ["--language", "grc"], "Coptic letters"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, content, options, expected):
    data = content if isinstance(content, bytes) else content.encode()
    (tmp_path / "in.txt").write_bytes(data)
    status, output, message = run("restore", "in.txt", *options, cwd=tmp_path)
    assert (status, output, message.count("\n")) == (2, "", 1)
    assert expected in message
    assert (tmp_path / "in.txt").read_bytes() == data


@pytest.mark.parametrize("name", ["model.json", "network.onnx", "words.npz", "sahidic-forward.npy"])
def test_a_damaged_model_file_is_named(tmp_path, name):
    shutil.copytree(SHIPPED / "cop", tmp_path / "model")
    (tmp_path / "model" / name).write_bytes((SHIPPED / "cop" / name).read_bytes()[:200])
    with pytest.raises(kalamos.ModelError, match=f"{name} is damaged"):
        kalamos.restore(TEXT, model=tmp_path / "model")


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(kalamos.InputError, match="50 MB"):
        kalamos.read(tmp_path / "huge.txt")


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pytest.importorskip("pty").openpty()
    text = f" {DATE * 5} ".join([JOHN_DAMAGED] * 8)
    subprocess.run(
        [COMMAND, "restore", "--text", text],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    )
    assert re.search(rb"\d/8", os.read(ours, 65536))
