"""Asking for the photos to add to a survey."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shortlist.core import InputError
from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.data.records.survey_tables import Settings
from shortlist.ui.pickers.photo_source import typed_path
from shortlist.ui.state import resources
from shortlist.workflows.surveys.intake import NewPhotos, add_files


@dataclass(frozen=True)
class PhotoInput:
    uploads: Sequence[UploadedFile]
    path: Path | None
    site: str

    def add_to(self, survey_id: str, if_new: Settings | None = None) -> None:
        batches = [NewPhotos.uploaded(file.name, file.getvalue()) for file in self.uploads]
        batches += [NewPhotos.at(self.path)] if self.path else []
        if not batches:
            raise InputError("Add some photos first.")
        with st.spinner("Saving the photos"):
            add_files(resources.records(), survey_id, batches, self.site, if_new=if_new)


def photo_input(key: str) -> PhotoInput:
    label = "Photos, or zips with a folder for each site, and any GPX tracks"
    uploads = st.file_uploader(label, accept_multiple_files=True, key=f"{key} files")
    path = typed_path(f"{key} path")
    site = st.text_input(
        "Site",
        placeholder="From the folders’ names",
        help="Give one if all of these photos are from one site.",
        max_chars=TYPED_CHARACTERS,
        key=f"{key} site",
    )
    return PhotoInput(uploads or (), path, site)
