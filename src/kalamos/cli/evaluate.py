"""`kalamos evaluate`."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from kalamos.cli import common
from kalamos.formats import files
from kalamos.text.errors import InputError
from kalamos.version import __version__

app = typer.Typer(no_args_is_help=True, help="Measure Kalamos on held-out text.")


class Split(StrEnum):
    DEV = "dev"
    TEST = "test"


SplitOption = Annotated[Split, typer.Option(help="Tune on dev; run test only to report.")]
SetsOption = Annotated[list[str] | None, typer.Option("--set", help="A test set to run. By default, all.")]
FiguresOption = Annotated[Path | None, typer.Option(help="Also write the figures to this JSON file.")]


@app.command()
def restore(
    data: common.DataArgument,
    split: SplitOption = Split.TEST,
    names: SetsOption = None,
    count: Annotated[int | None, typer.Option(min=1, help="The most cases in a set. By default, up to 1,000.")] = None,
    plot: Annotated[Path, typer.Option(help="Where to draw accuracy by gap length.")] = Path("accuracy-by-length.png"),
    output: FiguresOption = None,
    model: common.ModelOption = None,
) -> None:
    """Accuracy and calibration of restore, with 95% confidence intervals."""
    common.require("evaluate", "matplotlib", "scipy")
    from kalamos.cli import tables
    from kalamos.evaluation.metrics import Outcome, figures
    from kalamos.evaluation.plots import plot_by_length
    from kalamos.evaluation.restore import TEST_SETS, outcomes

    _check(names, TEST_SETS, plot, output)
    results: dict[str, list[Outcome]] = {}
    for name in names or TEST_SETS:
        test = TEST_SETS[name]
        cases, results[name] = test.cases(data, split, count), []
        with common.progress_bar(test.title) as progress:
            for done, found in enumerate(outcomes(test, cases, model), 1):
                results[name] += found
                progress(done, len(cases))
        table = tables.new_table("", "%", "95% interval", "of", numbers=[1, 2, 3])
        for measure, each in figures(results[name]).items():
            table.add_row(
                measure, f"{100 * each.value:.1f}", f"{100 * each.low:.1f}–{100 * each.high:.1f}", str(each.count)
            )
        common.deliver(tables.render([f"{test.title} ({name}, {split})", table, ""], colour=False), None)
    plot_by_length(results, plot)
    common.tell(f"Drew {plot}.")
    _write({name: figures(found) for name, found in results.items()}, split, output)


@app.command()
def corpus(
    data: common.DataArgument,
    split: SplitOption = Split.TEST,
    names: SetsOption = None,
    count: Annotated[int | None, typer.Option(min=1, help="The most cases in a set.")] = None,
    output: FiguresOption = None,
    model: common.ModelOption = None,
) -> None:
    """Restore the same gaps without a corpus and with one. Your own corpus is not touched."""
    from kalamos.cli.learn import render_changes
    from kalamos.evaluation.parallels import TRIALS, compared

    _check(names, TRIALS, output)
    sets = {}
    with TemporaryDirectory() as folder:
        for name in names or TRIALS:
            title, make, size = TRIALS[name]
            trial = make(data, split, count or size, Path(folder))
            with common.progress_bar(title) as progress:
                sets[name] = compared(trial, model, progress)
            left_out = f"; {trial.left_out} texts with a near-duplicate are left out" * bool(trial.left_out)
            common.deliver(render_changes(f"{title} ({name}, {split}){left_out}", sets[name]) + "\n", None)
    _write(sets, split, output)


@app.command()
def annotate(
    data: common.DataArgument,
    split: SplitOption = Split.TEST,
    names: SetsOption = None,
    output: FiguresOption = None,
    model: common.ModelOption = None,
) -> None:
    """Accuracy of each layer of annotate, by the official UD scorer where it applies, beside the paper's baselines."""
    common.require("test", "udtools")
    from kalamos.cli import tables
    from kalamos.evaluation.annotation.protocols import SETS, evaluate

    _check(names, SETS, output)
    sets = {}
    for name in names or SETS:
        sets[name] = lines = list(evaluate(data, name, split, model))
        table = tables.new_table("Given", "", "Kalamos", "Baseline", "Look-up", "of", numbers=[2, 3, 4, 5])
        for line in lines:
            values = ("" if each is None else f"{100 * each:.2f}" for each in (line.value, line.baseline, line.lookup))
            table.add_row(line.given, line.measure, *values, str(line.count))
        if lines:
            common.deliver(tables.render([f"{name.capitalize()} ({split}), in %", table, ""], colour=False), None)
    _write(sets, split, output)


