"""What `kalamos train adapt` gains on an author whom the model has not seen.

The middle tenth of a reserved text is set aside, and so are twenty passages spread evenly over the rest. The command is
given what is left. Both models then restore the same gaps in what was set aside.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import kalamos
from kalamos.cli.learn import render_changes
from kalamos.evaluation.cases import Case
from kalamos.evaluation.corpus import records
from kalamos.evaluation.metrics import figures
from kalamos.evaluation.paired import compare
from kalamos.text.alphabet import GREEK
from kalamos.training.adapt.check import made_up, restored
from kalamos.training.adapt.pieces import LONGEST_PIECE, cut

# Photius is cut to the length of Psellus.
TEXTS, LENGTH = {"photius": "pg:101", "psellus": "pg:122-psellus"}, 683_000
PASSAGE = 3000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("author", choices=TEXTS)
parser.add_argument("model", type=Path, help="a new folder for the adapted model")
parser.add_argument("--gaps", type=int, default=1200, help="in the middle tenth, and as many in the passages")
args = parser.parse_args()

[record] = (each for each in records(args.data, GREEK, "text/reserved") if each["id"] == TEXTS[args.author])
text = record["text"][:LENGTH].replace("\n", " ")


def span(share: float, size: int) -> tuple[int, int]:
    start = int(share * len(text))
    return text.index(" ", start), text.index(" ", start + size)


def gaps_in(spans: Sequence[tuple[int, int]]) -> list[Case]:
    pieces = cut([kalamos.parse(text[start:stop]) for start, stop in spans], GREEK, size=LONGEST_PIECE)
    return made_up(pieces, args.gaps, seed=0)


def report(title: str, cases: Sequence[Case]) -> None:
    before, after = (restored(cases, GREEK, model, lambda done, total: None) for model in (None, args.model))
    print(render_changes(f"{title}, in %", compare(before, after)))
    errors = (f"{100 * figures(each)['calibration error'].value:.1f}" for each in (before, after))
    print("Calibration error:", " and ".join(errors))
    repeated = sum(new.gap.seen and not old.gap.seen for old, new in zip(before, after, strict=True))
    print(f"Gaps in a passage that the adapted model alone has read: {repeated}\n", flush=True)


middle = span(0.45, len(text) // 10)
passages = [span(half + 0.045 * (at + 0.5), PASSAGE) for half in (0, 0.55) for at in range(10)]
edges = [0, *(edge for each in sorted([middle, *passages]) for edge in each), len(text)]

with TemporaryDirectory() as folder:
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        Path(folder, f"{start:06}.txt").write_text(text[start:stop], encoding="utf-8")
    command = [sys.executable, "-c", "from kalamos.cli.main import main; main()", "train", "adapt", folder]
    subprocess.run([*command, "--output", args.model], check=True)
print(f"Adapting took {(os.times().children_user + os.times().children_system) / 60:.1f} CPU-minutes.\n", flush=True)

# Passages differ widely, so the interval resamples whole ones.
report("Twenty passages", [replace(case, source=case.source.split(":")[0]) for case in gaps_in(passages)])
report("The middle tenth", gaps_in([middle]))
