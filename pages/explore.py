"""Every sample with its set, and one sample under every rule."""

import streamlit as st

from shortlist.charts.sizes import size_histogram
from shortlist.core import RULES, Reject, Rule, Taxonomy
from shortlist.core.names.class_names import some_of
from shortlist.core.numerics.intervals import share_interval
from shortlist.core.rules.hierarchical import TaxonomicRule
from shortlist.data.dataset import Dataset
from shortlist.ui import controls, layout, waiting
from shortlist.ui.cards.gallery import download_sets, gallery
from shortlist.ui.cards.sample_cards import MOST_NAMES, card_html
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.rule_in_force import InForce, pick_rule_in_force
from shortlist.ui.pickers.taxonomy_picker import real_taxonomy_of, taxonomy_of
from shortlist.ui.state import resources, view
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.workflows.studies.browse import FILTERS, ORDERS, Shelf
from shortlist.workflows.studies.compare import settings_of
from shortlist.workflows.wording.formatting import counted, interval_note, percent
from shortlist.workflows.wording.sentences import basis_note, guarantee_notes, sets_sentence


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


def browse(dataset: Dataset, shelf: Shelf, taxonomy: Taxonomy | None) -> None:
    scores = shelf.sets.scores  # A saved rule may have regrouped the classes.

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
        sizes = size_range(int(shelf.sets.sizes.max()))

    rows = shelf.rows(
        show=show,
        sort=sort,
        column=int(column) if column else None,
        sizes=sizes,
        find=view.get("find"),
    )
    no_labels = " Misses cannot be shown without labels." * (scores.labels is None)
    st.caption(f"{len(rows):,} of {counted(len(scores), 'sample')}.{no_labels}")
    if len(rows) == 0:
        st.info("No sample matches. Widen a filter above.")
        return
    gallery(
        shelf.sets,
        rows,
        shelf.rejected,
        dataset.pictures,
        taxonomy=taxonomy,
        on_open=lambda row: view.update({"tab": "sample", "sample": row}),
    )


def list_under(kind: type[Rule], in_force: InForce, row: int) -> dict[str, str]:
    scores = in_force.holdout.scores
    if missing := rule_picker.lacking_in(scores)(kind):
        return {"Rule": kind.title, "List": f"Needs {missing}"}
    taxonomy = taxonomy_of(in_force.dataset) if kind.taxonomic else None
    rule = rule_picker.at_current_settings(kind, scores.n_classes, taxonomy)
    sets = rule.fit(in_force.holdout.calibration).predict(scores.take([row]))
    sets = sets.keep_top() if in_force.keep_top else sets
    entry = {"Rule": f"{rule.title} ({settings_of(rule)})", "Names": str(sets.sizes[0])}
    if sets.scores.labels is not None:
        entry["Label"] = "missed" if sets.missed[0] else "listed"
    names = taxonomy.describe(sets[0]) if taxonomy else some_of(sets.names(0), MOST_NAMES)
    return entry | {"List": names or "(empty)"}


def one_sample(in_force: InForce, shelf: Shelf) -> None:
    dataset, scores = in_force.dataset, in_force.holdout.scores
    row = min(view.whole_number("sample", 0), len(scores) - 1)
    card_column, table_column = st.columns([1, 2])
    with card_column.container(border=True):
        st.html(
            card_html(
                shelf.sets, row, dataset.pictures.get(row), rejected=shelf.rejected[row], large=True
            )
        )
    with table_column:
        controls.row_input(row, len(scores))
        table: list[dict[str, str]] = []
        kinds = [*RULES.values()]
        for kind in waiting.watched(kinds, "Fitting the rules", lambda _: layout.table(table)):
            table.append(list_under(kind, in_force, row))
        layout.table(table)
        if in_force.saved is not None:
            st.caption("The card shows the saved rule’s list. The table fits each rule afresh.")


def show() -> None:
    """A function, so that its arrays are freed as the rerun ends."""
    dataset = resources.current_dataset()
    in_force = pick_rule_in_force(dataset, cost=True)
    outcome, refusal = in_force.outcome, Reject(cost=view.parameter("cost"))
    rule, result = outcome.fitted.rule, outcome.evaluation
    shelf = Shelf(outcome.sets, refusal.fit().predict(outcome.sets.scores))
    taxonomy = None
    if isinstance(rule, TaxonomicRule):
        taxonomy = rule.taxonomy_for(outcome.sets.scores)
    elif outcome.sets.scores.classes == dataset.scores.classes:
        taxonomy = real_taxonomy_of(dataset)

    st.title("Explore", anchor=False)
    in_force.announce()
    summary, histogram = st.columns([3, 2], gap="medium")
    with summary:
        layout.headline(
            sets_sentence(result),
            basis_note(result.basis, result.n_labelled, result.error_interval),
        )
        layout.figures(
            (
                "Expected misses",
                percent(result.expected_error),
                "What the misses would be if the model’s probabilities were true.",
            ),
            ("Longest list", f"{shelf.sets.sizes.max():,}", "Among all samples."),
            (
                "Rejected",
                percent(float(shelf.rejected.mean())),
                "At the rejection cost in the sidebar."
                + interval_note(share_interval(shelf.rejected)),
            ),
        )
        if result.empty_rate:
            st.caption(
                f"{percent(result.empty_rate)} of the lists are empty: no name passed the cut."
            )
        for sentence in guarantee_notes(rule, shelf.sets):
            st.caption(plain(sentence))
        layout.notes(shelf.sets.notes)
    with histogram:
        layout.plot(size_histogram(shelf.sets.sizes, type(rule)), alt="Samples by list length")

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        tab = controls.tabs(
            {"gallery": "Gallery", "sample": "One sample, every rule"}, keep_page=True
        )
        download_sets(shelf.sets, shelf.rejected, taxonomy)
    if tab == "gallery":
        browse(dataset, shelf, taxonomy)
    else:
        with waiting.spinner():
            one_sample(in_force, shelf)


show()
with st.expander("How this is computed"):
    st.write(
        "A rule that learns a cut does so on a fixed, random half of the samples, and the sentence "
        "at the top is measured on the other half. A scaling takes half of the first half. Without "
        "labels a rule learns from all samples. The "
        "gallery, the histogram and the download cover every sample. A rejected sample keeps its "
        "list, and counts towards the misses like any other."
    )
