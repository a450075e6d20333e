"""Several models' scores for the same samples, side by side under one rule."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from shortlist.core import Holdout, InputError, Rule, Scores
from shortlist.core.numerics.arrays import Ints, frozen
from shortlist.core.numerics.intervals import Interval, mean_interval, paired_interval
from shortlist.core.studies.compare import error_of, trade_off_curves, undialled
from shortlist.core.studies.holdout import Outcome
from shortlist.data.dataset import Dataset
from shortlist.workflows.studies.alignment import aligned, all_on_common_ground, on_common_ground
from shortlist.workflows.wording.formatting import percent, with_interval

MOST_MODELS = 8


def members_of(dataset: Dataset) -> list[Dataset]:
    scores = dataset.scores
    described = partial(Scores, classes=scores.classes, ids=scores.ids)
    return [
        Dataset(f"{dataset.id} member {number}", f"Member {number}", "", described(frozen(probs)))
        for number, probs in enumerate(() if scores.members is None else scores.members, start=1)
    ]


@dataclass(frozen=True)
class Difference:
    """One model's figures less the first's, with 95% intervals for samples taken in pairs."""

    name: str
    error: float | None
    error_interval: Interval | None
    mean_size: float
    mean_size_interval: Interval


class ModelComparison:
    """The first dataset's labels and split serve for all."""

    def __init__(self, first: Dataset, others: Sequence[Dataset], scaling: str | None) -> None:
        self.rows: Ints = np.arange(len(first.scores))
        """The first dataset's, for the samples that are compared."""
        try:
            models = [first, *(aligned(other, first) for other in others)]
        except InputError:
            if (common := all_on_common_ground(first, others)) is None:
                for other in others:  # The first error may be of one that only lacks some samples.
                    if on_common_ground(first, other) is None:
                        aligned(other, first)
                raise
            models, self.rows = common
        names = [model.name for model in models]
        self.models = [
            replace(model, name=f"{at}. {model.name}") if names.count(model.name) > 1 else model
            for at, model in enumerate(models, start=1)
        ]
        self.holdouts = [Holdout(model.scores, scaling) for model in models]

    @property
    def notices(self) -> list[str]:
        return [*dict.fromkeys(it for model in self.models[1:] for it in model.scores.notices)]

    def under(self, rule: Rule, *, keep_top: bool) -> "Standings":
        outcomes = (holdout.apply(rule, keep_top=keep_top) for holdout in self.holdouts)
        return Standings(dict(zip((model.name for model in self.models), outcomes, strict=True)))

    def curves(self, rule: Rule, longest: float) -> pd.DataFrame:
        """As `trade_off_curves` gives them, with each model's name as `series`."""
        return pd.concat(
            trade_off_curves(holdout, [undialled(rule)], longest).assign(series=model.name)
            for model, holdout in zip(self.models, self.holdouts, strict=True)
        )


@dataclass(frozen=True, eq=False)
class Standings:
    outcomes: dict[str, Outcome]

    @cached_property
    def differences(self) -> list[Difference]:
        (_, first), *others = ((name, it.measured_sets) for name, it in self.outcomes.items())
        labelled, found = first.scores.labelled, []
        for name, sets in others:
            ours, theirs, longer = (
                first.missed[labelled],
                sets.missed[labelled],
                sets.sizes - first.sizes,
            )
            error = float(theirs.mean() - ours.mean()) if len(ours) else None
            sizes = float(longer.mean()), mean_interval(longer.astype(float))
            found.append(Difference(name, error, paired_interval(theirs, ours), *sizes))
        return found

    @property
    def differing(self) -> Ints:
        """The rows that some miss and others catch or, without labels, whose best names differ."""
        sets = [outcome.sets for outcome in self.outcomes.values()]
        has_labels = sets[0].scores.labels is not None
        marks = np.array([each.missed if has_labels else each.scores.best for each in sets])
        return np.flatnonzero((marks != marks[0]).any(axis=0))

    @property
    def differing_ids(self) -> list[str]:
        ids = next(iter(self.outcomes.values())).sets.scores.ids
        return [ids[row] for row in self.differing.tolist()]

    @property
    def sentence(self) -> str:
        """A sentence on the model that differs most from the first."""
        first = next(iter(self.outcomes))
        if self.differences[0].error is None:
            return self._without_labels
        rival = max(
            self.differences, key=lambda it: (_is_clear(it.error_interval), abs(it.error or 0))
        )
        said = []
        if rival.error is not None and _is_clear(rival.error_interval):
            way = "more" if rival.error > 0 else "less"
            said.append(f"misses {100 * abs(rival.error):.1f} points {way} often")
        if _is_clear(rival.mean_size_interval):
            way = "more" if rival.mean_size > 0 else "fewer"
            said.append(f"lists {abs(rival.mean_size):.2f} {way} names on average")
        if not said:
            return f"{rival.name} and {first} differ by no more than chance."
        return f"{rival.name} {' and '.join(said)} than {first}."

    @property
    def _without_labels(self) -> str:
        (first, ours), *others = (
            (key, error_of(it.evaluation)) for key, it in self.outcomes.items()
        )
        rival, theirs = max(others, key=lambda pair: abs(pair[1] - ours))
        return (
            f"{rival} expects to miss {percent(theirs)} of the time, and {first} {percent(ours)}. "
            "Only labels can tell which is better."
        )

    @property
    def table(self) -> list[dict[str, object]]:
        rows, differences = [], {each.name: each for each in self.differences}
        for name, outcome in self.outcomes.items():
            result, difference = outcome.evaluation, differences.get(name)
            row: dict[str, object] = {"Model": name}
            if result.error is None:
                row["Expected misses"] = percent(error_of(result))
            else:
                row["Misses"] = with_interval(result.error, result.error_interval)
                row["Against the first, in points"] = difference and _signed(
                    difference.error, difference.error_interval, 100, 1
                )
            row["Names per list"] = f"{result.mean_size:.2f}"
            row["Against the first, in names"] = difference and _signed(
                difference.mean_size, difference.mean_size_interval, 1, 2
            )
            rows.append(row)
        return rows


def _is_clear(interval: Interval | None) -> bool:
    return interval is not None and not interval[0] <= 0 <= interval[1]


def _signed(value: float | None, interval: Interval | None, scale: int, digits: int) -> str:
    middle, low, high = (f"{scale * it:.{digits}f}" for it in (value or 0, *(interval or (0, 0))))
    return f"{middle} ({low} to {high})".replace("-", "−")
