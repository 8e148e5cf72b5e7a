"""`kalamos train letters`, `adapt` and `bilstm`: the commands that change a network's weights."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kalamos import api
from kalamos.cli import common
from kalamos.formats import files
from kalamos.model.folder import load_model
from kalamos.model.tokens import HEAD_SIZE
from kalamos.text.alphabet import LANGUAGES, Language, language_of
from kalamos.text.document import Document
from kalamos.text.errors import InputError

if TYPE_CHECKING:
    from kalamos.evaluation.paired import Change

NEEDED = ("torch", "onnx", "safetensors", "matplotlib", "scipy")
MOST_WORKERS = 12

RunArgument = Annotated[Path, typer.Argument(help="A new folder for the results, or that of a run to be resumed.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same run.")]
DeviceOption = Annotated[str | None, typer.Option(help="cpu, cuda or mps. By default cuda, if there is one.")]


class RecipeName(StrEnum):
    GREEK = "greek"
    COPTIC = "coptic"
    COPTIC_SMALL = "coptic-small"


class Masking(StrEnum):
    RANDOM = "random"
    SMART = "smart"


class Remasking(StrEnum):
    ONCE = "once"
    DYNAMIC = "dynamic"


def letters(
    data: common.DataArgument,
    folder: RunArgument,
    recipe: Annotated[RecipeName, typer.Option(help="The language, and all settings that are not given.")],
    start: Annotated[
        Path | None, typer.Option("--from", exists=True, help="A checkpoint or a model folder to go on from.")
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1)] = None,
    rows: Annotated[int | None, typer.Option(min=1, help="In a step, of 640 tokens each.")] = None,
    rate: Annotated[float | None, typer.Option(min=1e-7, help="The highest learning rate.")] = None,
    width: Annotated[int | None, typer.Option(min=HEAD_SIZE, help=f"A multiple of {HEAD_SIZE}.")] = None,
    layers: Annotated[int | None, typer.Option(min=1)] = None,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="Draw slips from this model's costs.")] = None,
    seed: SeedOption = 0,
    device: DeviceOption = None,
    workers: Annotated[int | None, typer.Option(min=0, help="Processes that make batches for a GPU.")] = None,
) -> None:
    """Train a letter network. If it is interrupted, give the same command again."""
    common.require("train", *NEEDED)
    from kalamos.training import loop
    from kalamos.training.letters import fit
    from kalamos.training.letters.recipes import RECIPES
    from kalamos.training.recover import load_network

    if start and (width or layers):
        raise InputError("A network keeps its shape. Give either --from, or --width and --layers.")
    if width and width % HEAD_SIZE:
        raise InputError(f"Give a width that is a multiple of {HEAD_SIZE}.")
    loop.check_folder(folder)
    given: dict[str, Any] = {"steps": steps, "rows": rows, "rate": rate, "width": width, "layers": layers}
    plan = replace(RECIPES[recipe], **{name: value for name, value in given.items() if value is not None})
    processor, network = loop.choose_device(device), load_network(start) if start else None
    if workers is None:
        workers = 0 if processor.type == "cpu" else min(MOST_WORKERS, (os.cpu_count() or 1) - 1)
    tables = load_model(language_of(plan.language), model)
    with common.progress_bar("Training") as progress:
        watcher = loop.Watcher(progress, common.tell)
        best = fit.train(
            data, folder, plan, network, tables, seed=seed, device=processor, workers=workers, watcher=watcher
        )
    kept = f"the weights of step {best.step}, the best" if best.step else "the starting weights, as no step beat them"
    common.tell(f"Wrote {folder / fit.CHECKPOINT} with {kept} on dev.")


def adapt(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help=f"Files or folders: {common.FILE_HELP}")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder for the model.")],
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="The model to start from, if not ours.")] = None,
    language: Annotated[common.LanguageCode | None, typer.Option(help="By default, that of most letters.")] = None,
    form: common.FromOption = None,
    name: Annotated[str | None, typer.Option(help="How results name the model. By default, by its folder.")] = None,
    steps: Annotated[int | None, typer.Option(min=0, help="By default by the text. 0 only counts n-grams.")] = None,
    gaps: Annotated[int, typer.Option(min=10, help="Made-up gaps on which both models are tested.")] = 200,
    verse: Annotated[bool, typer.Option("--verse", help="Each line of the texts is a verse.")] = False,
    seed: SeedOption = 0,
    device: DeviceOption = None,
) -> None:
    """Tune a model to your own texts, in about ten minutes. If it is interrupted, give the same command again."""
    common.require("train", *NEEDED)
    from kalamos.training import loop
    from kalamos.training.adapt import adapt as adapting

    loop.check_folder(output)
    processor, documents = loop.choose_device(device), _read(paths, form, output)
    base = load_model(language_of(language) if language else _commonest(documents), model)
    options = adapting.Options(name or f"{base.name}+{output.resolve().name}", steps, gaps, seed, verse)
    with common.progress_bar("Adapting") as progress:
        result = adapting.adapt(documents, base, output, options, processor, loop.Watcher(progress, common.tell))
    common.deliver(render_changes("Held-out text, gaps of 1 to 10 letters, in %", result.changes), None)
    common.tell(f"{_verdict(result.changes)} To use the adapted one, give --model {output}")


def _read(paths: Sequence[Path], form: str | None, output: Path) -> list[Document]:
    """A file that was named must be readable. One that was only found in a folder is passed over."""
    documents = []
    for given in paths:
        found = files.texts_in(given, None, output) if given.is_dir() else [given]
        for path in found:
            try:
                with common.naming(str(path)):
                    documents.append(api.read(path, source_format=form))
            except InputError as error:
                if path == given:
                    raise
                common.tell(f"Passed over {error}")
    if not any(document.languages for document in documents):
        raise InputError("There is no Coptic or Greek text in what was given. Name files, or folders that hold them.")
    return [document for document in documents if document.languages]


def _commonest(documents: Sequence[Document]) -> Language:
    return max(LANGUAGES, key=lambda language: sum(len(each.letter) for each in documents if each.language is language))


def render_changes(title: str, changes: Mapping[str, "Change"]) -> str:
    from kalamos.cli import tables

    table = tables.new_table("", "Before", "After", "Gain", "95% interval", "of", numbers=[1, 2, 3, 4, 5])
    for measure, each in changes.items():
        gain, interval = f"{100 * (each.after - each.before):+.1f}", f"{100 * each.low:+.1f} to {100 * each.high:+.1f}"
        table.add_row(measure, f"{100 * each.before:.1f}", f"{100 * each.after:.1f}", gain, interval, str(each.count))
    return tables.render([title, table], colour=False)


def _verdict(changes: Mapping[str, "Change"]) -> str:
    letters = changes["letters right"]
    if letters.low > 0:
        return "The adapted model does better on these texts than the one that you had."
    if letters.high < 0:
        return "The adapted model does WORSE on these texts, so keep to the one that you had."
    return "These gaps are too few to tell the two models apart."


def bilstm(
    data: common.DataArgument,
    folder: RunArgument,
    masking: Annotated[Masking, typer.Option(help="Single letters, or runs like real lacunae.")] = Masking.RANDOM,
    remasking: Annotated[Remasking, typer.Option(help="The same masks, or new ones each epoch.")] = Remasking.DYNAMIC,
    start: Annotated[Path | None, typer.Option("--from", exists=True, dir_okay=False, help="A checkpoint.")] = None,
    had: Annotated[float | None, typer.Option(min=0, help="Its epochs so far, if it does not record them.")] = None,
    epochs: Annotated[float, typer.Option(min=0.001, help="Passes over the Sahidic sentences.")] = 10,
    rate: Annotated[float, typer.Option(min=1e-7, help="The highest learning rate.")] = 3e-4,
    batch: Annotated[int, typer.Option(min=1, help="Sentences in a step.")] = 32,
    seed: SeedOption = 0,
    device: DeviceOption = None,
) -> None:
    """Train the BiLSTM of Levine et al., a baseline for evaluate levine."""
    common.require("train", *NEEDED)
    from kalamos.training import loop
    from kalamos.training.levine import fit, network

    if had is not None and not start:
        raise InputError("--had counts the epochs of a checkpoint. Name one with --from.")
    loop.check_folder(folder)
    trained = network.load(start) if start else None
    if trained and had is not None:
        trained = network.Trained(trained.network, had)
    plan = fit.Plan(masking.value, remasking.value, epochs, rate, batch, seed)
    with common.progress_bar("Training") as progress:
        path = fit.train(data, folder, plan, trained, loop.choose_device(device), loop.Watcher(progress, common.tell))
    common.tell(f"Wrote {path}, and the loss beside it.")
