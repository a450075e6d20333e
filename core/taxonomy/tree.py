"""A taxonomy as numbered nodes, for the solvers."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from shortlist.core.numerics.arrays import Bools, Floats, Ints, frozen


class Tree:
    """Nodes 0 to C − 1 are the classes. Groups follow, each after its children, and the root last.

    A group with one child is the same set as that child, so it gets no node.
    """

    def __init__(self, classes: Sequence[str], lineages: Sequence[Sequence[str]]) -> None:
        self.n_classes = len(classes)
        self.names = list(classes)
        self.children: list[list[int]] = [[] for _ in classes]
        tops = list(range(len(classes)))
        for depth in reversed(range(len(lineages[0]) + 1)):
            groups: dict[tuple[str, ...], dict[int, list[int]]] = {}
            for column, lineage in enumerate(lineages):
                if depth == 0 or lineage[depth - 1]:
                    members = groups.setdefault(tuple(lineage[:depth]), {})
                    members.setdefault(tops[column], []).append(column)
            for path, members in groups.items():
                if len(members) > 1:
                    for column in (column for inside in members.values() for column in inside):
                        tops[column] = len(self.names)
                    self.names.append(path[-1] if path else "")
                    self.children.append(sorted(members))
        self.root = len(self.names) - 1

        parents, sizes = np.full(len(self.names), -1), np.ones(len(self.names), np.int64)
        starts = np.zeros(len(self.names), np.int64)
        for node in self.groups:
            parents[self.children[node]] = node
            sizes[node] = sizes[self.children[node]].sum()
        for node in reversed(self.groups):
            child_sizes = sizes[self.children[node]]
            starts[self.children[node]] = starts[node] + child_sizes.cumsum() - child_sizes
        self.parents, self.sizes = frozen(parents), frozen(sizes)
        self.starts = frozen(starts)
        """With the classes in the tree's order, a node holds `size` of them from its start."""
        self._in_order = np.argsort(starts[: self.n_classes])

    def __len__(self) -> int:
        return len(self.names)

    @property
    def groups(self) -> range:
        return range(self.n_classes, len(self.names))

    @cached_property
    def depth(self) -> int:
        depths = np.zeros(len(self), np.int64)
        for node in reversed(self.groups):
            depths[self.children[node]] = depths[node] + 1
        return int(depths.max())

    def columns(self, nodes: Iterable[int]) -> Ints:
        spans = [self._in_order[self.starts[node] :][: self.sizes[node]] for node in nodes]
        return np.concatenate([np.empty(0, np.intp), *spans])

    def holds(self, nodes: Ints, columns: Ints) -> Bools:
        """Whether each node holds the column beside it. Neither may be −1 for it to be true."""
        offsets = self.starts[columns] - self.starts[nodes]
        held: Bools = (offsets >= 0) & (offsets < self.sizes[nodes])
        return held & (nodes >= 0) & (columns >= 0)

    def masses(self, probs: Floats) -> Floats:
        """Each node's mass, for one row."""
        running = np.concatenate([[0], probs[self._in_order].cumsum(dtype=np.float64)])
        masses: Floats = running[self.starts + self.sizes] - running[self.starts]
        masses[: self.n_classes] = probs
        return masses

    def fewest_nodes(self, columns: Iterable[int]) -> list[int]:
        """The nodes whose union is this set, in the order of their first columns in it."""
        columns = list(dict.fromkeys(map(int, columns)))
        whole, complete_children = set(columns), dict[int, int]()
        for node in columns:
            while (node := int(self.parents[node])) >= 0:
                complete_children[node] = complete_children.get(node, 0) + 1
                if complete_children[node] < len(self.children[node]):
                    break
                whole.add(node)
        highest = []
        for node in columns:
            while self.parents[node] in whole:
                node = int(self.parents[node])
            highest.append(node)
        return list(dict.fromkeys(highest))

    @cached_property
    def walk(self) -> tuple[Ints, Ints]:
        """Nodes depth first, a group's own classes before its subgroups, and where each ends."""
        order, ends, pending = list[int](), np.zeros(len(self), np.int64), [self.root]
        while pending:
            if (node := pending.pop()) < 0:
                ends[~node] = len(order)
            else:
                order.append(node)
                pending += [~node, *reversed(self.children[node])]
        return np.array(order), ends[order]
