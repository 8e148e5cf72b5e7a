"""What `kalamos train adapt` gains on an author whom the model has not seen.

The middle tenth of a reserved text is set aside, and the command is given the rest. Both models then restore the same
gaps in that tenth.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import kalamos
from kalamos.cli.learn import render_changes
from kalamos.evaluation.corpus import records
from kalamos.evaluation.metrics import figures
from kalamos.evaluation.paired import compare
from kalamos.text.alphabet import GREEK
from kalamos.training.adapt.check import made_up, restored
from kalamos.training.adapt.pieces import cut

# Photius is cut to the length of Psellus.
TEXTS, LENGTH = {"photius": "pg:101", "psellus": "pg:122-psellus"}, 683_000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("author", choices=TEXTS)
parser.add_argument("model", type=Path, help="a new folder for the adapted model")
parser.add_argument("--gaps", type=int, default=1500)
args = parser.parse_args()

[record] = (each for each in records(args.data, GREEK, "text/reserved") if each["id"] == TEXTS[args.author])
text = record["text"][:LENGTH].replace("\n", " ")
first, last = (text.index(" ", int(share * len(text))) for share in (0.45, 0.55))

with TemporaryDirectory() as folder:
    Path(folder, "before.txt").write_text(text[:first], encoding="utf-8")
    Path(folder, "after.txt").write_text(text[last:], encoding="utf-8")
    command = [sys.executable, "-c", "from kalamos.cli.main import main; main()", "train", "adapt", folder]
    subprocess.run([*command, "--output", args.model], check=True)
print(f"Adapting took {(os.times().children_user + os.times().children_system) / 60:.1f} CPU-minutes.\n", flush=True)

cases = made_up(cut([kalamos.parse(text[first:last])], GREEK, size=3000), args.gaps, seed=0)
outcomes = [restored(cases, GREEK, model, lambda done, total: None) for model in (None, args.model)]
print(render_changes("The middle tenth, in %", compare(*outcomes)))
print("Calibration error:", " and ".join(f"{100 * figures(each)['calibration error'].value:.1f}" for each in outcomes))
