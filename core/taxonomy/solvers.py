"""Mortier's three solvers for the heaviest set of at most r nodes and k classes.

The rules use `frontier`, which is faster on a matrix. RTS alone can leave most of a top-down
classifier unevaluated. Each gives the set's columns, in order.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from shortlist.core.errors import InputError
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.parameters import PARAMETERS
from shortlist.core.taxonomy.taxonomy import Taxonomy
from shortlist.core.taxonomy.top_down import Branches, TopDownHeads

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_LISTED = 20_000_000
# HiGHS stops within 1e-6 of the best objective.
_OBJECTIVE_SCALE = 1e6


@dataclass(frozen=True)
class SearchStep:
    """RTS just after it has taken a node from a queue. Nodes are numbered as in `Tree`."""

    node: int
    fits: bool
    taken: tuple[int, ...]
    """The nodes that outer levels have put in the set."""
    queue: tuple[int, ...]
    """Those still waiting at this level, heaviest first."""
    best: tuple[int, ...]


class _Solver:
    def __init__(self, taxonomy: Taxonomy, nodes: int, k: int) -> None:
        self._taxonomy, self._tree = taxonomy, taxonomy.tree
        self._r: int = PARAMETERS["nodes"].checked(nodes)
        self._k: int = PARAMETERS["k"].checked(k)

    def _row(self, probs: ArrayLike) -> Floats:
        row = np.asarray(probs, np.float64)
        if row.shape != (self._tree.n_classes,) or not (row >= 0).all():
            raise InputError(f"Give one row of {self._tree.n_classes:,} probabilities.")
        return row


class RTS(_Solver):
    """Find one sample's likeliest answer in a few taxa, by recursive tree search.

    Nodes leave a queue by falling probability. `solve` takes a row of probabilities, and returns
    the answer's columns. For many samples at once, `Hierarchical` is faster.

    Args:
        taxonomy: The groups that the classes form.
        nodes: The most taxa that an answer may name. A single class counts as one.
        k: The most classes that those taxa may hold between them.

    Examples:
        >>> taxonomy = Taxonomy.from_names(["Acer rubrum", "Acer negundo", "Ulmus minor"])
        >>> RTS(taxonomy, nodes=1, k=2).solve([0.3, 0.3, 0.4])
        array([0, 1])
    """

    def solve(self, probs: ArrayLike) -> Ints:
        return self._search(*self._branches(probs))

    def trace(self, probs: ArrayLike) -> list[SearchStep]:
        steps: list[SearchStep] = []
        self._search(*self._branches(probs), steps)
        return steps

    def _branches(self, probs: ArrayLike) -> tuple[Branches, float]:
        masses, children = self._tree.masses(self._row(probs)).tolist(), self._tree.children
        return lambda group: [(masses[child], child) for child in children[group]], masses[-1]

    def solve_top_down(self, heads: TopDownHeads, features: Floats) -> Ints:
        if heads.taxonomy is not self._taxonomy and heads.taxonomy != self._taxonomy:
            raise InputError("The classifier has another taxonomy. Build the solver on its own.")
        return self._search(cache(heads.branches(features)), 1.0)

    def _search(
        self, branches: Branches, total: float, steps: list[SearchStep] | None = None
    ) -> Ints:
        sizes, n_classes = self._tree.sizes, self._tree.n_classes
        best: tuple[float, tuple[int, ...]] = (-1.0, ())

        def extend(
            queue: list[tuple[float, int]], taken: tuple[int, ...], mass: float, room: int
        ) -> None:
            nonlocal best
            while queue:
                lightness, node = heapq.heappop(queue)
                fits = bool(sizes[node] <= room)
                if fits and mass - lightness > best[0]:
                    best = mass - lightness, (*taken, node)
                if steps is not None:
                    waiting = tuple(other for _, other in sorted(queue))
                    steps.append(SearchStep(node, fits, taken, waiting, best[1]))
                if len(taken) + 1 < self._r and sizes[node] < room:
                    extend([*queue], (*taken, node), mass - lightness, room - sizes[node])
                if node < n_classes:
                    return
                for child_mass, child in branches(node):
                    heapq.heappush(queue, (-child_mass, child))

        extend([(-total, self._tree.root)], (), 0.0, self._k)
        return np.sort(self._tree.columns(best[1]))


class KCG(_Solver):
    """Find the same answer as `RTS`, as a knapsack problem with a conflict graph.

    SciPy's `milp` solves it, under the condition that no class lies in two chosen nodes.

    Args:
        taxonomy: The groups that the classes form.
        nodes: The most taxa that an answer may name. A single class counts as one.
        k: The most classes that those taxa may hold between them.

    Examples:
        >>> taxonomy = Taxonomy.from_names(["Acer rubrum", "Acer negundo", "Ulmus minor"])
        >>> KCG(taxonomy, nodes=1, k=2).solve([0.3, 0.3, 0.4])
        array([0, 1])
    """

    def __init__(self, taxonomy: Taxonomy, nodes: int, k: int) -> None:
        from scipy.optimize import LinearConstraint
        from scipy.sparse import csr_array, vstack

        super().__init__(taxonomy, nodes, k)
        self._fitting = np.flatnonzero(self._tree.sizes <= self._k)
        budgets = np.stack([np.ones(len(self._fitting)), self._tree.sizes[self._fitting]])
        paths = _membership(self._taxonomy, self._fitting).T
        limits = [self._r, self._k, *[1] * self._tree.n_classes]
        self._constraint = LinearConstraint(vstack([csr_array(budgets), paths.tocsr()]), 0, limits)

    def solve(self, probs: ArrayLike) -> Ints:
        from scipy.optimize import milp

        masses = self._tree.masses(self._row(probs))[self._fitting]
        result = milp(
            -_OBJECTIVE_SCALE * masses,
            constraints=self._constraint,
            integrality=np.ones(len(masses), int),
            options={"mip_rel_gap": 0, "presolve": False},  # Presolving takes 25 times the solve.
        )
        return np.sort(self._tree.columns(self._fitting[np.asarray(result.x) > 0.5]))


class MVM(_Solver):
    """Find the same answer as `RTS`, by listing every possible answer once and weighing them all.

    That list grows very fast with `nodes`, so this suits only small problems.

    Args:
        taxonomy: The groups that the classes form.
        nodes: The most taxa that an answer may name. A single class counts as one.
        k: The most classes that those taxa may hold between them.

    Examples:
        >>> taxonomy = Taxonomy.from_names(["Acer rubrum", "Acer negundo", "Ulmus minor"])
        >>> MVM(taxonomy, nodes=1, k=2).solve([0.3, 0.3, 0.4])
        array([0, 1])
    """

    def __init__(self, taxonomy: Taxonomy, nodes: int, k: int) -> None:
        from scipy.sparse import csr_array

        super().__init__(taxonomy, nodes, k)
        chosen = list(self._feasible())
        ends = np.cumsum([0, *(choices.shape[1] for choices in chosen for _ in choices)])
        flat = np.concatenate([choices.ravel() for choices in chosen])
        by_node = csr_array(
            (np.ones(len(flat)), flat, ends), shape=(len(ends) - 1, len(self._tree))
        )
        self._sets = by_node @ _membership(self._taxonomy, np.arange(len(self._tree)))

    def _feasible(self) -> Iterator[Ints]:
        """For each count of nodes, the sets that take that many, with their nodes in tree order."""
        tree = self._tree
        fitting = np.flatnonzero(tree.sizes <= self._k)
        fitting = fitting[np.argsort(tree.starts[fitting], kind="stable")]
        fanout = np.array([*map(len, tree.children), 0])
        sets = fitting[:, None]
        for _ in range(self._r - 1):
            yield sets
            after = np.searchsorted(tree.starts[fitting], (tree.starts + tree.sizes)[sets[:, -1]])
            counts = len(fitting) - after
            if counts.sum() > _MOST_LISTED:
                raise InputError(
                    f"MVM would have to list {counts.sum():,} sets. Allow fewer nodes, or use RTS."
                )
            picks = np.arange(counts.sum()) + np.repeat(after - counts.cumsum() + counts, counts)
            sets = np.column_stack([np.repeat(sets, counts, axis=0), fitting[picks]])
            parents = tree.parents[sets]
            is_parent = (parents == parents[:, -1:]).sum(axis=1) == fanout[parents[:, -1]]
            sets = sets[(tree.sizes[sets].sum(axis=1) <= self._k) & ~is_parent]
        yield sets

    def __len__(self) -> int:
        return int(self._sets.shape[0])

    def solve(self, probs: ArrayLike) -> Ints:
        best = int((self._sets @ self._row(probs)).argmax())
        return np.sort(self._sets.indices[self._sets.indptr[best] : self._sets.indptr[best + 1]])


def _membership(taxonomy: Taxonomy, nodes: Ints) -> "csr_array":
    """nodes × classes, 1 where the node holds the class."""
    from scipy.sparse import csr_array

    tree = taxonomy.tree
    columns, ends = tree.columns(nodes), np.cumsum([0, *tree.sizes[nodes]])
    return csr_array((np.ones(len(columns)), columns, ends), shape=(len(nodes), tree.n_classes))
