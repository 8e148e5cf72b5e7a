"""From a model and the editor's texts to a new model folder."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import ceil
from pathlib import Path

import numpy as np
import torch

from kalamos.evaluation.paired import Change, compare
from kalamos.model.fingerprints import DENSE, SPARSE, bits_of, sample
from kalamos.model.folder import FORMAT, Folder, Model, load_model, write_settings
from kalamos.text.document import Document
from kalamos.text.errors import InputError
from kalamos.training.adapt.check import made_up, restored
from kalamos.training.adapt.ngrams import add_ngrams
from kalamos.training.adapt.pieces import Piece, cut, letters_of, split
from kalamos.training.adapt.recalibrate import recalibrated
from kalamos.training.export import export
from kalamos.training.letters.lesson import is_halved, lesson
from kalamos.training.letters.low_rank import add_updates, merge_updates
from kalamos.training.letters.rows import Batches, Damage
from kalamos.training.letters.scribe import Scribe
from kalamos.training.letters.texts import Texts
from kalamos.training.loop import Run, Watcher
from kalamos.training.network import fingerprint
from kalamos.training.recover import recover

RECORD = "adapted.json"
# Chosen on Photius. Rows are about as long as the passages that `restore` reads.
RANK, RATE, ROWS, LENGTH = 32, 2e-3, 8, 320
# Time is scarce, and in reading on every letter is a target. Some slips stay, lest the network forget how to find them.
DAMAGE = Damage(read_on=0.6, slips=0.12, whole_words=0.15, abbreviated=0, least_lost=0.12)
# What one core does in about seven minutes, with bfloat16 and without.
QUICK_STEPS, SLOW_STEPS = 225, 100
# A text that would need more passes than this for those steps gets only one: more made the network worse.
MOST_PASSES = 1.4
DEV_ROWS, REPORTS = 20, 3
CALIBRATING_GAPS = 350


@dataclass(frozen=True)
class Options:
    name: str
    steps: int | None
    """By default as many as suit the amount of text. With 0, only the n-grams are added."""
    gaps: int
    seed: int
    verse: bool = False


@dataclass(frozen=True)
class Adaptation:
    base: str
    letters: int
    held_out: int
    steps: int
    seed: int
    shares: dict[str, float]
    """What the editor's n-grams count for in each register."""
    changes: dict[str, Change]


def adapt(
    documents: Sequence[Document], model: Model, folder: Path, options: Options, device: torch.device, watcher: Watcher
) -> Adaptation:
    if (model.folder / RECORD).exists():
        raise InputError(
            f"{model.folder} is adapted already, and may have learned what is now held out. "
            "Adapt the model that it came from, to all your texts together."
        )
    language, seed = model.language, options.seed
    pieces = split(cut(documents, language, verse=options.verse), language, seed)
    # The probabilities are fitted on one half of what is held out, and the other half is the test.
    fitting, test = (
        made_up(pieces.held_out[1::2], CALIBRATING_GAPS, seed),
        made_up(pieces.held_out[::2], options.gaps, seed),
    )
    if not (fitting and test):
        raise InputError("These texts have no run of sound letters long enough to test on. Add better preserved ones.")
    train, held_out, scribe = _texts(pieces.train), _texts(pieces.held_out), Scribe(model)
    letters, tested = (sum(piece.size for piece in side) for side in (pieces.train, pieces.held_out))
    steps = usual_steps(letters, device) if options.steps is None else options.steps
    watcher.tell(f"Adapting {model.name} to {letters:,} letters of {language.name}. {tested:,} more are held out.")

    torch.manual_seed(seed)
    # A folder of its own, so that the cached model keeps its network, while a damaged file is reported alike.
    network = Folder(model.folder, language).load("network.onnx", recover)
    settings = {"steps": steps, "seed": seed, "texts": train.fingerprint(), "starting weights": fingerprint(network)}
    add_updates(network, RANK)
    optimiser = torch.optim.Adam(
        [each for each in network.to(device).parameters() if each.requires_grad], RATE, betas=(0.9, 0.98)
    )
    batches, dev = (
        Batches(train, scribe, DAMAGE, ROWS, LENGTH, seed),
        Batches(held_out, scribe, DAMAGE, DEV_ROWS, LENGTH, seed),
    )
    run = Run(folder, lesson(network, [optimiser], batches, dev[0]), settings)
    run.train(steps, REPORTS, seed, watcher)
    merge_updates(network)

    # Until the settings are written, no command takes the folder for a model.
    for path in model.folder.iterdir():
        if path.is_file() and path.name not in ("model.json", "loss.json", "loss.png"):
            shutil.copyfile(path, folder / path.name)
    export(network.cpu(), folder / "network.onnx", np.random.default_rng(seed))
    shares = add_ngrams(pieces.train, model, folder)
    _add_fingerprints(pieces.train, folder / "fingerprints.npy")
    write_settings(folder, language, options.name, model.calibrations)

    watcher.tell("Fitting the probabilities on one half of the held-out text.")
    write_settings(
        folder, language, options.name, recalibrated(fitting, load_model(language, folder), watcher.progress)
    )

    watcher.tell("Restoring made-up gaps in the other half, with each model.")
    changes = compare(*(restored(test, language, each, watcher.progress) for each in (model.folder, folder)))
    adaptation = Adaptation(model.name, letters, tested, steps, seed, shares, changes)
    record = json.dumps({"format": FORMAT, **asdict(adaptation)}, indent=1, ensure_ascii=False)
    (folder / RECORD).write_text(record + "\n", encoding="utf-8")
    run.finish()
    return adaptation


def usual_steps(letters: int, device: torch.device) -> int:
    most = QUICK_STEPS if is_halved(device) or device.type != "cpu" else SLOW_STEPS
    one_pass = ceil(letters / (ROWS * LENGTH))
    return most if MOST_PASSES * one_pass >= most else one_pass


def _add_fingerprints(pieces: Sequence[Piece], path: Path) -> None:
    """So that `restore` warns of a passage that the model has now read."""
    stored, letters = np.load(path), letters_of(pieces)
    bits = np.unpackbits(stored, bitorder="little")
    # The filter has a byte for each entry, and a quarter more do not fill it.
    step = DENSE if len(letters) / DENSE < len(stored) / 4 else SPARSE
    bits[bits_of(sample(letters, step), len(bits))] = 1
    np.save(path, np.packbits(bits, bitorder="little"))


def _texts(pieces: Sequence[Piece]) -> Texts:
    return Texts.of((piece.tokens, 1) for piece in pieces)
