"""What Shortlist is, the current dataset's headline, and a way in for each kind of user."""

import numpy as np
import streamlit as st

from shortlist.core import AverageK, Reject, adaptive_gain
from shortlist.ui import layout, navigation, presenting
from shortlist.ui.cards.gallery import gallery
from shortlist.ui.state import resources, view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.runtime import preloading
from shortlist.workflows.wording.sentences import gain_basis, gain_sentence

st.title("Shortlist", anchor=False)
st.write(
    "When a classifier cannot tell which name is right, it should say which names might be. "
    "Shortlist turns its scores into one answer, a short list or “I don’t know”, and shows what "
    "each choice costs."
)

dataset = resources.current_dataset()
scores = dataset.scores
k = int(min(view.parameter("k"), scores.n_classes - 1))
gain = adaptive_gain(scores, k)
layout.headline(
    gain_sentence(gain, exact=dataset.exact),
    f"{dataset.name}. {gain_basis(gain, int(scores.labelled.sum()), exact=dataset.exact)}",
)

botanist, teacher, auditor = st.columns(3, border=True)
with botanist:
    st.markdown("**I have photos to name**")
    st.write("Get a short list of species for each photo, and a spreadsheet to take away.")
    navigation.IDENTIFY.link("Identify photos")
    navigation.SURVEYS.link("Record a day’s survey")
    navigation.DATA.link("Train on my own flora", tab="plants")
with teacher:
    st.markdown("**I am teaching uncertainty**")
    st.write("Show why lists that vary in length miss less. A link brings back your exact view.")
    navigation.LEARN.link("Open the lessons")
    navigation.GAIN.link("See the adaptive gain")
with auditor:
    st.markdown("**I am checking a dataset**")
    st.write("Tell ambiguous samples from mislabelled ones, and see which classes to merge.")
    navigation.AUDIT.link("Audit a dataset")
    navigation.DATA.link("Load my data")

sets = AverageK(k).fit(scores).predict(scores).keep_top()
by_length = np.lexsort((-scores.ordered(1), sets.sizes))
examples = by_length[(np.array([0.1, 0.7, 0.93]) * len(scores)).astype(int)]
st.markdown("**From an easy sample to a hard one**")
rejected = Reject(cost=view.parameter("cost")).fit().predict(scores)
gallery(sets, np.array(list(dict.fromkeys(examples))), rejected, dataset.pictures)
navigation.EXPLORE.link("Explore every sample")
st.caption(plain(dataset.provenance))

if in_classroom():
    with st.sidebar.expander("Join this classroom"):
        presenting.show_join_code()
    # Whoever scans the code arrives here. They are taken to the lesson once, and may come back.
    if not st.session_state.get("taken to the lesson"):
        if presenting.ROOM.slide is not None:
            st.session_state["taken to the lesson"] = True
            navigation.LEARN.go()
        presenting.redraw_when(lambda: presenting.ROOM.slide is not None)
resources.PRECOMPUTER.start(preloading.tasks(), preloading.PAUSE_SECONDS)
