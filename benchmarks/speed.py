"""Times each task through the library, the command line and HTTP, from a line to a book.

Needs Linux and the test extra. Only parallels has a corpus, which is the Greek test texts.

Columns:
  s, CPU-s   wall and CPU time for one text. The library and the server are warm, and a command starts cold.
  MB         peak memory of the process.
  x10        CPU time over that for a tenth of the text.
  model      the share of the CPU time that is spent in ONNX Runtime.
  tokens     tokens through the network, for each letter of the text.
  limit      CPU-seconds for the matrix products alone, at the best rate of this machine, and their share of the whole.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from products import rate
from server import post, server
from timing import KALAMOS, run
from workloads import SIZES, WORKLOADS, corpus_texts, text_for

import kalamos

HERE = Path(__file__).parent
# Short texts differ much from each other, so the mean of several is taken.
TEXTS = {"line": 5, "page": 2}


@dataclass(frozen=True)
class Measure:
    """The times are for all the texts together."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    model_seconds: float = 0
    tokens: int = 0
    limit: float = 0


def library(task: str, warming: Path, paths: Sequence[Path]) -> Measure:
    return Measure(*json.loads(run([sys.executable, HERE / "in_library.py", task, warming, *paths]).output))


def command(task: str, warming: Path, paths: Sequence[Path]) -> Measure:
    runs = [run([KALAMOS, task, path, *WORKLOADS[task].arguments]) for path in paths]
    seconds, cpu_seconds = sum(each.seconds for each in runs), sum(each.cpu_seconds for each in runs)
    return Measure(seconds, cpu_seconds, max(each.megabytes for each in runs))


def http(task: str, warming: Path, paths: Sequence[Path]) -> Measure:
    with server(os.environ["KALAMOS_HOME"]) as (port, process), closing(HTTPConnection("127.0.0.1", port)) as client:

        def ask(path: Path) -> None:
            body = json.dumps({"text": path.read_text("utf-8"), **WORKLOADS[task].options}, ensure_ascii=False)
            status, answer = post(client, f"/v1/{task}", body.encode())
            assert status == 200, answer

        ask(warming)
        began = time.perf_counter(), sum(process.cpu_times()[:2])
        for path in paths:
            ask(path)
        seconds, cpu_seconds = time.perf_counter() - began[0], sum(process.cpu_times()[:2]) - began[1]
        peak = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        return Measure(seconds, cpu_seconds, int(peak) / 1024)


INTERFACES = {"library": library, "command": command, "http": http}


def written(folder: Path, texts: Sequence[str]) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number}.txt" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def start_up() -> None:
    for name, line in {
        "Python alone": [sys.executable, "-c", ""],
        "import kalamos": [sys.executable, "-c", "import kalamos"],
        "kalamos --help": [KALAMOS, "--help"],
    }.items():
        done = run(line, 3)
        print(f"{name:15} {done.seconds:5.2f} s {done.cpu_seconds:5.2f} CPU-s {done.megabytes:4.0f} MB")
    began = time.perf_counter()
    with server() as (_, process):
        used = f"{sum(process.cpu_times()[:2]):5.2f} CPU-s {process.memory_info().rss / 2**20:4.0f} MB"
        print(f"{'kalamos serve':15} {time.perf_counter() - began:5.2f} s {used}")
    rates = (f"{rate(whole_numbers=each) / 1e9:.0f}" for each in (True, False))
    print("Billions of multiplications a CPU-second: {} in int8, {} in float32".format(*rates), flush=True)


