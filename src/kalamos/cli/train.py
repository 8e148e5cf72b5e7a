"""`kalamos train`: from a checkpoint to a model folder."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from kalamos import api
from kalamos.cli import common, learn
from kalamos.emendation.weights import write_weights
from kalamos.formats import files
from kalamos.model.folder import load_model, write_settings
from kalamos.text.alphabet import language_of
from kalamos.text.errors import InputError

if TYPE_CHECKING:
    from kalamos.training.network import LetterNetwork

app = typer.Typer(no_args_is_help=True, help="Build a model folder, or a table of costs.")

app.command()(learn.letters)
app.command()(learn.adapt)
app.command()(learn.bilstm)

FolderArgument = Annotated[Path, typer.Argument(help="The model folder.")]
LanguageOption = Annotated[common.LanguageCode, typer.Option(help="The language of the model.")]


@app.command()
def export(
    checkpoint: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A .safetensors file.")],
    folder: FolderArgument,
    language: LanguageOption,
    name: Annotated[str | None, typer.Option(help="How results name the model. By default, as its checkpoint.")] = None,
) -> None:
    """Write a PyTorch checkpoint as an int8 ONNX network, and check that the two agree."""
    common.require("train", "torch", "onnx", "safetensors", "conllu")
    from kalamos.training import export as exporting
    from kalamos.training.tables import RECIPES

    network = _load(checkpoint)
    folder.mkdir(parents=True, exist_ok=True)
    exporting.export(network, folder / "network.onnx")
    write_settings(
        folder, language_of(language), name or checkpoint.stem, {register: {} for register in RECIPES[language]}
    )
    nats = exporting.divergence(network, folder / "network.onnx")
    common.tell(f"Wrote {folder / 'network.onnx'}. It diverges from the checkpoint by {nats:.4f} nats a letter.")


@app.command()
def count(data: common.DataArgument, folder: FolderArgument, language: LanguageOption) -> None:
    """Count the words and letter n-grams of the training text."""
    common.require("train", "conllu")
    from kalamos.training.tables import count_tables

    folder.mkdir(parents=True, exist_ok=True)
    count_tables(data, language_of(language), folder)


@app.command()
def calibrate(
    data: common.DataArgument,
    folder: FolderArgument,
    language: LanguageOption,
    cases: Annotated[int, typer.Option(min=1, help="Made-up gaps of exact length for each register.")] = 500,
) -> None:
    """Fit the model's probabilities on the dev split."""
    common.require("train", "scipy", "conllu")
    from kalamos.training import calibrate as calibrating

    with common.progress_bar("Calibrating") as progress:
        calibrating.calibrate(data, language_of(language), folder, cases, progress)


@app.command()
def parallels(
    data: common.DataArgument,
    output: Annotated[Path, typer.Argument(help="The JSON file to write. The shipped one is weights/parallels.json.")],
    cases: Annotated[int, typer.Option(min=10, help="Made-up gaps of exact length in papyri.")] = 400,
) -> None:
    """Fit how far parallels move the probabilities, on the dev split."""
    common.require("train", "scipy", "conllu")
    from kalamos.training.weigh_parallels import weigh_parallels

    files.check_writable(output, [])
    with TemporaryDirectory() as folder, common.progress_bar("Weighing") as progress:
        weigh_parallels(data, cases, Path(folder), output, progress)


@app.command()
def annotator(
    data: common.DataArgument,
    checkpoint: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The encoder, as .safetensors.")],
    folder: FolderArgument,
    name: Annotated[str, typer.Option(help="How results name the model.")] = "coptic-annotator",
    steps: Annotated[tuple[int, int], typer.Option(min=1, help="In each stage, of 2,000 letters each.")] = (2200, 3000),
) -> None:
    """Train the Coptic annotator, and write its model folder. This takes about two hours on two cores."""
    common.require("train", "torch", "onnx", "safetensors", "scipy")
    from kalamos.training.annotator.recipe import train

    encoder = _load(checkpoint)
    folder.mkdir(parents=True, exist_ok=True)
    train(data, encoder, folder, name, steps, common.tell)


def _load(checkpoint: Path) -> "LetterNetwork":
    from safetensors import SafetensorError

    from kalamos.training.network import load_checkpoint

    try:
        return load_checkpoint(checkpoint)
    except (SafetensorError, KeyError, TypeError) as error:
        raise InputError(f"{checkpoint} is not a checkpoint of a letter network.") from error


@app.command()
def emend(
    data: common.DataArgument,
    folder: FolderArgument,
    language: LanguageOption,
    cases: Annotated[int, typer.Option(min=3, help="The most errors of each kind to fit on.")] = 300,
) -> None:
    """Add to a model folder what emend needs: costs from the training pairs, and weights from the dev split."""
    common.require("train", "scipy")
    from kalamos.training.emender.fit import collect, fit
    from kalamos.training.emender.tables import write_tables

    model = load_model(language_of(language), folder)
    write_tables(data, model)
    write_weights(fit(collect(data, model, cases, common.tell)), model.folder)


@app.command()
def costs(
    pairs: Annotated[Path, typer.Argument(help="CSV with the columns intended, written and, if wanted, count.")],
    output: common.OutputOption = None,
    model: common.ModelOption = None,
) -> None:
    """Learn a table for emend --costs from your own miscopied words."""
    if output:
        files.check_writable(output, [pairs])
    with common.naming(str(pairs)):
        common.deliver(api.learn_costs(files.read_text(pairs), model=model), output)
