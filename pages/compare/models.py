"""Several models under the rule in force, and the samples on which they differ."""

import streamlit as st

from shortlist.charts.lists.rules import model_lines
from shortlist.core import Rule
from shortlist.core.names.class_names import some_of
from shortlist.core.studies.compare import error_of
from shortlist.ui import controls, layout, live, navigation
from shortlist.ui.cards.gallery import page_of
from shortlist.ui.cards.rendering import render, table_html
from shortlist.ui.pickers.rule_in_force import RuleInForce
from shortlist.ui.state import resources
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.views.parts import Frame, Part, Values
from shortlist.ui.views.stops import rule_at
from shortlist.workflows.catalogue.datasets import dataset_names
from shortlist.workflows.studies import scripts
from shortlist.workflows.studies.models import MOST_MODELS, ModelComparison, Standings
from shortlist.workflows.wording.formatting import counted
from shortlist.workflows.wording.sentences import basis_note

_MEMBERS = "members"
_NAMES_SHOWN = 4


def show(in_force: RuleInForce, rules: tuple[Rule, ...]) -> None:
    dataset, rule, top = in_force.dataset, in_force.rule, st.container()
    options = {_MEMBERS: "Each model in this ensemble"} if dataset.scores.n_members > 1 else {}
    options |= {k: v for k, v in dataset_names(resources.workspace()).items() if k != dataset.id}
    chosen = controls.several(
        "Compare with", "models", options, [_MEMBERS], max_selections=MOST_MODELS - 1
    )
    if rule.taxonomic or not chosen:
        with top:
            if chosen:
                st.info("Choose a rule that names classes, and not taxa, to compare models.")
                return
            layout.headline(
                "Choose other models’ scores for the same samples.",
                "They are set side by side under your rule, on this dataset’s labels.",
            )
        navigation.DATA.link("Load another model’s scores")
        return
    others = tuple(resources.open_dataset(key) for key in chosen if key != _MEMBERS)
    scaling, names = in_force.holdout.scaling, tuple(each.name for each in (dataset, *others))
    comparison = resources.comparison_of(dataset, others, _MEMBERS in chosen, scaling, names)
    with top:
        live.answer("models")
    layout.notes(comparison.notices)
    live.slot("models/table")
    live.chart("models/lines", "Misses against average list length, for each model", 24)
    dials = [] if in_force.saved else live.sliders(*rule.parameter_names())

    def frame(values: Values) -> Frame:
        return _frame(comparison, rule_at(rule, values), in_force.keep_top)

    live.show(Part("models", dials, frame, basis=names))
    exhibits().script = scripts.of_models(
        comparison.models, rule, scaling, keep_top=in_force.keep_top
    )
    _differing(in_force, comparison, comparison.under(rule, keep_top=in_force.keep_top))


def _frame(comparison: ModelComparison, rule: Rule, keep_top: bool) -> Frame:
    standings = comparison.under(rule, keep_top=keep_top)
    results = {name: outcome.evaluation for name, outcome in standings.outcomes.items()}
    first = next(iter(results.values()))
    now = {name: (each.mean_size, error_of(each)) for name, each in results.items()}
    longest = max(4, 2 * max(size for size, _ in now.values()))
    chart = model_lines(
        comparison.curves(rule, longest), now, longest, measured=first.error is not None
    )
    basis = (
        f"{basis_note(first.basis, first.n_labelled)} The differences have paired 95% intervals."
    )
    headline = render("headline", sentence=standings.sentence, basis=basis)
    slots = {"headline": headline, "table": table_html(standings.table)}
    return Frame(slots, {"lines": chart.drawing()})


def _differing(in_force: RuleInForce, comparison: ModelComparison, standings: Standings) -> None:
    scores, rows = comparison.models[0].scores, standings.differing
    how = "have other best names" if scores.labels is None else "are missed by some and not all"
    layout.section("Where they differ", f"{counted(len(rows), 'sample')} {how}.")
    picture_of, labels = live.pictures_of(in_force.dataset), scores.label_names
    table = []
    for row in page_of(rows.tolist()):
        sample = render(
            "small_sample", name=scores.ids[row], picture=picture_of(int(comparison.rows[row]))
        )
        cells: dict[str, object] = {"Sample ": sample} | (
            {"Label ": labels[row]} if labels[row] else {}
        )
        for name, outcome in standings.outcomes.items():
            mark = ("✗ " if outcome.sets.missed[row] else "✓ ") * bool(labels[row])
            cells[name] = mark + (some_of(outcome.sets.names(row), _NAMES_SHOWN) or "(empty)")
        table.append(cells)
    if table:
        st.html(table_html(table))
