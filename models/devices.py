"""Which processor runs a model. torch is imported only when one is chosen."""

from shortlist.core import InputError

DEVICES = ("auto", "cpu", "cuda", "mps")


def choose_device(wanted: str = "auto") -> str:
    """CUDA if there is one, else Apple's GPU, else the CPU."""
    import torch

    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    available = [device for device, found in present.items() if found]
    if wanted == "auto":
        return available[0]
    if wanted not in available:
        raise InputError(
            f"PyTorch finds no {wanted} device on this computer. Use {' or '.join(available)}."
        )
    return wanted


def describe_device(device: str) -> str:
    if device == "cuda":
        import torch

        return f"GPU ({torch.cuda.get_device_name()})"
    return "Apple GPU" if device == "mps" else "CPU"
