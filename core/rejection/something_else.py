"""“Something else”: the chance that a photo is of a species that the model lacks, as an outcome.

A known species' familiarity is uniform on 0 to 1, and training has seen that of lacking ones. Their
ratio is a photo's own evidence. The batch then says how common lacking species are, and a photo's
look-alikes say whether its species is one of them.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from shortlist.core.heads.discriminant import Discriminant
from shortlist.core.numerics.arrays import Bools, Floats, Ints, frozen
from shortlist.core.scores.scores import Scores

SOMETHING_ELSE = "Something else"
USUAL_SHARE = 0.25
"""Of lacking species, before any photo has been seen. It weighs as much as two photos."""
_PHOTOS_THAT_IT_WEIGHS = 2
_PASSING_FOR_KNOWN = 0.03
"""The share of lacking species' photos that are taken to look just as known ones do."""
_USUAL_BETA, _USUAL_STRANGERS = (0.6, 3.5), 20
_NEIGHBOURS, _ROUNDS, _WEIGHT_OF_THE_BATCH = 8, 2, 0.2
_SAME_PICTURE = 0.9
_COMPARED_AT_ONCE = 2000
_TOO_FAMILIAR = 0.35
_SHARES_TO_FIT_ON = 0.03, 0.97
_AMONG_KNOWN_LOOK_ALIKES = 0.25
"""What is left of a lacking photo's prior if its look-alikes mislead. A cut must allow for that."""


@dataclass(frozen=True, eq=False)
class LackingSpecies:
    """How familiar their photos seem, when ranked among `n_known` photos of known species."""

    familiarity: Floats
    n_known: int

    @cached_property
    def _seen_and_usual(self) -> Floats:
        """A trial with a few species says little, so photos of the usual kind are added."""
        from scipy.special import betaincinv

        usual = betaincinv(*_USUAL_BETA, (np.arange(_USUAL_STRANGERS) + 0.5) / _USUAL_STRANGERS)
        return np.sort(np.append(self.familiarity, usual))

    @property
    def can_be_told(self) -> bool:
        """If not, nothing pins down their share, and an estimate of it would be noise."""
        return bool(self._seen_and_usual.mean() < _TOO_FAMILIAR)

    @cached_property
    def _beta(self) -> Floats:
        """With a ≤ 1 ≤ b, so that a less familiar photo is never less likely to be lacking."""
        from scipy.optimize import minimize

        def loss(shape: Floats) -> float:
            return -float(np.log(self._density(self._seen_and_usual, shape)).sum())

        return np.asarray(minimize(loss, _USUAL_BETA, bounds=[(0.05, 1), (1, 100)]).x)

    def _density(self, familiarity: Floats, shape: Floats) -> Floats:
        """Averaged over the step between two ranks, since a Beta's may be infinite at 0."""
        from scipy.special import betainc

        step = 1 / (self.n_known + 1)
        top, (a, b) = np.clip(familiarity, step, 1), shape.tolist()
        mass = betainc(a, b, top) - betainc(a, b, top - step)
        return np.asarray(_PASSING_FOR_KNOWN + (1 - _PASSING_FOR_KNOWN) * mass / step)

    def evidence(self, familiarity: Floats) -> Floats:
        """How many times likelier each familiarity is for a lacking species than a known one."""
        return self._density(familiarity, self._beta)

    def spread(self, n: int) -> Floats:
        """The familiarity of `n` such photos, evenly from the most familiar on."""
        return np.asarray(np.quantile(self._seen_and_usual, 1 - np.arange(n) / max(n, 1)))


def chance_of(prior: Floats | float, evidence: Floats) -> Floats:
    """Bayes' rule.

    >>> chance_of(0.25, np.array([1.0, 3.0]))
    array([0.25, 0.5 ])
    """
    return np.asarray(prior * evidence / (1 - prior + prior * evidence))


def share_lacking(evidence: Floats) -> float:
    """The likeliest share of lacking species among photos with this evidence."""
    from scipy.optimize import brentq

    return float(brentq(lambda share: _share_of(chance_of(share, evidence)) - share, 0, 1))


def _share_of(chances: Floats) -> float:
    usual = USUAL_SHARE * _PHOTOS_THAT_IT_WEIGHS
    return float((chances.sum() + usual) / (len(chances) + _PHOTOS_THAT_IT_WEIGHS))


