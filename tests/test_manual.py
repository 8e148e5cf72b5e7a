"""The examples and links of the manual."""

import re
import shlex
import shutil

import pytest
from test_cli import run
from texts import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(kind):
    return [block for page in PAGES for block in re.findall(rf"```{kind}\n(.*?)```", page.read_text("utf-8"), re.S)]


def commands(block):
    lines = (line.rpartition("&& ")[2] for line in block.splitlines())
    return [line for line in lines if line.startswith("kalamos ") and not line.startswith("kalamos serve")]


@pytest.mark.parametrize("block", [commands(each) for each in blocks("sh") if commands(each)], ids=lambda each: each[0])
def test_commands(tmp_path, block):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for command in block:
        status, output, message = run(*shlex.split(command)[1:], cwd=tmp_path, KALAMOS_HOME=str(tmp_path / "home"))
        assert status == 0, message
        written = "".join(path.read_text("utf-8") for path in tmp_path.glob("*.*") if path.suffix != ".docx")
        assert re.search(r"[ά-ωⲁ-ⲱ]{3}|Texts|Files", output + message + written), command


def test_the_readme_shows_what_its_first_command_prints():
    readme = PAGES[0].read_text("utf-8")
    command, shown = re.search(r"&& (kalamos restore .*)\n```\s+```\n(.*?)```", readme, re.S).groups()
    printed = run(*shlex.split(command)[1:], cwd=ROOT)[1]
    # The last digit of a figure depends on the processor, and the verdict may with it.
    printed, shown = (re.sub(r"Likely|Possible.*|[\d. ]+", "", each).strip() for each in (printed, shown))
    assert printed == shown


@pytest.mark.parametrize("code", blocks("python"))
def test_code(monkeypatch, code):
    monkeypatch.chdir(ROOT)
    assert "assert" in code
    exec(code, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], name
