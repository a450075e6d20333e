"""Answers that name a few taxa: one sample on the tree, what the limit costs, and rolling up."""

from dataclasses import replace

import streamlit as st

from shortlist.charts.taxonomy import recall_against_size, sunburst
from shortlist.core import RULES, Rule, Sets, Taxonomy, TopK, evaluate, make_rule
from shortlist.data.dataset import Dataset
from shortlist.ui import controls, layout
from shortlist.ui.cards.gallery import download_sets
from shortlist.ui.cards.sample_cards import card_html
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.taxonomy_picker import pick_taxonomy, taxonomy_of
from shortlist.ui.state import messages, resources, view
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.derived import add_rolled_up
from shortlist.workflows.studies.compare import error_of
from shortlist.workflows.studies.holdout import Holdout
from shortlist.workflows.studies.taxonomies import recall_curves, telling_rows
from shortlist.workflows.wording.formatting import percent
from shortlist.workflows.wording.sentences import basis_note, guarantee_notes

GOALS = {
    "hierarchical": "Likeliest, within K",
    "hierarchical-error": "Narrowest, within a risk",
    "hierarchical-conformal": "Guaranteed",
    "hierarchical-utility": "Best trade-off",
}
# The curves end at the first of these that K does not pass, so that most moves need no new search.
CURVE_ENDS = (30, 100)


def pick_rule(dataset: Dataset, taxonomy: Taxonomy) -> Rule:
    scores, lacks = dataset.scores, rule_picker.lacking_in(dataset.scores)
    goals = {name: title for name, title in GOALS.items() if not lacks(RULES[name])}
    kind = RULES[controls.choice(st.radio, "Answer", "goal", goals)]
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


def one_sample(dataset: Dataset, holdout: Holdout, taxonomy: Taxonomy, sets: Sets) -> None:
    rows, tree = telling_rows(holdout), taxonomy.tree
    row = min(view.whole_number("sample", rows[0]), len(sets) - 1)
    following = rows[(rows.index(row) + 1) % len(rows)] if row in rows else rows[0]
    card_column, chart_column = st.columns([2, 3], gap="medium")
    with card_column:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.row_input(row, len(sets))
            st.button("Another hard one", on_click=view.update, args=({"sample": following},))
        with st.container(border=True):
            picture = dataset.pictures.get(row)
            st.html(card_html(sets, row, picture, rejected=None, taxonomy=taxonomy))
    with chart_column:
        probs = sets.scores.take([row]).to_dense()[0]
        if probs.any():
            figure = sunburst(taxonomy, probs, tree.fewest_nodes(sets[row]))
            st.plotly_chart(figure, key="sunburst", config={"displayModeBar": False})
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


def show() -> None:
    """A function, so that its arrays are freed as the rerun ends."""
    dataset = resources.current_dataset()
    st.title("Taxonomy", anchor=False)
    with st.sidebar:
        pick_taxonomy(dataset.scores.classes, dataset)
        taxonomy = taxonomy_of(dataset)
        rule = pick_rule(dataset, taxonomy)
    nodes, n_classes = rule.parameters["nodes"], dataset.scores.n_classes
    holdout = resources.holdout_of(dataset, None)
    k = rule.parameters.get("k", 0)
    longest = min(n_classes, next((end for end in CURVE_ENDS if k <= end), k))
    with st.container(), st.spinner("Searching the tree"):
        limits = (*sorted({1, 2, 3, nodes}), None)
        curves = recall_curves(holdout, taxonomy, limits, longest)
        outcome = holdout.apply(rule, keep_top=True)
    result = outcome.evaluation
    tested = holdout.scores if rule.needs == "nothing" else holdout.test
    plain_list = evaluate(TopK(nodes).fit().predict(tested), tested)

    miss = "miss" if result.error is not None else "are expected to miss"
    taxa = "one taxon" if nodes == 1 else f"at most {nodes} taxa"
    layout.headline(
        f"Answers that name {taxa} {miss} {percent(error_of(result))} of the time, and hold "
        f"{result.mean_size:,.1f} {taxonomy.unit} on average; a plain top-{nodes} list misses "
        f"{percent(error_of(plain_list))}.",
        " ".join(
            [
                basis_note(result.basis, result.n_labelled, result.error_interval),
                *guarantee_notes(rule, outcome.sets),
                *taxonomy.notices,
            ]
        ),
    )
    with st.container():  # So that the sunburst keeps its place, however many notes there are.
        if taxonomy.learnt:
            st.info(plain(f"{taxonomy.notes[0]} For real ones, load a taxonomy in the sidebar."))
        layout.warn_of("Not in the taxonomy, so in no group", taxonomy.unplaced)
        layout.notes(note for note in outcome.sets.notes if note not in taxonomy.notes)
    one_sample(dataset, holdout, taxonomy, outcome.sets)

    layout.section(
        "What naming few taxa costs",
        "Each line allows ever larger answers. With no limit on taxa, that is the plain top-K "
        "list. The ring is the current setting.",
    )
    layout.plot(
        recall_against_size(
            curves,
            (result.mean_size, 1 - error_of(result)),
            unit=taxonomy.unit,
            measured=result.error is not None,
        ),
        alt="The share of right answers against their size, for each limit on taxa",
    )
    download_sets(outcome.sets, None, taxonomy)
    roll_up(dataset, taxonomy)


show()
with st.expander("How this is computed"):
    st.write(
        "A taxon’s probability is the sum over its classes. Among all answers of at most r taxa, "
        "an exact search finds the most probable one of each size, and the goal in the sidebar "
        "picks one of those. Only the guarantee is fitted: on one half of the samples, and then "
        "measured on the other. The share of right answers is also called recall."
    )
