"""Answers that name a few taxa: one sample on the tree, what the limit costs, and rolling up."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from shortlist.charts.lists.taxonomy import recall_against_size, sunburst
from shortlist.core import RULES, Rule, Taxonomy, TopK, evaluate, make_rule
from shortlist.core.studies.compare import error_of
from shortlist.core.studies.holdout import Holdout, Outcome
from shortlist.data.dataset import Dataset
from shortlist.ui import controls, layout, live
from shortlist.ui.cards.gallery import download_sets, one_card
from shortlist.ui.cards.rendering import render
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.rule_in_force import say_if_set_aside
from shortlist.ui.pickers.taxonomy_picker import pick_taxonomy, taxonomy_of
from shortlist.ui.state import messages, resources, view
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain
from shortlist.ui.views.lists import Outcomes
from shortlist.ui.views.parts import Frame, Part
from shortlist.workflows.catalogue.derived import add_rolled_up
from shortlist.workflows.studies import scripts
from shortlist.workflows.studies.taxonomies import recall_curves, telling_rows
from shortlist.workflows.wording.formatting import percent
from shortlist.workflows.wording.sentences import basis_note, guarantee_notes

GOALS = {
    "hierarchical": "Likeliest, within K",
    "hierarchical-error": "Narrowest, within a risk",
    "hierarchical-conformal": "Guaranteed",
    "hierarchical-utility": "Best trade-off",
}
_ONLY_SAVING = {
    "modeBarButtons": [["toImage"]],
    "displaylogo": False,
    "toImageButtonOptions": {"format": "svg", "filename": "taxa"},
}
# The curves end at the first of these that K does not pass, so that most moves need no new search.
CURVE_ENDS = (30, 100)


def pick_rule(dataset: Dataset, taxonomy: Taxonomy) -> Rule:
    scores, lacks = dataset.scores, rule_picker.lacking_in(dataset.scores)
    goals = {name: title for name, title in GOALS.items() if not lacks(RULES[name])}
    in_force = view.get("rule") if view.get("rule") in goals else None

    def choose(goal: str) -> None:
        view.update({"goal": None, "rule": goal} if in_force else {"goal": goal})

    value = None if view.get("goal") else in_force
    kind = RULES[controls.choice(st.radio, "Answer", "goal", goals, value=value, on_input=choose)]
    layout.unavailable((title, lacks(RULES[name])) for name, title in GOALS.items())
    values: dict[str, object] = {}
    for name in kind.parameter_names():
        known = kind.parameter(name)
        if name == "k":  # Room for a group, but not for every class.
            start = min(max(scores.n_classes // 3 + 1, 2), 20)
            known = replace(
                known, start=start, label=f"{taxonomy.unit.capitalize()} in all, at most (K)"
            )
        if known.choices:
            values[name] = controls.choice(st.selectbox, known.label, name, known.choices)
        else:
            values[name] = controls.slider(name, most_names=scores.n_classes, known=known)
    fills = " It uses up K even for a sure sample; the other goals do not." * ("k" in values)
    st.caption(kind.goal.replace("species", taxonomy.unit) + fills)
    return make_rule(kind.name, taxonomy=taxonomy, **values)


def one_sample(dataset: Dataset, holdout: Holdout, taxonomy: Taxonomy, outcomes: Outcomes) -> None:
    rows, tree, sets = telling_rows(holdout), taxonomy.tree, outcomes.now.sets
    row = min(view.whole_number("sample", rows[0]), len(sets) - 1)
    following = rows[(rows.index(row) + 1) % len(rows)] if row in rows else rows[0]
    card_column, chart_column = st.columns([2, 3], gap="medium")
    with card_column:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.row_input(row, len(sets))
            st.button("Another hard one", on_click=view.update, args=({"sample": following},))
        one_card(outcomes.lists(taxonomy=taxonomy), row, dataset)
    with chart_column:
        probs = sets.scores.take([row]).to_dense()[0]
        if probs.any():
            figure = sunburst(taxonomy, probs, tree.fewest_nodes(sets[row]))
            st.plotly_chart(figure, key="sunburst", config=_ONLY_SAVING)
        st.caption(
            "The wider a sector, the more probable it is. The taxa of the answer are ticked and "
            "dark, and what they include is pale. Click a group to look inside it."
        )


def roll_up(dataset: Dataset, taxonomy: Taxonomy) -> None:
    layout.section(
        "Work at a higher rank",
        "This makes a dataset whose classes are the groups of one rank, for every rule and page.",
    )
    if not taxonomy.useful_ranks:
        st.caption("This taxonomy has no rank that joins some classes and not all. Load another.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rank = st.selectbox("Rank", taxonomy.useful_ranks[::-1], width=260)
        if st.button("Roll the dataset up"):
            workspace = resources.workspace()
            with messages.reporting("No dataset was made."):
                made = add_rolled_up(workspace, dataset, taxonomy, rank)
                view.open_related(made)
                name = workspace.name_of("dataset", made)
                messages.confirm(f"Made “{name}”, which every page now shows.")
            st.rerun()


def curves_for(holdout: Holdout, taxonomy: Taxonomy, rule: Rule) -> pd.DataFrame:
    k, limits = rule.parameters.get("k", 0), (*sorted({1, 2, 3, rule.parameters["nodes"]}), None)
    longest = min(holdout.scores.n_classes, next((end for end in CURVE_ENDS if k <= end), k))
    return recall_curves(holdout, taxonomy, limits, longest)


def frame_of(holdout: Holdout, taxonomy: Taxonomy, outcome: Outcome) -> Frame:
    rule, result = outcome.fitted.rule, outcome.evaluation
    nodes, tested = (
        rule.parameters["nodes"],
        holdout.scores if rule.needs == "nothing" else holdout.test,
    )
    plain_list = evaluate(TopK(nodes).fit().predict(tested), tested)
    miss = "miss" if result.error is not None else "are expected to miss"
    taxa = "one taxon" if nodes == 1 else f"at most {nodes} taxa"
    sentence = (
        f"Answers that name {taxa} {miss} {percent(error_of(result))} of the time, and hold "
        f"{result.mean_size:,.1f} {taxonomy.unit} on average; a plain top-{nodes} list misses "
        f"{percent(error_of(plain_list))}."
    )
    basis = basis_note(result.basis, result.n_labelled, result.error_interval)
    basis = " ".join([basis, *guarantee_notes(rule, outcome.sets), *taxonomy.notices])
    chart = recall_against_size(
        curves_for(holdout, taxonomy, rule),
        (result.mean_size, 1 - error_of(result)),
        unit=taxonomy.unit,
        measured=result.error is not None,
    )
    headline = render("headline", sentence=sentence, basis=basis)
    return Frame({"headline": headline}, {"recall": chart.drawing()})


def show() -> None:
    """A function, so that its arrays are freed as the rerun ends."""
    dataset = resources.current_dataset()
    st.title("Taxonomy", anchor=False)
    say_if_set_aside()
    with st.sidebar:
        pick_taxonomy(dataset.scores.classes, dataset)
        taxonomy = taxonomy_of(dataset)
        rule = pick_rule(dataset, taxonomy)
    holdout, dials = resources.holdout_of(dataset, None), live.sliders(*rule.parameter_names())
    with st.container(), st.spinner("Searching the tree"):
        curves_for(holdout, taxonomy, rule)
        outcome = holdout.apply(rule, keep_top=True)
    outcomes = Outcomes(outcome, holdout, dials)
    exhibits().script = scripts.of_lists(dataset, holdout, outcome, keep_top=True)
    live.answer("taxa")
    live.show(Part("taxa", dials, lambda values: frame_of(holdout, taxonomy, outcomes.at(values))))
    with st.container():  # So that the sunburst keeps its place, however many notes there are.
        if taxonomy.learnt:
            st.info(plain(f"{taxonomy.notes[0]} For real ones, load a taxonomy in the sidebar."))
        layout.warn_of("Not in the taxonomy, so in no group", taxonomy.unplaced)
        layout.notes(note for note in outcome.sets.notes if note not in taxonomy.notes)
    one_sample(dataset, holdout, taxonomy, outcomes)

    layout.section(
        "What naming few taxa costs",
        "Each line allows ever larger answers. With no limit on taxa, that is the plain top-K "
        "list. The ring is the current setting.",
    )
    alt = "The share of right answers against their size, for each limit on taxa"
    live.chart("taxa/recall", alt, 23)
    download_sets(outcome, None, taxonomy)
    roll_up(dataset, taxonomy)


show()
with st.expander("How this is computed"):
    st.write(
        "A taxon’s probability is the sum over its classes. Among all answers of at most r taxa, "
        "an exact search finds the most probable one of each size, and the goal in the sidebar "
        "picks one of those. Only the guarantee is fitted: on one half of the samples, and then "
        "measured on the other. The share of right answers is also called recall."
    )