@app.command()
def emend(
    data: common.DataArgument,
    split: SplitOption = Split.TEST,
    names: SetsOption = None,
    count: Annotated[int, typer.Option(min=3, help="The most cases in a set.")] = 300,
    plot: Annotated[Path, typer.Option(help="Where to draw the paper's figures.")] = Path("emendation.png"),
    output: FiguresOption = None,
    model: common.ModelOption = None,
) -> None:
    """Ramji's three protocols and his ablation, real manuscript errors, and false alarms in running text."""
    common.require("evaluate", "matplotlib", "scipy")
    from kalamos.cli import tables
    from kalamos.evaluation.emendation import plots
    from kalamos.evaluation.emendation.protocols import SETS, Evaluation

    _check(names, SETS, plot, output)
    sets = {}
    for name in names or SETS:
        sets[name] = list(Evaluation(data, split, count, model).run(name))
        table = tables.new_table("Cases", "System", "", "%", "95% interval", "of", "McNemar", numbers=[3, 4, 5])
        for line in sets[name]:
            interval = "" if line.low is None or line.high is None else f"{100 * line.low:.2f}–{100 * line.high:.2f}"
            test = f"p = {line.p:.2g} against {line.against}" if line.against else ""
            table.add_row(
                line.cases, line.system, line.measure, f"{100 * line.value:.2f}", interval, str(line.count), test
            )
        common.deliver(tables.render([f"{name} ({split})", table, ""], colour=False), None)
    if plots.plot(sets, plot):
        common.tell(f"Drew {plot}.")
    _write(sets, split, output)


@app.command()
def divide(
    data: common.DataArgument,
    split: SplitOption = Split.TEST,
    names: SetsOption = None,
    count: Annotated[int, typer.Option(min=1, help="The most passages in a set.")] = 40,
    output: FiguresOption = None,
    model: common.ModelOption = None,
) -> None:
    """Word division and marks, on passages that have been stripped of them."""
    from kalamos.cli import tables
    from kalamos.evaluation.divide import SETS, evaluate

    _check(names, SETS, output)
    sets = {}
    for name in names or SETS:
        sets[name] = list(evaluate(data, name, split, count, model))
        table = tables.new_table("", "%", "of", numbers=[1, 2])
        for line in sets[name]:
            table.add_row(line.measure, f"{100 * line.value:.2f}", str(line.count))
        common.deliver(tables.render([f"{name} ({split})", table, ""], colour=False), None)
    _write(sets, split, output)


@app.command()
def levine(
    data: common.DataArgument,
    bilstms: Annotated[
        list[Path] | None, typer.Option("--bilstm", exists=True, dir_okay=False, help="A checkpoint of train bilstm.")
    ] = None,
    split: SplitOption = Split.TEST,
    count: Annotated[int, typer.Option(min=5, help="The most sentences to mask.")] = 200,
    plot: Annotated[Path, typer.Option(help="Where to draw the paper's Figure 2.")] = Path("levine.png"),
    output: FiguresOption = None,
    model: common.ModelOption = None,
) -> None:
    """Table 1 and Figure 2 of Levine et al.: their BiLSTMs and simple baselines, and Kalamos on the same cases."""
    common.require("evaluate", "matplotlib", "scipy")
    from kalamos.cli import levine as paper

    _check(None, (), plot, output)
    _write(paper.report(data, split, count, bilstms or [], model, plot), split, output)


def _check(names: Sequence[str] | None, known: Collection[str], *outputs: Path | None) -> None:
    if unknown := [name for name in names or [] if name not in known]:
        raise InputError(f"There is no test set “{unknown[0]}”. Choose from {', '.join(known)}.")
    for path in filter(None, outputs):
        files.check_writable(path, [])


def _write(sets: Mapping[str, object], split: str, output: Path | None) -> None:
    if output:
        report = {"version": __version__, "split": split, "sets": sets}
        common.deliver(json.dumps(report, default=asdict, indent=1) + "\n", output)
