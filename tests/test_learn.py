"""The commands run in this process, since starting PyTorch takes seconds."""

import json
import lzma
import random
import shutil
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from texts import SAHIDIC
from typer.testing import CliRunner

import kalamos
from kalamos.cli.learn import RecipeName
from kalamos.cli.main import app
from kalamos.evaluation.levine import table
from kalamos.evaluation.levine.guessers import simple_guessers
from kalamos.evaluation.levine.masking import Sentence, mask
from kalamos.model.folder import SHIPPED, load_model
from kalamos.model.ngrams import HISTORY, hashes_of
from kalamos.text.alphabet import COPTIC, FIRST_LETTER, LETTER_IDS, MASK
from kalamos.text.document import runs
from kalamos.text.errors import InputError
from kalamos.training.adapt import adapt
from kalamos.training.adapt.pieces import cut, letters_of, split
from kalamos.training.export import divergence, export
from kalamos.training.letters import fit
from kalamos.training.letters.low_rank import add_updates, merge_updates
from kalamos.training.letters.recipes import RECIPES
from kalamos.training.levine import fit as levine
from kalamos.training.levine.network import load
from kalamos.training.loop import DRAFT, RESUME, Watcher
from kalamos.training.network import LetterNetwork, fingerprint, load_checkpoint
from kalamos.training.recover import recover

WORDS = [word for word in SAHIDIC.split() if word.isalpha()]
# A made-up language, of which the shipped n-grams know nothing.
STRANGE = ["".join(random.Random(seed).choices("ⲁⲃⲅⲇⲉⲍⲏⲑⲓⲕⲗⲙⲛⲟⲡⲣⲥⲧ", k=9)) for seed in range(40)]


def prose(words, count, seed):
    return " ".join(random.Random(seed).choices(words, k=count))


def run(*arguments):
    return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)


