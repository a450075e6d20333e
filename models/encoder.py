"""A network on a device, turning batches of photos into features. This module imports torch."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from PIL import Image

from shortlist.core import InputError
from shortlist.core.numerics.arrays import Floats
from shortlist.models.devices import describe_device, first_line, is_out_of_memory, using
from shortlist.models.network import Network


class Encoder:
    def __init__(self, network: Network, device: str, key: str) -> None:
        self.key = key
        """Equal keys mean features that one model can use alike."""
        self.cache_key = key if network.precision == "float32" else f"{key} {network.precision}"
        """Equal ones mean equal features for equal photos."""
        self.n_layers, self.precision = network.n_layers, network.precision
        self.device_name = describe_device(device)
        self.batch_size = max(8, torch.get_num_threads()) if device == "cpu" else 64
        """Halved for good whenever the device runs out of memory."""
        self._network, self._device = network, device
        # Apple's GPU backend fails on some channels-last views.
        self._layout = torch.contiguous_format if device == "mps" else torch.channels_last
        with using(device):
            network.module.eval().to(device, memory_format=self._layout)  # type: ignore[call-overload]
        if device == "cpu":
            # Weights may still be mapped from their file, which Windows then refuses to replace.
            for tensor in (*network.module.parameters(), *network.module.buffers()):
                tensor.data = tensor.data.clone()
        self._one_batch_at_a_time = threading.Lock()

    def prepare(self, image: Image.Image) -> torch.Tensor:
        """The model's own preprocessing. Safe to call from several threads."""
        return self._network.prepare(image)

    def features(self, prepared: Sequence[torch.Tensor]) -> Floats:
        """One row per photo."""
        rows: list[Floats] = []
        done = 0
        with self._one_batch_at_a_time, using(self._device), torch.inference_mode():
            while done < len(prepared):
                batch = prepared[done : done + self.batch_size]
                try:
                    rows.append(self._forward(batch))
                    done += len(batch)
                except RuntimeError as error:
                    if not is_out_of_memory(error):
                        raise
                    if len(batch) == 1:
                        raise InputError(
                            f"The {self.device_name} has too little memory for this model. Close "
                            "other programs that use it, or use the CPU."
                        ) from error
                    self.batch_size = len(batch) // 2
        return np.concatenate(rows)

    def _forward(self, prepared: Sequence[torch.Tensor]) -> Floats:
        # From pinned memory, the copy to the GPU needs no staging on the way.
        batch = torch.empty((len(prepared), *prepared[0].shape), pin_memory=self._device == "cuda")
        torch.stack(list(prepared), out=batch)
        batch = batch.to(
            self._device, memory_format=self._layout, non_blocking=self._device == "cuda"
        )
        return self._network.vectors_of(self._network.module(batch)).float().cpu().numpy()

    def probe(self) -> Floats:
        """The features of a test card."""
        return self.features([self.prepare(Image.radial_gradient("L").convert("RGB"))])


@contextmanager
def explaining_failure(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each library has its own ways to turn down a folder.
        raise InputError(
            f"The model {name} could not be loaded: {first_line(error)}. Choose an image "
            "classifier saved by timm or transformers, or train one."
        ) from error
