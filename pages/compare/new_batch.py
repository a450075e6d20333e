"""This dataset's cut on another batch: whether its promise holds, adapting it, and the counts."""

import streamlit as st

from shortlist.core import InputError, Rule, evaluate
from shortlist.ui import batches, controls, layout
from shortlist.ui.cards.gallery import download_sets
from shortlist.ui.pickers.rule_in_force import InForce
from shortlist.ui.state import resources, view
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import BUILT_IN, dataset_names
from shortlist.workflows.studies.new_batch import TRIALS, NewBatch
from shortlist.workflows.wording import batches as words
from shortlist.workflows.wording.formatting import counted
from shortlist.workflows.wording.sentences import basis_note, sets_sentence


def show(in_force: InForce, rules: tuple[Rule, ...]) -> None:
    if in_force.holdout.scores.labels is None:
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
    with adapt_column:
        saved = "A saved rule cannot be adapted. Choose None under “Apply a saved rule”."
        why_not = saved if in_force.saved else batch.why_not_adapt
        adapted = batches.adapt_switch(why_not)
    sets = batch.sets(in_force.rule, adapted=adapted, keep_top=in_force.keep_top)
    result, scores = evaluate(sets), batch.scores
    with top:
        allowed = in_force.rule.parameters.get("mean_error")
        aim = "" if allowed is None else f" The aim is {allowed * 100:g}% at most."
        layout.headline(
            sets_sentence(result) + aim,
            f"“{in_force.rule.title}” on a batch of {counted(len(scores), 'sample')}. "
            + basis_note(result.basis, result.n_labelled, result.error_interval),
        )
    with st.container():
        if adapted:
            adapter = batch.adapter
            layout.notes([words.adapted_note(scores.classes, adapter.shares, adapter.n_renamed)])
        elif batch.shift.shifted:
            layout.warnings(words.shift_warning(batch.shift, batches.remedy(why_not)))
        else:
            st.caption(plain(words.no_shift_note(batch.shift)))
        layout.notes(sets.notes)
    download_sets(sets, None)

    layout.section("How many of each class?")
    try:
        batches.show_counts(batch.counts, scores.label_counts if scores.labelled.all() else None)
    except InputError as error:
        st.info(plain(str(error)))


def _pick_batch(in_force: InForce) -> NewBatch | None:
    dataset, names = in_force.dataset, dataset_names(resources.workspace())
    stored = {key: name for key, name in names.items() if key not in (dataset.id, *BUILT_IN)}
    if view.get("batch") not in ("", *TRIALS, *stored):
        st.warning("This link’s batch is not on this computer, so a trial is shown.")
    chosen = controls.choice(
        st.selectbox,
        "The batch",
        "batch",
        TRIALS | stored,
        help="To use your own, load its scores on the Data and models page.",
    )
    try:
        batch = chosen if chosen in TRIALS else resources.open_dataset(chosen)
        return resources.new_batch(dataset, in_force.holdout.scaling, batch)
    except InputError as error:
        st.info(plain(str(error)))
        return None
