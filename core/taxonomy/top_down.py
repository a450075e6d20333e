"""A classifier with a softmax at each group of a taxonomy, chained from the root."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.numerics.arrays import Floats
from shortlist.core.taxonomy.taxonomy import Taxonomy
from shortlist.core.taxonomy.tree import Tree

Branches = Callable[[int], list[tuple[float, int]]]
"""For one sample: a group's children, each after its mass. The root is asked first."""


@dataclass(frozen=True, eq=False)
class TopDownHeads:
    """Classifiers that choose a group first, and then a class within it.

    There is a row of weights for each node of the taxonomy but the root: group by group, for each
    of its children.

    Args:
        taxonomy: The groups that the classes form.
        weights: An array of members × those rows × features.
        bias: An array of members × those rows.

    Examples:
        >>> taxonomy = Taxonomy.from_names(["Acer rubrum", "Acer negundo", "Ulmus minor"])
        >>> heads = TopDownHeads(taxonomy, np.zeros((1, 4, 2)), np.zeros((1, 4)))
        >>> np.exp(heads.logits(np.zeros((1, 2))))
        array([[[0.25, 0.25, 0.5 ]]])
    """

    taxonomy: Taxonomy
    weights: Floats
    bias: Floats

    def __post_init__(self) -> None:
        if not self.weights.shape[1] == self.bias.shape[1] == len(self.taxonomy.tree) - 1:
            raise InputError("The weights do not fit the taxonomy. Train the model again.")

    @property
    def n_classes(self) -> int:
        return len(self.taxonomy.classes)

    @cached_property
    def _rows(self) -> dict[int, slice]:
        return _rows_of(self.taxonomy.tree)

    def logits(self, features: Floats) -> Floats:
        """The classes' log probabilities, members × n × C. It evaluates every node."""
        of_nodes = features @ np.swapaxes(self.weights, 1, 2) + self.bias[:, None]
        return chained(self.taxonomy.tree, of_nodes)

    def branches(self, features: Floats) -> Branches:
        """For one sample, evaluating a group only when asked. Masses are the members' mean."""
        tree = self.taxonomy.tree
        logs: dict[int, Floats] = {tree.root: np.zeros(len(self.weights))}

        def of(group: int) -> list[tuple[float, int]]:
            rows, children = self._rows[group], tree.children[group]
            child_logs = logs[group][:, None] + _log_softmax(
                self.weights[:, rows] @ features + self.bias[:, rows]
            )
            if children[-1] >= tree.n_classes:
                logs.update(zip(children, child_logs.T, strict=True))
            return list(
                zip(
                    (np.exp(child_logs).sum(axis=0) / len(child_logs)).tolist(),
                    children,
                    strict=True,
                )
            )

        return of


def chained(tree: Tree, logits: Floats) -> Floats:
    """The classes' log probabilities, from a logit for each child of each group."""
    logs, rows = np.zeros((*logits.shape[:-1], len(tree)), logits.dtype), _rows_of(tree)
    for group in reversed(tree.groups):
        logs[..., tree.children[group]] = logs[..., [group]] + _log_softmax(
            logits[..., rows[group]]
        )
    return logs[..., : tree.n_classes]


def _rows_of(tree: Tree) -> dict[int, slice]:
    ends = np.cumsum([len(tree.children[group]) for group in tree.groups]).tolist()
    return dict(zip(tree.groups, map(slice, [0, *ends], ends), strict=False))


def _log_softmax(logits: Floats) -> Floats:
    result: Floats = logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)
    return result
