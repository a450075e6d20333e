"""Lists and best names that allow for a batch's own mix of classes."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.field.mix import Mix, labels_as, why_no_mix
from shortlist.core.field.shift import after_steps_of
from shortlist.core.names.class_names import some_of
from shortlist.core.numerics.arrays import Bools, Floats, frozen
from shortlist.core.results import Result
from shortlist.core.rules.base import Rule
from shortlist.core.rules.conformal import LAC
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores
from shortlist.core.sets import Sets

LEAST_TO_ADAPT = 30
_JOB = "Adapting"


@dataclass(frozen=True, eq=False, repr=False)
class Adaptation(Result):
    """A batch's estimated mix, and the lists that allow for it, as `adapt` returns them.

    Its table has a row for each class.

    Attributes:
        classes: The batch's classes.
        shares: The estimated share of each class in the batch.
        calibration_shares: The same for the calibration samples.
        sets: The lists. Their `scores` are the reweighted probabilities.
        n_renamed: How many samples have another best name than before.

    Examples:
        >>> probs, labels = [[0.8, 0.2]] * 50 + [[0.2, 0.8]] * 50, [0, 0, 0, 0, 1] * 10
        >>> usual = Scores(probs, labels=labels + [1 - label for label in labels])
        >>> adapt(LAC(0.25), usual, [[0.2, 0.8]] * 32 + [[0.6, 0.4]] * 8)
        Adaptation(shares=<2 values>, n_renamed=8)
    """

    classes: tuple[str, ...]
    shares: Floats
    calibration_shares: Floats
    sets: Sets
    n_renamed: int

    _headline = ("shares", "n_renamed")

    @property
    def best_names(self) -> list[str]:
        """Each sample's most probable class, given the batch's mix."""
        return [self.classes[column] for column in self.sets.scores.best]

    def _columns(self) -> dict[str, object]:
        shares = {"share": self.shares, "calibration_share": self.calibration_shares}
        return {"name": np.array(self.classes), **shares}


def adapt(rule: Rule, calibration: ScoresLike, batch: ScoresLike) -> Adaptation:
    """Set a guarantee for one batch, such as one site's photos, by estimating its mix of classes.

    The mix is estimated, so the guarantee is approximate, and a sample's list depends on the
    others in its batch.

    Args:
        rule: `LAC`, with the share of misses to allow.
        calibration: Scores with labels.
        batch: The scores of at least 30 samples. They need no labels.

    Returns:
        The estimated mix, the reweighted best names and the lists.

    Examples:
        >>> probs, labels = [[0.8, 0.2]] * 50 + [[0.2, 0.8]] * 50, [0, 0, 0, 0, 1] * 10
        >>> usual = Scores(probs, labels=labels + [1 - label for label in labels])
        >>> found = adapt(LAC(0.25), usual, [[0.2, 0.8]] * 32 + [[0.6, 0.4]] * 8)
        >>> bool(found.shares[1] > 0.9), found.best_names[-1]
        (True, '1')
    """
    check_adaptable(rule)
    calibration = as_scores(calibration)
    adapter = Adapter(calibration, after_steps_of(calibration, batch))
    return Adaptation(
        adapter.scores.classes, adapter.shares, adapter.usual, adapter.sets(rule), adapter.n_renamed
    )


def check_adaptable(rule: Rule | type[Rule]) -> None:
    if rule.name != LAC.name:
        raise InputError(f"Only the lac rule can be adapted to a batch, not {rule.name}. Use lac.")
    if rule.cut_by:
        raise InputError(f"A cut for each {rule.cut_by} cannot be adapted too. Choose one.")


def why_not_adapt(
    calibration: Scores | None, batch: Scores, usable: Bools | bool = True
) -> str | None:
    n = int((batch.independent & usable).sum())
    if (reason := why_no_mix(calibration, batch, _JOB)) or n >= LEAST_TO_ADAPT:
        return reason
    unfamiliar = ", not counting unfamiliar ones" * (not np.all(usable))
    return (
        f"Adapting needs at least {LEAST_TO_ADAPT} specimens to estimate the mix from, and this "
        f"batch has {n:,}{unfamiliar}. Add {LEAST_TO_ADAPT - n} more from the same place."
    )


class Adapter:
    """All that does not depend on the misses allowed. Only `usable` rows belong to the mix."""

    def __init__(self, calibration: Scores, batch: Scores, usable: Bools | bool = True) -> None:
        if reason := why_not_adapt(calibration, batch, usable):
            raise InputError(reason)
        mix = Mix(calibration, batch.take(np.broadcast_to(usable, len(batch))), _JOB)
        self._calibration, self._batch, self._step = calibration, batch, mix.step
        self.shares, self.usual = frozen(mix.shares[:, 0]), frozen(mix.usual[:, 0])
        self.scores = self._step.apply(batch, usable)
        self.renamed: Bools = self.scores.best != batch.best
        self.n_renamed = int(self.renamed.sum())

    def sets(self, rule: Rule) -> Sets:
        """Weighted conformal sets (Podkopaev and Ramdas 2021), over the reweighted probabilities.

        The cut is on the probabilities as they were. The reweighted ones are fitted to this very
        batch, and a cut on those misses far too often when the batch is small.
        """
        chosen = self.chosen_from(rule, self._calibration, self._batch)
        sets = Sets.from_indices(self.scores, chosen)
        return sets.annotated(in_sample=chosen.in_sample, notes=chosen.notes)

    def reweighted(self, batch: Scores) -> Scores:
        return self.scores if batch is self._batch else self._step.apply(batch)

    def chosen_from(self, rule: Rule, calibration: Scores, batch: Scores) -> Sets:
        """For the same samples in any form, such as pooled, and over their own probabilities.

        An outcome that comes after the classes keeps its share.
        """
        check_adaptable(rule)
        fitted, weights = rule.fit(calibration), np.ones(batch.n_classes)
        weights[: len(self.shares)] = self.shares / self.usual
        label_probs = calibration.label_prob[calibration.labelled]
        falling = np.argsort(-label_probs, kind="stable")
        running = weights[labels_as(batch, calibration)][falling].cumsum()
        wanted = (1 - rule.parameters["mean_error"]) * (running[-1] + weights)
        places = np.searchsorted(running, wanted * (1 - 1e-12))
        thresholds = np.append(label_probs[falling], 0)[places]

        notes = [*(note for step in batch.steps for note in step.notes), *fitted._cut.notes]
        always = [batch.classes[column] for column in np.flatnonzero(thresholds == 0)]
        if always and not fitted._cut.notes:
            notes.append(
                "In every list, because the calibration has too few samples like this batch to "
                f"rule them out: {some_of(always)}. Label more of these, or allow more misses."
            )
        sets = Sets.from_thresholds(batch, thresholds)
        return sets.annotated(in_sample=batch.is_in_sample(fitted._seen), notes=notes)