def priors_among(evidence: Floats, features: Floats, discriminant: Discriminant) -> Floats:
    """Each photo's chance before its own evidence: its look-alikes', or else the batch's share.

    More rounds would only hand a photo's own evidence back to it.
    """
    columns, weights = _look_alikes(features, discriminant)
    share = share_lacking(evidence)
    priors = np.full(len(evidence), share)
    for _ in range(_ROUNDS):
        said = _angle(chance_of(priors, evidence))[columns]
        votes = (weights * said).sum(axis=1) + _WEIGHT_OF_THE_BATCH * _angle(share)
        priors = np.sin(votes / (weights.sum(axis=1) + _WEIGHT_OF_THE_BATCH)) ** 2
        share = _share_of(chance_of(priors, evidence))
    return priors


def _angle(chances: Floats | float) -> Floats:
    """Chances are averaged on this scale, where one odd neighbour moves a sure rest less."""
    return np.asarray(np.arcsin(np.sqrt(chances)))


def _look_alikes(features: Floats, discriminant: Discriminant) -> tuple[Ints, Floats]:
    """Each photo's nearest, and roughly the chance that they are of its species."""
    columns, cosines, count = [], [], min(_NEIGHBOURS, len(features))
    for start in range(0, len(features), _COMPARED_AT_ONCE):
        block = discriminant.cosines_between(features[start : start + _COMPARED_AT_ONCE], features)
        block[block > _SAME_PICTURE] = -1  # Neither a photo nor its copy is a second opinion.
        columns.append(np.argpartition(-block, count - 1)[:, :count])
        cosines.append(np.take_along_axis(block, columns[-1], 1))
    likeness = np.concatenate(cosines) / max(discriminant.cosine_within_a_class, 1e-3)
    return np.concatenate(columns), (1 + np.tanh(2 * (likeness - 1))) / 2


@dataclass(frozen=True, eq=False)
class Allowance:
    """The step that takes each row's chance of something else from its names."""

    chances: Floats

    seen: ClassVar[None] = None
    notes: ClassVar[tuple[str, ...]] = ()

    def apply(self, scores: Scores, **changes: Any) -> Scores:
        """Something else is the last class."""
        probs = np.column_stack([self._of_names(scores), self.chances.astype(scores.precision)])
        return scores.after(self, probs, classes=(*scores.classes, SOMETHING_ELSE), **changes)

    def names_alone(self, scores: Scores) -> Scores:
        """The rows then add up to less than 1."""
        return scores.after(self, self._of_names(scores))

    def _of_names(self, scores: Scores) -> Floats:
        return np.asarray(scores.to_dense() * (1 - self.chances[:, None]), scores.precision)


def mixed_calibration(
    known: Scores, evidence: Floats, lacking: LackingSpecies, share: float
) -> Scores:
    """Labelled scores like those of a batch with this share of lacking species, to fit a rule on.

    A lacking photo borrows its names' probabilities from the known one with the nearest evidence.
    """
    wanted, labelled = np.clip(share, *_SHARES_TO_FIT_ON), np.flatnonzero(known.labelled)
    odds = wanted / (1 - wanted)
    n_known, n_lacking = (int(np.ceil(len(labelled) * min(1, x))) for x in (1 / odds, odds))
    kept = np.sort(np.random.default_rng(0).permutation(labelled)[:n_known])
    theirs = lacking.evidence(lacking.spread(n_lacking))
    rising = labelled[np.argsort(evidence[labelled], kind="stable")]
    lenders = rising[np.searchsorted(evidence[rising], theirs).clip(max=len(rising) - 1)]
    rows = known.take(np.concatenate([kept, lenders]))
    is_lacking: Bools = np.arange(len(rows)) >= n_known
    priors = share * _AMONG_KNOWN_LOOK_ALIKES
    return Allowance(np.append(chance_of(share, evidence[kept]), chance_of(priors, theirs))).apply(
        rows,
        labels=frozen(np.where(is_lacking, known.n_classes, np.asarray(rows.labels))),
        ids=tuple(map(str, range(len(rows)))),
        groups=None,
        draw_keys=None,
    )
