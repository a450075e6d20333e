"""Several models' scores as one ensemble, and what their disagreement says."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.names.matching import matching_columns
from shortlist.core.names.sample_ids import IdIndex
from shortlist.core.numerics.arrays import Floats, Ints, frozen
from shortlist.core.results import Result
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores

BY_POSITION = (
    "The samples were paired by their order, as at least one side has no ids. Check that the "
    "order is the same."
)
SPLIT_CAVEAT = (
    "The split is approximate: a mistake that all members share counts as ambiguity, or goes "
    "unseen."
)


@dataclass(frozen=True, eq=False, repr=False)
class EntropySplit(Result):
    """Each sample's doubt in two parts, in nats, as `split_entropy` returns it.

    The split is approximate: a mistake that all members share counts as ambiguity, or goes unseen.

    Attributes:
        ambiguity: The members' mean entropy: the doubt that each has on its own.
        model_uncertainty: The rest, which comes from the members disagreeing.

    Examples:
        >>> parts = split_entropy(Scores([[[0.5, 0.5]], [[0.5, 0.5]]]))
        >>> parts.ambiguity.round(3), parts.model_uncertainty
        (array([0.693]), array([0.]))
    """

    ambiguity: Floats
    model_uncertainty: Floats

    _headline = ("ambiguity", "model_uncertainty")
    _derived = ("total",)

    @property
    def total(self) -> Floats:
        return self.ambiguity + self.model_uncertainty


def entropy(probs: Floats) -> Floats:
    """Along the last axis, in nats."""
    probs = probs.astype(np.float64)
    result: Floats = 0 - (probs * np.log(np.where(probs > 0, probs, 1))).sum(axis=-1)
    return result


def split_entropy(scores: ScoresLike) -> EntropySplit:
    """Tell a sample that is truly ambiguous from one that the models disagree about.

    Args:
        scores: An ensemble, from `combine` or as a members × samples × classes array.

    Returns:
        The two parts of the entropy, for each sample.

    Examples:
        >>> parts = split_entropy(Scores([[[1, 0]], [[0, 1]]]))
        >>> parts.ambiguity, parts.model_uncertainty.round(3)
        (array([0.]), array([0.693]))
    """
    scores = as_scores(scores)
    if scores.unscaled.n_members < 2:
        raise InputError("Splitting the entropy needs an ensemble. Combine two or more models.")
    within_members, total = [], []
    for members in scores.unscaled.member_blocks():
        within_members.append(entropy(members).mean(axis=0))
        total.append(entropy(members.mean(axis=0, dtype=np.float64)))
    ambiguity = np.concatenate(within_members)
    return EntropySplit(ambiguity, np.maximum(0, np.concatenate(total) - ambiguity))


def combine(parts: Sequence[ScoresLike]) -> Scores:
    """Make an ensemble of several models' scores for the same samples and classes.

    Classes are matched by name. Samples are matched by id where both sides have ids, and otherwise
    by position, which the result's `notices` then say.

    Args:
        parts: Two or more sets of scores. One that is itself an ensemble brings all its members.

    Returns:
        Scores that are the members' mean, and that remember each member.

    Examples:
        >>> one, other = Scores([[1, 0]], classes=["a", "b"]), Scores([[1, 0]], classes=["b", "a"])
        >>> combine([one, other]).to_dense()
        array([[0.5, 0.5]])
    """
    return _combined([as_scores(part) for part in parts])


def _combined(parts: list[Scores]) -> Scores:
    if len(parts) < 2:
        raise InputError("An ensemble needs two or more sets of scores. Give another.")
    if any(part.cut_short for part in parts):
        raise InputError("Candidate lists cannot form an ensemble. Give every class’s score.")
    first = next((part for part in parts if part.has_ids), parts[0])
    members, logits, notices, own = [], [], [], dict(first.columns)
    labels, groups = np.full(len(first), -1), first.groups
    for number, part in enumerate(parts, start=1):
        try:
            columns = np.array(matching_columns(part.classes, first.classes, need_names=True))
            rows, on_pairing = matching_rows(part, first)
        except InputError as error:
            raise InputError(f"Member {number} does not match the others. {error}") from error
        part = part.take(rows)
        notices += on_pairing
        groups, own = groups or part.groups, {**part.columns, **own}
        shape = (-1, len(first), first.n_classes)
        probs = part.members if part.n_members > 1 else part.to_dense()
        members.append(np.asarray(probs).reshape(shape)[..., columns])
        if (part_logits := part.logits) is not None:
            logits.append(part_logits.reshape(shape)[..., columns])
        if part.labels is not None:
            theirs = np.where(part.labelled, np.argsort(columns)[part.labels], -1)
            if (clash := (labels >= 0) & (theirs >= 0) & (labels != theirs)).any():
                raise InputError(
                    f"The members give sample “{first.ids[clash.argmax()]}” different labels, so "
                    "they may not be the same samples. Check their order, or give them ids."
                )
            labels = np.maximum(labels, theirs)
    distinct = len(set(first.classes)) == first.n_classes
    return Scores(
        frozen(np.concatenate(members)),
        logits=frozen(np.concatenate(logits)) if len(logits) == len(parts) else None,
        classes=first.classes,
        labels=np.array([*first.classes, ""])[labels] if distinct else labels,
        ids=first.ids if first.has_ids else None,
        groups=groups,
        draw_keys=first.draw_keys,
        notices=notices,
        out_of_fold=all(part.out_of_fold for part in parts),
        columns=own,
        features=first.features,
    )


def matching_rows(part: Scores, first: Scores) -> tuple[Ints, list[str]]:
    """For each row of `first`, its row in `part`, and notices. By position only without ids."""
    if len(part) != len(first):
        raise InputError(
            f"It has {len(part):,} samples, not {len(first):,}. Score the same samples with each."
        )
    if not (part.has_ids and first.has_ids):
        return np.arange(len(part)), [BY_POSITION]
    if part.ids == first.ids:
        return np.arange(len(part)), []
    rows, notices = IdIndex(part.ids).match_moved(first.ids)
    if len(set(rows.values())) < len(part):
        lost = next((name for row, name in enumerate(first.ids) if row not in rows), first.ids[0])
        raise InputError(
            f"Its ids differ, or repeat in another order: no one of them is “{lost}”. Give each "
            "the same ids."
        )
    return np.array(list(rows.values())), notices
