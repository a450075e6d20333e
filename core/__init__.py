"""The engine: arrays in, arrays out, no I/O. The names below are Shortlist's public library."""

from shortlist.core.audit.merges import Merge, suggest_merges
from shortlist.core.audit.spot_check import SpotCheck, WrongLabels
from shortlist.core.audit.suspects import LabelCheck, check_labels
from shortlist.core.errors import InputError
from shortlist.core.field.adaptation import Adaptation, adapt
from shortlist.core.field.counts import Count, count_classes
from shortlist.core.field.shift import Excess, Shift, check_shift
from shortlist.core.heads.linear import LinearHeads
from shortlist.core.heads.many_classes import SVPANNS, SVPHF, SVPFull
from shortlist.core.measures.breakdown import Group, by_class, by_frequency, by_size, by_value
from shortlist.core.measures.evaluation import Evaluation, evaluate
from shortlist.core.measures.gain import Gain, GainCurve, adaptive_gain, gain_curve
from shortlist.core.measures.heterogeneity import Dispersion, Overlap, dispersion, overlap
from shortlist.core.measures.reliability import Reliability, reliability
from shortlist.core.measures.shortfalls import Shortfall, shortfalls
from shortlist.core.rejection.criteria import CRITERIA, doubts
from shortlist.core.rejection.curve import RejectCurve, reject_curve
from shortlist.core.rejection.evaluation import RejectEvaluation, evaluate_rejection
from shortlist.core.rejection.reject import FittedReject, Reject
from shortlist.core.rules.base import FittedRule, Rule, make_rule
from shortlist.core.rules.conformal import APS, LAC, RAPS, SAPS, conformal_curve
from shortlist.core.rules.error import AverageError, HybridError, PlantNet, PointwiseError
from shortlist.core.rules.hierarchical import (
    Hierarchical,
    HierarchicalConformal,
    HierarchicalError,
    HierarchicalUtility,
)
from shortlist.core.rules.long_tail import Classwise, Clustered, Prevalence
from shortlist.core.rules.registry import RULES
from shortlist.core.rules.size import AverageK, HybridSize, Threshold, TopK
from shortlist.core.rules.utility import MeanUtility, Utility, mean_utility
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets
from shortlist.core.steps.ensembles import EntropySplit, combine, split_entropy
from shortlist.core.steps.pooling import Pooling
from shortlist.core.steps.regrouping import Regrouping
from shortlist.core.steps.scaling import Scaling, fit_scaling
from shortlist.core.studies.holdout import Holdout
from shortlist.core.taxonomy.learning import learn_taxonomy
from shortlist.core.taxonomy.solvers import KCG, MVM, RTS
from shortlist.core.taxonomy.taxonomy import Taxonomy
from shortlist.core.taxonomy.top_down import TopDownHeads

__all__ = [
    "APS",
    "CRITERIA",
    "KCG",
    "LAC",
    "MVM",
    "RAPS",
    "RTS",
    "RULES",
    "SAPS",
    "SVPANNS",
    "SVPHF",
    "Adaptation",
    "AverageError",
    "AverageK",
    "Classwise",
    "Clustered",
    "Count",
    "Dispersion",
    "EntropySplit",
    "Evaluation",
    "Excess",
    "FittedReject",
    "FittedRule",
    "Gain",
    "GainCurve",
    "Group",
    "Hierarchical",
    "HierarchicalConformal",
    "HierarchicalError",
    "HierarchicalUtility",
    "Holdout",
    "HybridError",
    "HybridSize",
    "InputError",
    "LabelCheck",
    "LinearHeads",
    "MeanUtility",
    "Merge",
    "Overlap",
    "PlantNet",
    "PointwiseError",
    "Pooling",
    "Prevalence",
    "Regrouping",
    "Reject",
    "RejectCurve",
    "RejectEvaluation",
    "Reliability",
    "Rule",
    "SVPFull",
    "Scaling",
    "Scores",
    "Sets",
    "Shift",
    "Shortfall",
    "SpotCheck",
    "Taxonomy",
    "Threshold",
    "TopDownHeads",
    "TopK",
    "Utility",
    "WrongLabels",
    "adapt",
    "adaptive_gain",
    "by_class",
    "by_frequency",
    "by_size",
    "by_value",
    "check_labels",
    "check_shift",
    "combine",
    "conformal_curve",
    "count_classes",
    "dispersion",
    "doubts",
    "evaluate",
    "evaluate_rejection",
    "fit_scaling",
    "gain_curve",
    "learn_taxonomy",
    "make_rule",
    "mean_utility",
    "overlap",
    "reject_curve",
    "reliability",
    "shortfalls",
    "split_entropy",
    "suggest_merges",
]
