"""The controls, the headline and a card for each specimen."""

import datetime
from collections.abc import Callable, Sequence
from functools import cache, partial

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
from shortlist.pages.identify import determinations, scope
from shortlist.pages.identify.card_actions import CardActions
from shortlist.pages.identify.frames import AnswerFrames
from shortlist.ui import batches, controls, layout, live
from shortlist.ui.cards.gallery import page_of, show_cards
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.specimen_cards import determination_html
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.rare_species import pick_rare_species
from shortlist.ui.pickers.scaling_picker import pick_scaling, warn_unscaled
from shortlist.ui.pickers.taxonomy_picker import pick_taxonomy
from shortlist.ui.state import resources, view
from shortlist.ui.state.visits import show_person, visit_to
from shortlist.ui.text import plain
from shortlist.ui.views.parts import Frame, Part
from shortlist.workflows.catalogue.new_datasets import store_photos
from shortlist.workflows.fitting.rule_choice import SIZES, lacks
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import KnownPhotos
from shortlist.workflows.identify.suggestions import answered, might_be, records_of
from shortlist.workflows.photos.classifiers import model_title
from shortlist.workflows.photos.scoring import ScoredPhotos
from shortlist.workflows.records.common_names import CommonNames
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.wording.formatting import counted

_FILTERS = {"": "All"} | {verdict.name.lower(): verdict.title for verdict in Verdict}
_FILTERS["open"] = "Not yet determined"


def show(survey: StoredSurvey, model: str, batch: ScoredPhotos, photos: Scores) -> None:
    workspace, known_photos = resources.workspace(), resources.known_photos(model)
    title, by_digest = model_title(workspace, model), {each.digest: each for each in survey.photos}
    rows = [by_digest[photo.digest] for photo in batch.photos]
    top = st.container(key="identify-headline")
    control_column, card_column = st.container(key="identify-answers").columns([1, 3])
    with control_column.container(border=True):
        show_person(visit_to(survey))
        slider_area = st.container(gap="xsmall")
        options = st.expander("Rule and options")
        survey, match = scope.pick_specimens(survey, photos), scope.pick_checklist(photos.classes)
        specimens = [survey.specimen_of.get(photo.digest, "") for photo in batch.photos]
        plants_only = scope.keep_to_plants(photos.classes)
        with options:
            rule_area = st.container()
            keep_top = controls.keep_top_switch()
            scaling = pick_scaling(
                known_photos.calibration, "a model calibrated with labelled photos"
            )
            taxonomy = pick_taxonomy(photos.classes)
        identification_for = _identifications(
            batch,
            known_photos,
            specimens,
            match.step if match else None,
            scaling,
            taxonomy,
            plants_only,
        )
        identification = identification_for(RULES.get(view.get("rule"), TopK))
        with rule_area:
            chosen = rule_picker.pick_rule(
                partial(
                    lacks,
                    n_photos=len(photos),
                    calibration=identification.calibration,
                    taxonomy=taxonomy,
                ),
                everyday=True,
            )
        with slider_area:
            idle = _rule_sliders(chosen, identification)
            cost = controls.slider("cost")
            live.slot("answers/cost")
            wariness = _wariness(identification)
        rule = rule_picker.at_current_settings(
            chosen, identification.n_outcomes, identification.taxonomy
        )
        with slider_area if identification.shift else options:
            batches.adapt_switch(rule, identification.why_not_adapt)

    common = CommonNames.known_in(survey.store, view.get("checklist"))
    records = records_of(identification, rows, survey.facts, common)
    refused = {at: record.refused for at, record in enumerate(records) if record.refused}
    answers = Answers(identification, rule, cost, wariness, keep_top, refused)
    actions = CardActions(survey, answers, records, title, common)
    with top:
        live.answer("answers")
        if identification.scaling_error:
            warn_unscaled(identification.scaling_error)
        for sentence in words.missing_checks(identification):
            st.caption(f":material/info: {plain(sentence)}")
        if match is not None:
            layout.warn_of("On the checklist, but unknown to the model", match.unmatched)
        if identification.is_unlike_calibration:
            why_not = identification.why_not_adapt
            batches.warn_of_shift(identification.shift, rule, why_not, words.RECALIBRATE)
        layout.notes(words.adapted_notes(identification))
        live.slot("answers/notes")
    with card_column:
        with st.container(key="identify-search"):
            _counts(answers)
            shown = _search(answers, records, common)
        in_view = page_of(shown)
        show_cards(
            render("slot", name=f"answers/{at}", kind="sl-place") + actions.specimen_html(at)
            for at in in_view
        )
        frames = AnswerFrames(
            answers,
            live.sliders(*rule.parameter_names(), *idle, "cost", "wariness"),
            idle,
            identification_for,
            in_view,
            actions.photo_buttons(in_view),
            live.addresses(),
            common,
        )
        # Apart from the cards, so that naming a photo leaves their frames as they are.
        classes = identification.unrestricted.classes
        named = Frame({str(at): determination_html(records[at], classes) for at in in_view})
        live.show(frames.part(), Part("named", [], lambda _: named))

        with st.expander("How this is computed"):
            st.write(plain(words.basis(answers, title)))

    def latest() -> list[Record]:
        """Made on a click, when another tab may have determined more."""
        now = records_of(identification, rows, survey.store.log.facts(survey.id, by_digest), common)
        return [answered(now, answers, specimen, title) for specimen in shown]

    with control_column.popover("Export", icon=":material/download:", width="stretch"):
        if shown:
            what = "lists" if len(shown) == len(identification.rows) else f"{len(shown):,} found"
            given = (name for record in records for name in record.given_names)
            pick_rare_species(survey.store, [*given, *identification.best_names])
            determinations.downloads(survey.store, latest, what, "shortlist-sets")
        if st.button("Keep as a dataset", help="Stores the scores and small copies of the photos."):
            kept = store_photos(workspace, f"Photos of {datetime.date.today()}", batch, model)
            st.success(plain(f"Kept as “{workspace.name_of('dataset', kept)}”."))


