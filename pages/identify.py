"""Photos in, a card with candidate names out."""

import datetime
from functools import partial

import numpy as np
import streamlit as st

from shortlist.core import InputError, PointwiseError, Reject, Rule, Scores, TopK, evaluate
from shortlist.models.hub import short_name
from shortlist.ui import controls, layout, photo_tray, resources, rule_picker
from shortlist.ui.gallery import download_sets, gallery
from shortlist.ui.model_picker import pick_model
from shortlist.ui.scaling_picker import pick_scaling, warn_unscaled
from shortlist.workflows.additions import store_photos
from shortlist.workflows.formatting import counted
from shortlist.workflows.identify import Batch, identify, lacks
from shortlist.workflows.wording import sets_sentence


def sliders(rule: type[Rule], n_classes: int) -> float:
    """K, ε and the rejection cost, always all three. Moving K or ε chooses a rule that uses it."""
    names = rule.parameter_names()
    sizes = [name for name in names if name in controls.SIZES]
    others = [name for name in names if name not in sizes]
    stand_ins: list[tuple[list[str], type[Rule]]] = [(sizes, TopK), (others, PointwiseError)]
    for own, stand_in in stand_ins:
        for name in own or stand_in.parameter_names():
            rule_picker.rule_control(rule if own else stand_in, name, n_classes)
            if not own:
                st.caption("Not in use. Move it to use it.")
            elif name == "mean_error" and rule.family == "guarantee":
                st.caption("Guaranteed on average, for photos like the calibration photos.")
            elif name == "error":
                st.caption("The model’s own estimate, not a guarantee.")
    cost = controls.slider("cost")
    st.caption(f"Rejects a photo if its best name is under {(1 - cost) * 100:.6g}%.")
    return cost


def results(model: str, batch: Batch, scores: Scores) -> None:
    calibration_id = resources.workspace().calibration_of(model)
    calibrated_on = resources.open_dataset(calibration_id) if calibration_id else None
    calibration = calibrated_on.scores if calibrated_on else None
    top = st.container()
    control_column, card_column = st.columns([1, 3])
    with control_column.container(border=True):
        slider_area = st.container(gap="xsmall")
        with st.expander("Rule and options"):
            chosen = rule_picker.pick_rule(
                partial(lacks, n_photos=len(scores), calibration=calibration)
            )
            keep_top = controls.keep_top_switch()
            scaling = pick_scaling(calibration, "a model calibrated with labelled photos")
        with slider_area:
            cost = sliders(chosen, scores.n_classes)

    rule = rule_picker.at_current_settings(chosen)
    if calibrated_on and scaling:
        try:
            calibration = resources.scaled_calibration(
                calibrated_on, scaling, rule.needs == "labels"
            )
        except InputError as error:
            with top:
                warn_unscaled(error)
    sets = identify(scores, rule, calibration, keep_top=keep_top)
    rejected = Reject(cost=cost).fit().predict(sets.scores)
    with top:
        cut = ""
        if calibration is not None and rule.needs != "nothing":
            cut = f", set on the model’s {counted(len(calibration), 'calibration photo')}"
        elif rule.needs != "nothing":
            cut = ", set on these photos, so adding more can change a list"
        layout.headline(
            f"{counted(len(scores), 'photo')}, {int(rejected.sum()):,} rejected. "
            + sets_sentence(evaluate(sets, scores)),
            f"Rule: {rule.title}{cut}. Percentages are the model’s own estimates, and hold only "
            f"for things that it knows. Scored on the {batch.device} by {short_name(model)}.",
        )
        layout.notes(sets.notes)
    with control_column:
        download_sets(sets, rejected)
        if st.button("Keep as a dataset", help="Stores the scores and small copies of the photos."):
            name = f"Photos of {datetime.date.today()}"
            store_photos(resources.workspace(), name, scores, batch.pictures, model, batch.device)
            st.success(f"Kept as “{name}”.")
    with card_column:
        gallery(sets, np.arange(len(scores)), rejected, dict(enumerate(batch.pictures)), large=True)


st.title("Identify", anchor=False)
question, photos = st.columns(2, gap="medium")
with question:
    model = pick_model()
with photos:
    photo_tray.photo_inputs()

tray = photo_tray.tray()
with st.container():
    batch = Batch() if model is None else photo_tray.scored_by(model)
    layout.warn_of("Left out", [*tray.unopened, *batch.unreadable])
    if model is None:
        waiting = f" {counted(len(tray.photos), 'photo')} will be named then." * bool(tray.photos)
        st.info(f"First say what is in the photos, so that the right model looks at them.{waiting}")
    elif not tray.photos:
        st.info("Add a photo to get its list of names. Photos are not sent to any outside service.")
if model is not None and batch.scores is not None:
    results(model, batch, batch.scores)
