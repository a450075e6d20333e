"""Every sample with its set, and one sample under every rule."""

import numpy as np
import streamlit as st

from shortlist.core import RULES, Reject, Rule, Scores, shortfalls
from shortlist.core.names.class_names import some_of
from shortlist.core.rules.hierarchical import TaxonomicRule
from shortlist.core.studies.compare import promised_error
from shortlist.data.dataset import Dataset
from shortlist.ui import controls, layout, live, waiting
from shortlist.ui.cards.gallery import download_sets, gallery, one_card
from shortlist.ui.cards.rendering import render, table_html
from shortlist.ui.cards.sample_cards import MOST_NAMES
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.rule_in_force import RuleInForce, pick_rule_in_force
from shortlist.ui.pickers.taxonomy_picker import real_taxonomy_of, taxonomy_of
from shortlist.ui.saved_views import offer_dataset_file
from shortlist.ui.state import resources, view
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.ui.views.lists import Lists, rejected_part, summary_part
from shortlist.ui.views.parts import Control, Frame, Part, Values
from shortlist.workflows.studies.browse import FILTERS, ORDERS, JudgedSamples, most_like
from shortlist.workflows.studies.by_column import errors_by, useful_columns
from shortlist.workflows.wording.formatting import counted
from shortlist.workflows.wording.sentences import (
    describe,
)


def open_sample(row: int) -> None:
    view.update({"tab": "sample", "sample": row})


def size_range(longest: int) -> tuple[int, int]:
    longest = max(longest, 1)
    low = min(view.whole_number("shortest", 0), longest)
    sizes = low, min(max(view.whole_number("longest", longest), low), longest)

    def narrow(ends: tuple[int, int]) -> None:
        view.update(
            {"shortest": ends[0] or None, "longest": ends[1] if ends[1] < longest else None}
        )

    st.slider("List length", 0, longest, sizes, key=key_for("sizes", sizes, narrow, among=longest))
    return sizes


def pick_column(scores: Scores) -> str:
    columns = {name: name for name in useful_columns(scores)}
    return controls.choice(st.selectbox, "Column", "by_column", columns, width=240)


def pick_value(scores: Scores) -> tuple[str, str] | None:
    if not useful_columns(scores):
        return None
    with st.container(horizontal=True):
        column = pick_column(scores)
        values = {"": "Any"} | {value: value for value in scores.column(column).groups[1]}
        value = controls.choice(st.selectbox, "Value", "value", values, width=240)
    return (column, value) if value else None


def break_down(in_force: RuleInForce, cost: Control) -> None:
    outcomes = in_force.outcomes
    if not useful_columns(scores := outcomes.now.sets.scores):
        st.info(
            "Add a column such as a site or a year to your score file, and see each one’s errors."
        )
        return
    column = pick_column(scores)

    def frame(values: Values) -> Frame:
        rows = errors_by(column, outcomes.at(values).measured_sets, float(values["cost"]))
        return Frame({"table": table_html(rows)})

    live.slot("columns/table")
    live.show(Part("columns", [*outcomes.dials, cost], frame))


def offer_own_cuts(in_force: RuleInForce) -> None:
    rule, sets = in_force.rule, in_force.outcome.measured_sets
    if in_force.saved or rule.cut_by or rule.needs == "nothing":
        return
    short = (each.column for each in shortfalls(sets, promised_error(rule)))
    if column := next(
        (name for name in short if name in useful_columns(in_force.dataset.scores)), ""
    ):
        label = plain(f"Give each {column} its own cut")
        st.button(label, on_click=view.update, args=({"cut_by": column},), type="primary")


def browse(dataset: Dataset, samples: JudgedSamples, lists: Lists) -> None:
    scores = samples.sets.scores  # A saved rule may have regrouped the classes.

    def offered(table: dict[str, str]) -> dict[str, str]:
        return {k: v for k, v in table.items() if scores.labels is not None or "missed" not in k}

    show_column, class_column, sort_column, find_column, size_column = st.columns(5)
    with show_column:
        filters = offered({key: label for key, (label, _) in FILTERS.items()})
        show = controls.choice(st.selectbox, "Show", "show", filters)
    with class_column:
        classes = {"": "Any class"} | {
            str(column): name
            for column, name in sorted(enumerate(scores.classes), key=lambda pair: pair[1])
        }
        column = controls.choice(
            st.selectbox,
            "Class",
            "class",
            classes,
            help="The label or, without one, the best name.",
        )
    with sort_column:
        orders = offered({key: label for key, (label, _) in ORDERS.items()})
        sort = controls.choice(st.selectbox, "Sort", "sort", orders)
    with find_column:
        st.text_input("Id contains", view.get("find"), key=key_for("find", view.get("find")))
    with size_column:
        sizes = size_range(int(samples.sets.sizes.max()))

    where = pick_value(scores)
    rows = samples.rows(
        show=show,
        sort=sort,
        column=int(column) if column else None,
        sizes=sizes,
        find=view.get("find"),
        where=where,
    )
    no_labels = " Misses cannot be shown without labels." * (scores.labels is None)
    st.caption(f"{len(rows):,} of {counted(len(scores), 'sample')}.{no_labels}")
    if len(rows) == 0:
        st.info("No sample matches. Widen a filter above.")
        return
    gallery(lists, rows, dataset, open_sample)