@pytest.fixture(autouse=True)
def plots_only_once(monkeypatch):
    """Drawing takes longer than training such small networks."""
    from kalamos.training import loop

    draw = loop.draw_curves
    monkeypatch.setattr(loop, "draw_curves", lambda reports, path: len(reports) == 2 and draw(reports, path))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "coptic/text").mkdir(parents=True)
    texts = [
        {
            "id": str(n),
            "dialect": "sahidic",
            "verse": n == 0,
            "sentences": [prose(WORDS, 4, 9 * n + m) for m in range(4)],
        }
        for n in range(3)
    ]
    lacuna = {"id": "a#1", "split": "test", "before": "", "text": "ϩⲛⲧⲉϩⲟⲩ[ⲉⲓⲧ]ⲉ ⲛⲉϥϣⲟⲟ̣ⲡ ⲛ[..]ⲡϣⲁϫⲉ", "after": ""}
    for name, rows in {"text/train": texts, "text/dev": texts[:1], "text/test": texts, "lacunae": [lacuna]}.items():
        (folder / f"coptic/{name}.jsonl.xz").write_bytes(lzma.compress("\n".join(map(json.dumps, rows)).encode()))
    return folder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The shipped Coptic tables, with a small untrained network and a file that adapting knows nothing of."""
    folder = tmp_path_factory.mktemp("models") / "tiny"
    shutil.copytree(SHIPPED / "cop", folder, ignore=shutil.ignore_patterns("annotator", "network.onnx"))
    torch.manual_seed(0)
    export(LetterNetwork(64, 1), folder / "network.onnx")
    (folder / "later.table").write_text("kept")
    return folder


def test_an_interrupted_run_ends_as_an_unbroken_one_does(data, tmp_path):
    recipe = replace(RECIPES["coptic"], width=64, layers=1, steps=30, rows=2, length=96, rate=0.02)

    def train(name, recipe=recipe, stop=None, seed=1):
        def progress(done, total):
            if done == stop:
                raise KeyboardInterrupt

        options = {"seed": seed, "device": torch.device("cpu"), "workers": 0, "watcher": Watcher(progress)}
        fit.train(data, tmp_path / name, recipe, None, load_model(COPTIC), **options)
        return fingerprint(load_checkpoint(tmp_path / name / fit.CHECKPOINT))

    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / DRAFT).write_text("killed in its first save")
    with pytest.raises(KeyboardInterrupt):
        train("broken", stop=14)
    with pytest.raises(InputError, match="had other rate"):
        train("broken", replace(recipe, rate=0.01))
    assert train("broken") == train("whole") != train("other", seed=2)
    logs = [json.loads((tmp_path / name / "loss.json").read_text()) for name in ("broken", "whole")]
    assert logs[0] == logs[1]
    first, *_, last = logs[0]["reports"]
    assert last["dev"]["counted"] < first["dev"]["counted"] - 0.7
    assert (tmp_path / "whole/loss.png").read_bytes().startswith(b"\x89PNG")
    assert not (tmp_path / "whole" / RESUME).exists()


def test_training_goes_on_from_a_model_folder_to_a_checkpoint_that_exports(data, tiny, tmp_path):
    options = ["--recipe", "coptic", "--from", tiny, "--steps", 2, "--rows", 1]
    assert "step 2" in run("train", "letters", data, tmp_path / "run", *options).stderr
    run("train", "export", tmp_path / "run/letters.safetensors", tmp_path / "model", "--language", "cop")
    assert divergence(recover(tiny / "network.onnx"), tmp_path / "model/network.onnx") < 0.05
    assert set(RecipeName) == set(RECIPES)


def test_bad_runs_are_refused_and_nothing_is_overwritten(data, tiny, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "short.txt").write_text(SAHIDIC, encoding="utf-8")
    (tmp_path / "expanded.txt").write_text(prose([f"{w[:2]}({w[2:]})" for w in STRANGE], 1500, 0), encoding="utf-8")
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / RESUME).write_text("?")
    letters, new = ["letters", data, "--recipe", "coptic"], tmp_path / "new"
    refused = {
        "is in use": ["adapt", tmp_path / "short.txt", "-o", tmp_path],
        "at least 10,000": ["adapt", tmp_path / "short.txt", "-o", new],
        "no run of sound letters": ["adapt", tmp_path / "expanded.txt", "-o", new],
        "no Coptic or Greek": ["adapt", tmp_path / "damaged", "-o", new],
        "missing.txt": ["adapt", tmp_path / "missing.txt", "-o", new],
        "neither a checkpoint": [*letters, new, "--from", tmp_path / "notes.txt"],
        "multiple of 64": [*letters, new, "--width", 100],
        "no device": [*letters, new, "--device", "abacus"],
        "is damaged": [*letters, tmp_path / "damaged", "--from", tiny, "--rows", 1],
        "not a checkpoint of the BiLSTM": ["bilstm", data, new, "--from", tmp_path / "notes.txt"],
    }
    for message, arguments in refused.items():
        with pytest.raises(InputError, match=message):
            run("train", *arguments)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["damaged", "expanded.txt", "notes.txt", "short.txt"]


def test_a_small_update_survives_merging_and_export(tiny, tmp_path):
    network, old = recover(tiny / "network.onnx"), recover(tiny / "network.onnx").blocks[0].up.weight
    export(network, tmp_path / "same.onnx", np.random.default_rng(0))
    assert torch.allclose(recover(tmp_path / "same.onnx").blocks[0].up.weight, old, atol=1e-7)

    torch.manual_seed(0)
    add_updates(network, 4)
    network.blocks[0].up.widen.data.normal_(std=5e-4)
    x = torch.randn(3, 64)
    expected = network.blocks[0].up(x)
    merge_updates(network)
    assert torch.allclose(network.blocks[0].up(x), expected, atol=1e-5)
    update, kept = network.blocks[0].up.weight - old, []
    for dither in (None, np.random.default_rng(0)):
        export(network, tmp_path / "tuned.onnx", dither)
        found = recover(tmp_path / "tuned.onnx").blocks[0].up.weight - old
        kept.append(((found * update).sum() / update.square().sum()).item())
    assert kept == pytest.approx([0, 1], abs=0.15)


def test_neither_restorations_nor_copies_of_held_out_text_are_learned():
    texts = [prose(STRANGE, 60, seed) for seed in range(24)]
    documents = [kalamos.parse(f"{text} [ϣϣϣϣ]") for text in texts + texts[:12]]
    pieces = split(cut(documents, COPTIC), COPTIC, seed=0)
    learned = COPTIC.spell(letters_of(pieces.train))
    assert "ϣ" not in learned
    assert len(pieces.held_out) == 6
    assert not any(COPTIC.spell(letters_of([piece])[:100]) in learned for piece in pieces.held_out)
    with pytest.raises(InputError, match="given twice"):
        split(cut(documents[:12] * 2, COPTIC), COPTIC, seed=0)


def test_adapting_to_a_folder_gives_a_better_model_for_every_task(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(adapt, "CALIBRATING_GAPS", 30)
    texts, model = tmp_path / "texts", tmp_path / "texts/mine"
    (texts / "tei").mkdir(parents=True)
    (texts / "a.txt").write_text(prose(STRANGE, 800, 1), encoding="utf-8")
    (texts / "tei/b.xml").write_text(kalamos.convert(prose(STRANGE, 800, 2), "epidoc").content, encoding="utf-8")
    (texts / "photo.jpg").write_bytes(b"\xff\xd8\xff")
    command = ["train", "adapt", texts, "-o", model, "--model", tiny, "--steps", 4, "--gaps", 10]
    # Stopped with the model's tables already among the texts, it goes on without taking them for text.
    with monkeypatch.context() as patch:
        patch.setattr(adapt, "add_ngrams", Mock(side_effect=KeyboardInterrupt))
        assert run(*command).exit_code
    done = run(*command)
    assert "Resuming after step 4" in done.stderr
    assert "Passed over" in done.stderr
    record = json.loads((model / "adapted.json").read_text())
    letters, fills = (record["changes"][name] for name in ("letters right", "best fill right"))
    assert record["letters"] + record["held_out"] == 14_400
    assert fills["after"] > fills["before"] + 0.3
    assert f"{100 * letters['after']:.1f}" in done.stdout
    first, *_, last = json.loads((model / "loss.json").read_text())["reports"]
    assert last["dev"]["counted"] < first["dev"]["counted"]

    changed = {path.name for path in tiny.iterdir() if path.read_bytes() != (model / path.name).read_bytes()}
    assert changed == {"model.json", "network.onnx", "fingerprints.npy"}
    passages = [f"{prose(STRANGE, 800, 1)[at:][:300]} [..]" for at in (0, 2000, 4000)]
    assert any(kalamos.restore(passage, model=model).gaps[0].seen for passage in passages)
    assert not kalamos.restore(f"{prose(STRANGE, 30, 9)} [..]", model=model).gaps[0].seen
    # The old weights trust the network, which here knows nothing.
    [register] = record["shares"]
    old, new = (load_model(COPTIC, each).calibrations[register] for each in (tiny, model))
    assert new["counted"]["ngrams"] > old["counted"]["ngrams"]
    assert new | {"counted": None} == old | {"counted": None}
    word, text = STRANGE[0], f"{STRANGE[1]} {STRANGE[0][:5]}[..]{STRANGE[0][7:]} {STRANGE[2]}"
    result = kalamos.restore(text, model=model)
    assert (result.model.endswith("+mine"), result.gaps[0].candidates[0].letters) == (True, word[5:7])
    assert kalamos.rank(text, ["ⲟⲩ", word[5:7]], model=model).candidates[0].letters == word[5:7]
    assert kalamos.divide("".join(WORDS[:4]), model=model).text.replace(" ", "") == "".join(WORDS[:4])
    assert kalamos.emend(" ".join(WORDS[:3]), model=model, threshold=0, every_word=True).flags

    history = letters_of(cut([kalamos.parse(prose(STRANGE, 9, 3))], COPTIC))[:HISTORY]
    rows = hashes_of(np.array([[*history, letter] for letter in range(FIRST_LETTER, LETTER_IDS)]))
    for register in load_model(COPTIC, model).registers:
        assert np.exp(register.forward.log_probabilities(rows)).sum() == pytest.approx(1, abs=0.15)
    with pytest.raises(InputError, match="adapted already"):
        run("train", "adapt", texts / "a.txt", "-o", tmp_path / "again", "--model", model)


@pytest.mark.parametrize(("halved", "most"), [(True, 225), (False, 100)])
def test_a_short_text_gets_one_pass_and_a_long_one_what_time_allows(halved, most, monkeypatch):
    monkeypatch.setattr(adapt, "is_halved", lambda device: halved)
    steps = [adapt.usual_steps(letters, torch.device("cpu")) for letters in (30_000, 417_895, 20_000_000)]
    assert steps == [12, most, most]


def test_masks_have_the_paper_s_shares():
    sentence, chance = Sentence("", np.full(3000, FIRST_LETTER)), np.random.default_rng(0)
    masked = [mask(sentence, "random", chance) for _ in range(10)]
    shown = np.concatenate([each.shown[each.scored] for each in masked])
    assert (len(shown) / 30_000, np.mean(shown == MASK), np.mean(shown == FIRST_LETTER)) == pytest.approx(
        (0.15, 0.8, 0.1), abs=0.015
    )
    gaps = [runs(mask(sentence, "smart", chance).scored) for _ in range(1000)]
    lengths = np.bincount([min(stop - start, 4) for each in gaps for start, stop in each])
    assert {len(each) for each in gaps} == {1, 2, 3, 4, 5}
    assert lengths[1:] / lengths.sum() == pytest.approx([0.48, 0.22, 0.12, 0.18], abs=0.025)


@pytest.mark.parametrize("remasking", ["once", "dynamic"])
def test_only_dynamic_masks_change_with_the_epoch(remasking):
    batches = levine.Batches([Sentence("", np.full(200, FIRST_LETTER))], levine.Plan("random", remasking, 2, 1, 4, 0))
    assert torch.equal(batches[0], batches[1]) == (remasking == "once")


def test_the_trigram_reads_on_through_its_own_guesses():
    guessers = simple_guessers([Sentence("", np.array(COPTIC.ids("ⲡϣⲁϫⲉⲉⲉ")))])
    shown = np.array([*COPTIC.ids("ⲡϣ"), MASK, MASK, MASK])
    assert [COPTIC.spell(guessers[name](shown)[2:]) for name in ("trigram", "mode")] == ["ⲁϫⲉ", "ⲉⲉⲉ"]


def test_from_a_bilstm_to_the_paper_s_table(data, tmp_path, monkeypatch):
    monkeypatch.setattr(table, "in_parallel", map)
    run("train", "bilstm", data, tmp_path / "first", "--masking", "smart", "--epochs", 3, "--rate", 0.002)
    [checkpoint] = (tmp_path / "first").glob("*.safetensors")
    assert (checkpoint.stem, load(checkpoint).epochs) == ("bilstm-smart-dynamic", 3)

    options = ["--count", 5, "--plot", tmp_path / "figure.png", "--output", tmp_path / "figures.json"]
    assert "BiLSTM smart-dynamic, 3" in run("evaluate", "levine", data, "--bilstm", checkpoint, *options).stdout
    sets = json.loads((tmp_path / "figures.json").read_text())["sets"]
    for test in ("random", "smart", "random, lost", "smart, lost", "lacunae"):
        assert len({each["count"] for each in sets[test].values()}) == 1
        assert ("Kalamos" in sets[test]) == (test not in ("random", "smart"))
    assert sets["lacunae"]["Kalamos"] == {"value": 1, "low": 1, "high": 1, "count": 4}
    assert {length: each["trigram"]["count"] for length, each in sets["lacunae by length"].items()} == {"1": 1, "3": 3}
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
