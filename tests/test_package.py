import ast
import re
import subprocess
import sys

import pytest
from texts import ISAIAH, ROOT

SOURCE = ROOT / "src/kalamos"


def imports(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return plain + [node.module for node in nodes if isinstance(node, ast.ImportFrom)]


def part_of(path):
    return path.relative_to(SOURCE).parts[0].removesuffix(".py")


@pytest.mark.parametrize(
    ("module", "importers"),
    [("torch", {"training"}), ("fastapi", {"web"}), ("onnxruntime", {"model", "training"}), ("distributed", {"batch"})],
)
def test_who_imports_what(module, importers):
    paths = [path for path in SOURCE.rglob("*.py") if any(name.startswith(module) for name in imports(path))]
    assert set(map(part_of, paths)) == importers


def test_each_part_imports_only_those_above_it_in_the_architecture():
    rows = re.findall(r"^\| (`.*?`) \|", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.M)
    level = {name: at for at, row in enumerate(rows) for name in re.findall(r"\w+", row)}
    for path in (each for each in SOURCE.rglob("*.py") if part_of(each) != "__init__"):
        used = {name.split(".")[1] for name in imports(path) if name.startswith("kalamos.")} - {part_of(path)}
        assert [name for name in used if level[name] >= level[part_of(path)]] == [], path


def test_the_wheel_restores_offline_and_without_the_extras(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, tmp_path / "site"], check=True)
    program = f"""
import sys
sys.path.insert(0, "site")
sys.modules.update(dict.fromkeys(["torch", "onnx", "scipy", "matplotlib", "conllu", "safetensors", "fastapi"]))
def offline(event, arguments):
    assert not event.startswith("socket."), event
sys.addaudithook(offline)
import kalamos.cli.main
assert "site" in kalamos.__file__.replace("site-packages", "")
sys.argv = ["kalamos", "restore", "--text", {ISAIAH.format("[.....]") + " καὶ ὁ λό[...] ἦν"!a}]
kalamos.cli.main.main()
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, check=True)
    assert "ϯ[ⲛⲁⲃⲱⲕ]" in done.stdout.decode()
    assert "λό[γος]" in done.stdout.decode()
    assert (tmp_path / "site/kalamos/weights/MODEL_CARD.md").is_file()
    assert (tmp_path / "site/kalamos/web/static/fonts/OFL.txt").is_file()
