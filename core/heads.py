"""Heads turn a photo's features into logits."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from shortlist.core.arrays import Floats


class Heads(Protocol):
    def logits(self, features: Floats) -> Floats:
        """members × n × C."""


@dataclass(frozen=True, eq=False)
class LinearHeads:
    weights: Floats
    """members × C × features."""
    bias: Floats
    """members × C."""

    def logits(self, features: Floats) -> Floats:
        logits: Floats = features @ np.swapaxes(self.weights, 1, 2) + self.bias[:, None]
        return logits
