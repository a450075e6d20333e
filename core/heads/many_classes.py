"""Three ways to one sample's set of greatest utility, from its features (Mortier 2023).

Each gives the columns, best first. The two shortcuts stop at the first drop in utility, which is
sure to be right only where 1/g is convex.
"""

import heapq

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.heads.linear import Heads, LinearHeads
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.exact import TOLERANCE
from shortlist.core.rules.utility import Utility
from shortlist.core.taxonomy.top_down import TopDownHeads

_FIRST_QUERY = 8


class SVPFull:
    """Find one sample's most rewarding set from its features, by scoring every class.

    `solve` takes the features, and returns the set's columns, best first.

    Args:
        heads: `LinearHeads` or `TopDownHeads`.
        utility: The reward for a right list of each length. By default, F1.

    Examples:
        >>> heads = LinearHeads(np.eye(3)[None], np.zeros((1, 3)))
        >>> SVPFull(heads).solve(np.array([3.0, 2.9, 0.0]))
        array([0, 1])
    """

    def __init__(self, heads: Heads, utility: Utility | None = None) -> None:
        self._heads = heads
        self._rewards = (utility or Utility()).rewards(heads.n_classes)[1:]

    def solve(self, features: Floats) -> Ints:
        logits = self._heads.logits(features[None])[:, 0]
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        probs = (weights / weights.sum(axis=1, keepdims=True)).mean(axis=0)
        order = np.argsort(-probs)
        return order[: _best_size(probs[order], self._rewards)]


class SVPHF:
    """Find the same set as `SVPFull`, by walking a top-down classifier from its likeliest branch.

    It stops at the first drop in reward, so most classes are never scored.

    Args:
        heads: `TopDownHeads`.
        utility: The reward for a right list of each length. By default, F1. 1/g must be convex.

    Examples:
        >>> taxonomy = Taxonomy.from_names(["Acer rubrum", "Acer negundo", "Ulmus minor"])
        >>> heads = TopDownHeads(taxonomy, np.zeros((1, 4, 2)), np.zeros((1, 4)))
        >>> SVPHF(heads, Utility("precision")).solve(np.zeros(2))
        array([2])
    """

    def __init__(self, heads: TopDownHeads, utility: Utility | None = None) -> None:
        self._heads = heads
        self._rewards = _convex_rewards(utility, heads.n_classes).tolist()

    def solve(self, features: Floats) -> Ints:
        tree, branches = self._heads.taxonomy.tree, self._heads.branches(features)
        queue, columns, mass, best = [(-1.0, tree.root)], list[int](), 0.0, -1.0
        while queue:
            lightness, node = heapq.heappop(queue)
            # No class that is still to come is heavier than this node.
            earned = (mass - lightness) * self._rewards[len(columns)]
            if earned <= best + TOLERANCE:
                break
            if node < tree.n_classes:
                columns.append(node)
                mass, best = mass - lightness, earned
            else:
                for child_mass, child in branches(node):
                    heapq.heappush(queue, (-child_mass, child))
        return np.array(columns)


class SVPANNS:
    """Find nearly the same set as `SVPFull`, by asking a search index for the best classes.

    It needs Shortlist's `anns` extra. The query doubles until the reward drops. The softmax's
    normaliser scales every reward alike, so it is never needed.

    Args:
        heads: `LinearHeads` with one member.
        utility: The reward for a right list of each length. By default, F1. 1/g must be convex.
        breadth: How widely to search. More misses fewer classes, and takes longer.

    Examples:
        >>> heads = LinearHeads(np.eye(3)[None], np.zeros((1, 3)))
        >>> SVPANNS(heads).solve(np.array([3.0, 2.9, 0.0]))
        array([0, 1])
    """

    def __init__(
        self, heads: LinearHeads, utility: Utility | None = None, breadth: int = 128
    ) -> None:
        try:
            from usearch.index import Index
        except ModuleNotFoundError as error:
            raise InputError("SVP-ANNS needs usearch. Install Shortlist’s anns extra.") from error
        if not isinstance(heads, LinearHeads) or len(heads.weights) != 1:
            raise InputError("SVP-ANNS takes one linear head. Give one member, or use SVP-Full.")
        self._rewards = _convex_rewards(utility, heads.n_classes)
        self._vectors = np.column_stack([heads.weights[0], heads.bias[0]]).astype(np.float32)
        # A shift of all classes changes no ranking, and the index does better around the origin.
        self._vectors -= self._vectors.mean(axis=0)
        self._index = Index(
            ndim=self._vectors.shape[1], metric="ip", dtype="f32", expansion_search=breadth
        )
        self._index.add(np.arange(heads.n_classes), self._vectors, threads=1)

    def solve(self, features: Floats) -> Ints:
        query, count = np.append(features, 1).astype(np.float32), _FIRST_QUERY
        while True:
            columns = self._index.search(query, count).keys.astype(np.intp)
            logits = self._vectors[columns] @ query
            size = _best_size(np.exp(logits - logits.max()), self._rewards)
            if size < len(columns) or count >= len(self._vectors):
                return np.asarray(columns[:size])
            count *= 2


def _best_size(falling: Floats, rewards: Floats) -> int:
    earned = falling.cumsum(dtype=np.float64) * rewards[: len(falling)]
    return int((earned >= earned.max() - TOLERANCE).argmax()) + 1


def _convex_rewards(utility: Utility | None, n_classes: int) -> Floats:
    rewards = (utility or Utility()).rewards(n_classes)[1:]
    if rewards[-1] <= 0 or (np.diff(1 / rewards, 2) < -1e-9 / rewards[2:]).any():
        raise InputError(
            "This search stops at the first drop in utility, which needs 1/g to be convex, and "
            "it is not. Use SVP-Full."
        )
    return rewards
