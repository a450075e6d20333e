"""`Taxonomy`: which groups each class belongs to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from shortlist.core.errors import InputError
from shortlist.core.names.class_names import MERGED_BY, loose_key, name_key, some_of
from shortlist.core.names.matching import NameIndex
from shortlist.core.names.species import SpeciesName, are_scientific
from shortlist.core.steps.regrouping import Regrouping
from shortlist.core.taxonomy.tree import Tree


@dataclass(frozen=True, repr=False)
class Taxonomy:
    """The groups that classes form, such as genera and families.

    Make one with `from_names`, `learn_taxonomy` or `shortlist.data.read_taxonomy`. A group is known
    by its whole lineage, so one name may stand under two parents.

    Args:
        classes: The class names.
        ranks: The names of the ranks, widest first, such as ("family", "genus").
        lineages: For each class, its group at each rank, or "" where it has none.
        learnt: Whether the groups come from a model's confusions, and so are no real taxa.
        unplaced: Classes that its source lacked. They hang from the root.
        notices: Sentences about how it was read.

    Examples:
        >>> taxonomy = Taxonomy.from_names(["Quercus alba", "Quercus rubra", "Fagus grandifolia"])
        >>> taxonomy.describe([1, 2, 0])
        'any of the 3 species'
        >>> taxonomy.describe([1, 0])
        'Quercus (2 species)'
    """

    classes: tuple[str, ...]
    ranks: tuple[str, ...]
    lineages: tuple[tuple[str, ...], ...]
    learnt: bool = False
    unplaced: tuple[str, ...] = field(default=(), compare=False)
    notices: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "classes", tuple(map(str, self.classes)))
        object.__setattr__(self, "ranks", tuple(map(str, self.ranks)))
        object.__setattr__(
            self, "lineages", tuple(tuple(map(str, lineage)) for lineage in self.lineages)
        )
        widths = {len(lineage) for lineage in self.lineages}
        if len(self.lineages) != len(self.classes) or widths != {len(self.ranks)}:
            raise InputError("A taxonomy needs a lineage for each class, with an entry per rank.")

    def __repr__(self) -> str:
        return f"<Taxonomy: {len(self.classes)} classes; {', '.join(self.ranks) or 'no ranks'}>"

    @staticmethod
    def from_names(classes: Sequence[str]) -> Taxonomy:
        """The genus is the first word. Merged classes have one only if they share it."""
        genera = [
            _shared([[*SpeciesName.of(part).latin, ""][:1] for part in name.split(MERGED_BY)])[0]
            for name in classes
        ]
        spelling = {genus.casefold(): genus for genus in reversed(genera)}
        return Taxonomy(
            tuple(classes), ("genus",), tuple((spelling[g.casefold()],) for g in genera)
        )

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.classes, self.lineages)

    def placing(self, classes: Sequence[str]) -> Taxonomy:
        """The taxonomy `over` these classes, of which it must hold at least one."""
        if len((placed := self.over(classes)).unplaced) == len(classes):
            raise InputError(
                f"None of the classes is in the taxonomy: they start with “{classes[0]}”, and it "
                f"with “{self.classes[0]}”. Give a taxonomy of these classes."
            )
        return placed

    def over(self, classes: Sequence[str]) -> Taxonomy:
        """This taxonomy for those classes, in their order. A class may be named after a group."""
        if tuple(classes) == self.classes:
            return self
        index, groups = NameIndex(self.classes), dict[str, tuple[str, ...]]()
        for depth in reversed(range(len(self.ranks))):
            for known_lineage in self.lineages:
                path = known_lineage[: depth + 1] + ("",) * (len(self.ranks) - depth - 1)
                groups.setdefault(loose_key(known_lineage[depth]), path)
        groups.pop("", None)

        def lineage_of(name: str) -> tuple[str, ...] | None:
            if found := index.columns(name):
                return self.lineages[found[0]]
            if MERGED_BY in name:
                parts = list(map(lineage_of, name.split(MERGED_BY)))
                return None if None in parts else _shared([part or () for part in parts])
            if group := groups.get(loose_key(name)):
                return group
            if found := index.within(name):
                return _shared([self.lineages[column] for column in found])
            # A table's species column may hold whole class names, such as “setosa”.
            found = index.with_epithet(name)
            return self.lineages[found[0]] if len(found) == 1 else None

        lineages, unplaced = [], []
        for name in classes:
            lineage = lineage_of(name)
            lineages.append(lineage or ("",) * len(self.ranks))
            if lineage is None or name in self.unplaced:
                unplaced.append(name)
        return replace(
            self, classes=tuple(classes), lineages=tuple(lineages), unplaced=tuple(unplaced)
        )

    @property
    def notes(self) -> tuple[str, ...]:
        if self.learnt:
            return ("These groups were learnt from the model’s confusions. They are not taxa.",)
        if self.unplaced:
            return (f"Not in the taxonomy, so in no group: {some_of(self.unplaced)}.",)
        return ()

    # Sets in words

    def fewest_nodes(self, columns: Iterable[int]) -> list[tuple[str, int]]:
        """The name and size of each node that it takes to write the set. The root's name is ""."""
        tree = self.tree
        return [(tree.names[node], int(tree.sizes[node])) for node in tree.fewest_nodes(columns)]

    @cached_property
    def genera(self) -> frozenset[str]:
        return frozenset(name.partition(" ")[0] for name in self.classes)

    @cached_property
    def unit(self) -> str:
        return "species" if are_scientific(self.classes) else "classes"

    def describe(self, columns: Iterable[int]) -> str:
        return " or ".join(self.phrase(name, size) for name, size in self.fewest_nodes(columns))

    def phrase(self, name: str, size: int) -> str:
        if size == 1:
            return name
        return f"{name} ({size:,} {self.unit})" if name else f"any of the {size:,} {self.unit}"

    # Rolling up

    @cached_property
    def useful_ranks(self) -> tuple[str, ...]:
        """Those that join some classes, and not all."""
        counts = (len(set(self._paths_at(depth))) for depth in range(len(self.ranks)))
        return tuple(
            r for r, n in zip(self.ranks, counts, strict=True) if 1 < n < len(self.classes)
        )

    def roll_up(self, rank: str) -> Regrouping:
        """The step that adds up each group of a rank. A class without one joins its widest below.

        >>> taxonomy = Taxonomy.from_names(["Acer rubrum", "Ulmus minor", "Acer negundo"])
        >>> taxonomy.roll_up("genus").names
        ('Acer', 'Ulmus')
        """
        paths = self._paths_at(self._depth_of(rank))
        if len(set(paths)) == len(paths):
            raise InputError(f"No two classes share a {rank}. Choose another rank or taxonomy.")
        uses = Counter(path[-1] for path in set(paths))
        names = [
            f"{path[-1]} ({', '.join(filter(None, path[:-1])) or 'unplaced'})"
            if uses[path[-1]] > 1
            else path[-1]
            for path in paths
        ]
        return Regrouping.renaming(self.classes, names)

    def above(self, rank: str) -> Taxonomy:
        """The taxonomy of the classes that `roll_up` makes."""
        depth, step = self._depth_of(rank), self.roll_up(rank)
        lineages = {
            at: lineage[:depth] for at, lineage in zip(step.targets, self.lineages, strict=True)
        }
        rolled = replace(
            self, classes=step.names, ranks=self.ranks[:depth], lineages=tuple(lineages.values())
        )
        return replace(rolled, unplaced=tuple(name for name in self.unplaced if name in step.names))

    def _depth_of(self, rank: str) -> int:
        keys = [name_key(known) for known in self.ranks]
        keys += [f"level {depth + 1}" for depth in range(len(self.ranks))]
        if name_key(rank) not in keys:
            raise InputError(
                f"The taxonomy has no rank “{rank}”. Choose from: "
                f"{', '.join(self.useful_ranks) or 'none, so give another taxonomy'}."
            )
        return keys.index(name_key(rank)) % len(self.ranks)

    def _paths_at(self, depth: int) -> list[tuple[str, ...]]:
        paths = [
            (*lineage, name) for lineage, name in zip(self.lineages, self.classes, strict=True)
        ]
        ends = (next((at for at in range(depth, len(p)) if p[at]), len(p)) for p in paths)
        return [path[: end + 1] for path, end in zip(paths, ends, strict=True)]

    # As JSON

    def to_document(self) -> dict[str, Any]:
        names = ("classes", "ranks", "lineages", "learnt", "unplaced", "notices")
        return {name: getattr(self, name) for name in names}

    @staticmethod
    def from_document(document: dict[str, Any]) -> Taxonomy:
        try:
            return Taxonomy(
                document["classes"],
                document["ranks"],
                document["lineages"],
                bool(document["learnt"]),
                tuple(map(str, document["unplaced"])),
                tuple(map(str, document["notices"])),
            )
        except (KeyError, TypeError) as error:
            raise InputError("The saved taxonomy is damaged. Load its file again.") from error


def _shared(lineages: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """The groups that hold them all, and "" from the rank at which they part."""
    ranks = list(zip(*lineages, strict=True))
    common = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, ranks)]
    return (*common, *[""] * (len(ranks) - len(common)))
