"""The model beside people's votes, and beside another model."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import streamlit as st

from shortlist.charts.datasets.audit import confidence_against_votes
from shortlist.core import InputError
from shortlist.data.dataset import Dataset
from shortlist.data.scores.score_files import ReadOptions, read_source
from shortlist.data.source import Source
from shortlist.pages.audit.deciding import review_card
from shortlist.ui import controls, layout
from shortlist.ui.cards.gallery import grid
from shortlist.ui.state import resources, view
from shortlist.ui.text import plain
from shortlist.workflows.audit import comparisons, findings
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.catalogue.datasets import dataset_names

_Pair = TypeVar("_Pair", Votes, TwoModels)


def _chosen(audit: Audit, setting: str) -> str:
    """The one in the link, or else the one that was last chosen for this dataset."""
    workspace = resources.workspace()
    last = workspace.review_of(audit.dataset.id).compared_with().get(setting, "")
    return view.get(setting) or (last if last in dataset_names(workspace) else "")


def _choose(audit: Audit, setting: str, other: str) -> None:
    view.update({setting: other})
    review = resources.workspace().review_of(audit.dataset.id)
    if review.compared_with().get(setting, "") != other:
        with suppress(InputError):  # A workspace that cannot be written to can still be read.
            review.compare_with(setting, other)


def _pair(audit: Audit, setting: str, kind: type[_Pair]) -> _Pair | None:
    if not (other := _chosen(audit, setting)):
        return None
    pair = resources.paired(kind, audit, resources.open_dataset(other))
    _choose(audit, setting, other)  # It may have come in a link.
    return pair


def votes_for(audit: Audit) -> Votes | None:
    with suppress(InputError):  # Its tab says why.
        return _pair(audit, "votes", Votes)
    return None


def other_for(audit: Audit) -> TwoModels | None:
    with suppress(InputError):
        return _pair(audit, "against", TwoModels)
    return None


def _pick(audit: Audit, setting: str, kind: type[_Pair], label: str) -> None:
    """Among the stored datasets, or from a file, which becomes one."""
    workspace = resources.workspace()
    names = {key: name for key, name in dataset_names(workspace).items() if key != audit.dataset.id}
    stored, from_file = st.columns(2, gap="large")
    chosen, choose = _chosen(audit, setting), partial(_choose, audit, setting)
    options = {"": "None"} | names
    controls.choice(stored.selectbox, label, setting, options, value=chosen, on_input=choose)
    file = from_file.file_uploader(
        "Or a file with a row per sample and a column per class", key=f"{setting}_file"
    )
    if file is not None and st.session_state.get(f"{setting} taken") != file.file_id:
        scores = read_source(
            Source(file.name, file.getvalue()), ReadOptions(within=resources.score_limits())
        )
        name = Path(file.name).stem
        kind(
            audit, Dataset("", name, "", scores)
        )  # So that a file that does not fit is not stored.
        choose(workspace.add_dataset(name, scores, f"Read from {file.name}."))
        st.session_state[f"{setting} taken"] = file.file_id
        st.rerun()


def show_people(dossier: Dossier) -> None:
    audit, top = dossier.audit, st.container()
    _pick(audit, "votes", Votes, "People’s votes")
    if (votes := _pair(audit, "votes", Votes)) is None:
        with top:
            layout.headline(
                "Votes from several people would show how much of the ambiguity is real.",
                "Give the count of votes for each sample and class, in this dataset’s order or "
                "by id.",
            )
        return
    with top:
        layout.headline(comparisons.people(votes), comparisons.people_basis(votes))
        layout.notes(votes.people.scores.notices)
    table, chart = st.columns(2, gap="large")
    with table:
        layout.table(
            comparisons.side_by_side(
                {"The model": audit, "People": votes.people}, dossier.false_alarms
            )
        )
        st.caption(
            plain(findings.classes(votes.people).replace("The classes", "For people, the classes"))
        )
    layout.chart(
        confidence_against_votes(votes.by_confidence),
        place=chart,
        alt="People’s votes against the model’s confidence",
    )
    layout.section(
        "Each rule against the votes",
        "A list’s true error is the share of the votes that it leaves out. Rules are fitted on one "
        "half of the samples, and measured on the other.",
    )
    layout.table(comparisons.true_errors_table(votes))


def show_models(dossier: Dossier) -> None:
    audit, top = dossier.audit, st.container()
    _pick(audit, "against", TwoModels, "The other model’s scores")
    if (pair := _pair(audit, "against", TwoModels)) is None:
        with top:
            layout.headline(
                "A second model would show which findings belong to the data, and which to the "
                "model.",
                "Give its scores for the same samples. It may know more classes, or fewer.",
            )
        return
    with top:
        layout.headline(comparisons.two_models(pair), comparisons.two_models_basis(pair))
        layout.notes(pair.second.scores.notices)
        if pair.second.looks_trained_on:
            st.warning(plain(f"{pair.second.dataset.name}: {findings.TRAINED_ON}"))
    layout.table(comparisons.side_by_side(comparisons.titles_of(pair), dossier.false_alarms))
    grid(
        pair.doubted_by_both,
        lambda row: review_card(dossier, row, "Both models doubt it", "two models", marked=True),
    )
