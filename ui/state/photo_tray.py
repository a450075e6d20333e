"""The photos on Identify. They are a survey with no name, of which a tab holds only the id."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shortlist.data.examples.thesis import sample_flower
from shortlist.data.records.store import RecordStore
from shortlist.data.records.survey_tables import Settings
from shortlist.data.store.ids import ID
from shortlist.data.store.model_folders import made_at
from shortlist.models.catalogue import CARDS, OBJECTS
from shortlist.ui import live
from shortlist.ui.flower import FLOWER_CREDIT
from shortlist.ui.state import job_status, messages, resources, view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.new_models import remember_model
from shortlist.workflows.photos.classifiers import download_model, is_ready
from shortlist.workflows.photos.scoring import ScoredPhotos
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.runtime.progress import Progress
from shortlist.workflows.surveys import intake
from shortlist.workflows.surveys.intake import Added, NewPhotos
from shortlist.workflows.surveys.suggesting import score
from shortlist.workflows.wording.formatting import counted

_SAMPLE = "flower.jpg"


@dataclass
class _Tray:
    survey_id: str = field(default_factory=intake.new_survey_id)
    """A new tray gets a new, empty uploader. The URL has the id, for a reload."""
    taken: set[str] = field(default_factory=set)
    """The uploads' ids, so that one which the browser reports again is not added again."""
    snapshots: set[str] = field(default_factory=set)
    n_additions: int = 0
    n_camera_switches: int = 0
    batches: dict[tuple[str, int], ScoredPhotos] = field(default_factory=dict)
    """By the model, and when it was made."""


def _tray() -> _Tray:
    linked = view.get("photos")
    if "tray" not in st.session_state or linked not in ("", st.session_state["tray"].survey_id):
        open_photos(linked)
    tray: _Tray = st.session_state["tray"]
    return tray


def open_photos(survey_id: str) -> None:
    """Without an id, this tab starts afresh. Its photos stay for any other tab that has them."""
    is_id = ID.fullmatch(survey_id)
    st.session_state["tray"] = _Tray(survey_id) if is_id else _Tray()
    st.session_state.pop("identification", None)
    view.update({"photos": survey_id if is_id else None})


def current() -> StoredSurvey | None:
    """None until a photo is added. Once the survey has a name, it is no longer Identify's."""
    store, survey_id = resources.records(), _tray().survey_id
    if (settings := store.surveys.settings().get(survey_id)) and settings.name:
        messages.confirm(f"The photos that were here are in the survey “{settings.name}”.")
        open_photos("")
    return StoredSurvey(store, survey_id) if settings and not settings.name else None


def _link_to_tray() -> None:
    view.update({"photos": _tray().survey_id})


def _add(batches: Sequence[NewPhotos]) -> None:
    intake.add_files(resources.records(), _tray().survey_id, batches, if_new=Settings())
    view.update({"page": None})
    _tray().n_additions += 1


def show_new_answers() -> None:
    """Scroll to here when photos have come, since a phone has the answers far above the inputs."""
    if (tray := _tray()).n_additions:
        live.bring_into_view("answers", f"{tray.survey_id} {tray.n_additions}")


def _switch_camera() -> None:
    _tray().n_camera_switches += 1


def _take(files: Sequence[tuple[str, UploadedFile]]) -> None:
    tray, batches = _tray(), []
    fresh = [(name, file) for name, file in files if file.file_id not in tray.taken]
    for name, file in fresh:
        with messages.reporting("Left out:"):
            batches.append(NewPhotos.uploaded(name, file.getvalue()))
    if batches:
        with messages.reporting("No photo was added."):
            _add(batches)
    tray.taken.update(file.file_id for _, file in fresh)


def _add_sample() -> None:
    with messages.reporting("It was not added."):
        _add([NewPhotos([replace(sample_flower(), name=_SAMPLE, location=None)])])
        _link_to_tray()


