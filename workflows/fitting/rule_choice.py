"""Which rule, at which settings, is in force where the user has not said everything."""

from collections.abc import Mapping
from typing import Any

from shortlist.core import AverageK, PointwiseError, Rule, Scores, Taxonomy, TopK, make_rule

USUAL_RULE = AverageK
SIZES = ("k", "mean_size")
MIN_PHOTOS_TO_FIT = 30
"""An average over fewer photos says too little to set a threshold by."""


def stand_in_for(rule: type[Rule]) -> type[Rule]:
    """The nearest rule that any scores support."""
    return PointwiseError if rule.needs == "labels" else TopK


def rule_with(
    rule: type[Rule], given: Mapping[str, Any], n_classes: int, taxonomy: Taxonomy | None = None
) -> Rule:
    """At its usual settings but for those given. No list is asked for more names than there are.

    >>> rule_with(TopK, {"k": 20}, n_classes=6), rule_with(AverageK, {}, n_classes=6)
    (TopK(k=6), AverageK(mean_size=2.0))
    """
    values = {name: given.get(name, rule.parameter(name).start) for name in rule.parameter_names()}
    sizes = {name: min(values[name], n_classes) for name in SIZES if name in values}
    return make_rule(rule.name, taxonomy=taxonomy, **values | sizes)


def lacks(
    rule: type[Rule], n_photos: int, calibration: Scores | None, taxonomy: Taxonomy | None = None
) -> str | None:
    """What is missing for this rule to be used on new photos, or None."""
    if rule.taxonomic and taxonomy is None:
        return "a taxonomy: load one"
    if rule.needs == "labels" and (calibration is None or calibration.labels is None):
        return "a model calibrated with labelled photos"
    if rule.needs == "scores" and calibration is None and n_photos < MIN_PHOTOS_TO_FIT:
        return f"{MIN_PHOTOS_TO_FIT} photos, or a calibrated model"
    return None
