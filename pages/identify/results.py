"""The controls, the headline and a card for each specimen."""

import datetime
from collections.abc import Mapping
from functools import partial

import streamlit as st

from shortlist.core import (
    RULES,
    InputError,
    PointwiseError,
    Regrouping,
    Rule,
    Scores,
    Taxonomy,
    TopK,
)
from shortlist.core.rejection.verdicts import Verdict
from shortlist.pages.identify import determinations, person, scope
from shortlist.pages.identify.card_actions import CardActions
from shortlist.ui import batches, controls, layout
from shortlist.ui.cards.gallery import grid
from shortlist.ui.cards.specimen_cards import specimen_html
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.scaling_picker import pick_scaling, warn_unscaled
from shortlist.ui.pickers.taxonomy_picker import pick_taxonomy
from shortlist.ui.state import resources, view
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.new_datasets import store_photos
from shortlist.workflows.catalogue.new_models import model_title
from shortlist.workflows.fitting.rule_choice import SIZES, lacks
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.common_names import CommonNames
from shortlist.workflows.identify.darwin_core import Row
from shortlist.workflows.identify.determining import Said, determinations_of
from shortlist.workflows.identify.identification import Answers, Identification
from shortlist.workflows.identify.known_photos import KnownPhotos
from shortlist.workflows.identify.specimen_records import might_be, specimen_rows
from shortlist.workflows.photos.scoring import ScoredPhotos
from shortlist.workflows.wording.batches import shift_warning
from shortlist.workflows.wording.formatting import counted

_FILTERS = {"": "All"} | {v.name.lower(): title for v, title in words.TITLES.items()}
_FILTERS["open"] = "Not yet determined"


def show(model: str, batch: ScoredPhotos, photos: Scores) -> None:
    workspace, known_photos = resources.workspace(), resources.known_photos(model)
    title = model_title(workspace, model)
    top = st.container(key="identify-headline")
    control_column, card_column = st.container(key="identify-answers").columns([1, 3])
    with control_column.container(border=True):
        person.show()
        slider_area = st.container(gap="xsmall")
        options = st.expander("Rule and options")
        specimens, match = scope.pick_specimens(photos), scope.pick_checklist(photos.classes)
        plants_only = scope.keep_to_plants(photos.classes)
        with options:
            rule_area = st.container()
            keep_top = controls.keep_top_switch()
            scaling = pick_scaling(
                known_photos.calibration, "a model calibrated with labelled photos"
            )
            taxonomy = pick_taxonomy(photos.classes)
        apart = RULES.get(view.get("rule"), TopK).needs == "labels"
        identification = _identification(
            batch,
            known_photos,
            specimens,
            match.step if match else None,
            scaling,
            taxonomy,
            apart,
            plants_only,
        )
        with rule_area:
            chosen = rule_picker.pick_rule(
                partial(
                    lacks,
                    n_photos=len(photos),
                    calibration=identification.calibration,
                    taxonomy=taxonomy,
                )
            )
        with slider_area:
            cost = _sliders(chosen, identification)
            wariness = _wariness(identification, cost)
        with slider_area if identification.shift else options:
            batches.adapt_switch(identification.why_not_adapt)

    rule = rule_picker.at_current_settings(
        chosen, identification.photos.n_classes, identification.taxonomy
    )
    answers, saved = (
        identification.answer(rule, cost, wariness, keep_top=keep_top),
        determinations.load(workspace),
    )
    common = CommonNames.on_checklist(workspace, view.get("checklist"))
    determined, actions = (
        determinations_of(identification, saved),
        CardActions(identification, title, saved, common),
    )
    with top:
        layout.headline(words.tally(answers), words.basis(answers, title))
        if identification.scaling_error:
            warn_unscaled(identification.scaling_error)
        for sentence in words.missing_checks(identification):
            st.caption(f":material/info: {plain(sentence)}")
        if match is not None:
            layout.warn_of("On the checklist, but unknown to the model", match.unmatched)
        if identification.is_unlike_calibration:
            remedy = batches.remedy(identification.why_not_adapt, words.RECALIBRATE)
            layout.warnings(shift_warning(identification.shift, remedy))
        layout.notes([*words.adapted_notes(identification), *answers.sets.notes])
    with card_column:
        with st.container(key="identify-search"):
            _counts(answers)
            shown = _search(answers, determined, common)
        grid(
            shown,
            lambda specimen: (
                specimen_html(
                    answers, specimen, determined.get(specimen), actions.photo_html, common
                )
                + actions.specimen_html(specimen, determined.get(specimen))
            ),
        )

    def rows() -> list[Row]:
        """Made on a click, when another tab may have determined more."""
        latest = determinations_of(identification, determinations.load(workspace))
        return specimen_rows(answers, shown, latest, title)

    with control_column.popover("Export", icon=":material/download:", width="stretch"):
        if shown:
            what = "lists" if len(shown) == len(identification.rows) else f"{len(shown):,} found"
            determinations.downloads(rows, what, "shortlist-sets")
        if st.button("Keep as a dataset", help="Stores the scores and small copies of the photos."):
            kept = store_photos(workspace, f"Photos of {datetime.date.today()}", batch, model)
            st.success(plain(f"Kept as “{workspace.name_of('dataset', kept)}”."))