def _identifications(
    batch: ScoredPhotos,
    known_photos: KnownPhotos,
    specimens: list[str],
    checklist: Regrouping | None,
    scaling: str | None,
    taxonomy: Taxonomy | None,
    plants_only: bool,
) -> Callable[[type[Rule]], Identification]:
    """For any rule. One that needs labels keeps some photos apart from the scaling."""
    first = batch, known_photos, specimens, checklist, scaling, taxonomy
    last = batches.wants_to_adapt(), plants_only
    if st.session_state.get("identification", (None,))[0] != (first, last):
        made = cache(lambda apart: Identification(*first, apart, *last))
        st.session_state["identification"] = (first, last), made
    made = st.session_state["identification"][1]
    return lambda rule: made(rule.needs == "labels" or not scaling)


def _rule_sliders(rule: type[Rule], identification: Identification) -> dict[str, Rule]:
    """K and ε, always both. Gives the rule that moving one that is not in use would choose."""
    names, idle = rule.parameter_names(), {}
    sizes = [name for name in names if name in (*SIZES, "nodes")]
    others = [name for name in names if name not in sizes]
    stand_ins: list[tuple[list[str], type[Rule]]] = [(sizes, TopK), (others, PointwiseError)]
    for in_use, stand_in in stand_ins:
        for name in in_use or stand_in.parameter_names():
            rule_picker.rule_control(rule if in_use else stand_in, name, identification.n_outcomes)
            if not in_use:
                st.caption("Not in use. Move it to use it.")
                idle[name] = rule_picker.at_current_settings(stand_in, identification.n_outcomes)
            elif name == "mean_error" and rule.family == "guarantee":
                kind = (
                    "Approximately guaranteed"
                    if identification.known_photos.approximate or identification.adapter
                    else "Guaranteed"
                )
                like = (
                    "this batch"
                    if identification.adapter
                    else "photos like the model’s test photos"
                )
                st.caption(f"{kind} on average, for {like}.")
            elif name == "error":
                st.caption("The model’s own estimate, not a guarantee.")
    return idle


def _wariness(identification: Identification) -> float:
    """Only a link sets it, and its slider is then in view."""
    is_in_use = identification.familiarity is not None and view.get("wariness")
    return controls.slider("wariness") if is_in_use else 0.0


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


def _search(answers: Answers, records: Sequence[Record], common: CommonNames) -> list[int]:
    shown = list(range(len(answers.sets)))
    if len(shown) < 2:
        return shown
    given = (name for record in records for name in record.given_names)
    names = sorted({*answers.identification.specimens.classes, *given}, key=str.casefold)
    by_name, by_verdict = st.columns([2, 1])
    options = {"": "Any species"} | {name: common.beside(name) for name in names if name}
    name = controls.choice(by_name.selectbox, "Every specimen that might be", "species", options)
    groups = {f"group-{group}": title for group, title in words.group_titles(answers).items()}
    filters = _FILTERS | ({"groups": "Look-alikes, by group"} if groups else {}) | groups
    wanted = controls.choice(by_verdict.selectbox, "Show", "verdict", filters)
    if name:
        shown = might_be(answers, name, records)
    if wanted == "open":
        shown = [specimen for specimen in shown if not records[specimen].determination]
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
