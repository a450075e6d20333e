"""This dataset's cut on another batch: whether its promise holds, adapting it, and the counts."""

import streamlit as st

from shortlist.core import InputError, Rule
from shortlist.ui import batches, controls, layout
from shortlist.ui.cards.gallery import download_sets
from shortlist.ui.pickers.rule_in_force import RuleInForce
from shortlist.ui.state import resources, view
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import BUILT_IN, dataset_names
from shortlist.workflows.studies import scripts
from shortlist.workflows.studies.new_batch import (
    TRIALS,
    NewBatch,
    adaptable_form,
    why_rule_cannot_adapt,
)
from shortlist.workflows.wording import batches as words
from shortlist.workflows.wording.formatting import counted
from shortlist.workflows.wording.sentences import basis_note, sets_sentence, shortfall_sentences

_ITSELF = "this"


def show(in_force: RuleInForce, rules: tuple[Rule, ...]) -> None:
    if in_force.saved is None and in_force.holdout.scores.labels is None:
        st.info(
            "The dataset in the sidebar sets the cut, so it needs labels. Choose your labelled "
            "dataset there, and then this one as the batch."
        )
        return
    top = st.container()
    batch_column, adapt_column = st.columns(2, gap="small", vertical_alignment="bottom")
    with batch_column:
        batch = _pick_batch(in_force)
    if batch is None:
        return
    rule, picked = in_force.chosen, None if in_force.saved else in_force.chosen
    why_not = why_rule_cannot_adapt(rule) or batch.why_not_adapt
    with adapt_column:
        if adapted := batches.adapt_switch(picked, why_not):
            rule = adaptable_form(rule) or rule
    outcome = batch.outcome(rule, adapted=adapted, keep_top=in_force.keep_top)
    result, scores = outcome.evaluation, batch.scores
    with top:
        allowed = rule.parameters.get("mean_error")
        aim = "" if allowed is None else f" The aim is {allowed * 100:g}% at most."
        layout.headline(
            sets_sentence(result) + aim,
            f"“{rule.title}” on a batch of {counted(len(scores), 'sample')}. "
            + basis_note(result.basis, result.n_labelled, result.error_interval),
        )
    with st.container():
        if adapted:
            adapter = batch.adapter
            layout.notes([words.adapted_note(scores.classes, adapter.shares, adapter.n_renamed)])
        elif batch.shift is None:
            if rule.needs != "nothing":
                st.caption(words.UNTESTED)
        elif batch.shift.shifted:
            batches.warn_of_shift(batch.shift, picked, why_not)
        else:
            st.caption(plain(words.no_shift_note(batch.shift)))
        layout.notes(outcome.sets.notes)
        layout.warnings(shortfall_sentences(rule, outcome.measured_sets))
    download_sets(outcome, None)

    has_counts = _show_counts(batch)
    exhibits().script = scripts.of_batch(
        batch, outcome, adapted=adapted, keep_top=in_force.keep_top, counted=has_counts
    )


def _show_counts(batch: NewBatch) -> bool:
    scores = batch.scores
    layout.section("How many of each class?")
    try:
        batches.show_counts(batch.counts, scores.label_counts if scores.labelled.all() else None)
    except InputError as error:
        st.info(plain(str(error)))
        return False
    return True


def _pick_batch(in_force: RuleInForce) -> NewBatch | None:
    dataset, names = in_force.dataset, dataset_names(resources.workspace())
    stored = {key: name for key, name in names.items() if key not in (dataset.id, *BUILT_IN)}
    options = TRIALS if dataset.scores.labels is not None else {}
    options = ({_ITSELF: dataset.name} if in_force.saved else {}) | options | stored
    if view.get("batch") not in ("", _ITSELF, *options):
        st.warning("This link’s batch is not on this computer, so another is shown.")
    chosen = controls.choice(
        st.selectbox,
        "The batch",
        "batch",
        options,
        help="To use your own, load its scores on the Data and models page.",
    )
    try:
        if chosen in stored:
            return in_force.batch(resources.open_dataset(chosen))
        return in_force.batch(dataset if chosen == _ITSELF else chosen)
    except InputError as error:
        st.info(plain(str(error)))
        return None
