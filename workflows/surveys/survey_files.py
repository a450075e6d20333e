"""One survey as one file, to hand over or to keep. It is a zip of a workspace with nothing else."""

import re
import shutil
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from shortlist.core import InputError
from shortlist.core.names.class_names import some_of
from shortlist.data import limits
from shortlist.data.photos.pictures import all_pictures
from shortlist.data.records.database import FILE_NAME
from shortlist.data.records.store import RecordStore
from shortlist.data.records.survey_tables import Arrival, Settings
from shortlist.data.store.atomic import atomic_folder, locked, scratch_folder
from shortlist.data.store.ids import ID
from shortlist.data.store.workspace import Workspace
from shortlist.models import hub
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.records.tables import record_rows

WITHHOLDS_NOTHING = (
    "This file is a backup, and withholds nothing. It has the photos, sites and exact positions "
    "of rare species too, so give it only to someone whom you trust with them."
)
_README = f"{WITHHOLDS_NOTHING}\nOpen it on Shortlist’s Surveys page.\n"


def write_survey(survey: StoredSurvey, file: BinaryIO) -> None:
    with (
        scratch_folder(survey.workspace.cache_path("surveys")) as folder,
        zipfile.ZipFile(file, "w") as archive,
    ):
        copy = RecordStore(Workspace(folder))
        _copy_survey(survey, copy, _copy_model_and_checklist(survey, copy.workspace))
        archive.writestr("README.txt", _README)
        for path in sorted(folder.rglob("[!.]*")):
            archive.write(path, path.relative_to(folder))
        for photo in survey.photos:
            with suppress(InputError):  # Its small copy is in the records.
                archive.writestr(
                    f"photos/{photo.digest}", survey.store.photos.original(photo.digest)
                )


def read_survey(store: RecordStore, file: Path | BinaryIO) -> tuple[str, list[str]]:
    """Gives its id, and any notices. A survey that is here already gains what the file adds."""
    place = store.workspace.cache_path("surveys")
    with locked(place), scratch_folder(place) as folder:
        survey = _unpacked(file, folder, store.workspace)
        settings = store.surveys.settings().get(survey.id)
        settings = settings or _copy_model_and_checklist(survey, store.workspace)
        with store.database.changing():
            for digest in survey.specimen_of:
                if (path := survey.store.photos.uploads / digest).is_file():
                    store.photos.keep_upload(path.read_bytes(), digest)
            before = _names_in(store, survey)
            _copy_survey(survey, store, settings)
            after, theirs = _names_in(store, survey), _names_in(survey.store, survey)
    notices = {
        "These photos keep the count, date or position that they have here": _differing(
            StoredSurvey(store, survey.id), survey
        ),
        "These photos keep the names that they were given here": [
            file for file in theirs if after.get(file, theirs[file]) != theirs[file]
        ],
        "The file changes or takes back the names that these photos had here": [
            f"{file} ({name})" for file, name in before.items() if after.get(file) != name
        ],
    }
    return survey.id, [f"{what}: {some_of(files)}." for what, files in notices.items() if files]


def _differing(here: StoredSurvey, there: StoredSurvey) -> list[str]:
    def figures(survey: StoredSurvey, digest: str) -> tuple[object, ...]:
        record = survey.record_with[digest]
        return (
            record.count,
            record.whereabouts.date,
            record.whereabouts.latitude,
            record.whereabouts.longitude,
        )

    return [
        photo.file
        for photo in there.photos
        for pairs in [zip(figures(here, photo.digest), figures(there, photo.digest), strict=True)]
        if any(theirs and theirs != ours for ours, theirs in pairs)
    ]


def _names_in(store: RecordStore, survey: StoredSurvey) -> dict[str, str]:
    """Of this survey's photos, by their files."""
    names = store.log.facts("", survey.specimen_of).names
    return {
        each.file: names[each.digest].name.text for each in survey.photos if each.digest in names
    }


