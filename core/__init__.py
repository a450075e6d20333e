"""The engine: arrays in, arrays out, no I/O. The names below are Shortlist's public library."""

from shortlist.core.audit.merges import Merge, suggest_merges
from shortlist.core.audit.suspects import LabelCheck, check_labels
from shortlist.core.errors import InputError
from shortlist.core.heads.linear import LinearHeads
from shortlist.core.heads.many_classes import SVPANNS, SVPHF, SVPFull
from shortlist.core.measures.breakdown import Group, by_class, by_size
from shortlist.core.measures.evaluation import Evaluation, evaluate
from shortlist.core.measures.gain import Gain, GainCurve, adaptive_gain, gain_curve
from shortlist.core.measures.heterogeneity import Dispersion, Overlap, dispersion, overlap
from shortlist.core.measures.reliability import Reliability, reliability
from shortlist.core.rejection.criteria import CRITERIA, doubts
from shortlist.core.rejection.reject import (
    FittedReject,
    Reject,
    RejectCurve,
    RejectEvaluation,
    evaluate_rejection,
    reject_curve,
)
from shortlist.core.rules.base import FittedRule, Rule, make_rule
from shortlist.core.rules.conformal import APS, LAC, RAPS, SAPS, Classwise, conformal_curve
from shortlist.core.rules.error import AverageError, HybridError, PlantNet, PointwiseError
from shortlist.core.rules.hierarchical import (
    Hierarchical,
    HierarchicalConformal,
    HierarchicalError,
    HierarchicalUtility,
)
from shortlist.core.rules.registry import RULES
from shortlist.core.rules.size import AverageK, HybridSize, Threshold, TopK
from shortlist.core.rules.utility import MeanUtility, Utility, mean_utility
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets
from shortlist.core.steps.ensembles import EntropySplit, combine, split_entropy
from shortlist.core.steps.pooling import Pooling
from shortlist.core.steps.regrouping import Regrouping
from shortlist.core.steps.scaling import Scaling, fit_scaling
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
    "Hierarchical",
    "HierarchicalConformal",
    "HierarchicalError",
    "HierarchicalUtility",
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
    "Taxonomy",
    "Threshold",
    "TopDownHeads",
    "TopK",
    "Utility",
    "adaptive_gain",
    "by_class",
    "by_size",
    "check_labels",
    "combine",
    "conformal_curve",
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
    "split_entropy",
    "suggest_merges",
]
