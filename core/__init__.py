"""The engine: arrays in, arrays out, no I/O. The names below are Shortlist's public library."""

from shortlist.core.errors import InputError
from shortlist.core.evaluation import Evaluation, evaluate
from shortlist.core.gain import Gain, GainCurve, adaptive_gain, gain_curve
from shortlist.core.heterogeneity import Dispersion, Overlap, dispersion, overlap
from shortlist.core.rejection import (
    FittedReject,
    Reject,
    RejectCurve,
    RejectEvaluation,
    evaluate_rejection,
    reject_curve,
)
from shortlist.core.rules.base import FittedRule, Rule
from shortlist.core.rules.error import AverageError, HybridError, PlantNet, PointwiseError
from shortlist.core.rules.registry import RULES, make_rule
from shortlist.core.rules.size import AverageK, HybridSize, Threshold, TopK
from shortlist.core.scores import Scores
from shortlist.core.sets import Sets

__all__ = [
    "RULES",
    "AverageError",
    "AverageK",
    "Dispersion",
    "Evaluation",
    "FittedReject",
    "FittedRule",
    "Gain",
    "GainCurve",
    "HybridError",
    "HybridSize",
    "InputError",
    "Overlap",
    "PlantNet",
    "PointwiseError",
    "Reject",
    "RejectCurve",
    "RejectEvaluation",
    "Rule",
    "Scores",
    "Sets",
    "Threshold",
    "TopK",
    "adaptive_gain",
    "dispersion",
    "evaluate",
    "evaluate_rejection",
    "gain_curve",
    "make_rule",
    "overlap",
    "reject_curve",
]
