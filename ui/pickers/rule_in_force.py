"""The sidebar that Explore and Compare share, so that both show one rule, fitted one way."""

from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from shortlist.core import FittedRule, InputError, Pooling, Rule
from shortlist.data.dataset import Dataset
from shortlist.ui import controls, layout
from shortlist.ui.pickers import rule_picker, saved_rules
from shortlist.ui.pickers.scaling_picker import scaled_holdout
from shortlist.ui.state import resources, view
from shortlist.ui.text import plain
from shortlist.workflows.studies.holdout import Holdout, Outcome
from shortlist.workflows.wording import batches

_REMEDY = (
    f"{batches.RECALIBRATE}. Or open the dataset that the rule was fitted on, and adapt to this "
    "one under “A new batch” on Compare."
)


@dataclass(frozen=True, eq=False)
class InForce:
    dataset: Dataset
    holdout: Holdout
    rule: Rule
    keep_top: bool
    saved: FittedRule | None = None

    @cached_property
    def outcome(self) -> Outcome:
        if self.saved is None:
            return self.holdout.apply(self.rule, keep_top=self.keep_top)
        try:
            return resources.saved_rule_outcome(self.dataset, self.saved, self.keep_top)
        except InputError as error:
            raise InputError(
                f"The saved rule does not fit this dataset. {error} Or set “Apply a saved rule” "
                "to None in the sidebar."
            ) from error

    def announce(self, more: str = "") -> None:
        """On the page itself, since a phone hides the sidebar."""
        with st.container():
            if self.saved is None:
                return
            st.info(plain(f"Using the saved rule: {saved_rules.describe(self.saved)}. {more}"))
            if more:  # The page does not use its cut.
                return
            layout.warnings(batches.shift_warning(self.outcome.shift, _REMEDY))
            if self.outcome.shift is None and self.saved.rule.needs != "nothing":
                st.caption(batches.UNTESTED)


def pick_rule_in_force(dataset: Dataset, *, taxa: bool = True, cost: bool = False) -> InForce:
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
            rule, holdout = rule_picker.rule_for(dataset, taxa=taxa), scaled_holdout(dataset)
        else:
            st.caption("A saved rule has its own settings. Choose None below to set your own.")
            rule, holdout = saved.rule, resources.holdout_of(dataset, None)
        in_force = InForce(dataset, holdout, rule, controls.keep_top_switch(), saved)
    if saved is not None and any(isinstance(step, Pooling) for step in saved.steps):
        raise InputError(
            "The saved rule pools each specimen’s photos, and this page shows single samples. "
            "Apply it with “shortlist sets --load-rule”, or choose another."
        )
    if saved is None and files.open:
        with saving:
            saved_rules.save_controls(in_force.outcome.fitted, dataset)
    return in_force
