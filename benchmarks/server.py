"""Measures a real server: what a request costs beside the library call, and how it bears a book and a crowd."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlencode

import psutil

import kalamos

EXAMPLES = Path(__file__).parent.parent / "src/kalamos/web/static/examples"
TEXTS = {path.stem: path.read_text("utf-8") for path in EXAMPLES.glob("*.txt")}
READINGS = ["ⲛⲁⲃⲱⲕ", "ⲙⲟⲟϣⲉ", "ⲛⲁⲁⲗⲉ"]
CALLS: list[tuple[str, str, dict[str, Any]]] = [
    ("a line", "restore", {"text": TEXTS["isaiah-37"]}),
    ("a letter", "restore", {"text": TEXTS["oxyrhynchus-letter"]}),
    ("a line", "rank", {"text": TEXTS["isaiah-37"], "candidates": READINGS}),
    ("five lines", "emend", {"text": TEXTS["miscopied"]}),
    ("eight lines", "divide", {"text": TEXTS["unspaced"], "marks": True}),
    ("three verses", "annotate", {"text": TEXTS["john-1"]}),
    ("sixty verses", "annotate", {"text": TEXTS["john-1"] * 20}),
]
BAD = [
    ("/v1/restore", b"{not json"),
    ("/v1/restore", json.dumps({"text": "καὶ ὁ [.... λόγος ἦν"}).encode()),
    ("/v1/rank", json.dumps({"text": TEXTS["isaiah-37"], "candidates": ["walk"]}).encode()),
    ("/v1/emend", json.dumps({"text": 7}).encode()),
    ("/v1/annotate", json.dumps({"docx": "AAAA"}).encode()),
    ("/v1/divide", json.dumps({"text": "<ab>" + "<hi>" * 300}).encode()),
    ("/v1/divide", bytes(10_000_001)),
    ("/nowhere", b""),
]


@contextmanager
def server(home: str | None = None) -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "-c", "from kalamos.cli.main import main; main()", "serve", "--no-browser", "--port=0"]
    with (
        tempfile.TemporaryDirectory() as empty,
        subprocess.Popen(
            command, env=os.environ | {"KALAMOS_HOME": home or empty}, stderr=subprocess.PIPE, text=True
        ) as child,
    ):
        try:
            yield int(re.findall(r":(\d+)/", child.stderr.readline())[0]), psutil.Process(child.pid)
        finally:
            child.terminate()


def post(connection: HTTPConnection, path: str, body: Any, kind: str = "application/json") -> tuple[int, bytes]:
    connection.request("POST", path, body if isinstance(body, bytes) else json.dumps(body), {"Content-Type": kind})
    response = connection.getresponse()
    return response.status, response.read()


def milliseconds(call: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    began = time.perf_counter()
    result = call(*arguments, **options)
    assert call is not post or result[0] == 200, result
    return 1000 * (time.perf_counter() - began)


def fresh(body: dict[str, Any], number: int) -> dict[str, Any]:
    """With a last word of its own, so that no search is remembered from an earlier round."""
    letters = "ⲁⲉⲟⲓⲛⲙⲣⲥⲧⲕ" if "ⲁ" in body["text"] else "αεοινμρστκ"
    return body | {"text": body["text"].rstrip() + " " + "".join(letters[int(digit)] for digit in f"{number:04}")}


def overhead(connection: HTTPConnection, rounds: int) -> None:
    print(f"{'Medians of pairs, ms':24} {'library':>8} {'request':>8} {'more':>6} {'allowed':>8}")
    for size, task, body in CALLS:
        pairs = []
        for number in range(rounds + 2):
            asked, times = fresh(body, number), {}
            for side in ("library", "request")[:: (-1) ** number]:
                times[side] = (
                    milliseconds(getattr(kalamos, task), **asked)
                    if side == "library"
                    else milliseconds(post, connection, f"/v1/{task}", asked)
                )
            pairs.append((times["library"], times["request"], times["request"] - times["library"]))
        library, request, more = map(median, zip(*pairs[2:], strict=True))
        print(f"{f'{task}, {size}':24} {library:8.1f} {request:8.1f} {more:6.1f} {max(10, library / 10):8.1f}")


def further_reading(connection: HTTPConnection, rounds: int) -> None:
    """As the page asks: the fills of a gap, and then its readings, one more each time."""
    for name, gap, readings in [("isaiah-37", 1, READINGS[1:]), ("oxyrhynchus-letter", 2, ["ὑγιαίνειν", "πλεῖστα"])]:
        times = []
        for number in range(rounds):
            text = fresh({"text": TEXTS[name]}, 1000 + number)["text"]
            key = json.loads(post(connection, "/page/projects", text.encode())[1])
            work = {"text": json.loads(post(connection, f"/page/projects/{key}/texts", text.encode())[1])}
            post(connection, "/page/layout", {"work": work})
            asked = [("/page/restore", {"work": work, "options": {"gaps": [gap], "top": 20}})]
            for count in (1, 2):
                own = work | {"gaps": {gap: {"readings": readings[:count]}}}
                asked.append(("/page/rank", {"work": own, "options": {"gap": gap}}))
            times.append([milliseconds(post, connection, *each) for each in asked])
        first, *later = map(median, zip(*times, strict=True))
        shares = " and ".join(f"{each:.1f} ms ({each / first:.0%})" for each in later)
        print(f"{name}, gap {gap}: first answer {first:.0f} ms; one reading and another {shares}")


def beside_a_book(port: int, rounds: int) -> None:
    _, task, body = CALLS[0]
    with closing(HTTPConnection("127.0.0.1", port)) as short:
        for long_task, text in [("annotate", TEXTS["john-1"] * 3000), ("restore", TEXTS["oxyrhynchus-letter"] * 3000)]:
            alone = [milliseconds(post, short, f"/v1/{task}", fresh(body, 2000 + n)) for n in range(rounds)]
            with closing(HTTPConnection("127.0.0.1", port)) as long:
                book = json.dumps({"text": text}, ensure_ascii=False).encode()
                long.request("POST", f"/v1/{long_task}", book, {"Content-Type": "application/json"})
                time.sleep(1)
                beside = [milliseconds(post, short, f"/v1/{task}", fresh(body, 3000 + n)) for n in range(rounds)]
            print(
                f"Restoring a line: {median(alone):.0f} ms alone, and {median(beside):.0f} ms"
                f" (at most {max(beside):.0f}) during {long_task} on {len(text.split()):,} words"
            )
            time.sleep(3)


def allocated(process: psutil.Process) -> int:
    """Without the model's tables, which are mapped from their files and come in page by page."""
    memory = process.memory_info()
    return memory.rss - getattr(memory, "shared", 0)


