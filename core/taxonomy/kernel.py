"""The compiled search behind `frontier`. Importing this module imports Numba.

It is a knapsack over the nodes in depth-first order. For each count of nodes j, it keeps the sets
so far that no other beats in both size and mass. A class may extend any of them. A group may extend
only those from before the walk entered it, which is what keeps the nodes of a set disjoint.
"""

import numpy as np
from numba import njit

from shortlist.core.numerics.arrays import Floats, Ints

# Sums of the same classes in two orders differ by less, and must not favour the larger set.
_GAIN = 1e-12
_SIZE, _NODE, _EARLIER = 0, 1, 2


@njit(cache=True, nogil=True)
def search(
    probs: Floats,
    floors: Floats,
    parents: Ints,
    sizes: Ints,
    order: Ints,
    ends: Ints,
    depth: int,
    r: int,
    k: int,
) -> tuple[Ints, Ints, Floats, Ints]:
    """Each row's number of unbeaten sets; and their sizes, masses and nodes, padded with −1.

    No node lighter than a row's floor, its k-th probability, is needed: one of the k best classes
    is always free to take its place. Nor is a class with r siblings that are at least as probable.
    """
    n, n_classes = probs.shape
    counts = np.zeros(n, np.int64)
    found = np.empty((4 * n + k + 1, r + 1), np.int32)
    found_masses = np.empty(len(found))
    n_found = 0

    # A set is a link to the set without its last node. Set 0 is empty.
    links = np.zeros((4 * r * (k + 1), 3), np.int32)
    link_masses = np.zeros(len(links))
    # Level 0 holds the current lists, and each further level those at an open group's entry.
    lists = np.zeros((depth + 2, r + 1, k + 1), np.int32)
    lengths = np.ones((depth + 2, r + 1), np.int64)
    opened = np.zeros(depth + 2, np.int64)
    merged, masses, siblings = np.zeros(k + 1, np.int32), np.zeros(len(parents)), np.zeros(r)

    for row in range(n):
        for node in range(len(parents)):
            masses[node] = probs[row, node] if node < n_classes else 0.0
        for node in range(len(parents) - 1):
            masses[parents[node]] += masses[node]
        for j in range(r + 1):
            lengths[0, j] = 1
        n_links, level, at, family, floor = 1, 0, 0, -1, max(floors[row], _GAIN)

        while at < len(order) or level:
            if level and ends[opened[level]] == at:
                node, base = order[opened[level]], level
                level -= 1
            else:
                node, base = order[at], 0
                if masses[node] < floor:
                    at = ends[at]
                    continue
                at += 1
                if node >= n_classes:
                    if sizes[node] <= k:
                        level += 1
                        opened[level] = at - 1
                        for j in range(r):
                            lengths[level, j] = lengths[0, j]
                            for place in range(lengths[0, j]):
                                lists[level, j, place] = lists[0, j, place]
                    continue
                if parents[node] != family:
                    family = parents[node]
                    for j in range(r):
                        siblings[j] = 0.0
                weakest = 0
                for j in range(r):
                    weakest = j if siblings[j] < siblings[weakest] else weakest
                if masses[node] <= siblings[weakest]:
                    continue
                siblings[weakest] = masses[node]

            if n_links + r * (k + 1) > len(links):
                links = np.concatenate((links, links))
                link_masses = np.concatenate((link_masses, link_masses))
            for j in range(r, 0, -1):
                old, new, n_merged, best = 0, 0, 0, -1.0
                while True:
                    kept = lists[0, j, old] if old < lengths[0, j] else -1
                    extended = lists[base, j - 1, new] if new < lengths[base, j - 1] else -1
                    kept_size = links[kept, _SIZE] if kept >= 0 else k + 1
                    size = links[extended, _SIZE] + sizes[node] if extended >= 0 else k + 1
                    if min(size, kept_size) > k:
                        break
                    mass = link_masses[extended] + masses[node]
                    old += kept_size <= size
                    new += size <= kept_size
                    if size < kept_size or (size == kept_size and mass > link_masses[kept] + _GAIN):
                        if mass > best + _GAIN:
                            links[n_links, _SIZE], links[n_links, _NODE] = size, node
                            links[n_links, _EARLIER], link_masses[n_links] = extended, mass
                            merged[n_merged], best = n_links, mass
                            n_merged, n_links = n_merged + 1, n_links + 1
                    elif link_masses[kept] > best + _GAIN:
                        merged[n_merged], best = kept, link_masses[kept]
                        n_merged += 1
                lengths[0, j] = n_merged
                for place in range(n_merged):
                    lists[0, j, place] = merged[place]

        counts[row] = lengths[0, r]
        if n_found + counts[row] > len(found):
            found = np.concatenate((found, found))
            found_masses = np.concatenate((found_masses, found_masses))
        for place in range(counts[row]):
            link = lists[0, r, place]
            found[n_found, r], found_masses[n_found] = links[link, _SIZE], link_masses[link]
            for j in range(r):
                found[n_found, j] = links[link, _NODE] if link else -1
                link = links[link, _EARLIER]
            n_found += 1
    return counts, found[:n_found, r], found_masses[:n_found], found[:n_found, :r]
