"""Asking for photos as a zip or a path, and for a table of their labels."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from shortlist.data.photos.finding import Photo, find_photos, uploaded_photos
from shortlist.data.source import Source
from shortlist.ui.state.classroom import in_classroom


def photo_source(
    key: str, label: str = "A zip of photos"
) -> tuple[str, Callable[[], list[Photo]]] | None:
    """A name for the photos chosen, and a way to list them from a background job."""
    upload = st.file_uploader(label, type="zip", key=f"{key}_zip")
    path = typed_path(f"{key}_folder", disabled=upload is not None)
    if upload is not None:
        return Path(upload.name).stem, partial(uploaded_photos, upload.name, upload.getvalue())
    return (
        (path.name.removesuffix(".zip") or "photos", partial(find_photos, path)) if path else None
    )


def typed_path(
    key: str,
    label: str = "Or the path of a folder or zip on this computer",
    *,
    disabled: bool = False,
) -> Path | None:
    """A classroom's visitor is not asked, since the files would be the host's."""
    if in_classroom():
        return None
    return as_path(st.text_input(label, key=key, disabled=disabled))


def as_path(typed: str | None) -> Path | None:
    typed = (typed or "").strip().strip("\"'")  # Windows puts quotes around a copied path.
    return Path(typed).expanduser() if typed else None


def table_input(key: str) -> Source | None:
    label = "A table with the columns file, species and, if you have it, specimen"
    file = st.file_uploader(label, key=f"{key}_table")
    return None if file is None else Source(file.name, file.getvalue())
