"""The engine: arrays in, arrays out, no I/O. The names below are Shortlist's public library."""

from shortlist.core.breakdown import Group, by_class, by_size
from shortlist.core.criteria import CRITERIA, doubts
from shortlist.core.ensembles import EntropySplit, combine, split_entropy
from shortlist.core.errors import InputError
from shortlist.core.evaluation import Evaluation, evaluate
from shortlist.core.gain import Gain, GainCurve, adaptive_gain, gain_curve
from shortlist.core.heterogeneity import Dispersion, Overlap, dispersion, overlap
from shortlist.core.pooling import Pooling
from shortlist.core.regrouping import Regrouping
from shortlist.core.rejection import (
    FittedReject,
    Reject,
    RejectCurve,
    RejectEvaluation,
    evaluate_rejection,
    reject_curve,
)
from shortlist.core.reliability import Reliability, reliability
from shortlist.core.rules.base import FittedRule, Rule
from shortlist.core.rules.conformal import APS, LAC, RAPS, SAPS, Classwise
from shortlist.core.rules.error import AverageError, HybridError, PlantNet, PointwiseError
from shortlist.core.rules.registry import RULES, make_rule
from shortlist.core.rules.size import AverageK, HybridSize, Threshold, TopK
from shortlist.core.rules.utility import MeanUtility, Utility, mean_utility
from shortlist.core.scaling import Scaling, fit_scaling
from shortlist.core.scores import Scores
from shortlist.core.sets import Sets

__all__ = [
    "APS",
    "CRITERIA",
    "LAC",
    "RAPS",
    "RULES",
    "SAPS",
    "AverageError",
    "AverageK",
    "Classwise",
    "Dispersion",
    "EntropySplit",
    "Evaluation",
    "FittedReject",
    "FittedRule",
    "Gain",
    "GainCurve",
    "Group",
    "HybridError",
    "HybridSize",
    "InputError",
    "MeanUtility",
    "Overlap",
    "PlantNet",
    "PointwiseError",
    "Pooling",
    "Regrouping",
    "Reject",
    "RejectCurve",
    "RejectEvaluation",
    "Reliability",
    "Rule",
    "Scaling",
    "Scores",
    "Sets",
    "Threshold",
    "TopK",
    "Utility",
    "adaptive_gain",
    "by_class",
    "by_size",
    "combine",
    "dispersion",
    "doubts",
    "evaluate",
    "evaluate_rejection",
    "fit_scaling",
    "gain_curve",
    "make_rule",
    "mean_utility",
    "overlap",
    "reject_curve",
    "reliability",
    "split_entropy",
]