def rows(data: Path, task: str, interface: str, sizes: Sequence[str], scratch: Path) -> Iterator[str]:
    [warming] = written(scratch / "warming", [text_for(data, task, SIZES["line"], 50)])
    cpu_by_words: dict[int, float] = {}
    for size in sizes:
        words, count = SIZES[size], TEXTS.get(size, 1)
        texts = [text_for(data, task, words, number) for number in range(count)]
        found = INTERFACES[interface](task, warming, written(scratch / size, texts))
        cpu = cpu_by_words[words] = found.cpu_seconds / count
        ratio = f"{cpu / tenth:.1f}" if (tenth := cpu_by_words.get(words // 10)) else ""
        row = f"{task:10} {interface:8} {words:7} {found.seconds / count:8.3f} {cpu:8.3f}"
        row += f" {words / max(cpu, 1e-3):11.0f} {found.megabytes:5.0f} {ratio:>5}"
        if found.tokens:
            letters = sum(map(str.isalpha, "".join(texts)))
            row += f" {found.model_seconds / found.cpu_seconds:6.0%} {found.tokens / letters:7.2f}"
            row += f" {found.limit / count:8.3f} {found.limit / found.cpu_seconds:4.0%}"
        yield row.rstrip()


def workers(data: Path, scratch: Path) -> None:
    """One command with two workers, beside two commands at once with half of the same files each."""
    texts = [text_for(data, "annotate", SIZES["chapter"], number) for number in range(60)]
    halves = [written(scratch / "files" / str(half), texts[half::2])[0].parent for half in (0, 1)]

    def annotate(folder: Path, jobs: int) -> float:
        output = tempfile.mkdtemp(dir=scratch)
        return run([KALAMOS, "annotate", folder, "--format=conllu", f"--jobs={jobs}", "--output", output]).cpu_seconds

    began = time.perf_counter()
    together, between = annotate(scratch / "files", 2), time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        apart = sum(pool.map(annotate, halves, (1, 1)))
    ours, theirs = between - began, time.perf_counter() - between
    print(f"{len(texts)} files of {SIZES['chapter']} words to annotate, in s and CPU-s:")
    print(f"two workers {ours:.1f}, {together:.1f}; two commands {theirs:.1f}, {apart:.1f}")
    print(f"The workers give {theirs / ours:.0%} of the commands' speed, and {apart / together:.0%} by CPU time.")


def peers(data: Path, tasks: Sequence[str], shared: Path | None, coptic_nlp: str | None) -> None:
    scripts = {
        "restore": shared and ["beside_reference.py", shared],
        "emend": shared and ["emend_beside_peers.py", shared, "--words", "300"],
        "annotate": coptic_nlp and ["beside_coptic_nlp.py", data, coptic_nlp],
    }
    for task in tasks:
        if script := scripts.get(task):
            print(f"\n{task} beside its peers, by {script[0]}", flush=True)
            subprocess.run([sys.executable, HERE / script[0], *script[1:]], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    for name, choices in (("tasks", WORKLOADS), ("sizes", SIZES), ("interfaces", INTERFACES)):
        parser.add_argument(f"--{name}", nargs="*", choices=list(choices), default=list(choices))
    parser.add_argument("--workers", action="store_true", help="also compare two workers with two commands")
    parser.add_argument("--peers", type=Path, metavar="SHARED", help="also time the research scripts there, and BERT")
    parser.add_argument("--coptic-nlp", metavar="COMMAND", help="also time Coptic NLP, which this command runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        start_up()
        heading = f"{'':19} {'words':>7} {'s':>8} {'CPU-s':>8} {'words/CPU-s':>11} {'MB':>5} {'x10':>5}"
        print(f"\n{heading} {'model':>6} {'tokens':>7} {'limit':>8}")
        for task in options.tasks:
            os.environ["KALAMOS_HOME"] = str(scratch / task)
            if task == "parallels":
                kalamos.Corpus().add(*written(scratch / "corpus", corpus_texts(options.data)))
            for interface in options.interfaces:
                for row in rows(options.data, task, interface, options.sizes, scratch):
                    print(row, flush=True)
        os.environ["KALAMOS_HOME"] = str(scratch / "empty")
        if options.workers:
            workers(options.data, scratch)
        peers(options.data, options.tasks, options.peers, options.coptic_nlp)


if __name__ == "__main__":
    main()
