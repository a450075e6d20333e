"""Heads turn a photo's features into logits."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from shortlist.core.arrays import Floats


class Heads(Protocol):
    @property
    def weights(self) -> Floats: ...

    @property
    def bias(self) -> Floats: ...

    @property
    def n_classes(self) -> int: ...

    def logits(self, features: Floats) -> Floats:
        """members × n × C."""


@dataclass(frozen=True, eq=False)
class LinearHeads:
    weights: Floats
    """members × C × features."""
    bias: Floats
    """members × C."""

    @property
    def n_classes(self) -> int:
        return int(self.bias.shape[1])

    def logits(self, features: Floats) -> Floats:
        logits: Floats = features @ np.swapaxes(self.weights, 1, 2) + self.bias[:, None]
        return logits
