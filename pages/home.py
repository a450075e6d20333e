"""What Shortlist is, the current dataset's headline, and a door for each job."""

import numpy as np
import streamlit as st

from shortlist.core import AverageK, Sets, adaptive_gain
from shortlist.ui import controls, live, navigation, presenting
from shortlist.ui.cards.gallery import gallery
from shortlist.ui.cards.rendering import render
from shortlist.ui.flower import FLOWER_CREDIT, flower_jpeg
from shortlist.ui.state import resources
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.ui.views.lists import Lists, easy_to_hard
from shortlist.ui.views.parts import Frame, Part, Values
from shortlist.workflows.runtime import preloading
from shortlist.workflows.wording.sentences import gain_basis, gain_sentence

_DOORS: tuple[tuple[navigation.Page, str, str, dict[str, str]], ...] = (
    (
        navigation.SURVEYS,
        "Name my photos",
        "Drop them in, and name look-alikes a sheet at a time.",
        {},
    ),
    (
        navigation.DATA,
        "Evaluate my model",
        "Load its scores, and see what each kind of list misses.",
        {"tab": "scores"},
    ),
    (navigation.AUDIT, "Check my dataset", "Find wrong labels, copies, and classes to merge.", {}),
    (
        navigation.LEARN,
        "Teach",
        "Nine lessons for a projector, each with a guess and a slider.",
        {},
    ),
)

top = st.container(horizontal=True, vertical_alignment="center", key="sl-flower")
top.html(render("picture", jpeg=flower_jpeg(256), alt="An orange dahlia"), width=128)
with top.container(gap="xsmall"):
    st.title("Shortlist", anchor=False)
    st.write(
        "When a classifier cannot tell which name is right, it should say which names might be. "
        "Shortlist gives one answer, a short list or “I don’t know”, and shows what each costs."
    )
with st.container(key="sl-doors"):
    for column, (page, job, how, settings) in zip(st.columns(4, border=True), _DOORS, strict=True):
        with column:
            page.link(f"**{job}**", **settings)
            st.write(how)

dataset = resources.current_dataset()
scores = dataset.scores
k = controls.control_of("k", most_names=scores.n_classes - 1)


def answer_at(values: Values) -> Frame:
    gain, exact = adaptive_gain(scores, int(values["k"])), dataset.exact
    basis = f"{dataset.name}. {gain_basis(gain, int(scores.labelled.sum()), exact=exact)}"
    sentence = gain_sentence(gain, exact=exact)
    return Frame({"headline": render("headline", sentence=sentence, basis=basis)})


def curve_at(values: Values) -> Frame:
    from shortlist.charts.lists.gain import error_against_k
    from shortlist.ui.views.gain import errors_of, kinds_of_misses

    top, average = errors_of(scores, next(iter(kinds_of_misses(dataset))))
    chart = error_against_k(top, average, int(values["k"]), title="Misses")
    return Frame(charts={"errors": chart.drawing()})


def sets_at(values: Values) -> Sets:
    return AverageK(int(values["k"])).fit(scores).predict(scores).keep_top()


live.answer("home")
chart_column, card_column = st.columns([1, 2.6], gap="medium")
with chart_column:
    controls.slider("k", most_names=scores.n_classes - 1)
    live.chart("curve/errors", "How often top-K and average-K miss, at each K", 14, picks="k")
    controls.slider("cost")
live.show(Part("home", [k], answer_at))
with card_column:
    lists = Lists(sets_at, [k]).at_cost(scores, controls.control_of("cost"))
    gallery(lists, np.array(easy_to_hard(scores, 3)), dataset)
navigation.EXPLORE.link("Explore every sample")
st.caption(plain(f"{dataset.provenance} The flower: {FLOWER_CREDIT}"))
# Last, so that the answer waits neither for Altair's import nor for the misses at every K.
live.show(Part("curve", [k], curve_at))

if in_classroom():
    with st.sidebar.expander("Join this classroom"):
        presenting.show_join_code()
    # Whoever scans the code arrives here. They are taken to the lesson once, and may come back.
    if not st.session_state.get("taken to the lesson"):
        if presenting.ROOM.slide is not None:
            st.session_state["taken to the lesson"] = True
            navigation.LEARN.go()
        presenting.redraw_when(lambda: presenting.ROOM.slide is not None)
preloading.start()
