"""Heads turn a photo's features into logits."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from shortlist.core.numerics.arrays import Floats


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
    """Linear classifiers that turn a photo's features into logits, one for each member.

    Args:
        weights: An array of members × classes × features.
        bias: An array of members × classes.

    Examples:
        >>> heads = LinearHeads(np.eye(3)[None], np.zeros((1, 3)))
        >>> heads.logits(np.array([[2.0, 0.0, 1.0]]))
        array([[[2., 0., 1.]]])
    """

    weights: Floats
    bias: Floats

    @property
    def n_classes(self) -> int:
        return int(self.bias.shape[1])

    def logits(self, features: Floats) -> Floats:
        logits: Floats = features @ np.swapaxes(self.weights, 1, 2) + self.bias[:, None]
        return logits
