"""The one rule that is in force: its sidebar, and what each page says about it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import streamlit as st

from shortlist.core import FittedRule, InputError, Pooling, Rule, Scaling, Scores, Taxonomy
from shortlist.core.studies.compare import dial_of
from shortlist.core.studies.holdout import Holdout, Outcome
from shortlist.data.dataset import Dataset
from shortlist.ui import batches, controls, layout, live
from shortlist.ui.pickers import rule_picker, saved_rules
from shortlist.ui.pickers.scaling_picker import scaled_holdout
from shortlist.ui.state import resources, view
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain
from shortlist.ui.views.lists import Outcomes, rule_part
from shortlist.ui.views.saving import Choices
from shortlist.workflows.fitting.rule_choice import rule_with
from shortlist.workflows.studies import scripts
from shortlist.workflows.studies.new_batch import NewBatch, adaptable_form
from shortlist.workflows.wording import batches as words
from shortlist.workflows.wording.sentences import describe, describe_steps


@dataclass(frozen=True, eq=False)
class RuleInForce:
    dataset: Dataset
    holdout: Holdout
    """For fitting rules afresh. Under a saved rule, its kind of scaling is fitted afresh too."""
    chosen: Rule
    keep_top: bool
    saved: FittedRule | None = None

    def batch(self, which: str | Dataset) -> NewBatch:
        if self.saved is None:
            return resources.new_batch(self.dataset, self.holdout.scaling, which)
        source = resources.source_of(view.get("saved_rule"))
        return resources.new_batch(self.dataset, None, which, self.saved, source)

    @cached_property
    def is_adapted(self) -> bool:
        """Whether the saved rule is adapted to this dataset."""
        if self.saved is None or not batches.wants_to_adapt(saved=True):
            return False
        with _explaining_misfit():
            return not self.batch(self.dataset).why_not_adapt

    @property
    def rule(self) -> Rule:
        return (self.is_adapted and adaptable_form(self.chosen)) or self.chosen

    @cached_property
    def outcome(self) -> Outcome:
        if self.saved is None:
            return self.holdout.apply(self.rule, keep_top=self.keep_top)
        if self.is_adapted:
            return self.batch(self.dataset).outcome(self.rule, adapted=True, keep_top=self.keep_top)
        with _explaining_misfit():
            return resources.saved_rule_outcome(self.dataset, self.saved, self.keep_top)

    @cached_property
    def outcomes(self) -> Outcomes:
        """The rule's outcome at any stop of its sliders. A saved rule has no sliders."""
        dials = [] if self.saved else live.sliders(*self.rule.parameter_names())
        return Outcomes(self.outcome, self.holdout, dials, self.keep_top)

    @property
    def probabilities(self) -> Holdout:
        """The scores as the rule sees them."""
        return resources.holdout_under(self.dataset, self.saved) if self.saved else self.holdout

    @property
    def choices(self) -> Choices:
        """What a saved view needs to show the same figures."""
        if self.saved is None:
            return Choices(rule=self.rule, scaling=self.holdout.scaling, keep_top=self.keep_top)
        choices = Choices(rule=self.saved, keep_top=self.keep_top)
        if not self.is_adapted:
            return choices
        source, rule = resources.source_of(view.get("saved_rule")), self.rule

        def adapted(scores: Scores) -> Outcome:
            batch = NewBatch(Holdout(scores), scores, self.saved, source.scores if source else None)
            return batch.outcome(rule, adapted=True, keep_top=self.keep_top)

        return replace(choices, adapted=adapted)

    def beside(self, kind: type[Rule], taxonomy: Taxonomy | None = None) -> Rule:
        """Another rule to compare with. Only its main setting is the user's, so show that one."""
        if kind is type(self.rule) and not kind.taxonomic:
            return self.rule
        dial = dial_of(kind)
        given = {dial: view.setting(dial, kind.parameter(dial).start)}
        if dial == dial_of(self.rule):
            given = {dial: self.rule.parameters[dial]}
        given |= self.rule.parameters if kind is type(self.rule) else {}
        return rule_with(kind, given, self.dataset.scores.n_classes, taxonomy)

    def announce(self, *, afresh: bool = False, of_dataset: bool = True) -> None:
        """Name the rule on the page itself, since a phone hides the sidebar."""
        with st.container():
            if self.saved is None:
                dials = live.sliders(*self.rule.parameter_names())
                live.slot("rule/name")
                live.show(rule_part(self.rule, dials, self.holdout.scores.steps))
                return
            using = f"Using the saved rule: {describe(self.chosen, self.saved.steps)}."
            st.info(plain(using + " This tab fits each rule afresh instead." * afresh))
            if of_dataset and not afresh:
                self._say_whether_it_suits()

    def offer_script(self) -> None:
        if self.saved is None:
            script = scripts.of_lists(
                self.dataset, self.holdout, self.outcome, keep_top=self.keep_top
            )
            exhibits().script = script
        elif self.is_adapted:
            exhibits().script = scripts.of_batch(
                self.batch(self.dataset), self.outcome, adapted=True, keep_top=self.keep_top
            )
        else:
            exhibits().script = scripts.of_saved_rule(
                self.dataset, self.saved, keep_top=self.keep_top
            )

    def _say_whether_it_suits(self) -> None:
        shift = self.outcome.shift
        if self.is_adapted:
            adapter = self.batch(self.dataset).adapter
            batches.adapt_switch(None, None)
            classes = adapter.scores.classes
            layout.notes([words.adapted_note(classes, adapter.shares, adapter.n_renamed)])
        elif shift and shift.shifted:
            why_not = self.batch(self.dataset).why_not_adapt
            batches.warn_of_shift(shift, None, why_not)
            if why_not:
                st.caption(plain(why_not))
        elif shift is None and self.chosen.needs != "nothing":
            st.caption(words.UNTESTED)


