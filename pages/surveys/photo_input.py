"""Asking for the photos to add to a survey."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shortlist.core import InputError
from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.data.photos.finding import find_photos, uploaded_photos
from shortlist.data.store.surveys import SurveyFiles
from shortlist.pages.data.photos import typed_path
from shortlist.workflows.surveys.originals import add_path, add_uploads


@dataclass(frozen=True)
class NewPhotos:
    uploads: Sequence[UploadedFile]
    path: Path | None
    site: str

    def check(self) -> None:
        """So that a slip leaves no empty survey behind."""
        if not (self.uploads or self.path):
            raise InputError("Add some photos first.")
        for file in self.uploads:
            uploaded_photos(file.name, file.getvalue())
        if self.path:
            find_photos(self.path)

    def add_to(self, files: SurveyFiles) -> None:
        with st.spinner("Saving the photos"):
            for file in self.uploads:
                photos = uploaded_photos(file.name, file.getvalue())
                is_zip = file.name.lower().endswith(".zip")
                add_uploads(files, photos, self.site, Path(file.name).stem if is_zip else "")
            if self.path:
                add_path(files, self.path, self.site)


def photo_input(key: str) -> NewPhotos:
    label = "Photos, or zips with a folder for each site"
    uploads = st.file_uploader(label, accept_multiple_files=True, key=f"{key} files")
    path = typed_path(f"{key} path")
    site = st.text_input(
        "Site",
        placeholder="From the folders’ names",
        help="Give one if all of these photos are from one site.",
        max_chars=TYPED_CHARACTERS,
        key=f"{key} site",
    )
    return NewPhotos(uploads or (), path, site)
