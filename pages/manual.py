"""The manual, a topic at a time."""

import streamlit as st

from shortlist.ui import controls, manual

st.title("Manual", anchor=False)
topic = controls.choice(st.selectbox, "Topic", "topic", manual.titles(), width=420)
with st.container(width=860):
    st.markdown(manual.text_of(topic))