@contextmanager
def _explaining_misfit() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            f"The saved rule does not fit this dataset. {error} Or set “Apply a saved rule” "
            "to None in the sidebar."
        ) from error


def _refuse_pooling(saved: FittedRule | None) -> None:
    if saved is not None and any(isinstance(step, Pooling) for step in saved.steps):
        raise InputError(
            "The saved rule pools each specimen’s photos, and this page shows single samples. "
            "Apply it with “shortlist sets --load-rule”, or choose another."
        )


def _scaled_like(saved: FittedRule, dataset: Dataset) -> Holdout:
    method = next((step.method for step in saved.steps if isinstance(step, Scaling)), None)
    try:
        return resources.holdout_of(dataset, method)
    except InputError:  # It has too few labels.
        return resources.holdout_of(dataset, None)


def pick_rule_in_force(dataset: Dataset, *, cost: bool = False) -> RuleInForce:
    """A saved rule, once chosen, takes the place of the picker."""
    with st.sidebar:
        picker = st.container()
        if cost:
            controls.slider("cost")
        in_use = bool(view.get("saved_rule"))
        files = st.expander("Save or apply a rule", in_use, key="rule_files", on_change="rerun")
    saving, saved = files.container(), None
    if files.open or in_use:
        with files:
            saved = saved_rules.pick_saved_rule()
    with picker:
        if saved is None:
            rule, holdout = rule_picker.rule_for(dataset), scaled_holdout(dataset)
        else:
            st.caption("A saved rule has its own settings. Choose None below to set your own.")
            rule, holdout = saved.rule, _scaled_like(saved, dataset)
        in_force = RuleInForce(dataset, holdout, rule, controls.keep_top_switch(), saved)
    _refuse_pooling(saved)
    if saved is None and files.open:
        with saving:
            saved_rules.save_controls(in_force.outcome.fitted, dataset)
    return in_force


def pick_probabilities(dataset: Dataset) -> tuple[Holdout, str]:
    """For a page that makes no lists: the scores as the rule in force sees them, and a sentence."""
    with st.sidebar:
        saved = saved_rules.pick_saved_rule() if view.get("saved_rule") else None
        if saved is None:
            steps = (holdout := scaled_holdout(dataset)).scores.steps
            return holdout, f"With {describe_steps(steps)}." * bool(steps)
    _refuse_pooling(saved)
    with _explaining_misfit():
        holdout = resources.holdout_under(dataset, saved)
    how = f"with {describe_steps(saved.steps)}" if saved.steps else "as given"
    return holdout, f"The probabilities are as the saved rule takes them: {how}."


def say_if_set_aside() -> None:
    """For a page that has rules of its own, and takes the probabilities as they are."""
    with st.container():
        if view.get("saved_rule") or view.get("scaling"):
            unused = "saved rule" if view.get("saved_rule") else "scaling"
            st.caption(
                f"This page takes the probabilities as given, and does not use your {unused}."
            )
