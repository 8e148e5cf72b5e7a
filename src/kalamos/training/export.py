"""Writes a letter network as an int8 ONNX graph that takes and returns cached keys and values.

Inputs: `tokens` (5, new); `bias` (new, past + new), added to attention; `asked`, the tokens whose output is wanted;
and `key{n}` and `value{n}` (1, heads, past, 64) for each layer. Outputs: `logits` for the asked tokens, and
`next_key{n}` and `next_value{n}` with the new tokens appended.
"""

from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto, helper

from kalamos.model.network import Network
from kalamos.model.tokens import CONTEXT, HEAD_SIZE, MARK_IDS
from kalamos.text.alphabet import LETTER_IDS
from kalamos.training.graph import Graph
from kalamos.training.network import OUTPUTS, LetterNetwork


def export(network: LetterNetwork, path: Path, dither: np.random.Generator | None = None) -> None:
    graph = Graph(network, dither)
    graph.lay_out(cached=True)
    tensor = helper.make_tensor_value_info
    cached = [f"{kind}{layer}" for layer in range(graph.layers) for kind in ("key", "value")]
    inputs = [
        tensor("tokens", TensorProto.INT64, [5, "new"]),
        tensor("bias", TensorProto.FLOAT, ["new", "all"]),
        tensor("asked", TensorProto.INT64, ["asked_count"]),
        *(tensor(name, TensorProto.FLOAT, [1, graph.heads, "past", HEAD_SIZE]) for name in cached),
    ]
    outputs = [
        tensor("logits", TensorProto.FLOAT, ["asked_count", OUTPUTS]),
        *(tensor(f"next_{name}", TensorProto.FLOAT, [1, graph.heads, "all", HEAD_SIZE]) for name in cached),
    ]
    graph.save(path, inputs, outputs)


def divergence(network: LetterNetwork, path: Path, tokens: np.ndarray | None = None) -> float:
    """The mean Kullback–Leibler divergence, in nats, of the exported network's letters from the original's."""
    if tokens is None:
        random, size = np.random.default_rng(0), 200
        columns = [random.integers(limit, size=size) for limit in (LETTER_IDS, 4, MARK_IDS)]
        tokens = np.stack([*columns, np.full(size, CONTEXT), np.arange(size)])
    size = tokens.shape[1]
    sees = np.ones((size, size), bool)
    with torch.no_grad():
        logits = network(torch.from_numpy(tokens), torch.from_numpy(sees))
    expected = logits[:, : 3 * LETTER_IDS].log_softmax(-1).numpy()
    found = Network(path).run(tuple(tokens), sees=sees).joint.reshape(size, -1)
    return float((np.exp(expected) * (expected - found)).sum(-1).mean())
