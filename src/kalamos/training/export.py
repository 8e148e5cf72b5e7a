"""Writes a letter network as an int8 ONNX graph that takes and returns cached keys and values.

The graph is laid out directly, and not traced, so that it consists of ONNX Runtime's fused operators.

Inputs: `tokens` (5, new); `bias` (new, past + new), added to attention; `asked`, the tokens whose output is wanted;
and `key{n}` and `value{n}` (1, heads, past, 64) for each layer. Outputs: `logits` for the asked tokens, and
`next_key{n}` and `next_value{n}` with the new tokens appended.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from kalamos.model.network import Network
from kalamos.model.tokens import CONTEXT, HEAD_SIZE, LONGEST_WINDOW, MARK_IDS
from kalamos.text.alphabet import LETTER_IDS
from kalamos.training.network import EPSILON, OUTPUTS, LetterNetwork, rotary_angles

FUSED = "com.microsoft"
# Seven bits: on processors without VNNI, products with full int8 weights saturate.
LARGEST_WEIGHT = 63


class _Graph:
    def __init__(self, network: LetterNetwork) -> None:
        self.weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
        self.width = network.head.in_features
        self.heads = self.width // HEAD_SIZE
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, onnx.TensorProto] = {}

    def constant(self, name: str, value: ArrayLike) -> str:
        self.constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(f"integers{values}", np.array(values, np.int64))

    def add(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, output.split(), **attributes))
        return output

    def norm(self, x: str, size: int) -> str:
        ones = self.constant(f"ones{size}", np.ones(size, np.float32))
        return self.add("SimplifiedLayerNormalization", x, ones, axis=-1, epsilon=EPSILON)

    def linear(self, x: str, name: str, matrix: np.ndarray | None = None) -> str:
        matrix = self.weights[f"{name}.weight"] if matrix is None else matrix
        scale = np.abs(matrix).max(1).clip(1e-12) / LARGEST_WEIGHT
        levels = self.constant(f"{name}.weight", np.round(matrix.T / scale).astype(np.int8))
        return self.add("DynamicQuantizeMatMul", x, levels, self.constant(f"{name}.scale", scale), domain=FUSED)

    def row(self, number: int) -> str:
        return self.add("Gather", "tokens", self.constant(f"row{number}", np.int64(number)))

    def embed(self) -> str:
        tables = [f"{name}.weight" for name in ("letter", "boundary", "marks", "role")]
        parts = [self.add("Gather", self.constant(t, self.weights[t]), self.row(n)) for n, t in enumerate(tables)]
        return self.norm(self.add("Unsqueeze", self.add("Sum", *parts), self.integers(0)), self.width)

    def rotated(self, x: str, position: str, gain: str = "") -> str:
        """Normalise each head of a query or key, and turn it by its position."""
        x = self.norm(self.add("Reshape", x, self.integers(1, -1, self.heads, HEAD_SIZE)), HEAD_SIZE)
        x = self.add("Reshape", self.add("Mul", x, gain) if gain else x, self.integers(1, -1, self.width))
        return self.add("RotaryEmbedding", x, position, "cos", "sin", domain=FUSED)

    def block(self, x: str, layer: int, position: str, bias: str, last: bool) -> str:
        name = f"blocks.{layer}"
        matrices = dict(zip("qkv", np.split(self.weights[f"{name}.qkv.weight"], 3), strict=True))
        normed = self.norm(x, self.width)
        key = self.rotated(self.linear(normed, f"{name}.k", matrices["k"]), position)
        value = self.linear(normed, f"{name}.v", matrices["v"])
        if last:
            # Of the other tokens, the last layer needs only the keys and values.
            x, normed, position = (self.add("Gather", each, "asked", axis=1) for each in (x, normed, position))
            bias = self.add("Gather", bias, "asked", axis=2)
        gain = self.constant(f"{name}.sharpness", self.weights[f"{name}.sharpness"][:, 0])
        query = self.rotated(self.linear(normed, f"{name}.q", matrices["q"]), position, gain)
        self.add(
            "MultiHeadAttention",
            *(query, key, value, "", "", bias, f"key{layer}", f"value{layer}"),
            output=f"mixed{layer} next_key{layer} next_value{layer}",
            num_heads=self.heads,
            domain=FUSED,
        )
        x = self.add("Add", x, self.linear(f"mixed{layer}", f"{name}.out"))
        wide = self.add("FastGelu", self.linear(self.norm(x, self.width), f"{name}.up"), domain=FUSED)
        return self.add("Add", x, self.linear(wide, f"{name}.down"))


def export(network: LetterNetwork, path: Path) -> None:
    graph, layers = _Graph(network), len(network.blocks)
    angles = rotary_angles(torch.arange(2 * LONGEST_WINDOW))
    graph.constant("cos", angles.cos().numpy())
    graph.constant("sin", angles.sin().numpy())
    position = graph.add("Unsqueeze", graph.row(4), graph.integers(0))
    bias = graph.add("Unsqueeze", "bias", graph.integers(0, 1))
    x = graph.embed()
    for layer in range(layers):
        x = graph.block(x, layer, position, bias, last=layer == layers - 1)
    x = graph.add("Squeeze", graph.norm(x, graph.width), graph.integers(0))
    head = [graph.constant(name, graph.weights[name]) for name in ("head.weight", "head.bias")]
    graph.add("Gemm", x, *head, output="logits", transB=1)

    tensor = helper.make_tensor_value_info
    cached = [f"{kind}{layer}" for layer in range(layers) for kind in ("key", "value")]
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
    model = helper.make_model(
        helper.make_graph(graph.nodes, "letters", inputs, outputs, list(graph.constants.values())),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
        ir_version=9,
    )
    onnx.save(model, path)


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