def photo_inputs() -> StoredSurvey | None:
    """Gives the photos, with any that have just come."""
    survey, held = current(), _tray()
    n_taken = len(held.taken)
    # It keeps its key, since a new uploader would drop the files that are still on their way.
    uploads = st.file_uploader(
        "Drop photos here, or a zip of them",
        accept_multiple_files=True,
        key=f"photos_{held.survey_id}",
        on_change=_link_to_tray,
    )
    _take([(file.name, file) for file in uploads])
    if snapshot := st.session_state.get(f"camera_{held.survey_id}_{len(held.snapshots)}"):
        _take([(f"camera {len(held.snapshots) + 1}.jpg", snapshot)])
        held.snapshots.add(snapshot.file_id)
    survey = current() if len(held.taken) > n_taken else survey
    files = [p.file for p in survey.photos] + [a.file for a in survey.arrivals] if survey else []
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Try a sample flower",
            help=f"From scikit-learn. {FLOWER_CREDIT}",
            on_click=_add_sample,
            disabled=_SAMPLE in files,
        )
        st.button("Clear photos", on_click=open_photos, args=("",), disabled=not (files or uploads))
        camera = st.toggle("Use the camera", on_change=_switch_camera)
    if camera:
        live.bring_into_view("camera", f"{held.survey_id} {held.n_camera_switches}")
        st.camera_input(
            "Take a photo",
            key=f"camera_{held.survey_id}_{len(held.snapshots)}",
            # Without one, the camera restarts a second after it opens, and loses a press just then.
            resolution="720p",
            width=480,
            on_change=_link_to_tray,
        )
    return survey


def _slot(model: str) -> str:
    return f"identify {_tray().survey_id} with {model}"


def n_photos_in(survey: StoredSurvey | None) -> int:
    return len(survey.photos) + len(survey.waiting) if survey else 0


def scored_by(model: str, survey: StoredSurvey | None) -> ScoredPhotos:
    """What the model has scored so far. Starts a job for the rest, and shows how it is going."""
    slot, batches, key = _slot(model), _tray().batches, (model, made_at(Path(model)))
    job = job_status.job_in(slot)
    if job is not None and job.state == "done":
        if job.result is not None:
            added, batches[key] = job.result
            if added.n_known:
                messages.confirm(f"{counted(added.n_known, 'photo')} had been added before.")
        job_status.release(slot)
        st.rerun()  # The job has changed the survey.

    batch = batches[key] = _among(batches.get(key, ScoredPhotos()), survey)
    n_waiting = n_photos_in(survey) - len(batch.photos) - len(batch.unreadable)
    if job is None:
        # The small model comes with the first photo. A large or unknown one waits to be asked for.
        if model != OBJECTS.id and not is_ready(model):
            _offer_download(model)
        elif survey and n_waiting:
            job_status.start(
                slot, "Naming your photos", partial(_score, survey.store, survey.id, model)
            )
    if ended := job_status.finished(slot):
        if ended.state == "done":
            st.rerun()
        if ended.state == "failed":
            st.error(plain(ended.message))
        else:
            st.info(f"Stopped, with {counted(n_waiting, 'photo')} still to be named.")
        _offer_other_choices(model)
    return batch


def _among(batch: ScoredPhotos, survey: StoredSurvey | None) -> ScoredPhotos:
    """Those that the survey still has, with the latest additions in front."""
    row_of = {(photo.digest, photo.name): row for row, photo in enumerate(batch.photos)}
    photos = sorted(survey.photos if survey else (), key=lambda photo: -photo.added)
    rows = [row_of[p.digest, p.file] for p in photos if (p.digest, p.file) in row_of]
    unreadable = [each for each in batch.unreadable if each.name in {p.file for p in photos}]
    if (rows, unreadable) == (list(row_of.values()), batch.unreadable):
        return batch
    return replace(batch.take(rows), unreadable=unreadable)


def _score(
    store: RecordStore, survey_id: str, model: str, progress: Progress
) -> tuple[Added, ScoredPhotos]:
    added = intake.take_in(store, survey_id, progress)
    survey = StoredSurvey(store, survey_id)
    survey.model = model  # Another tab may show the same photos under another model.
    batch = score(survey, progress)
    remember_model(store.workspace, model)
    pictures = store.photos.pictures([photo.digest for photo in batch.photos])
    return added, replace(batch, pictures=pictures)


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
