"""The photos that a visitor has added, kept across pages, and each model's scores for them."""

import contextlib
from dataclasses import dataclass, field

import streamlit as st

from shortlist.core import InputError
from shortlist.data.examples import sample_flower
from shortlist.data.photos import Photo, uploaded_photos
from shortlist.models.catalogue import CARDS, OBJECTS
from shortlist.ui import job_status, resources, view
from shortlist.ui.text import plain
from shortlist.workflows.additions import remember_model
from shortlist.workflows.classifiers import download_model, is_ready, load_classifier
from shortlist.workflows.decoding import Unreadable
from shortlist.workflows.formatting import counted
from shortlist.workflows.identify import Batch
from shortlist.workflows.progress import Progress
from shortlist.workflows.score import score_photos


@dataclass
class Tray:
    photos: list[Photo] = field(default_factory=list)
    unopened: list[Unreadable] = field(default_factory=list)
    batches: dict[str, Batch] = field(default_factory=dict)
    snapshots: int = 0


def tray() -> Tray:
    held: Tray = st.session_state.setdefault("tray", Tray())
    return held


def _add(photos: list[Photo]) -> None:
    tray().photos.extend(photos)
    # New keys give an empty uploader and camera, so that a file is never added twice.
    st.session_state["tray round"] = st.session_state.get("tray round", 0) + 1
    view.update({"page": None})


def _take_uploads(key: str) -> None:
    photos = []
    for file in st.session_state[key] or []:
        try:
            photos += uploaded_photos(file.name, file.getvalue())
        except InputError as error:
            tray().unopened.append(Unreadable(file.name, str(error)))
    _add(photos)


def _take_snapshot(key: str) -> None:
    if snapshot := st.session_state[key]:
        tray().snapshots += 1
        _add(uploaded_photos(f"camera {tray().snapshots}.jpg", snapshot.getvalue()))


def _clear() -> None:
    for model in tray().batches:
        job_status.release(_slot(model))
    del st.session_state["tray"]
    st.session_state.pop("survey", None)


def photo_inputs() -> None:
    round_number = st.session_state.get("tray round", 0)
    key = f"photos_{round_number}"
    st.file_uploader(
        "Drop photos here, or a zip of them",
        accept_multiple_files=True,
        key=key,
        on_change=_take_uploads,
        args=(key,),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Try a sample flower",
            help="From scikit-learn. Photo by danielbuechele, CC BY 2.0.",
            on_click=lambda: _add([sample_flower()]),
        )
        st.button("Clear photos", on_click=_clear, disabled=not (tray().photos or tray().unopened))
        camera = st.toggle("Use the camera")
    if camera:
        key = f"camera_{round_number}"
        st.camera_input(
            "Take a photo",
            key=key,
            on_change=_take_snapshot,
            args=(key,),
            # Without one, the camera restarts a second after it opens, and loses a press just then.
            resolution="720p",
            width=480,
        )


def _slot(model: str) -> str:
    return f"identify with {model}"


def scored_by(model: str) -> Batch:
    """What the model has scored so far. Starts a job for the rest, and shows how it is going."""
    slot, batches = _slot(model), tray().batches
    batches.setdefault(model, Batch())
    job = job_status.job_in(slot)
    if job is not None and job.state == "done":
        if job.result is not None:
            batches[model] = batches[model].extended(job.result)
            with contextlib.suppress(InputError):  # Photos are named without a writable disk too.
                remember_model(resources.workspace(), model)
        job_status.release(slot)
        job = None

    waiting = tray().photos[batches[model].files_tried :]
    if job is None:
        # The small model comes with the first photo. A large or unknown one waits to be asked for.
        if model != OBJECTS.id and not is_ready(model):
            _offer_download(model)
        elif waiting:
            cache = resources.workspace().feature_cache
            job_status.start(
                slot,
                "Naming your photos",
                lambda progress: score_photos(
                    waiting, load_classifier(model, progress=progress), progress, cache_folder=cache
                ),
            )
    if ended := job_status.finished(slot):
        if ended.state == "done":
            st.rerun()
        if ended.state == "failed":
            st.error(plain(ended.message))
        else:
            st.info(f"Stopped, with {counted(len(waiting), 'photo')} still to be named.")
        _offer_other_choices(model)
    return batches[model]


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
        if not resources.in_classroom():
            st.button("Name another model", on_click=view.update, args=({"subject": "other"},))
