"""What a survey found, and its downloads."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shortlist.data.store.ids import slug
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.ui import layout
from shortlist.ui.state import messages
from shortlist.ui.state.binding import key_for
from shortlist.workflows.identify.darwin_core import darwin_core
from shortlist.workflows.surveys.records import Records
from shortlist.workflows.surveys.report import ESTIMATES, report_html
from shortlist.workflows.surveys.survey import Survey
from shortlist.workflows.wording.formatting import counted


def show(survey: Survey) -> None:
    records = Records(survey)
    layout.headline(
        f"{counted(len(survey.determined), 'confirmed record')} of {records.n_species:,} species, "
        f"from {counted(len(survey.sites), 'site')}.",
        f"{len(survey.open):,} still open, and {len(survey.for_an_expert):,} waiting for an "
        "expert. A doubt, a genus or a family does not count as a species.",
    )
    layout.warnings(f"{gap} Set it for a site under Sites and photos." for gap in records.lacking())
    tables, downloads = st.columns([3, 1], gap="large")
    with downloads:
        _downloads(survey)
    with tables:
        layout.section("Confirmed", "Each photo counts as one individual, unless it has a count.")
        if confirmed := records.confirmed_table():
            layout.table(confirmed)
        else:
            st.caption("Nothing is confirmed yet. Start with the sheets.")
        layout.section("The model’s estimates, which are not records", ESTIMATES)
        if estimates := records.estimates_table():
            layout.table(estimates)
        else:
            st.caption("They need a model calibrated with labelled photos, and familiar photos.")


def _downloads(survey: Survey) -> None:
    def blur(names: list[str]) -> None:
        with messages.reporting("Nothing was changed."):
            survey.workspace.change_survey(survey.id, blurred=names)

    st.subheader("Download", anchor=False)
    names = sorted({*survey.given_names, *survey.blurred, *(entry.best for entry in survey.open)})
    st.multiselect(
        "Rare species",
        names,
        survey.blurred,
        placeholder="None",
        help="Their positions are blurred to a square of 0.1 degrees, about 11 km. Their sites, "
        "file names and comments are withheld.",
        key=key_for("blurred", tuple(survey.blurred), blur, among=names),
    )
    also = st.checkbox(
        "Unconfirmed photos too",
        wrap=True,
        help="They are marked as unverified, and have a name only if the model was sure.",
    )
    files: dict[str, tuple[str, Callable[[Records], bytes]]] = {
        "Printable report": ("report.html", report_html),
        "Records (Excel)": ("records.xlsx", partial(Records.workbook, unconfirmed=also)),
        "Records (CSV)": ("records.csv", lambda now: csv_bytes(now.rows(unconfirmed=also))),
        "Darwin Core (CSV)": (
            "darwin-core.csv",
            lambda now: csv_bytes(darwin_core(now.rows(unconfirmed=also))),
        ),
        "Darwin Core Archive": ("dwca.zip", partial(Records.archive, unconfirmed=also)),
    }
    for label, (ending, write) in files.items():
        st.download_button(
            label,
            partial(_as_it_is_now, survey, write),
            f"{slug(survey.name)}-{ending}",
            on_click="ignore",
            icon=":material/download:",
            width="stretch",
            disabled=not (survey.determined or also),
        )


def _as_it_is_now(survey: Survey, write: Callable[[Records], bytes]) -> bytes:
    """Another tab may have named more since the page was drawn."""
    return write(Records(survey.reopened()))
