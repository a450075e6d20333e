"""Error against size for every rule, and a table with all of them matched on one."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from shortlist.charts.lists.rules import trade_offs
from shortlist.core import Evaluation, Rule, Utility
from shortlist.core.studies.compare import (
    USUAL_RULES,
    Entry,
    error_of,
    matched,
    settings_of,
    trade_off_curves,
    undialled,
)
from shortlist.pages.compare import rare_classes
from shortlist.ui import controls, live, navigation, waiting
from shortlist.ui.cards.rendering import render, table_html
from shortlist.ui.pickers.rule_in_force import RuleInForce
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.views.parts import Frame, Part, Values
from shortlist.workflows.studies import scripts
from shortlist.workflows.studies.rare_classes import bands_note
from shortlist.workflows.wording.formatting import with_interval
from shortlist.workflows.wording.sentences import basis_note, by_band, comparison_sentence


def show(in_force: RuleInForce, rules: tuple[Rule, ...]) -> None:
    holdout, rule = in_force.holdout, in_force.rule
    top = st.container()
    way_column, slider_column = st.columns([1, 2], gap="large")
    with way_column:
        ways = {"mean_size": "List length", "mean_error": "Misses"}
        on = controls.segments("Match them on", "match", ways)
    with slider_column:
        target = controls.slider(f"match_{on}", most_names=holdout.scores.n_classes)

    titles = {each.name: each.title for each in rules}
    usual = dict.fromkeys([*USUAL_RULES, rule.name])
    chosen = controls.several("Rules", "rules", titles, list(usual)) or list(usual)
    rules = tuple(each for each in rules if each.name in chosen)
    utility = rule if isinstance(rule, Utility) else Utility()
    rules = tuple(map(undialled, rules))
    entries_of = partial(matched, holdout, on=on, utility=utility)
    # After a slider's move, a table of some rules would only push the last chart out of sight.
    is_new = st.session_state.get("rules matched on") != id(holdout)
    so_far = (lambda done: st.html(_table(entries_of(done, target=target)))) if is_new else None
    entries = entries_of(waiting.watched(rules, "Matching the rules", so_far), target=target)
    first = entries[0].result
    exhibits().script = scripts.of_rules(in_force.dataset, holdout, [it.rule for it in entries])
    st.session_state["rules matched on"] = id(holdout)
    measured = first.error is not None
    with top:
        live.answer("rules")
        if not measured:
            st.caption("Rules that need labels are left out. Add a label column to see them.")
        if rule.taxonomic:
            navigation.TAXONOMY.link("Your rule names taxa, so it is compared on the Taxonomy page")
        rare_classes.advise(in_force, rule)

    def longest_for(best: Evaluation) -> float:
        return min(holdout.scores.n_classes, max(4, 2 * best.mean_size))

    def frame(values: Values) -> Frame:
        entries = entries_of(rules, target=(at := float(values[control.name])))
        best = entries[0].result
        lines = trade_off_curves(holdout, rules, longest := longest_for(best))
        chart = trade_offs(lines, rule.name, on=on, target=at, longest=longest, title=_misses(best))
        sentence, basis = (
            comparison_sentence(entries, on, at),
            basis_note(best.basis, best.n_labelled),
        )
        headline = render("headline", sentence=sentence, basis=basis)
        return Frame({"headline": headline, "table": _table(entries)}, {"lines": chart.drawing()})

    trade_off_curves(holdout, waiting.watched(rules, "Drawing their lines"), longest_for(first))
    control = controls.control_of(f"match_{on}", most_names=holdout.scores.n_classes)
    alt = "Misses against average list length, with a line for each rule"
    live.chart("rules/lines", alt, 35, picks=control.name, axis="x" if on == "mean_size" else "y")
    live.show(Part("rules", [control], frame))
    st.caption(
        "Lower and further left is better. Average-K, LAC, threshold and average error lie on one "
        "curve, and differ only in what you ask for."
    )
    live.slot("rules/table")
    if measured:
        st.caption(
            f"The misses are also given for each third of the classes. {bands_note(holdout)}"
        )
    with st.expander("How this is computed"):
        st.write(
            "Each rule is fitted on one half of the samples and measured on the other. Its main "
            "setting is turned until it just meets the target on that other half; its other "
            "settings are the usual ones, or yours for your own rule. Lists may be empty here, "
            "since keeping the best name would bend the curves. Rules whose intervals overlap "
            "widely cannot be told apart on this data. "
            f"The reward is that of the best trade-off rule: {settings_of(utility)}."
        )


def _misses(result: Evaluation) -> str:
    return "Expected misses" if result.error is None else "Misses"


def _table(entries: list[Entry]) -> Markup:
    measured = entries[0].result.error is not None
    reward = "Reward" if measured else "Expected reward"
    return table_html(
        {
            "Rule": entry.rule.title + " (cannot reach it)" * (not entry.reaches_target),
            "Set to": settings_of(entry.rule),
            "Names per list": f"{entry.result.mean_size:.2f}",
            _misses(entry.result) + " (95% interval)" * measured: with_interval(
                error_of(entry.result), entry.result.error_interval
            ),
            **({"Common / middling / rare": by_band(entry.by_frequency)} if measured else {}),
            "Empty lists": with_interval(entry.result.empty_rate, entry.result.empty_rate_interval),
            reward: f"{entry.utility.measured or 0 if measured else entry.utility.expected:.3f}",
        }
        for entry in entries
    )