def list_under(kind: type[Rule], in_force: RuleInForce, row: int) -> dict[str, str]:
    scores = in_force.holdout.scores
    if missing := rule_picker.lacking_in(scores)(kind):
        return {"Rule": kind.title, "List": f"Needs {missing}"}
    taxonomy = taxonomy_of(in_force.dataset) if kind.taxonomic else None
    rule = in_force.beside(kind, taxonomy)
    sets = rule.fit(in_force.holdout.calibration).predict(scores.take([row]))
    sets = sets.keep_top() if in_force.keep_top else sets
    entry = {"Rule": describe(rule), "Names": str(sets.sizes[0])}
    if sets.scores.labels is not None:
        entry["Label"] = "missed" if sets.missed[0] else "listed"
    names = taxonomy.describe(sets[0]) if taxonomy else some_of(sets.names(0), MOST_NAMES)
    return entry | {"List": names or "(empty)"}


def one_sample(in_force: RuleInForce, lists: Lists) -> None:
    dataset, scores = in_force.dataset, in_force.holdout.scores
    row = min(view.whole_number("sample", 0), len(scores) - 1)
    card_column, table_column = st.columns([1, 2])
    with card_column:
        one_card(lists, row, dataset, large=True)
    with table_column:
        controls.row_input(row, len(scores))
        table: list[dict[str, str]] = []
        kinds = [*RULES.values()]
        for kind in waiting.watched(kinds, "Fitting the rules", lambda _: layout.table(table)):
            table.append(list_under(kind, in_force, row))
        layout.table(table)
        if in_force.saved is not None:
            st.caption("The card shows the saved rule’s list. The table fits each rule afresh.")
    if dataset.features:
        layout.section("The samples most like it")
        gallery(
            lists,
            np.array(most_like(dataset.features(), row, 4)),
            dataset,
            open_sample,
            part="alike",
        )


def show() -> None:
    """A function, so that its arrays are freed as the rerun ends."""
    dataset = resources.current_dataset()
    in_force = pick_rule_in_force(dataset, cost=True)
    outcome, refusal = in_force.outcome, Reject(cost=view.parameter("cost"))
    rule, cost, taxonomy = outcome.fitted.rule, controls.control_of("cost"), None
    samples = JudgedSamples(outcome.sets, refusal.fit().predict(outcome.sets.scores))
    if isinstance(rule, TaxonomicRule):
        taxonomy = rule.taxonomy_for(outcome.sets.scores)
    elif outcome.sets.scores.classes == dataset.scores.classes:
        taxonomy = real_taxonomy_of(dataset)

    st.title("Explore", anchor=False)
    in_force.announce()
    st.html(render("lists_view"))
    live.show(
        summary_part(in_force.outcomes, is_adapted=in_force.is_adapted),
        rejected_part(outcome.sets.scores, in_force.probabilities.rows_apart_from_scaling, cost),
    )
    offer_own_cuts(in_force)
    in_force.offer_script()
    lists = in_force.outcomes.lists(cost, taxonomy)

    with st.container(horizontal=True):
        tab = controls.tabs(
            {"gallery": "Gallery", "columns": "By column", "sample": "One sample, every rule"},
            keep_page=True,
        )
        st.space("stretch")
        download_sets(outcome, samples.rejected, taxonomy)
        offer_dataset_file(dataset, in_force.choices)
    if tab == "gallery":
        browse(dataset, samples, lists)
    elif tab == "columns":
        break_down(in_force, cost)
    else:
        with waiting.spinner():
            one_sample(in_force, lists)


show()
with st.expander("How this is computed"):
    st.write(
        "A rule that learns a cut does so on a fixed, random half of the samples, and the sentence "
        "at the top is measured on the other half. A scaling takes half of the first half. Without "
        "labels a rule learns from all samples. The "
        "gallery, the histogram and the download cover every sample. A rejected sample keeps its "
        "list, and counts towards the misses like any other."
    )
