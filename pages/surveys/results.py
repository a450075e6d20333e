"""What a survey found, and its downloads."""

import io
from functools import partial
from pathlib import Path

import streamlit as st

from shortlist.data.botany.darwin_core_archive import LICENCES
from shortlist.data.store.ids import slug
from shortlist.ui import controls, layout
from shortlist.ui.pickers.rare_species import pick_rare_species
from shortlist.ui.state import messages
from shortlist.ui.text import plain
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.records.tables import counts_by_site
from shortlist.workflows.records.withholding import Release
from shortlist.workflows.surveys.exports import cautions_for, countries, export, release_of
from shortlist.workflows.surveys.report import gaps_in, headline
from shortlist.workflows.surveys.survey_files import WITHHOLDS_NOTHING

_FILES = {
    "Printable report": ("report", "report.html"),
    "Records (Excel)": ("records", "records.xlsx"),
    "Records (CSV)": ("records", "records.csv"),
    "Darwin Core (CSV)": ("darwin-core", "darwin-core.csv"),
    "For iNaturalist": ("inaturalist", "inaturalist.csv"),
}
_MOST_BYTES_IN_MEMORY = 1_000_000_000
_REMEDIES = {
    "date": "Set it under Sites and settings.",
    "position": "Phones and messaging apps often strip it from a photo that is sent or uploaded, "
    "though not from one in a zip. Under Sites and settings, add a GPX track or set each site’s.",
}


def show(survey: StoredSurvey) -> None:
    release = release_of(survey)
    n_for_an_expert = sum(record.mark == "expert" for record in survey.records)
    layout.headline(
        headline(release.records),
        f"{len(survey.open):,} still open, and {n_for_an_expert:,} waiting for an expert. A doubt, "
        "a genus or a family does not count as a species.",
    )
    layout.warnings(f"{gap} {_REMEDIES[what]}" for what, gap in gaps_in(release.records).items())
    layout.warnings(cautions_for(survey, "survey"))
    tables, downloads = st.columns([3, 1], gap="large")
    with tables:
        layout.section("Confirmed", "Each record counts as one individual, unless it has a count.")
        if release.records:
            layout.table(counts_by_site(release.records))
        else:
            st.caption("Nothing is confirmed yet. Start with the sheets.")
    with downloads:
        _downloads(survey, release)


def _downloads(survey: StoredSurvey, release: Release) -> None:
    st.subheader("Download", anchor=False)
    given = (name.taxon for name in survey.given_names)
    pick_rare_species(survey.store, [*given, *(record.best_name for record in survey.records)])
    also = st.checkbox(
        "Unconfirmed photos too",
        wrap=True,
        help="They are marked as unverified, and have a name only if the model was sure.",
    )
    stem = slug(release_of(survey, unconfirmed=True).title if also else release.title)
    is_empty = not (release.records or also)
    _with_photos("The photos, named", survey, "photos", stem, disabled=not release.records)
    for label, (format, ending) in _FILES.items():
        _button(label, survey, format, f"{stem}-{ending}", also, disabled=is_empty)
    with st.expander("For GBIF"):
        licences = {key: f"{key}: {each.meaning}" for key, each in LICENCES.items()}
        for field, options in (("licence", licences), ("country", countries())):
            value, change = getattr(survey.settings, field), partial(_change, survey, field)
            controls.choice(
                st.selectbox, field.title(), field, options, value=value, on_input=change
            )
        is_ready = survey.settings.licence and not is_empty
        _button(
            "Darwin Core Archive",
            survey,
            "archive",
            f"{stem}-dwca.zip",
            also,
            disabled=not is_ready,
        )
        if not survey.settings.licence:
            st.caption("Choose a licence first.")
    _with_photos("The whole survey", survey, "survey", slug(survey.title))
    st.caption(plain(WITHHOLDS_NOTHING))


def _change(survey: StoredSurvey, field: str, value: str) -> None:
    with messages.reporting("Nothing was changed."):
        survey.store.surveys.change(survey.id, **{field: value or ""})


def _with_photos(
    label: str, survey: StoredSurvey, format: str, stem: str, *, disabled: bool = False
) -> None:
    if survey.store.photos.size_of(survey.specimen_of) < _MOST_BYTES_IN_MEMORY:
        _button(label, survey, format, f"{stem}-{format}.zip", False, disabled=disabled)
        return
    with st.popover(label, width="stretch"):
        st.write("That is too large to download. This command saves it:")
        out = "named-photos" if format == "photos" else "survey.zip"
        st.code(
            f"shortlist survey export {survey.id} --format {format} --out {out}", wrap_lines=True
        )


def _button(
    label: str,
    survey: StoredSurvey,
    format: str,
    name: str,
    unconfirmed: bool,
    *,
    disabled: bool = False,
) -> None:
    st.download_button(
        label,
        partial(_as_it_is_now, survey, format, Path(name).suffix, unconfirmed),
        name,
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
        disabled=disabled,
    )


def _as_it_is_now(survey: StoredSurvey, format: str, ending: str, unconfirmed: bool) -> bytes:
    """Another tab may have named more since the page was drawn."""
    export(survey.reopened(), file := io.BytesIO(), format, ending, unconfirmed=unconfirmed)
    return file.getvalue()
