"""The list of rules. Sliders, command-line flags and the shared tests all come from it."""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from types import MappingProxyType
from typing import Any

from shortlist.core.errors import InputError
from shortlist.core.rules.base import Rule
from shortlist.core.rules.conformal import APS, LAC, RAPS, SAPS, Classwise
from shortlist.core.rules.error import AverageError, HybridError, PlantNet, PointwiseError
from shortlist.core.rules.hierarchical import (
    Hierarchical,
    HierarchicalConformal,
    HierarchicalError,
    HierarchicalUtility,
)
from shortlist.core.rules.size import AverageK, HybridSize, Threshold, TopK
from shortlist.core.rules.utility import Utility
from shortlist.core.taxonomy.taxonomy import Taxonomy

# In the order that pages offer them.
_RULES: tuple[type[Rule], ...] = (
    TopK,
    AverageK,
    PointwiseError,
    LAC,
    AverageError,
    Threshold,
    HybridSize,
    HybridError,
    PlantNet,
    APS,
    RAPS,
    SAPS,
    Classwise,
    Utility,
    Hierarchical,
    HierarchicalError,
    HierarchicalConformal,
    HierarchicalUtility,
)
RULES: Mapping[str, type[Rule]] = MappingProxyType({rule.name: rule for rule in _RULES})


def defaults_of(rule: type[Rule]) -> dict[str, Any]:
    """The parameters that a rule can do without, and their values."""
    given = (own for own in fields(rule) if own.default is not MISSING and not own.kw_only)
    return {own.name: own.default for own in given}


def make_rule(name: str, /, *, taxonomy: Taxonomy | None = None, **parameters: object) -> Rule:
    """A rule from its name and parameters. One that takes no taxonomy ignores it.

    >>> make_rule("average-k", mean_size=2)
    AverageK(mean_size=2.0)
    """
    if name not in RULES:
        raise InputError(f"There is no rule called “{name}”. Choose from {', '.join(RULES)}.")
    rule = RULES[name]
    taken = set(rule.parameter_names())
    if not taken - defaults_of(rule).keys() <= parameters.keys() <= taken:
        raise InputError(
            f"The {name} rule takes {' and '.join(rule.parameter_names())}, but was given "
            f"{' and '.join(parameters) or 'nothing'}."
        )
    return rule(**parameters, **{"taxonomy": taxonomy} if rule.taxonomic else {})