def _identification(
    batch: ScoredPhotos,
    known_photos: KnownPhotos,
    specimens: list[str],
    checklist: Regrouping | None,
    scaling: str | None,
    taxonomy: Taxonomy | None,
    apart: bool,
    plants_only: bool,
) -> Identification:
    apart, adapt = apart or not scaling, batches.wants_to_adapt()
    given = (
        batch,
        known_photos,
        specimens,
        checklist,
        scaling,
        taxonomy,
        apart,
        adapt,
        plants_only,
    )
    if st.session_state.get("identification", (None,))[0] != given:
        st.session_state["identification"] = given, Identification(*given)
    identification: Identification = st.session_state["identification"][1]
    return identification


def _sliders(rule: type[Rule], identification: Identification) -> float:
    """K, ε and the rejection cost, always all three. Moving K or ε chooses a rule that uses it."""
    names = rule.parameter_names()
    sizes = [name for name in names if name in (*SIZES, "nodes")]
    others = [name for name in names if name not in sizes]
    stand_ins: list[tuple[list[str], type[Rule]]] = [(sizes, TopK), (others, PointwiseError)]
    for in_use, stand_in in stand_ins:
        for name in in_use or stand_in.parameter_names():
            rule_picker.rule_control(
                rule if in_use else stand_in, name, identification.photos.n_classes
            )
            if not in_use:
                st.caption("Not in use. Move it to use it.")
            elif name == "mean_error" and rule.family == "guarantee":
                kind = (
                    "Approximately guaranteed"
                    if identification.known_photos.approximate or identification.adapter
                    else "Guaranteed"
                )
                like = (
                    "this batch" if identification.adapter else "photos like the calibration photos"
                )
                st.caption(f"{kind} on average, for {like}.")
            elif name == "error":
                st.caption("The model’s own estimate, not a guarantee.")
    cost = controls.slider("cost")
    st.caption(f"Rejects a photo if its best name is under {(1 - cost) * 100:.6g}%.")
    return cost


def _wariness(identification: Identification, cost: float) -> float:
    if identification.familiarity is None:
        return view.parameter("wariness")
    wariness = controls.slider("wariness")
    st.caption(words.wariness_effect(identification, cost, wariness))
    return wariness


def _counts(answers: Answers) -> None:
    if len(answers.sets) < 2:
        return
    panel = st.expander("How many of each species?", key="counts", on_change="rerun")
    if not panel.open:
        return
    with panel:
        try:
            batches.show_counts(answers.counts)
        except InputError as error:
            st.info(plain(str(error)))
        else:
            if left_out := int((answers.verdicts == Verdict.UNFAMILIAR).sum()):
                st.caption(f"This leaves out {counted(left_out, 'unfamiliar specimen')}.")


def _search(answers: Answers, determined: Mapping[int, Said], common: CommonNames) -> list[int]:
    shown = list(range(len(answers.sets)))
    if len(shown) < 2:
        return shown
    given = (name for said in determined.values() for name in said.names)
    names = sorted({*answers.identification.specimens.classes, *given}, key=str.casefold)
    by_name, by_verdict = st.columns([2, 1])
    options = {"": "Any species"} | {name: common.beside(name) for name in names if name}
    name = controls.choice(by_name.selectbox, "Every specimen that might be", "species", options)
    groups = {f"group-{group}": title for group, title in words.group_titles(answers).items()}
    filters = _FILTERS | ({"groups": "Look-alikes, by group"} if groups else {}) | groups
    wanted = controls.choice(by_verdict.selectbox, "Show", "verdict", filters)
    if name:
        shown = might_be(answers, name, determined)
    if wanted == "open":
        settled = {specimen for specimen, said in determined.items() if said.agreed}
        shown = [specimen for specimen in shown if specimen not in settled]
    elif wanted == "groups":
        shown = sorted(filter(answers.groups.item, shown), key=answers.groups.item)
    elif wanted in groups:
        shown = [specimen for specimen in shown if f"group-{answers.groups[specimen]}" == wanted]
    elif wanted:
        shown = [
            specimen for specimen in shown if answers.verdicts[specimen] == Verdict[wanted.upper()]
        ]
    if name or wanted:
        wider = " Longer lists find more." * bool(name)
        st.caption(f"{len(shown):,} of {counted(len(answers.sets), 'specimen')}.{wider}")
    return shown
