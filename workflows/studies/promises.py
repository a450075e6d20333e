"""Whether rules keep their promises on held-out rows (Lorieul 2020, figures 5.2 and 5.3)."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from shortlist.core import Rule, by_class, evaluate
from shortlist.core.memo import remembered
from shortlist.core.studies.compare import promised_error, turned_to
from shortlist.core.studies.holdout import Holdout

_REQUESTED = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3)
_PERCENTILES = (10, 25, 50, 75, 90)
_REPEATS = 20


def promises_an_error(rule: Rule) -> bool:
    return promised_error(rule) is not None


@remembered(256)
def _achieved(holdout: Holdout, rule: Rule) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    for requested in _REQUESTED:
        result = evaluate(holdout.test_sets(turned_to(rule, requested)), holdout.test)
        rows.append((rule.name, requested, result.error, *(result.error_interval or (0, 1))))
    return rows


def requested_and_achieved(holdout: Holdout, rules: Iterable[Rule]) -> pd.DataFrame:
    """Columns: rule, requested, error, and the ends of its interval, low and high."""
    rows = [row for rule in filter(promises_an_error, rules) for row in _achieved(holdout, rule)]
    return pd.DataFrame(rows, columns=["rule", "requested", "error", "low", "high"])


@remembered(32)
def class_error_percentiles(holdout: Holdout, rule: Rule) -> pd.DataFrame:
    """Columns: requested, and p10 to p90 of the error over the classes that have samples."""
    rows = []
    for requested in _REQUESTED:
        groups = by_class(holdout.test_sets(turned_to(rule, requested)))
        errors = [group.error for group in groups if group.error is not None]
        rows.append((requested, *np.percentile(errors, _PERCENTILES)))
    return pd.DataFrame(rows, columns=["requested", *(f"p{p}" for p in _PERCENTILES)])


@remembered(64)
def settling(holdout: Holdout, rule: Rule) -> pd.DataFrame:
    """Refit on calibration sets of growing size. Columns: n, threshold, size and error.

    Rows are drawn with replacement; without, the spread would falsely vanish at the full size.
    """
    calibration, rng = holdout.calibration, np.random.default_rng(0)
    pool = np.flatnonzero(
        calibration.labelled if rule.needs == "labels" else [1] * len(calibration)
    )
    rows = []
    for n in np.unique(np.geomspace(min(10, len(pool)), len(pool), 8).round().astype(int)):
        for _ in range(_REPEATS):
            fitted = rule.fit(calibration.take(rng.choice(pool, n)))
            result = evaluate(fitted.predict(holdout.test), holdout.test)
            rows.append((n, fitted.threshold, result.mean_size, result.error))
    table = pd.DataFrame(rows, columns=["n", "threshold", "size", "error"], dtype=float)
    return table.replace(np.inf, np.nan)
