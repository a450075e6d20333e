"""Each specimen's list and verdict, under one rule and one rejection cost."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from shortlist.core import Count, HierarchicalError, InputError, Reject, Rule, Scores, Sets
from shortlist.core.field.counts import counts_without_strangers
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.exact import TOLERANCE
from shortlist.core.rejection.familiarity import look_alike_groups
from shortlist.core.rejection.something_else import Allowance
from shortlist.core.rejection.verdicts import Verdict, verdicts
from shortlist.core.rules.hierarchical import TaxonomicRule
from shortlist.workflows.fitting.rule_choice import MIN_PHOTOS_TO_FIT
from shortlist.workflows.identify.identification import Identification

_TAXA_IN_SHORT = 2


@dataclass(frozen=True, eq=False)
class Answers:
    """A rule is fitted on the model's own calibration photos or, without any, on these."""

    identification: Identification
    rule: Rule
    cost: float
    wariness: float = 0.0
    keep_top: bool = True
    refused: Mapping[int, frozenset[str]] = field(default_factory=dict)
    """By specimen: the names that a person has ruled out."""

    # Lists

    @cached_property
    def lists(self) -> Sets:
        """One for each specimen. If the model can tell, the last class is something else."""
        found = self.identification
        (single, pooled), scores = found.to_fit_on, found.each_specimen.scores
        if single is None:
            is_enough = len(scores) >= MIN_PHOTOS_TO_FIT
            single = self._of_specimens if is_enough else self._of_photos
        lists = self._chosen(single, self._of_specimens)
        if pooled is not None and self.rule.needs != "nothing":
            together = self._chosen(pooled, self._of_specimens)
            choices = zip(found.is_pooled, together, lists, strict=True)
            mixed = (of_several if several else of_one for several, of_several, of_one in choices)
            notes = dict.fromkeys([*lists.notes, *together.notes])
            lists = Sets.from_indices(lists.scores, mixed).annotated(notes=notes)
        return self._as_shown(lists, scores, found.something_else)

    @cached_property
    def photo_lists(self) -> Sets:
        found = self.identification
        lists = self._chosen(found.to_fit_on[0] or self._of_photos, self._of_photos)
        return self._as_shown(lists, found.each_photo.scores, found.something_else_by_photo)

    @cached_property
    def sets(self) -> Sets:
        """The lists' names, without something else."""
        if not (found := self.identification).can_tell_missing:
            return self.lists
        names = (columns[columns < found.specimens.n_classes] for columns in self.lists)
        return Sets.from_indices(found.specimens, names).annotated(notes=self.lists.notes)

    @cached_property
    def has_something_else(self) -> Bools:
        return self.lists.sizes > self.sets.sizes

    @cached_property
    def _of_specimens(self) -> Scores:
        found = self.identification
        return self._outcomes(found.each_specimen.scores, found.something_else)

    @cached_property
    def _of_photos(self) -> Scores:
        found = self.identification
        return self._outcomes(found.each_photo.scores, found.something_else_by_photo)

    def _outcomes(self, scores: Scores, chances: Floats) -> Scores:
        return Allowance(chances).apply(scores) if self.identification.can_tell_missing else scores

    def _chosen(self, calibration: Scores, outcomes: Scores) -> Sets:
        found, rule = self.identification, self.rule
        if found.adapter:
            return found.adapter.chosen_from(rule, calibration, outcomes)
        if isinstance(rule, TaxonomicRule) and found.can_tell_missing:
            tree = rule.taxonomy_for(found.specimens)  # Something else is in none of its groups.
            lineages = (*tree.lineages, ("",) * len(tree.ranks))
            rule = replace(
                rule, taxonomy=replace(tree, classes=outcomes.classes, lineages=lineages)
            )
        return replace(rule.fit(calibration), steps=outcomes.steps).predict(outcomes)

    def _as_shown(self, lists: Sets, scores: Scores, chances: Floats) -> Sets:
        if adapter := self.identification.adapter:
            shown = self._outcomes(adapter.reweighted(scores), chances)
            lists = Sets.from_indices(shown, lists).annotated(notes=lists.notes)
        return lists.keep_top() if self.keep_top else lists

    # Verdicts

    @cached_property
    def verdicts(self) -> Ints:
        found = self.identification
        each, chances = found.each_specimen, found.something_else
        alone = Allowance(chances).names_alone(each.scores) if chances.any() else each.scores
        # A name may be sure only because the checklist took its rivals away.
        unproven = (
            found.is_off_the_checklist | ~found.known_photos.well_learnt(alone.classes)[alone.best]
        )
        given = verdicts(
            alone,
            self.cost,
            disagree=each.disagree,
            unfamiliar=found.is_other_kind | (each.familiarity <= self.wariness / 2),
            unproven=unproven | (each.familiarity <= self.wariness),
            something_else=chances,
        )
        if found.adapter:  # The batch may take a specimen's certainty away, but never adds to it.
            doubtful = found.adapter.renamed | Reject(cost=self.cost).fit().predict(found.specimens)
            given[doubtful & (given == Verdict.ONE)] = Verdict.AMBIGUOUS
        for specimen in filter(self.best_is_refused, self.refused):
            given[specimen] = max(given[specimen], Verdict.UNSURE)
        return given

    def best_is_refused(self, specimen: int) -> bool:
        return self.identification.best_names[specimen] in self.refused.get(specimen, ())

    @cached_property
    def groups(self) -> Ints:
        """A number from 1 that doubtful specimens share if they look alike, and otherwise 0."""
        found, groups = self.identification, np.zeros(len(self.verdicts), np.intp)
        doubtful = np.flatnonzero(self.verdicts != Verdict.ONE).tolist()
        if doubtful and (discriminant := found.known_photos.discriminant):
            doubtful.sort(key=found.best_names.__getitem__)
            groups[doubtful] = look_alike_groups(discriminant, found.features[doubtful])
        return groups

    @property
    def counts(self) -> list[Count]:
        """Each species' corrected count, among the specimens that are not unfamiliar."""
        found = self.identification
        if found.calibration is None or found.calibration.labels is None:
            raise InputError("Correcting counts needs a model calibrated with labelled photos.")
        lacking = found.something_else
        lacking = np.where((self.verdicts == Verdict.UNFAMILIAR) & (lacking < 0.5), 1, lacking)
        return counts_without_strangers(found.calibration, found.each_specimen.scores, lacking)

    def in_short(self, specimen: int) -> tuple[Ints, float] | None:
        """The narrowest answer of two taxa that the rejection cost accepts, and its mass.

        Under a taxonomic rule it is that rule's list. There is none without a taxonomy, or where
        something else is too likely for any answer to be accepted.
        """
        found = self.identification
        if found.taxonomy is None or self.verdicts[specimen] == Verdict.UNFAMILIAR:
            return None
        if self.rule.taxonomic:
            return self.sets[specimen], float(self.sets.mass[specimen])
        if found.something_else[specimen] > self.cost + TOLERANCE:
            return None
        rule = HierarchicalError(_TAXA_IN_SHORT, min(self.cost, 0.99), taxonomy=found.taxonomy)
        short = rule.fit().predict(found.specimens.take([specimen]))
        return short[0], float(short.mass[0])

    def is_guaranteed(self, specimen: int) -> bool:
        found = self.identification
        return (
            self.rule.family == "guarantee"
            and not found.is_unlike_calibration
            and not found.other_kind_share[specimen]
            and not found.best_is_untested[specimen]
            and (not found.is_pooled[specimen] or found.pooled_calibration is not None)
        )
