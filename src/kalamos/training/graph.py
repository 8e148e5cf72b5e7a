"""A letter network as an int8 ONNX graph. It is laid out, not traced, to use ONNX Runtime's fused operators."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

from kalamos.model.tokens import HEAD_SIZE, LONGEST_WINDOW
from kalamos.training.network import EPSILON, LetterNetwork, rotary_angles

FUSED = "com.microsoft"
# Seven bits: on processors without VNNI, products with full int8 weights saturate.
LARGEST_WEIGHT = 63


class Graph:
    def __init__(self, network: LetterNetwork, dither: np.random.Generator | None = None) -> None:
        """With `dither`, a weight is rounded up or down by chance, the nearer level being the likelier.

        A tuned network lies close to the levels that it was read from, and plain rounding would put it back on them.
        """
        self.dither = dither
        self.weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
        self.width = network.head.in_features
        self.heads = self.width // HEAD_SIZE
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, onnx.TensorProto] = {}
        self.layers = len(network.blocks)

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
        noise = self.dither.uniform(-0.499, 0.499, matrix.T.shape) if self.dither else 0
        levels = self.constant(f"{name}.weight", np.round(matrix.T / scale + noise).astype(np.int8))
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
            bias = bias and self.add("Gather", bias, "asked", axis=2)
        gain = self.constant(f"{name}.sharpness", self.weights[f"{name}.sharpness"][:, 0])
        query = self.rotated(self.linear(normed, f"{name}.q", matrices["q"]), position, gain)
        self.add(
            "MultiHeadAttention",
            *(query, key, value, *(("", "", bias, f"key{layer}", f"value{layer}") if bias else ())),
            output=f"mixed{layer} next_key{layer} next_value{layer}" if bias else f"mixed{layer}",
            num_heads=self.heads,
            domain=FUSED,
        )
        x = self.add("Add", x, self.linear(f"mixed{layer}", f"{name}.out"))
        wide = self.add("FastGelu", self.linear(self.norm(x, self.width), f"{name}.up"), domain=FUSED)
        return self.add("Add", x, self.linear(wide, f"{name}.down"))

    def lay_out(self, *, cached: bool) -> None:
        """From `tokens` to the `vectors` and `logits` of those `asked`. Only a cached graph takes a `bias`."""
        angles = rotary_angles(torch.arange(2 * LONGEST_WINDOW))
        self.constant("cos", angles.cos().numpy())
        self.constant("sin", angles.sin().numpy())
        position = self.add("Unsqueeze", self.row(4), self.integers(0))
        bias = self.add("Unsqueeze", "bias", self.integers(0, 1)) if cached else ""
        x = self.embed()
        for layer in range(self.layers):
            x = self.block(x, layer, position, bias, last=layer == self.layers - 1)
        self.add("Squeeze", self.norm(x, self.width), self.integers(0), output="vectors")
        head = [self.constant(name, self.weights[name]) for name in ("head.weight", "head.bias")]
        self.add("Gemm", "vectors", *head, output="logits", transB=1)

    def save(self, path: Path, inputs: list[onnx.ValueInfoProto], outputs: list[onnx.ValueInfoProto]) -> None:
        model = helper.make_model(
            helper.make_graph(self.nodes, "letters", inputs, outputs, list(self.constants.values())),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=9,
        )
        onnx.save(model, path)
