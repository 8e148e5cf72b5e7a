"""Times restore and rank through the library and the command line, on Greek of growing length that was not tuned to."""

import argparse
import tempfile
import time
from pathlib import Path

from timing import KALAMOS, run

import kalamos
from kalamos.evaluation.corpus import records
from kalamos.text.alphabet import GREEK

# Words, and the words from one gap to the next.
SIZES = {"line": (12, 12), "page": (300, 20), "book": (20_000, 1000), "long book": (200_000, 1000)}


def damaged(words: list[str], step: int) -> str:
    words = [f"{word[:2]}[....]{word[6:]}" if at % step == 5 else word for at, word in enumerate(words)]
    return "\n".join(" ".join(words[at : at + 10]) for at in range(0, len(words), 10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    texts = (record["text"] for record in records(parser.parse_args().data, GREEK, "text/reserved"))
    words = [word for text in texts for word in text.split() if word.isalpha()]
    kalamos.restore(damaged(words[-12:], 12))
    print(f"{'':10} {'gaps':>5} {'restore':>8} {'command':>8} {'MB':>5} {'rank':>6} {'command':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        for name, (size, step) in SIZES.items():
            text, path = damaged(words[:size], step), Path(scratch) / "text.txt"
            path.write_text(text, encoding="utf-8")
            began = time.perf_counter()
            gaps = len(kalamos.restore(text).gaps)
            restored = time.perf_counter()
            kalamos.rank(text, ["ογοσ", "εται"], gap=1)
            ranked = time.perf_counter()
            restore = run([KALAMOS, "restore", path])
            rank = run([KALAMOS, "rank", path, "--gap", "1", "-c", "ογοσ", "-c", "εται"])
            times = f"{restored - began:8.2f} {restore.seconds:8.2f} {restore.megabytes:5.0f} {ranked - restored:6.2f}"
            print(f"{name:10} {gaps:5} {times} {rank.seconds:8.2f}", flush=True)


if __name__ == "__main__":
    main()
