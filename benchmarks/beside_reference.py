"""Kalamos beside the research script measure_gaps.py, on the same gaps, in one run.

SHARED holds data/, weights/ and reference/. The script needs torch, safetensors and rapidfuzz.
"""

import argparse
import json
import lzma
import re
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from timing import KALAMOS, run

import kalamos
from kalamos.evaluation.cases import Case, Style, restoration_cases
from kalamos.evaluation.corpus import Record, records
from kalamos.evaluation.metrics import figures
from kalamos.evaluation.restore import TEST_SETS, attempt
from kalamos.text.alphabet import COPTIC, GREEK, Language

SCRIPT_FIGURES = re.compile(r"as printed +all .*\| (\d+) gaps.*top-20 ([\d.]+).*rescored top-1 ([\d.]+) \| ([\d.]+) ")


def as_record(case: Case) -> Record:
    """A made-up gap as the script takes an editor's restoration."""
    [(number, truth)] = case.truths.items()
    gap = kalamos.parse(case.text).gaps[number - 1]
    before, after = (
        re.sub(r"\[(\d+)\]", lambda count: f"[{'.' * int(count[1])}]", part)
        for part in (case.text[: gap.start][-600:], case.text[gap.end :][:600])
    )
    return {"split": "test", "genre": "papyrus", "before": before, "text": f"[{truth.letters}]", "after": after}


def write_records(rows: list[Record], path: Path) -> Path:
    with lzma.open(path, "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def throughput(
    script: list[str | Path], language: Language, cases: list[Case], rows: list[Record], scratch: Path
) -> None:
    path, speeds = write_records(rows, scratch / "lacunae.xz"), []
    # PyTorch's threads wait by spinning, so the script does better for each CPU-second with only one.
    for name, threads in (("script", {}), ("script on one thread", {"OMP_NUM_THREADS": "1"})):
        lines = run([*script, path, "test", str(len(rows))], 1, **threads).output
        gaps, top_20, top_1, speed = map(float, SCRIPT_FIGURES.findall(lines)[0])
        accuracy = f"top-1 {top_1:.3f}, top-20 {top_20:.3f}"
        print(f"{language.name}, {name}: {gaps:.0f} gaps, {accuracy}, {speed:.2f} a CPU-second", flush=True)
        speeds.append(speed)

    attempt(cases[0], language.code)
    began = time.process_time()
    outcomes = [outcome for case in cases for outcome in attempt(case, language.code)]
    ours, found = len(outcomes) / (time.process_time() - began), figures(outcomes)
    accuracy = f"top-1 {found['top-1'].value:.3f}, top-20 {found['top-20'].value:.3f}"
    print(f"{language.name}, Kalamos: {len(outcomes)} gaps, {accuracy}, {ours:.2f} a CPU-second")
    print(f"{language.name}: {ours / speeds[0]:.1f} and {ours / speeds[1]:.1f} times as fast")


def compare(
    shared: Path, language: Language, cases: list[Case], rows: list[Record], scratch: Path, cold_only: bool
) -> None:
    script = [
        sys.executable,
        shared / "reference/measure_gaps.py",
        shared / f"weights/{language.name.lower()}.safetensors",
        language.code,
    ]
    if not cold_only:
        throughput(script, language, cases, rows, scratch)

    # A gap of middling length, alone.
    case = next(case for case in cases if [len(truth.letters) for truth in case.truths.values()] == [5])
    theirs = run([*script, write_records([as_record(case)], scratch / "lacunae.xz"), "test", "1"], 5)
    cold = run([KALAMOS, "restore", "--text", case.text, "--gap", str(*case.truths)], 5)
    for name, each in (("script", theirs), ("Kalamos", cold)):
        print(f"{language.name}, {name}, one gap from cold: {each.seconds:.2f} s, {each.megabytes:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--gaps", type=int, default=100, help="about how many gaps in each language")
    parser.add_argument("--cold", action="store_true", help="time only the first answer")
    options = parser.parse_args()
    data = options.shared / "data"
    with tempfile.TemporaryDirectory() as scratch:
        cases = TEST_SETS["papyri"].cases(data, "test", options.gaps)
        compare(options.shared, GREEK, cases, [as_record(case) for case in cases], Path(scratch), options.cold)
        sentences = options.gaps // 2
        rows = list(islice((row for row in records(data, COPTIC, "lacunae") if row["split"] == "test"), sentences))
        compare(
            options.shared,
            COPTIC,
            restoration_cases(data, COPTIC, "test", Style(), most=sentences),
            rows,
            Path(scratch),
            options.cold,
        )


if __name__ == "__main__":
    main()
