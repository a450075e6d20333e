"""A review's result, to take away: a table of labels, a new folder of images, or a new model."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from shortlist.core import InputError
from shortlist.core.audit.spot_check import DRAWN_FOR_A_LINE
from shortlist.core.names.class_names import some_of
from shortlist.core.names.sample_ids import IdIndex, split_of
from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import Photo, check_outside, find_photos
from shortlist.data.photos.images import look_the_same
from shortlist.data.records.photo_store import digest_of
from shortlist.data.store.atomic import atomic_folder
from shortlist.data.store.model_folders import is_own_model
from shortlist.data.store.reviews import Decision
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.sources import Inputs
from shortlist.workflows.photos.folder_labels import Labelling
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.training.train import Material
from shortlist.workflows.training.training_jobs import train_and_list
from shortlist.workflows.training.training_report import Training
from shortlist.workflows.wording.formatting import counted

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_LONGEST_FOLDER_NAME = 80
_DIGEST = re.compile("[0-9a-f]{64}")


def without_likely_wrong(dossier: Dossier) -> Dossier:
    """With the likely wrong labels that nobody has reviewed dropped too."""
    if dossier.forecast is None:
        raise InputError(
            f"It takes {DRAWN_FOR_A_LINE} reviews drawn at random to tell which labels are likely "
            "wrong. Do the spot check first."
        )
    rows = dossier.undecided(dossier.likely_wrong).tolist()
    return dossier.with_table([Decision(row, "drop").made_at("spare") for row in rows])


def labels_csv(dossier: Dossier) -> bytes:
    """Every sample in its own order. A dropped one has no label."""
    return csv_bytes(
        [
            {
                "id": sample,
                "label": dossier.corrected_label(row),
                "original_label": dossier.audit.label_of(row),
                "decision": dossier.decisions[row].action if row in dossier.decisions else "",
                **dossier.provenance_of(row),
            }
            for row, sample in enumerate(dossier.audit.scores.ids)
        ]
    )


def check_new_folder(out: Path, originals: Path | None) -> None:
    if out.exists():
        raise InputError(f"{out} exists already, and is left as it is. Name a new folder.")
    check_outside(out, originals)


def originals_at(path: Path | None) -> list[Photo]:
    if path is None:
        raise InputError("A new folder needs the original images. Give their folder or zip too.")
    return find_photos(path)


def write_images(
    dossier: Dossier, originals: Sequence[Photo], out: Path, progress: Progress = SILENT
) -> str:
    """Copies each file into a folder named after its corrected label, and says what it did."""
    check_new_folder(out, None)
    scores, photos = dossier.audit.scores, _photos_kept(dossier, originals, progress)
    table, taken = [], set[str]()
    with atomic_folder(out) as draft:
        for done, (row, photo) in enumerate(photos.items()):
            progress.step(f"Copying image {done + 1:,} of {len(photos):,}", done, len(photos))
            label, name = dossier.corrected_label(row), PurePosixPath(photo.name)
            wanted = PurePosixPath(
                split_of(photo.name), _safe(label), _safe(name.stem) + name.suffix
            )
            numbered = (wanted.with_stem(f"{wanted.stem} ({n})") for n in itertools.count(2))
            path = next(
                p for p in itertools.chain([wanted], numbered) if str(p).casefold() not in taken
            )
            taken.add(str(path).casefold())
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            try:
                (draft / path).write_bytes(photo.read())
            except InputError as error:
                raise InputError(f"{photo.name}: {error} Nothing was written.") from error
            specimen = scores.groups[row] if scores.groups else ""
            table.append({"file": str(path), "label": label, "specimen": specimen})
        (draft / "labels.csv").write_bytes(csv_bytes(table))
    return (
        f"Copied {counted(len(photos), 'image')} to {out}, and left out "
        f"{len(scores) - len(photos):,} that were dropped or have no label."
    )


def material(dossier: Dossier, originals: Sequence[Photo] | None) -> Material:
    """Without the originals, from the small pictures and any features still in the cache."""
    dataset, scores = dossier.audit.dataset, dossier.audit.scores
    if originals is None:
        digests = scores.draw_keys or [""] * len(scores)
        jpegs = ((row, dataset.pictures.get(row)) for row in range(len(scores)))
        photos = {row: Photo.of(scores.ids[row], jpeg, digests[row]) for row, jpeg in jpegs if jpeg}
        photos = _kept(dossier, photos)
    else:
        photos = _photos_kept(dossier, originals)
    groups = scores.groups or [""] * len(scores)
    columns = {
        name: {photos[row].name: cell for row, cell in enumerate(column.tolist()) if row in photos}
        for name, column in scores.columns.items()
    }
    labels = [*map(dossier.corrected_label, photos)]
    given = Labelling(labels, [groups[row] for row in photos], columns=columns)
    return Material([*photos.values()], labelling=given)


def retrain(dossier: Dossier, inputs: Inputs, out: Path) -> Training:
    check_outside(out, originals := inputs.originals)
    photos = material(dossier, find_photos(originals) if originals else None)
    backbone = inputs.network or backbone_of(dossier)
    workspace = Workspace.default()
    return train_and_list(workspace, photos, out, inputs.progress, backbone, inputs.device)[0]


def backbone_of(dossier: Dossier) -> str | None:
    """That of the model of one's own that scored the dataset, if one did."""
    model = dossier.audit.dataset.model
    return model if model and is_own_model(Path(model)) else None


def _photos_kept(
    dossier: Dossier, originals: Sequence[Photo], progress: Progress = SILENT
) -> dict[int, Photo]:
    """Cameras and datasets repeat file names, so each file must also be the audited picture."""
    found = IdIndex([photo.name for photo in originals]).match(dossier.audit.scores.ids)
    photos, others = _kept(dossier, {row: originals[at] for row, at in found.items()}), []
    for done, (row, photo) in enumerate(photos.items()):
        progress.step(f"Checking image {done + 1:,} of {len(photos):,}", done, len(photos))
        try:
            others += [photo.name] * _is_another(dossier.audit.dataset, row, photo.read())
        except InputError as error:
            raise InputError(f"{photo.name}: {error} Nothing was written.") from error
    if others:
        raise InputError(
            f"These files have the names of audited pictures, but show something else: "
            f"{some_of(others, 3)}. Nothing was written. Give the folder or zip that was audited."
        )
    return photos


def _is_another(dataset: Dataset, row: int, data: bytes) -> bool:
    """A file that was only tagged or resized since is not. Bare scores cannot tell."""
    key = (dataset.scores.draw_keys or ())[row : row + 1]
    if digest_of(data) in key:
        return False
    if picture := dataset.pictures.get(row):
        return not look_the_same(data, picture)
    return any(map(_DIGEST.fullmatch, key))


def _kept(dossier: Dossier, photos: dict[int, Photo]) -> dict[int, Photo]:
    ids = dossier.audit.scores.ids
    rows = [row for row in range(len(ids)) if dossier.corrected_label(row)]
    if not rows:
        raise InputError("No sample has a label. Add labels, or take back some drops.")
    if missing := [ids[row] for row in rows if row not in photos]:
        raise InputError(
            f"There is no image for {counted(len(missing), 'sample')}: {some_of(missing, 3)}. Give "
            "the folder or zip that holds them all, or drop those samples."
        )
    return {row: photos[row] for row in rows}


def _safe(name: str) -> str:
    """
    >>> _safe("../Acer/Ulmus?"), _safe("..")
    ('_Acer_Ulmus_', '_')
    """
    return _NOT_IN_FILE_NAMES.sub("_", name)[:_LONGEST_FOLDER_NAME].strip(". ") or "_"
