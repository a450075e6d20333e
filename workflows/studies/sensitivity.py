"""What temperature and ensemble size do to each rule (Lorieul 2020, figures 3.1b, 4.9, 4.10)."""

import numpy as np
import pandas as pd

from shortlist.core import CRITERIA, Rule, Scaling, Scores, evaluate, reject_curve
from shortlist.core.memo import remembered
from shortlist.workflows.studies.compare import error_of
from shortlist.workflows.studies.holdout import Holdout

TEMPERATURES = (0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)
_ENSEMBLES_PER_SIZE = 3
_MOST_SIZES = 8


def _figures(scores: Scores, rules: tuple[Rule, ...], x: float) -> list[dict[str, object]]:
    holdout = Holdout(scores)
    results = {rule.name: evaluate(holdout.test_sets(rule), holdout.test) for rule in rules}
    return [
        {"rule": name, "x": x, "size": result.mean_size, "error": error_of(result)}
        for name, result in results.items()
    ]


@remembered(32)
def temperature_effect(holdout: Holdout, rules: tuple[Rule, ...]) -> pd.DataFrame:
    """Columns: rule, x (the temperature), size and error. Each rule is refitted at each."""
    raw = holdout.scores.unscaled
    rows = [row for t in TEMPERATURES for row in _figures(Scaling(t).apply(raw), rules, t)]
    return pd.DataFrame(rows)


@remembered(32)
def ensemble_effect(holdout: Holdout, rules: tuple[Rule, ...]) -> pd.DataFrame:
    """The same with x members, unscaled, averaged over a few choices of which."""
    raw = holdout.scores.unscaled
    members, total = np.asarray(raw.members), raw.n_members
    rows = []
    for size in np.unique(np.linspace(1, total, _MOST_SIZES).round().astype(int)):
        for start in range(1 if size == total else min(total, _ENSEMBLES_PER_SIZE)):
            chosen = members[(start + np.arange(size)) % total]
            scores = Scores(chosen, labels=raw.labels, ids=raw.ids, groups=raw.groups)
            rows += _figures(scores, rules, int(size))
    return pd.DataFrame(rows).groupby(["rule", "x"], sort=False).mean().reset_index()


@remembered(1)
def area_against_temperature(holdout: Holdout) -> pd.DataFrame:
    """Columns: criterion, x (the temperature) and area, for the criteria that it can reorder."""
    names = [name for name, criterion in CRITERIA.items() if criterion.needs == "probabilities"]
    rows = []
    for temperature in TEMPERATURES:
        scaled = Scaling(temperature).apply(holdout.scores.unscaled)
        rows += [(name, temperature, reject_curve(scaled, name).auc) for name in names]
    return pd.DataFrame(rows, columns=["criterion", "x", "area"])
