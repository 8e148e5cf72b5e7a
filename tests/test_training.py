import json
import lzma
import random

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from test_cli import run
from texts import DATE, JOHN, LETTER

import kalamos
from kalamos.model.network import Network
from kalamos.model.ngrams import HISTORY, Ngrams, hashes_of
from kalamos.model.table import Table
from kalamos.model.tokens import CONTEXT, FILL_COUNTED
from kalamos.model.tree import Tree
from kalamos.text.alphabet import FIRST_LETTER, LETTER_IDS, START
from kalamos.training.count_ngrams import count_ngrams
from kalamos.training.export import divergence, export
from kalamos.training.network import LetterNetwork
from kalamos.training.pack_table import pack_table


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    network = LetterNetwork(128, 3).eval()
    with torch.no_grad():
        # Sharp outputs and unequal heads, so that a wrong graph cannot pass.
        network.head.weight *= 4
        for block in network.blocks:
            block.sharpness.uniform_(0.5, 2.5)
            block.out.weight *= 3
    return network


def test_the_exported_network_agrees_with_pytorch(network, tmp_path):
    export(network, tmp_path / "network.onnx")
    assert divergence(network, tmp_path / "network.onnx") < 0.005
    assert divergence(LetterNetwork(128, 3), tmp_path / "network.onnx") > 0.5


def test_a_cached_tree_of_fills_agrees_with_one_pass_in_pytorch(network, tmp_path):
    export(network, tmp_path / "network.onnx")
    exported, context = Network(tmp_path / "network.onnx"), np.random.default_rng(0).integers(FIRST_LETTER, 30, 20)
    tree = Tree(exported, exported.run((context, 1, 1, CONTEXT, np.arange(20)), asked=[0]).cache, FILL_COUNTED, 7)
    tree.next([(), (9,), (11, 12)])
    for fill in [(9, 10, 11), (9, 12, 13), (11, 12, 9)]:
        tokens = [[letter, 1, 1, CONTEXT, at] for at, letter in enumerate(context)]
        tokens += [[letter, 0, 0, FILL_COUNTED, 7 + at] for at, letter in enumerate([START, *fill[:-1]])]
        sees = torch.ones(23, 23).tril().bool()
        sees[:20, :20] = True
        with torch.no_grad():
            joint = network(torch.tensor(tokens).T, sees)[20:, : 3 * LETTER_IDS].log_softmax(-1).view(3, 3, -1)
        assert tree.steps([fill])[0] == pytest.approx(joint[range(3), :, list(fill)].numpy(), abs=0.25)


@pytest.mark.parametrize("size", [0, 1, 50, 20_000])
def test_a_packed_table_returns_what_it_was_given(tmp_path, size):
    chance = np.random.default_rng(size)
    keys, values = chance.integers(2**63, size=size).astype(np.uint64), chance.integers(-127, 128, size).astype(np.int8)
    pack_table(keys, values, tmp_path / "table.npy")
    table = Table(tmp_path / "table.npy")
    assert table[keys].tolist() == values.tolist()
    assert np.count_nonzero(table[np.arange(20_000, dtype=np.uint64)]) < 5


@pytest.mark.parametrize("least_gain", [0, 3])
def test_ngram_probabilities_sum_to_one_however_hard_they_are_pruned(tmp_path, least_gain):
    letters = kalamos.parse(" ".join([JOHN, DATE, JOHN])).letter
    count_ngrams(letters, tmp_path / "ngrams.npy", least_gain=least_gain)
    for history in (letters[:HISTORY], letters[40 : 40 + HISTORY], letters[:HISTORY][::-1]):
        rows = np.array([[*history, letter] for letter in range(FIRST_LETTER, LETTER_IDS)])
        scores = (ngrams := Ngrams(tmp_path / "ngrams.npy")).log_probabilities(hashes_of(rows))[:, 0]
        assert np.exp(scores).sum() == pytest.approx(1, abs=0.15)
        assert ngrams.after(hashes_of(np.array([*history, 0])), rows[:, -1])[0].tolist() == scores.tolist()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("data"), random.Random(0)
    (folder / "greek/text").mkdir(parents=True)
    passages = {"papyrus": [DATE, LETTER.format("τῷ ἀδελφῷ")], "literature": [JOHN]}
    texts = [
        {"id": f"{genre}{n}", "genre": genre, "text": " ".join(chance.choices(each, k=2))}
        for genre, each in passages.items()
        for n in range(4)
    ]
    lacuna = {"id": "a#1", "before": "ἔ[τους] δευτέρου ", "text": "Αὐτο[κράτ]ορος", "after": " Καίσαρος [Νέρ"}
    files = {f"text/{name}": texts for name in ("train-core", "train-ocr", "dev", "test", "reserved")} | {
        "lacunae": [lacuna | {"split": s} for s in ("dev", "test")]
    }
    for name, rows in files.items():
        (folder / f"greek/{name}.jsonl.xz").write_bytes(lzma.compress("\n".join(map(json.dumps, rows)).encode()))
    return folder


def test_from_a_checkpoint_to_a_model_that_restores(network, data, tmp_path):
    save_file(network.state_dict(), tmp_path / "tiny.safetensors", {"config": json.dumps({"width": 128, "layers": 3})})
    assert run("train", "export", tmp_path / "tiny.safetensors", tmp_path / "model", "--language", "grc")[0] == 0
    assert run("train", "count", data, tmp_path / "model", "--language", "grc")[0] == 0
    assert run("train", "calibrate", data, tmp_path / "model", "--language", "grc", "--cases", "30")[0] == 0
    weights = json.loads((tmp_path / "model/model.json").read_text())["calibration"]["documents"]["counted"]
    # The network is random and the n-grams know the text, which the fit has to find.
    assert weights["ngrams"] > weights["network"]
    result = kalamos.restore(DATE.replace("Σεβαστοῦ", "Σεβ[.]στοῦ"), model=tmp_path / "model")
    assert (result.model, result.gaps[0].candidates[0].text) == ("tiny", "α")


def test_evaluate_restore(data, tmp_path):
    sets = ["--set", "papyri", "--set", "papyri-ranged", "--set", "papyri-restorations"]
    status, table, _ = run(
        "evaluate", "restore", data, *sets, "--count", "10", "--output", "figures.json", cwd=tmp_path
    )
    assert (status, "95% interval" in table) == (0, True)
    figures = json.loads((tmp_path / "figures.json").read_text())["sets"]
    assert figures["papyri"]["letters"]["count"] == sum(range(1, 11))
    assert figures["papyri-restorations"]["letters"] == {"value": 1, "low": 1, "high": 1, "count": 4}
    assert 0.5 < figures["papyri"]["top-1"]["value"] <= figures["papyri"]["top-1"]["high"]
    assert (tmp_path / "accuracy-by-length.png").read_bytes().startswith(b"\x89PNG")
