"""Every size's best set of at most r nodes. All the taxonomic rules choose among these."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from shortlist.core.numerics.arrays import Bools, Floats, Ints, frozen
from shortlist.core.numerics.blocks import map_blocks
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets
from shortlist.core.taxonomy.tree import Tree

_KEPT_PER_SCORES = 4


@dataclass(frozen=True, eq=False)
class Frontier:
    """Each row's sets that no other beats in both size and mass, end to end, from the empty one."""

    tree: Tree
    counts: Ints
    sizes: Ints
    masses: Floats
    nodes: Ints
    """Sets × r, padded with −1."""

    @cached_property
    def firsts(self) -> Ints:
        return np.asarray(self.counts.cumsum() - self.counts)

    def per_set(self, per_row: np.ndarray) -> np.ndarray:
        return np.repeat(per_row, self.counts)

    def last_where(self, holds: Bools) -> Ints:
        """Each row's last set for which it holds, or else its empty one."""
        found = np.maximum.reduceat(np.where(holds, np.arange(len(holds)), 0), self.firsts)
        last: Ints = np.maximum(found, self.firsts)
        return last

    def first_where(self, holds: Bools) -> Ints:
        """Each row's first set that is not empty and for which it holds, or else its last."""
        places = np.where(holds & (self.sizes > 0), np.arange(len(holds)), len(holds))
        first: Ints = np.minimum(
            np.minimum.reduceat(places, self.firsts), self.firsts + self.counts - 1
        )
        return first

    def contains(self, columns: Ints) -> Bools:
        """Whether each set holds its row's column."""
        return np.asarray(self.tree.holds(self.nodes, self.per_set(columns)[:, None]).any(axis=1))

    def sets(self, scores: Scores, chosen: Ints) -> Sets:
        return NodeSets(scores, self.tree, self.nodes[chosen], self.masses[chosen])


_known: WeakKeyDictionary[Scores, dict[tuple[Tree, int, int], Frontier]] = WeakKeyDictionary()


def frontier(scores: Scores, tree: Tree, r: int, k: int) -> Frontier:
    """Exact, on any tree, in time proportional at worst to its nodes × r × k for each row."""
    k = min(k, tree.n_classes)
    known = _known.get(scores, {})
    for (own_tree, own_r, own_k), found in known.items():
        if (own_tree, own_r) == (tree, r) and own_k >= k:
            return found
    found = _search(scores, tree, min(r, k), k)
    _known[scores] = dict(list(known.items())[1 - _KEPT_PER_SCORES :]) | {(tree, r, k): found}
    return found


def _search(scores: Scores, tree: Tree, r: int, k: int) -> Frontier:
    from shortlist.core.taxonomy.kernel import search

    floors = scores.ordered(k) if k < tree.n_classes else np.zeros(len(scores))
    shape = (tree.parents, tree.sizes, *tree.walk, tree.depth)

    def in_block(rows: slice) -> tuple[Ints, Ints, Floats, Ints]:
        probs = np.ascontiguousarray(scores.take(rows).to_dense(), np.float64)
        return search(probs, floors[rows], *shape, r, k)

    parts = map_blocks(in_block, len(scores), scores.n_classes)
    return Frontier(tree, *(np.concatenate(pieces) for pieces in zip(*parts, strict=True)))


class NodeSets(Sets):
    """Each set as a few disjoint nodes, however many classes they hold."""

    def __init__(self, scores: Scores, tree: Tree, nodes: Ints, mass: Floats) -> None:
        super().__init__(scores, np.where(nodes >= 0, tree.sizes[nodes], 0).sum(axis=1))
        self._tree, self._nodes, self._mass = tree, nodes, frozen(mass)

    @property
    def mass(self) -> Floats:
        return self._mass

    def _members(self, nodes: Ints, probs: Floats) -> Ints:
        columns = np.sort(self._tree.columns(nodes[nodes >= 0]))
        return columns[np.argsort(-probs[columns], kind="stable")]

    def _columns_of(self, row: int) -> Ints:
        return self._members(self._nodes[row], self.scores.take([row]).to_dense()[0])

    def __iter__(self) -> Iterator[Ints]:
        rows = (probs for block in self.scores.blocks() for probs in block)
        return map(self._members, self._nodes, rows)

    def contains(self, columns: Ints | int) -> Bools:
        wanted = np.broadcast_to(columns, len(self))[:, None]
        return np.asarray(self._tree.holds(self._nodes, wanted).any(axis=1))

    def _with_top(self) -> Sets:
        """Only empty sets get the best class: in any other it could break the limit on nodes."""
        nodes, mass, empty = self._nodes.copy(), self._mass.copy(), self.sizes == 0
        if empty.any():
            columns, probs = self.scores.take(empty).top(1)
            nodes[empty, 0], mass[empty] = columns[:, 0], probs[:, 0]
        return NodeSets(self.scores, self._tree, nodes, mass)

    def _take(self, rows: Ints) -> Sets:
        return NodeSets(self.scores.take(rows), self._tree, self._nodes[rows], self._mass[rows])
