"""Whether a rule's misses fall on the rare classes, and which rule would spare them."""

from dataclasses import dataclass

from shortlist.core import (
    LAC,
    Classwise,
    Clustered,
    Evaluation,
    Group,
    Prevalence,
    Rule,
    by_frequency,
)
from shortlist.core.measures.breakdown import FREQUENCIES, frequency_bands
from shortlist.core.memo import remembered
from shortlist.core.studies.compare import settings_of
from shortlist.core.studies.holdout import Holdout
from shortlist.workflows.wording.formatting import counted, percent

_REMEDIES = (Prevalence, Clustered, Classwise)
_LONG_TAIL = 2
"""There are rare classes if the common ones have so many times their samples."""
_NEAR_ENOUGH = 1.25
"""Times the misses allowed."""


@dataclass(frozen=True)
class Spread:
    """How one rule's misses fall, on held-out samples."""

    rule: Rule
    result: Evaluation
    groups: list[Group]

    @property
    def rare_error(self) -> float:
        return self.groups[-1].error or 0

    @property
    def rare_suffer(self) -> bool:
        """Beyond chance, against both the overall error and any that was promised."""
        usual = max(self.result.error or 0, self.rule.parameters.get("mean_error", 0))
        interval = self.groups[-1].error_interval
        return bool(interval and interval[0] > usual and self.rare_error > _NEAR_ENOUGH * usual)


@remembered(64)
def spread_of(holdout: Holdout, rule: Rule, keep_top: bool) -> Spread:
    outcome = holdout.apply(rule, keep_top=keep_top)
    groups = by_frequency(outcome.measured_sets, calibration=holdout.scores)
    return Spread(rule, outcome.evaluation, groups)


def spreads(holdout: Holdout, rule: Rule, mean_error: float, keep_top: bool) -> list[Spread]:
    """This rule's, and those of the guarantees that differ in how they treat rare classes."""
    rules = dict.fromkeys([rule, *(kind(mean_error) for kind in (LAC, *_REMEDIES))])
    return [spread_of(holdout, each, keep_top) for each in rules]


def _samples_by_band(holdout: Holdout) -> list[list[int]]:
    bands, counts = frequency_bands(holdout.scores, None), holdout.scores.label_counts
    return [counts[bands == band].tolist() for band in range(len(FREQUENCIES))]


def has_long_tail(holdout: Holdout) -> bool:
    common, _, rare = _samples_by_band(holdout)
    return bool(common and rare) and sum(common) / len(common) >= _LONG_TAIL * sum(rare) / len(rare)


def bands_note(holdout: Holdout) -> str:
    parts = [
        f"{name.capitalize()}: {counted(len(counts), 'class')} with "
        f"{f'{min(counts):,} to ' * (min(counts) < max(counts))}{counted(max(counts), 'sample')}."
        for name, counts in zip(FREQUENCIES, _samples_by_band(holdout), strict=True)
        if counts
    ]
    even = " So no class is really rare in this dataset." * (not has_long_tail(holdout))
    return " ".join(parts) + even


def advice(
    holdout: Holdout, rule: Rule, mean_error: float, keep_top: bool
) -> tuple[str, Rule | None] | None:
    """If the rare classes suffer: a sentence, and the rule with the shortest lists that helps."""
    if not has_long_tail(holdout) or not (now := spread_of(holdout, rule, keep_top)).rare_suffer:
        return None
    problem = (
        f"The rare classes suffer: “{rule.title}” misses {percent(now.rare_error)} of their "
        f"samples, against {percent(now.result.error)} overall."
    )
    tried = (spread_of(holdout, kind(mean_error), keep_top) for kind in _REMEDIES)
    if not (better := [each for each in tried if each.rare_error * _NEAR_ENOUGH < now.rare_error]):
        return f"{problem} Allow fewer misses, or label more samples of them.", None
    best = min(
        better,
        key=lambda each: (max(each.rare_error, _NEAR_ENOUGH * mean_error), each.result.mean_size),
    )
    return (
        f"{problem} “{best.rule.title}” ({settings_of(best.rule)}) misses "
        f"{percent(best.rare_error)} of them, with {counted(best.result.mean_size, 'name')} per "
        f"list in place of {now.result.mean_size:.2f}.",
        best.rule,
    )
