"""A network on a device, ready for batches of photos. Importing this module imports torch."""

import threading
from collections.abc import Sequence
from pathlib import Path

import torch
from PIL import Image

from shortlist.core import InputError
from shortlist.core.arrays import Floats
from shortlist.models.devices import describe_device
from shortlist.models.hub import library_of
from shortlist.models.network import from_timm, from_transformers


class Classifier:
    def __init__(self, name: str, folder: Path, device: str) -> None:
        load = from_timm if library_of(folder) == "timm" else from_transformers
        try:
            self._network = load(folder)
        except Exception as error:  # Each library has its own ways to turn down a folder.
            reason = (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")
            raise InputError(
                f"The model {name} could not be loaded: {reason}. Choose an image classifier "
                "saved by timm or transformers."
            ) from error
        self.name = name
        self.classes = self._network.classes
        self.synonyms = self._network.synonyms
        self.device_name = describe_device(device)
        self.batch_size = 8 if device == "cpu" else 32
        self._device = device
        # Apple's GPU backend fails on some channels-last views.
        self._layout = torch.contiguous_format if device == "mps" else torch.channels_last
        self._network.module.eval().to(device, memory_format=self._layout)  # type: ignore[call-overload]
        self._one_batch_at_a_time = threading.Lock()

    def prepare(self, image: Image.Image) -> torch.Tensor:
        """The model's own preprocessing. Safe to call from several threads."""
        return self._network.prepare(image)

    def logits(self, prepared: Sequence[torch.Tensor]) -> Floats:
        """One row per photo. In float32: half precision moves probabilities by several points."""
        with self._one_batch_at_a_time, torch.inference_mode():
            batch = torch.stack(list(prepared)).to(self._device, memory_format=self._layout)
            return self._network.logits_of(self._network.module(batch)).float().cpu().numpy()
