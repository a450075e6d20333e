"""The list of rules. Sliders, command-line flags and the shared tests all come from it."""

from shortlist.core.rules.base import register
from shortlist.core.rules.conformal import APS, LAC, RAPS, SAPS
from shortlist.core.rules.error import AverageError, HybridError, PlantNet, PointwiseError
from shortlist.core.rules.hierarchical import (
    Hierarchical,
    HierarchicalConformal,
    HierarchicalError,
    HierarchicalUtility,
)
from shortlist.core.rules.long_tail import Classwise, Clustered, Prevalence
from shortlist.core.rules.size import AverageK, HybridSize, Threshold, TopK
from shortlist.core.rules.utility import Utility

RULES = register(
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
    Prevalence,
    Clustered,
    Utility,
    Hierarchical,
    HierarchicalError,
    HierarchicalConformal,
    HierarchicalUtility,
)
"""Every rule's class by its name, such as "lac", in the order that the dashboard offers them.

Examples:
    >>> RULES["top-k"](k=3)
    TopK(k=3)
"""
