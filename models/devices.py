"""Which processor runs a model, and how exactly. torch is imported only when one is chosen."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from shortlist.core import InputError

DEVICES = ("auto", "cpu", "cuda", "mps")
DEVICE_VARIABLE = "SHORTLIST_DEVICE"
PRECISION_VARIABLE = "SHORTLIST_PRECISION"
_PRECISIONS = ("float32", "bfloat16", "float16", "int8")
_NAMES = {"cuda": "NVIDIA GPU", "mps": "Apple GPU", "cpu": "CPU"}

# Apple's GPU crashes if two threads use it, and CUDA's precision is set for the whole process.
_ONE_USER_OF_A_GPU = threading.RLock()
_passed_over = set[str]()


def preferred_device() -> str:
    """What "auto" stands for in this process, which may be "auto" itself."""
    wanted = os.environ.get(DEVICE_VARIABLE) or "auto"
    if wanted not in DEVICES:
        raise InputError(f"{DEVICE_VARIABLE} is “{wanted}”. Use one of {', '.join(DEVICES)}.")
    return wanted


def asked_precision() -> str | None:
    asked = os.environ.get(PRECISION_VARIABLE) or None
    if asked and asked not in _PRECISIONS:
        raise InputError(f"{PRECISION_VARIABLE} is “{asked}”. Use one of {', '.join(_PRECISIONS)}.")
    return asked


def prefer_device(device: str) -> None:
    os.environ[DEVICE_VARIABLE] = device


def choose_device(wanted: str = "auto") -> str:
    """CUDA if there is one that works, else Apple's GPU, else the CPU."""
    import torch

    wanted = preferred_device() if wanted == "auto" else wanted
    if wanted == "cpu":
        return wanted
    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    present = [device for device, is_there in found.items() if is_there]
    if wanted != "auto" and wanted not in present:
        others = " or ".join([*present, "cpu"])
        raise InputError(f"PyTorch finds no {wanted} device on this computer. Use {others}.")
    for device in present if wanted == "auto" else [wanted]:
        if not (fault := fault_of(device)):
            return device
        if wanted != "auto":
            raise InputError(
                f"The {_NAMES[device]} does not work with this version of PyTorch: {fault}. Use "
                "the CPU, or install a PyTorch that supports it."
            )
        _passed_over.add(device)
    return "cpu"


@cache
def fault_of(device: str) -> str:
    """A card too old for the installed PyTorch is listed, and fails only when it is used."""
    import torch

    try:
        with using(device):
            ones = torch.ones(1, 1, 4, 4, device=device)
            (torch.conv2d(ones, ones) @ ones[..., :1, :]).relu().cpu()
    except (RuntimeError, AssertionError) as error:
        return first_line(error)
    return ""


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")


@contextmanager
def using(device: str) -> Iterator[None]:
    """Around all work on a device. CUDA would otherwise cut convolutions to TF32's 10 bits."""
    if device == "cpu":
        yield
        return
    import torch

    settings = torch.backends.cudnn.conv, torch.backends.cuda.matmul  # type: ignore[attr-defined]
    with _ONE_USER_OF_A_GPU:
        before = [setting.fp32_precision for setting in settings]
        try:
            for setting in settings:
                setting.fp32_precision = "ieee"
            yield
        finally:
            for setting, precision in zip(settings, before, strict=True):
                setting.fp32_precision = precision


def is_out_of_memory(error: RuntimeError) -> bool:
    """Only CUDA has an exception of its own for it."""
    import torch

    said = "out of memory", "invalid buffer size", "can't allocate memory", "not enough memory"
    return isinstance(error, torch.OutOfMemoryError) or any(s in str(error).lower() for s in said)


def describe_device(device: str) -> str:
    if device == "cuda":
        import torch

        return f"GPU ({torch.cuda.get_device_name()})"
    if device == "cpu" and _passed_over:
        return f"CPU, since the {_NAMES[min(_passed_over)]} does not work with this PyTorch"
    return _NAMES[device]
