"""The limit of speed: the matrix products that the networks are asked for, and how fast this machine can do them."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from math import prod
from threading import Lock
from typing import Any

import numpy as np
import onnxruntime

_WEIGHTED = ("DynamicQuantizeMatMul", "MatMulIntegerToFloat", "DynamicQuantizeLSTM", "Gemm")


@dataclass
class Meter:
    """Notes each call of ONNX Runtime in this process."""

    cpu_seconds: float = 0
    calls: Counter[tuple[str, int, int, int]] = field(default_factory=Counter)
    """By graph, and by the numbers of new, asked and cached tokens."""

    def start(self) -> None:
        run, lock = onnxruntime.InferenceSession.run, Lock()

        def measured(session: Any, names: Any, inputs: Mapping[str, np.ndarray]) -> Any:
            began = time.thread_time()
            outputs = run(session, names, inputs)
            seconds = time.thread_time() - began
            # The annotator's second graph reads words.
            new = inputs["tokens"].shape[1] if "tokens" in inputs else len(inputs["facts"])
            cached = inputs["key0"].shape[2] if "key0" in inputs else 0
            with lock:
                self.cpu_seconds += seconds
                self.calls[session._model_path, new, len(inputs.get("asked", ())), cached] += 1
            return outputs

        onnxruntime.InferenceSession.run = measured

    @property
    def tokens(self) -> int:
        return sum(new * count for (_, new, asked, _), count in self.calls.items() if asked)

    def limit(self) -> float:
        """The CPU-seconds of the products alone, each at the best rate of its kind."""
        seconds = 0.0
        for (path, new, asked, cached), count in self.calls.items():
            for (kind, only_asked), size in _products(path).items():
                each = size * (new + cached if kind == "attention" else 1) * (asked if only_asked else new)
                seconds += count * each / rate(whole_numbers=kind == "int8")
        return seconds


@cache
def _products(path: str) -> Counter[tuple[str, bool]]:
    """Multiplications a token, and in attention a pair of tokens, by kind and by whether only asked tokens get them."""
    import onnx

    graph, found, asked = onnx.load(path).graph, Counter[tuple[str, bool]](), {"asked"}
    weights = {each.name: each for each in graph.initializer}
    width = next((each.dims[1] for name, each in weights.items() if name == "letter.weight"), 0)
    for node in graph.node:
        if only_asked := not asked.isdisjoint(node.input):
            asked.update(node.output)
        if node.op_type == "MultiHeadAttention":
            found["attention", only_asked] += 2 * width
        elif node.op_type in _WEIGHTED:
            rank = 3 if "LSTM" in node.op_type else 2
            size = sum(
                prod(weights[name].dims) for name in node.input if name in weights and len(weights[name].dims) == rank
            )
            found["float" if node.op_type == "Gemm" else "int8", only_asked] += size
    return found


@cache
def rate(*, whole_numbers: bool) -> float:
    """Multiplications a CPU-second in one large product, whose weights stay in the cache. The best of 30 tries."""
    from onnx import TensorProto, helper, numpy_helper

    rows, weights = np.ones((512, 512), np.float32), np.ones((512, 2048), np.int8 if whole_numbers else np.float32)
    constants = [
        numpy_helper.from_array(weights, "weights"),
        numpy_helper.from_array(np.ones(2048, np.float32), "scale"),
    ]
    node = (
        helper.make_node("DynamicQuantizeMatMul", ["rows", "weights", "scale"], ["result"], domain="com.microsoft")
        if whole_numbers
        else helper.make_node("MatMul", ["rows", "weights"], ["result"])
    )
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in ("rows", "result")]
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(
        helper.make_graph([node], "product", *ends, constants), opset_imports=versions, ir_version=9
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session, times = onnxruntime.InferenceSession(model.SerializeToString(), options), []
    for _ in range(30):
        began = time.thread_time()
        _RUN(session, None, {"rows": rows})
        times.append(time.thread_time() - began)
    return len(rows) * weights.size / min(times)


_RUN = onnxruntime.InferenceSession.run
