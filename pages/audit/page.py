"""How ambiguous a dataset is, which classes to merge, and which labels to check."""

import streamlit as st

from shortlist.pages.audit import (
    agreement,
    ambiguity,
    atlas,
    classes,
    corrected,
    deciding,
    labels,
    merges,
    pictures,
    spot_check,
)
from shortlist.ui import controls, long_work, navigation, waiting
from shortlist.ui.pickers.photo_source import photo_source, table_input
from shortlist.ui.state import resources, view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain
from shortlist.workflows.audit import documents, findings
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.report import report_html
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.runtime.progress import Progress
from shortlist.workflows.studies import scripts
from shortlist.workflows.training import training_jobs
from shortlist.workflows.training.train import Material

STAGES = {
    "Overview": {"ambiguity": ("How ambiguous?", ambiguity.show), "map": ("Map", atlas.show)},
    "Classes": {"classes": ("Which classes?", classes.show), "merges": ("Merges", merges.show)},
    "Labels": {
        "labels": ("Doubtful labels", labels.show),
        "check": ("Spot check", spot_check.show),
        "people": ("People’s votes", agreement.show_people),
        "models": ("Two models", agreement.show_models),
    },
    "Pictures": {
        "copies": ("Copies", pictures.show_copies),
        "odd": ("Odd ones", pictures.show_strays),
    },
    "Take away": {"corrected": ("Take away", corrected.show)},
}
TABS = {name: tab for stage in STAGES.values() for name, tab in stage.items()}


def add_images() -> None:
    source, table = (
        photo_source("audit", "A zip with a folder for each class"),
        table_input("audit"),
    )
    workspace = resources.workspace()

    def score(progress: Progress) -> Report:
        name, photos = source or ("", list)
        return training_jobs.add_labelled_photos(
            workspace, name, Material(photos(), table), progress
        )

    long_work.start_button(
        "Score them and audit", "Scoring the images out of fold", score if source else None
    )


st.title("Audit", anchor=False)
with st.sidebar:
    navigation.DATA.link("Load a score file")
    if not in_classroom():
        with st.popover("Audit a folder of images", width="stretch"):
            add_images()
with st.container():
    long_work.show_outcome()
dataset = resources.current_dataset()
audit = resources.audit_of(dataset)
dossier = Dossier(
    audit,
    view.parameter("false_alarms"),
    merges.current_order(audit),
    agreement.votes_for(audit),
    agreement.other_for(audit),
).as_reviewed_in(resources.workspace())
with st.sidebar:
    for label, write, suffix in (
        ("the report (HTML)", report_html, "html"),
        ("the figures (JSON)", documents.figures_json, "json"),
        ("every sample (CSV)", documents.samples_csv, "csv"),
    ):
        name, content = (
            f"audit-{dataset.id}.{suffix}",
            deciding.with_latest_decisions(dossier, write),
        )
        st.download_button(f"Download {label}", content, name, on_click="ignore", width="stretch")

with st.container():
    if audit.looks_trained_on:
        st.warning(plain(findings.TRAINED_ON))
    merges.offer_the_way_back(audit)
exhibits().script = scripts.of_audit(dataset, dossier.false_alarms)
tab = controls.grouped_tabs(
    {stage: {name: tab[0] for name, tab in tabs.items()} for stage, tabs in STAGES.items()}
)
if tab != "labels":
    labels.let_go()
with waiting.spinner():
    TABS[tab][1](dossier)
