"""Trains a whole letter network on the data folder."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

import torch
from torch import nn

from kalamos.evaluation.corpus import Record, documents, records
from kalamos.formats import leiden
from kalamos.model.folder import Model
from kalamos.text.alphabet import COPTIC, Language
from kalamos.text.errors import InputError
from kalamos.training.curves import Report
from kalamos.training.letters.lesson import lesson
from kalamos.training.letters.muon import Muon
from kalamos.training.letters.recipes import Recipe
from kalamos.training.letters.rows import Batches
from kalamos.training.letters.scribe import Scribe
from kalamos.training.letters.texts import Texts, Window, encode
from kalamos.training.loop import Run, Watcher
from kalamos.training.network import LetterNetwork, fingerprint, write_checkpoint

CHECKPOINT = "letters.safetensors"
REPORTS, DEV_BATCHES = 10, 4
# Restoring a gap of known length is the network's main work.
WATCHED = "counted"


def train(
    data: Path,
    folder: Path,
    recipe: Recipe,
    start: LetterNetwork | None,
    model: Model,
    *,
    seed: int,
    device: torch.device,
    workers: int,
    watcher: Watcher,
) -> Report:
    """Writes the weights that do best on dev, if need be those of `start`. `model` gives the costs and the words."""
    torch.manual_seed(seed)
    torch.set_float32_matmul_precision("high" if device.type == "cuda" else "highest")
    network, language, scribe = start or new_network(recipe.width, recipe.layers), model.language, Scribe(model)
    recipe = replace(recipe, width=network.head.in_features, layers=len(network.blocks))
    for module in network.to(device).modules():
        if isinstance(module, nn.Dropout):
            module.p = recipe.dropout

    has_ocr = (data / "greek/text/train-ocr.jsonl.xz").is_file()
    names = ["train"] if language is COPTIC else ["train-core", *["train-ocr"] * has_ocr]
    watcher.tell(f"Reading the {language.name} text.")
    dev, texts = read_texts(data, language, ["dev"]), read_texts(data, language, names)
    size = sum(each.numel() for each in network.parameters())
    watcher.tell(f"Training {size:,} weights on {len(texts):,} letters, on the {device.type}.")

    matrices = [each for each in network.blocks.parameters() if each.dim() == 2]
    others = [each for each in network.parameters() if not any(each is matrix for matrix in matrices)]
    optimisers = [Muon(matrices, recipe.rate, recipe.decay), torch.optim.Adam(others, recipe.rate, betas=(0.9, 0.98))]
    batches = Batches(texts, scribe, recipe.damage, recipe.rows, recipe.length, seed)
    # The same for every seed, and in the editors' own spelling.
    held_out = Batches(dev, scribe, replace(recipe.damage, respelled=0), DEV_BATCHES * recipe.rows, recipe.length, 0)
    settings = {**asdict(recipe), "seed": seed, "texts": texts.fingerprint(), "starting weights": fingerprint(network)}
    run = Run(folder, lesson(network, optimisers, batches, held_out[0], workers), settings)

    def best() -> Report:
        return min(run.reports, key=lambda report: report.dev.get(WATCHED, sum(report.dev.values())))

    def keep(report: Report) -> None:
        if report is best():
            write_checkpoint(network, {**settings, "step": report.step, "dev": report.dev}, folder / CHECKPOINT)

    run.train(recipe.steps, REPORTS, seed, watcher, keep)
    run.finish()
    return best()


def new_network(width: int, layers: int) -> LetterNetwork:
    """Each block starts by adding nothing, and the head by preferring nothing."""
    network = LetterNetwork(width, layers)
    for table in (network.boundary, network.marks, network.role):
        nn.init.normal_(table.weight, std=0.4)
    for name, weights in network.named_parameters():
        if name.endswith(("out.weight", "down.weight", "head.weight")):
            nn.init.zeros_(weights)
    return network


def read_texts(data: Path, language: Language, names: Sequence[str]) -> Texts:
    every = (record for name in names for record in records(data, language, f"text/{name}"))
    texts = Texts.of((text, record.get("weight", 1)) for record in every for text in _encoded(record, language))
    if not len(texts):
        raise InputError(f"{data} has no {language.name} text in {' or '.join(names)}. Give a whole data folder.")
    return texts


def _encoded(record: Record, language: Language) -> Iterator[Window]:
    if record.get("verse"):
        with suppress(InputError):
            lines = record.get("sentences") or [record["text"]]
            yield encode(leiden.read("\n".join(lines), language), language, verse=True)
            return
    yield from (encode(document, language) for document in documents(record, language))
