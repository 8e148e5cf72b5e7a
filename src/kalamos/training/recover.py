"""Reads an exported network back into PyTorch, so that a model can be tuned without a second copy of its weights."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from kalamos.text.errors import InputError
from kalamos.training.network import LetterNetwork, load_checkpoint


def recover(path: Path) -> LetterNetwork:
    """The weights are those that the graph computes with: rounded to its levels."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load(path).graph.initializer}
    network = LetterNetwork(stored["head.weight"].shape[1], sum(name.endswith(".sharpness") for name in stored))

    def weights(name: str) -> np.ndarray:
        layer = name.removesuffix(".weight")
        if layer.endswith(".qkv"):
            return np.vstack([weights(f"{layer.removesuffix('qkv')}{part}.weight") for part in "qkv"])
        return np.asarray((stored[name] * stored[f"{layer}.scale"]).T if f"{layer}.scale" in stored else stored[name])

    network.load_state_dict(
        {name: torch.tensor(weights(name)).reshape(old.shape) for name, old in network.state_dict().items()}
    )
    return network.eval()


def load_network(path: Path) -> LetterNetwork:
    """From a checkpoint, or from a model folder."""
    try:
        return recover(path / "network.onnx") if path.is_dir() else load_checkpoint(path)
    except InputError:
        raise
    except Exception as error:  # the errors of protobuf, safetensors and PyTorch have no narrower base
        raise InputError(
            f"{path} is neither a checkpoint of a letter network nor a folder with network.onnx."
        ) from error
