"""What temperature and ensemble size do to each rule (Lorieul 2020, figures 3.1b, 4.9, 4.10)."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from shortlist.core import CRITERIA, Rule, Scaling, Scores, evaluate, reject_curve
from shortlist.core.memo import remembered
from shortlist.core.studies.compare import error_of
from shortlist.core.studies.holdout import Holdout

TEMPERATURES = (0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)
_ENSEMBLES_PER_SIZE = 3
_MOST_SIZES = 8

_Rows = list[dict[str, object]]


def _figures(scores: Scores, rules: tuple[Rule, ...], x: float) -> _Rows:
    holdout = Holdout(scores)
    results = {rule.name: evaluate(holdout.test_sets(rule), holdout.test) for rule in rules}
    return [
        {"rule": name, "x": x, "size": result.mean_size, "error": error_of(result)}
        for name, result in results.items()
    ]


@remembered(32 * len(TEMPERATURES))
def _at_temperature(holdout: Holdout, rules: tuple[Rule, ...], temperature: float) -> _Rows:
    return _figures(Scaling(temperature).apply(holdout.scores.unscaled), rules, temperature)


def temperature_effect(
    holdout: Holdout, rules: tuple[Rule, ...], temperatures: Iterable[float] = TEMPERATURES
) -> pd.DataFrame:
    """Columns: rule, x (the temperature), size and error. Each rule is refitted at each."""
    return pd.DataFrame([row for t in temperatures for row in _at_temperature(holdout, rules, t)])


def ensemble_sizes(holdout: Holdout) -> list[int]:
    spread = np.linspace(1, holdout.scores.unscaled.n_members, _MOST_SIZES)
    return sorted(set(spread.round().astype(int).tolist()))


@remembered(32 * _MOST_SIZES)
def _with_members(holdout: Holdout, rules: tuple[Rule, ...], size: int) -> _Rows:
    raw = holdout.scores.unscaled
    members, total = np.asarray(raw.members), raw.n_members
    rows = []
    for start in range(1 if size == total else min(total, _ENSEMBLES_PER_SIZE)):
        chosen = members[(start + np.arange(size)) % total]
        scores = Scores(
            chosen, labels=raw.labels, ids=raw.ids, groups=raw.groups, columns=raw.columns
        )
        rows += _figures(scores, rules, size)
    return rows


def ensemble_effect(
    holdout: Holdout, rules: tuple[Rule, ...], sizes: Iterable[int]
) -> pd.DataFrame:
    """The same with x members, unscaled, averaged over a few choices of which."""
    rows = [row for size in sizes for row in _with_members(holdout, rules, size)]
    return pd.DataFrame(rows).groupby(["rule", "x"], sort=False).mean().reset_index()


@remembered(len(TEMPERATURES))
def _areas_at(holdout: Holdout, temperature: float) -> _Rows:
    scaled = Scaling(temperature).apply(holdout.scores.unscaled)
    return [
        {"criterion": name, "x": temperature, "area": reject_curve(scaled, name).auc}
        for name, criterion in CRITERIA.items()
        if criterion.needs == "probabilities"
    ]


def area_against_temperature(
    holdout: Holdout, temperatures: Iterable[float] = TEMPERATURES
) -> pd.DataFrame:
    """Columns: criterion, x (the temperature) and area, for the criteria that it can reorder."""
    return pd.DataFrame([row for t in temperatures for row in _areas_at(holdout, t)])