def _unpacked(file: Path | BinaryIO, folder: Path, target: Workspace) -> StoredSurvey:
    try:
        with zipfile.ZipFile(file) as archive:
            archive.getinfo(FILE_NAME)
            size = sum(member.file_size for member in archive.infolist())
            limits.check(
                size, limits.ZIP_UNPACKED_BYTES, "bytes when unpacked", "Split the survey."
            )
            target.check_room(size, n_photos=len(archive.infolist()))
            archive.extractall(folder)
        store = RecordStore(Workspace(folder))
        (survey_id,) = filter(ID.fullmatch, store.surveys.settings())
        survey = StoredSurvey(store, survey_id)
        if not all(re.fullmatch("[0-9a-f]{64}", digest) for digest in survey.specimen_of):
            raise ValueError("a photo's digest names its file")
        record_rows(survey.records)  # Whatever cannot be read must fail before it is stored.
    except InputError:
        raise
    except OSError as error:
        raise InputError(
            f"Could not unpack the file: {error.strerror}. Check its path and the disk’s room."
        ) from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        raise InputError(
            "That file is damaged, or is no survey that Shortlist exported. Export it again in the "
            "format “survey”. For a zip of photos, start a new survey."
        ) from error
    if Path(survey.model).exists() and not Path(survey.model).is_relative_to(folder.resolve()):
        survey.model = ""  # A file has no say over the folders of this computer.
    return survey


def _copy_survey(survey: StoredSurvey, target: RecordStore, settings: Settings) -> None:
    source, digests, encoder = survey.store, list(survey.specimen_of), survey.scoring.encoder
    with source.database.reading(), target.database.changing():
        is_new = survey.id not in target.surveys.settings()
        target.surveys.create(survey.id, settings)
        for digest, number, file, site, added, camera in source.surveys.photos(survey.id):
            target.photos.add(digest, file, camera, *source.photos.pictures([digest]))
            target.photos.save_features(source.photos.features([digest], encoder), encoder)
            target.surveys.join(survey.id, digest, Arrival(file, site, added), number)
        if is_new:
            target.surveys.save_scored(survey.id, survey.scoring, survey.scored)
        target.log.set_rare(set(source.log.rare_species()) - set(target.log.rare_species()))
        called, here = source.log.common_names(), target.log.common_names()
        given = {name.taxon for name in survey.given_names} & called.keys() - here.keys()
        target.log.set_common_names({name: called[name] for name in given})
        target.log.merge(source.log, survey.id, digests)


def _copy_model_and_checklist(survey: StoredSurvey, target: Workspace) -> Settings:
    """A model on the hub goes by its name. A classroom's visitor cannot take away the host's."""
    source, model, checklist = survey.workspace, survey.model, ""
    if survey.checklist_names:
        name = source.name_of("checklist", survey.settings.checklist)
        listed = source.record("checklist", survey.settings.checklist)
        more = map(listed.get, ("common_names", "higher_taxa"))
        checklist = target.add_checklist(name, survey.checklist_names, *more)
    if Path(model).is_absolute():
        if source.host or not Path(model).is_dir():
            return replace(survey.settings, model="", checklist=checklist)
        model = _copy_model(Path(model), survey.model_title, target)
    calibration = source.calibration_of(survey.model)
    if calibration and not (source.host or target.calibration_of(model)):
        dataset = source.open_dataset(calibration)
        calibration = target.add_dataset(
            dataset.name,
            dataset.scores,
            dataset.provenance,
            pictures=all_pictures(dataset.pictures, len(dataset.scores)),
            model=model,
            features=dataset.features() if dataset.features else None,
        )
        target.credit_scores_to(model, calibration)  # They may have been here without it.
        target.set_calibration(model, calibration)
    return replace(survey.settings, model=model, checklist=checklist)


def _copy_model(folder: Path, title: str, target: Workspace) -> str:
    """Unless the workspace has the same files already."""
    for item in target.items("model").values():
        with suppress(InputError, OSError):
            listed = Path(target.record("model", item.id)["model"])
            if item.name == title and hub.digest_of(listed) == hub.digest_of(folder):
                return str(listed)
    with atomic_folder(copy := target.new_model_folder(title)) as draft:
        for path in hub.files_in(folder):
            (file := draft / path.relative_to(folder)).parent.mkdir(exist_ok=True)
            shutil.copyfile(path, file)
    target.add_model(str(copy), title)
    return str(copy)