def crowd(port: int, process: psutil.Process, seconds: int, clients: int = 20) -> None:
    def client(seed: int, until: float) -> Counter[int]:
        statuses, chance = Counter[int](), random.Random(seed)
        while time.monotonic() < until:
            _, task, body = chance.choice(CALLS[:-1])
            form = "/api", urlencode({"data": TEXTS["john-1"]}).encode(), "application/x-www-form-urlencoded"
            good = f"/v1/{task}", fresh(body, chance.randrange(10_000))
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                statuses[post(connection, *chance.choices([good, form, chance.choice(BAD)], [6, 1, 3])[0])[0]] += 1
        return statuses

    # The first round lets every thread make its buffers.
    for name, length, first_seed in (("Warming up", seconds // 2, 0), (f"{clients} clients", seconds, clients)):
        with ThreadPoolExecutor(clients) as pool:
            until, sizes = time.monotonic() + length, [allocated(process)]
            running = [pool.submit(client, first_seed + seed, until) for seed in range(clients)]
            while time.monotonic() < until - 1:
                time.sleep(10)
                sizes.append(allocated(process))
        statuses = dict(sorted(sum((each.result() for each in running), Counter()).items()))
        print(f"{name}, {length} s: statuses {statuses}; MB every 10 s:", *(round(each / 2**20) for each in sizes))


def main() -> None:
    parts = ["overhead", "reading", "book", "crowd"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    # The server has no corpus, so the library must not use that of whoever runs this.
    empty = tempfile.TemporaryDirectory()
    os.environ["KALAMOS_HOME"] = empty.name
    for part in options.only or parts:
        with server() as (port, process), closing(HTTPConnection("127.0.0.1", port)) as connection:
            for _, task, body in CALLS:
                post(connection, f"/v1/{task}", body)
            match part:
                case "overhead":
                    overhead(connection, options.rounds)
                case "reading":
                    further_reading(connection, options.rounds)
                case "book":
                    beside_a_book(port, options.rounds)
                case "crowd":
                    crowd(port, process, options.seconds)


if __name__ == "__main__":
    main()
