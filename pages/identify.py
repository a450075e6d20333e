"""Photos in, a card with candidate names out."""

from functools import partial

import numpy as np
import streamlit as st

from shortlist.core import PointwiseError, Reject, Rule, Scores, TopK
from shortlist.ui import controls, layout, photo_tray, resources, rule_picker
from shortlist.ui.gallery import download_sets, gallery
from shortlist.ui.model_picker import pick_model
from shortlist.ui.text import plain
from shortlist.workflows.identify import Batch, identify, lacks
from shortlist.workflows.wording import counted, percent


def sliders(rule: type[Rule], n_classes: int) -> float:
    """K, ε and the rejection cost, always all three. Moving K or ε chooses a rule that uses it."""
    names = rule.parameter_names()
    sizes = [(rule, name) for name in names if name in ("k", "mean_size")] or [(TopK, "k")]
    errors = [(rule, name) for name in names if name not in ("k", "mean_size")]
    size_column, error_column, cost_column = st.columns(3, gap="medium")
    for column, owned in (
        (size_column, sizes),
        (error_column, errors or [(PointwiseError, "error")]),
    ):
        with column:
            for owner, name in owned:
                rule_picker.rule_slider(owner, name, n_classes)
            if owned[0][0] is not rule:
                st.caption(f"Not in use. Move it to switch to {owned[0][0].title.lower()}.")
            elif "error" in dict.fromkeys(name for _, name in owned):
                st.caption("The model’s own estimate, not a guarantee.")
    with cost_column:
        cost = controls.slider("cost")
        st.caption(f"Rejects a photo if its best name is under {(1 - cost) * 100:.6g}%.")
    return cost


def results(model: str, batch: Batch, scores: Scores) -> None:
    calibration_id = resources.workspace().calibration_of(model)
    calibration = resources.open_dataset(calibration_id).scores if calibration_id else None
    top = st.container()
    with st.container(border=True):
        slider_row = st.container()
        with st.expander("Rule and options"):
            chosen = rule_picker.pick_rule(
                partial(lacks, n_photos=len(scores), calibration=calibration), horizontal=True
            )
            keep_top = controls.keep_top_switch()
        with slider_row:
            cost = sliders(chosen, scores.n_classes)

    rule = rule_picker.at_current_settings(chosen)
    sets = identify(scores, rule, calibration, keep_top=keep_top)
    rejected = Reject(cost=cost).fit().predict(scores)
    with top:
        basis = "Percentages are the model’s own estimates, and hold only for things that it knows."
        if calibration is not None and rule.needs != "nothing":
            basis += f" The cut was set on its {counted(len(calibration), 'calibration photo')}."
        elif rule.needs != "nothing":
            basis += " The cut was set on these photos, so adding more can move it."
        layout.headline(
            f"{counted(len(scores), 'photo')}, {int(rejected.sum()):,} rejected. {rule.title} "
            f"lists {counted(float(sets.sizes.mean()), 'name')} per photo, which the model expects "
            f"to hold the right one {percent(float(sets.mass.mean()))} of the time.",
            f"{basis} Scored on the {batch.device} by {model}.",
        )
    for note in sets.notes:
        st.info(plain(note))
    gallery(sets, np.arange(len(scores)), rejected, dict(enumerate(batch.pictures)), large=True)
    download_sets(sets, rejected)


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
