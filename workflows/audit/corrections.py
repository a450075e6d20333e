"""A review's result, to take away: a table of labels, a new folder of images, or a new model."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from shortlist.core import InputError
from shortlist.core.names.class_names import some_of
from shortlist.core.names.sample_ids import IdIndex, split_of
from shortlist.data.photos.finding import Photo, check_outside, find_photos
from shortlist.data.store.atomic import atomic_folder
from shortlist.data.store.model_folders import is_own_model
from shortlist.data.store.reviews import Decision
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.workflows.audit.dossier import REVIEWS_FOR_A_LINE, Dossier
from shortlist.workflows.photos.folder_labels import Labelling
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.training.train import Material
from shortlist.workflows.training.training_jobs import train_and_list
from shortlist.workflows.training.training_report import Training
from shortlist.workflows.wording.formatting import counted

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_LONGEST_FOLDER_NAME = 80


def without_likely_wrong(dossier: Dossier) -> Dossier:
    """With the likely wrong labels that nobody has reviewed dropped too."""
    if not dossier.line_is_firm:
        raise InputError(
            f"It takes {REVIEWS_FOR_A_LINE} reviews to tell which labels are likely wrong. Do the "
            "spot check first."
        )
    dropped = dict.fromkeys(dossier.likely_wrong.tolist(), Decision("drop"))
    return replace(dossier, decisions={**dropped, **dossier.decisions})


def labels_csv(dossier: Dossier) -> bytes:
    """Every sample in its own order. A dropped one has no label."""
    return csv_bytes(
        [
            {
                "id": sample,
                "label": dossier.corrected_label(row),
                "original_label": dossier.audit.label_of(row),
                "decision": dossier.decisions[row].action if row in dossier.decisions else "",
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
    scores, photos = dossier.audit.scores, _photos_kept(dossier, originals)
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
    given = Labelling([*map(dossier.corrected_label, photos)], [groups[row] for row in photos])
    return Material([*photos.values()], labelling=given)


def retrain(
    dossier: Dossier,
    originals: Path | None,
    out: Path,
    progress: Progress = SILENT,
    *,
    backbone: str | None,
    device: str,
) -> Training:
    check_outside(out, originals)
    photos = material(dossier, find_photos(originals) if originals else None)
    backbone = backbone or backbone_of(dossier)
    return train_and_list(Workspace.default(), photos, out, progress, backbone, device)[0]


def backbone_of(dossier: Dossier) -> str | None:
    """That of the model of one's own that scored the dataset, if one did."""
    model = dossier.audit.dataset.model
    return model if model and is_own_model(Path(model)) else None


def _photos_kept(dossier: Dossier, originals: Sequence[Photo]) -> dict[int, Photo]:
    found = IdIndex([photo.name for photo in originals]).match(dossier.audit.scores.ids)
    return _kept(dossier, {row: originals[at] for row, at in found.items()})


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
