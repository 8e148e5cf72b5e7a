"""Opens ONNX graphs on the chosen device. ONNX Runtime is imported only when there is one to open."""

from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakSet

from kalamos.text.errors import DeviceError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
PROVIDERS = {"cpu": [_CPU], "cuda": [_CUDA, _CPU]}
_device = "cpu"
_open: "WeakSet[InferenceSession]" = WeakSet()


def use_device(device: str) -> None:
    """For all the models of this process, also those that are already loaded."""
    global _device
    if device == _device:
        return
    import onnxruntime

    if PROVIDERS[device][0] not in onnxruntime.get_available_providers():
        raise DeviceError(
            "This ONNX Runtime has no CUDA. With an NVIDIA GPU, run: pip uninstall onnxruntime && "
            'pip install "onnxruntime-gpu[cuda,cudnn]". Otherwise leave the device unset.'
        )
    if device == "cuda":
        # CUDA and cuDNN from pip are not on the system's search path.
        onnxruntime.preload_dlls()
    for session in _open:
        session.set_providers(PROVIDERS[device])
        _check(session, device)
    _device = device


def open_session(path: Path) -> "InferenceSession":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # The graph is exported already fused, and looking for more only slows the start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    # Splitting these small products over threads costs a third more. Callers run passages side by side instead.
    options.intra_op_num_threads = 1
    onnxruntime.disable_telemetry_events()
    session = onnxruntime.InferenceSession(path, options, providers=PROVIDERS[_device])
    _check(session, _device)
    _open.add(session)
    return session


def _check(session: "InferenceSession", device: str) -> None:
    """Where CUDA does not start, ONNX Runtime goes on without it."""
    if PROVIDERS[device][0] not in session.get_providers():
        raise DeviceError(
            "ONNX Runtime could not start CUDA. It needs an NVIDIA GPU with its driver, and the CUDA and cuDNN of "
            'pip install "onnxruntime-gpu[cuda,cudnn]". Otherwise leave the device unset.'
        )
