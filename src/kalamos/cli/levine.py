"""What `kalamos evaluate levine` runs and prints."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from kalamos.cli import common, tables
from kalamos.evaluation.levine import table
from kalamos.evaluation.levine.guessers import Guesser, simple_guessers
from kalamos.evaluation.levine.masking import sentences
from kalamos.evaluation.levine.plot import plot
from kalamos.evaluation.metrics import Figure
from kalamos.text.errors import InputError

NOTE = (
    "As in the paper, random and smart also score letters that were replaced or left visible.\n"
    "The columns marked lost score only the hidden letters of the same sentences."
)


def report(
    data: Path, split: str, count: int, checkpoints: Sequence[Path], model: Path | None, picture: Path
) -> dict[str, object]:
    guessers, tests = _bilstms(checkpoints), table.trials(data, split, count)
    guessers |= simple_guessers(sentences(data, "train"))
    with common.progress_bar("Restoring") as progress:
        results = table.evaluate(tests, guessers, model, progress)
    common.deliver(_render(f"Letters right ({split}), in %, with 95% intervals", results.table), None)
    plot(results, picture)
    common.tell(f"Drew {picture}.")
    return {**results.table, "lacunae by length": results.by_length}


def _bilstms(checkpoints: Sequence[Path]) -> dict[str, Guesser]:
    if not checkpoints:
        common.tell("No BiLSTM was given. Train one with kalamos train bilstm, and name it with --bilstm.")
        return {}
    common.require("train", "torch", "safetensors")
    from kalamos.training.levine.network import load

    guessers: dict[str, Guesser] = {}
    for path in checkpoints:
        trained = load(path)
        name = f"BiLSTM {path.stem.removeprefix('bilstm-')}"
        name += "" if trained.epochs is None else f", {trained.epochs:g} epochs"
        if name in guessers:
            raise InputError(f"Two checkpoints would both be called “{name}”. Rename {path}.")
        guessers[name] = trained.network.guess
    return guessers


def _render(title: str, columns: Mapping[str, Mapping[str, Figure]]) -> str:
    grid = tables.new_table("", *columns, numbers=range(1, len(columns) + 1))
    for system in columns[table.LACUNAE]:
        found = (column.get(system) for column in columns.values())
        cells = (
            f"{100 * each.value:.1f} ({100 * each.low:.0f}–{100 * each.high:.0f})" if each else "" for each in found
        )
        grid.add_row(system, *cells)
    grid.add_row("letters", *(str(column["mode"].count) for column in columns.values()))
    return tables.render([title, grid, NOTE], colour=False)
