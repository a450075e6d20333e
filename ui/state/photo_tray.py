"""The photos that a visitor has added, kept across pages, and each model's scores for them."""

import contextlib
import uuid
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shortlist.core import InputError
from shortlist.data.examples.thesis import sample_flower
from shortlist.data.photos.finding import Photo, uploaded_photos
from shortlist.models.catalogue import CARDS, OBJECTS
from shortlist.ui.state import job_status, resources, view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.new_models import remember_model
from shortlist.workflows.identify.kept_photos import KeptPhotos
from shortlist.workflows.photos.classifiers import download_model, is_ready, load_classifier
from shortlist.workflows.photos.decoding import Unreadable
from shortlist.workflows.photos.scoring import ScoredPhotos, score_photos
from shortlist.workflows.runtime.progress import Progress
from shortlist.workflows.wording.formatting import counted


@dataclass
class Tray:
    added: dict[str, list[Photo]] = field(default_factory=dict)
    """By the id of the upload, so that one which the browser reports again is not added again."""
    unopened: dict[str, Unreadable] = field(default_factory=dict)
    batches: dict[str, ScoredPhotos] = field(default_factory=dict)
    snapshots: set[str] = field(default_factory=set)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    """A new tray gets a new, empty uploader. The URL has the key, for a reload."""

    @property
    def kept(self) -> KeptPhotos:
        return KeptPhotos(resources.workspace(), self.key)

    def add(self, source: str, photos: list[Photo]) -> None:
        self.kept.add(photos)
        self.added[source] = photos

    @property
    def photos(self) -> list[Photo]:
        return [photo for photos in self.added.values() for photo in photos]

    def take(self, file: UploadedFile, name: str) -> None:
        if file.file_id in self.added or file.file_id in self.unopened:
            return
        view.update({"page": None})
        try:
            self.add(file.file_id, uploaded_photos(name, file.getvalue()))
        except InputError as error:
            self.unopened[file.file_id] = Unreadable(name, str(error))


def tray() -> Tray:
    if "tray" not in st.session_state:
        bring_back(view.get("photos"))
    held: Tray = st.session_state["tray"]
    return held


def bring_back(key: str) -> None:
    """Put kept photos on the page. It is left empty if they have gone."""
    photos = KeptPhotos(resources.workspace(), key).photos()
    st.session_state["tray"] = Tray({"kept": photos}, key=key) if photos else Tray()
    view.update({"photos": key if photos else None})


def _link_to_tray() -> None:
    view.update({"photos": tray().key})


def remove(unwanted: Collection[Photo]) -> None:
    """From the page only. A determination keeps its own copy of its photos."""
    tray().kept.remove(unwanted)
    for photos in tray().added.values():
        photos[:] = [photo for photo in photos if photo not in unwanted]


def _add_sample() -> None:
    tray().add("sample", [sample_flower()])
    _link_to_tray()
    view.update({"page": None})


def _clear() -> None:
    for model in tray().batches:
        job_status.release(_slot(model))
    tray().kept.clear()
    bring_back("")
    st.session_state.pop("identification", None)


def photo_inputs() -> None:
    held = tray()
    # It keeps its key, since a new uploader would drop the files that are still on their way.
    for file in st.file_uploader(
        "Drop photos here, or a zip of them",
        accept_multiple_files=True,
        key=f"photos_{held.key}",
        on_change=_link_to_tray,
    ):
        held.take(file, file.name)
    camera_key = f"camera_{held.key}_{len(held.snapshots)}"
    if snapshot := st.session_state.get(camera_key):
        held.take(snapshot, f"camera {len(held.snapshots) + 1}.jpg")
        held.snapshots.add(snapshot.file_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Try a sample flower",
            help="From scikit-learn. Photo by danielbuechele, CC BY 2.0.",
            on_click=_add_sample,
            disabled=bool(held.added.get("sample")),
        )
        st.button("Clear photos", on_click=_clear, disabled=not (held.photos or held.unopened))
        camera = st.toggle("Use the camera")
    if camera:
        st.camera_input(
            "Take a photo",
            key=f"camera_{held.key}_{len(held.snapshots)}",
            # Without one, the camera restarts a second after it opens, and loses a press just then.
            resolution="720p",
            width=480,
            on_change=_link_to_tray,
        )


def _slot(model: str) -> str:
    return f"identify with {model}"


def scored_by(model: str) -> ScoredPhotos:
    """What the model has scored so far. Starts a job for the rest, and shows how it is going."""
    slot, batches = _slot(model), tray().batches
    batches.setdefault(model, ScoredPhotos())
    job = job_status.job_in(slot)
    if job is not None and job.state == "done":
        if job.result is not None:
            batches[model] = batches[model].extended(job.result)
            with contextlib.suppress(InputError):  # Photos are named without a writable disk too.
                remember_model(resources.workspace(), model)
        job_status.release(slot)
        job = None

    batches[model] = batches[model].among(tray().photos)
    tried = set(batches[model].tried)
    waiting = [photo for photo in tray().photos if photo not in tried]
    if job is None:
        # The small model comes with the first photo. A large or unknown one waits to be asked for.
        if model != OBJECTS.id and not is_ready(model):
            _offer_download(model)
        elif waiting:
            cache = resources.workspace().feature_cache
            job_status.start(slot, "Naming your photos", partial(_score, waiting, model, cache))
    if ended := job_status.finished(slot):
        if ended.state == "done":
            st.rerun()
        if ended.state == "failed":
            st.error(plain(ended.message))
        else:
            st.info(f"Stopped, with {counted(len(waiting), 'photo')} still to be named.")
        _offer_other_choices(model)
    return batches[model]


def _score(photos: list[Photo], model: str, cache: Path, progress: Progress) -> ScoredPhotos:
    classifier = load_classifier(model, progress=progress)
    return score_photos(photos, classifier, progress, cache_folder=cache)


def _offer_download(model: str) -> None:
    def download(progress: Progress) -> None:
        download_model(model, progress)

    size = f" ({CARDS[model].megabytes} MB)" if model in CARDS else ""
    st.button(
        f"Download the model{size}",
        type="primary",
        icon=":material/download:",
        on_click=job_status.start,
        args=(_slot(model), "Getting the model", download),
    )


def _offer_other_choices(model: str) -> None:
    with st.container(horizontal=True):
        st.button("Try again", on_click=job_status.release, args=(_slot(model),))
        if model != OBJECTS.id:
            st.button(
                "Use the everyday objects model",
                on_click=view.update,
                args=({"subject": "objects"},),
            )
        if not in_classroom():
            st.button("Name another model", on_click=view.update, args=({"subject": "other"},))
