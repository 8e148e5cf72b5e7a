"""Adds more and more of the training papyri to a corpus, and times what it adds to the work on a gap."""

import argparse
import tempfile
import time
from pathlib import Path

from timing import KALAMOS, run

import kalamos
from kalamos.evaluation.cases import Case
from kalamos.evaluation.corpus import kind_of, records
from kalamos.evaluation.restore import TEST_SETS
from kalamos.text.alphabet import GREEK

PARTS, GAPS = (16, 4, 1), 60


def seconds(case: Case, corpus: Path | bool) -> float:
    began = time.process_time()
    kalamos.restore(case.text, gaps=case.truths, corpus=corpus)
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    texts = [each["text"] for each in records(data, GREEK, "text/train-core") if kind_of(each) == "papyrus"]
    cases = TEST_SETS["papyri"].cases(data, "test", GAPS)
    with tempfile.TemporaryDirectory() as scratch:
        corpora: list[Path | bool] = [False]
        for part in PARTS:
            (folder := Path(scratch, str(part))).mkdir()
            for number, text in enumerate(texts[::part]):
                (folder / f"{number}.txt").write_text(text, encoding="utf-8")
            corpora.append(path := folder.with_suffix(".sqlite"))
            # A few files have faulty brackets, which makes the status 2.
            done = run(["sh", "-c", '"$@" 2>/dev/null; true', "", KALAMOS, "corpus", "add", folder, "--corpus", path])
            count, size = len(kalamos.Corpus(path).texts()), path.stat().st_size / 1e6
            print(f"{count} of {len(texts[::part])} texts added: {done.cpu_seconds:.0f} CPU-s,", end=" ")
            print(f"{done.megabytes:.0f} MB of memory, {size:.0f} MB on disk", flush=True)
        for case in cases:
            seconds(case, corpora[-1])
        rows = [[seconds(case, corpus) for corpus in corpora] for case in cases]
        alone, *aided = (1000 * sum(each) / GAPS for each in zip(*rows, strict=True))
    print(
        f"A gap without a corpus: {alone:.0f} CPU-ms. The corpora add {', '.join(f'{e - alone:.0f}' for e in aided)}."
    )


if __name__ == "__main__":
    main()
