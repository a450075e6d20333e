"""The values of the user's own columns at which lists miss by more than chance explains."""

import re
from dataclasses import dataclass

import numpy as np

from shortlist.core.numerics.arrays import Bools, Ints
from shortlist.core.results import Result, Results
from shortlist.core.sets import Sets

_LEVEL, _LEAST_SAMPLES = 0.05, 5
# The model's own output says of course where it misses.
_OF_THE_MODEL = re.compile(
    r"(?i)(y|top\d*|max|is)?[ _.]*(pred(iction|icted)?|conf(idence)?|prob(ability)?|score|entropy|"
    r"loss|margin|correct|wrong)([ _.]*(class|label|name|\d+))?"
)


@dataclass(frozen=True, repr=False)
class Shortfall(Result):
    """A value of a column at which the sets miss too often, as `shortfalls` gives it.

    Attributes:
        column: The column's name.
        value: The value, or the band of numbers.
        n_labelled: Its labelled samples.
        error: The share of them that were missed.
        error_elsewhere: The same for all other samples.
        p_value: The chance of such a gap at any value that was looked at, if there were no cause.

    Examples:
        >>> sites = {"site": ["a", "b"] * 10}
        >>> scores = Scores([[0.75, 0.25]] * 20, labels=[0, 1] * 10, columns=sites)
        >>> shortfalls(TopK(1).fit().predict(scores))[0]
        Shortfall(column='site', value='b', error=1.0, error_elsewhere=0.0)
    """

    column: str
    value: str
    n_labelled: int
    error: float
    error_elsewhere: float
    p_value: float

    _headline = ("column", "value", "error", "error_elsewhere")


def shortfalls(sets: Sets, promised: float | None = None) -> Results[Shortfall]:
    """Look through all of your own columns for values at which the sets miss too often.

    A value must miss more than the other samples, by Fisher's exact test at 5% with Bonferroni's
    allowance for every value looked at. Each specimen counts once.

    Args:
        sets: The sets, on scores with labels and `columns`.
        promised: The share of misses that the rule allows. A value must then exceed that too, by a
            binomial test at 5%.

    Returns:
        A list with a `Shortfall` for each such value, the surest first. It also has `to_frame()`.

    Examples:
        >>> sites = {"site": ["a", "b"] * 10}
        >>> scores = Scores([[0.75, 0.25]] * 20, labels=[0, 1] * 10, columns=sites)
        >>> [each.value for each in shortfalls(TopK(1).fit().predict(scores), promised=0.1)]
        ['b']
    """
    scores, found = sets.scores, list[Shortfall]()
    names = [name for name in scores.columns if not _OF_THE_MODEL.fullmatch(name)]
    if not names or scores.labels is None:
        return Results()
    counted, tests = scores.labelled & scores.independent, list[tuple[str, int, float]]()
    for name in names:
        chances = _chances(scores.column(name).groups[0][counted], sets.missed[counted], promised)
        tests += [(name, group, chance) for group, chance in chances.items()]
    for name, group, chance in tests:
        if (allowing_for_all := chance * len(tests)) <= _LEVEL:
            groups, values = scores.column(name).groups
            here, rest = (
                sets.missed[scores.labelled & it] for it in (groups == group, groups != group)
            )
            errors = float(here.mean()), float(rest.mean())
            found.append(Shortfall(name, values[group], len(here), *errors, allowing_for_all))
    return Results(sorted(found, key=lambda each: each.p_value))


def _chances(groups: Ints, missed: Bools, promised: float | None) -> dict[int, float]:
    """For each group that is large enough to look at. It is 1 for one that keeps the promise."""
    from scipy.stats import binom, hypergeom

    sizes, misses = np.bincount(groups), np.bincount(groups, missed).astype(int)
    tested = np.flatnonzero((sizes >= _LEAST_SAMPLES) & (sizes < len(groups)))
    sizes, misses = sizes[tested], misses[tested]
    chances = hypergeom.sf(misses - 1, len(groups), missed.sum(), sizes)
    is_over = binom.sf(misses - 1, sizes, promised or 0) <= _LEVEL
    return dict(zip(tested.tolist(), np.where(is_over, chances, 1).tolist(), strict=True))
