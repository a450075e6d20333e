"""Whether the probabilities can be believed, and what that changes for each rule."""

import streamlit as st

from shortlist.charts.confidence.reliability import reliability_diagram
from shortlist.charts.lists.rules import effect
from shortlist.core import InputError, Rule
from shortlist.core.studies.calibrate import before_and_after
from shortlist.core.studies.compare import settings_of
from shortlist.core.studies.holdout import Holdout
from shortlist.ui import controls, layout, waiting
from shortlist.ui.pickers.rule_in_force import RuleInForce
from shortlist.ui.state import view
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain
from shortlist.workflows.studies import scripts, sensitivity
from shortlist.workflows.wording.formatting import counted, percent
from shortlist.workflows.wording.sentences import calibration_sentence, correction_note

_MOST_ENTRIES_TO_FOLLOW = 2_000_000


def show(in_force: RuleInForce, rules: tuple[Rule, ...]) -> None:
    holdout, rule = in_force.holdout, in_force.rule
    if holdout.scores.labels is None:
        st.info("Calibration is checked against labels. Add a label column to the score file.")
        return
    if holdout.scores.cut_short:
        st.info("Scaling needs every class’s probability, and these candidate lists are cut short.")
        return
    try:
        _reliability(holdout)
        exhibits().script = scripts.of_calibration(in_force.dataset, holdout)
    except InputError as error:
        st.info(plain(str(error)))

    layout.section(
        "What changes each rule’s lists",
        "Each rule is fitted again at each point. The higher the temperature, the less sure the "
        "model.",
    )
    causes = {"temperature": "Temperature", "members": "Ensemble size"}
    cause = controls.segments("Effect of", "effect", causes)
    if cause == "members" and holdout.scores.unscaled.n_members < 2:
        st.info("This needs an ensemble. Combine two or more models on the Data and models page.")
        return
    if len(holdout.scores) * holdout.scores.n_classes > _MOST_ENTRIES_TO_FOLLOW:
        rules = _as_last_asked_for(
            rules, f"effect of {cause} on {view.get('dataset')} {holdout.scaling}"
        )
    if cause == "members":
        sizes = waiting.watched(sensitivity.ensemble_sizes(holdout), "Trying each size")
        table = sensitivity.ensemble_effect(holdout, rules, sizes)
    else:
        temperatures = waiting.watched(sensitivity.TEMPERATURES, "Trying each temperature")
        table = sensitivity.temperature_effect(holdout, rules, temperatures)
    for column, figure in zip(st.columns(2, gap="large"), ("error", "size"), strict=True):
        layout.chart(
            effect(table, figure, rule.name, of=cause),
            place=column,
            alt=f"Each rule’s {figure} against the {causes[cause].lower()}",
        )
    with st.expander("Each rule’s settings"):
        layout.table({"Rule": each.title, "Set to": settings_of(each)} for each in rules)


def _as_last_asked_for(rules: tuple[Rule, ...], key: str) -> tuple[Rule, ...]:
    """Scaling a large matrix at every temperature takes too long to follow a slider."""
    shown: tuple[Rule, ...] = st.session_state.setdefault(key, rules)
    with st.container():
        if shown != rules:
            st.info("These charts are for your earlier settings, since this dataset is large.")
            st.button("Update the charts", on_click=st.session_state.pop, args=(key,))
    return shown


def _reliability(holdout: Holdout) -> None:
    check = before_and_after(holdout)
    rows = "that did not fit the scaling" if check.held_out else "of which some fitted the scaling"
    layout.headline(
        calibration_sentence(check),
        f"{correction_note(check)} Measured on "
        f"{counted(check.after.n_labelled, 'labelled sample')} {rows}.",
    )
    layout.notes(check.scaling.notes)
    results = {"As given": check.before, f"After {check.scaling.method} scaling": check.after}
    chart_column, table_column = st.columns(2, gap="large")
    layout.chart(
        reliability_diagram(results),
        place=chart_column,
        alt="How often the best name is right, against its probability",
    )
    with table_column:
        layout.table(
            {
                "Probabilities": name,
                "Gap (ECE)": percent(result.ece),
                "Log loss": f"{result.log_loss:.3f}",
                "Brier score": f"{result.brier:.3f}",
            }
            for name, result in results.items()
        )
        st.caption(
            "Lower is better for all three. On the dashed line, a name given 80% is right 80% of "
            "the time. Under it, the model is too sure of itself; over it, too modest."
        )
        if check.after.log_loss > 0.98 * check.before.log_loss:
            st.write("This scaling brings little or nothing here.")
        elif holdout.scaling is None:
            changes = {"scaling": "temperature", "saved_rule": None}
            st.button("Use temperature scaling", on_click=view.update, args=(changes,))
