"""From labelled photos to a model folder."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from shortlist.core import InputError, Scores, Taxonomy, TopDownHeads
from shortlist.core.heads import training
from shortlist.core.heads.folds import linked
from shortlist.core.names.doubt import is_firm
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.data.photos.finding import Photo
from shortlist.data.photos.pictures import damage_to
from shortlist.data.source import Source
from shortlist.data.store import model_folders
from shortlist.data.store.determinations import Determined
from shortlist.data.store.model_folders import OwnModel, ReferencePhotos
from shortlist.models import hub
from shortlist.models.catalogue import BACKBONE
from shortlist.workflows.photos import classifiers
from shortlist.workflows.photos.decoding import Unreadable
from shortlist.workflows.photos.features import encode_photos
from shortlist.workflows.photos.folder_labels import Labelling
from shortlist.workflows.photos.labelling import label_photos, one_spelling
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.training.retraining import Change, changes_since
from shortlist.workflows.training.training_report import Omissions, Training
from shortlist.workflows.wording.formatting import counted

_OUT_OF_FOLD = (
    "Each photo was scored by a model trained without it (out of fold). A guarantee calibrated on "
    "these scores is approximate for the final model, which saw every photo."
)
_EARLIER_FEATURES = (
    "An earlier release looked at these photos. Training on the original files instead may give a "
    "better model, since DINOv2 is now read at four depths."
)
_FROM_A_DETERMINATION = re.compile(r"determination [0-9a-f]{6}/")
TaxonomyOf = Callable[[Sequence[str]], Taxonomy]


@dataclass(frozen=True)
class Material:
    """What to train on. Any of the three sources will do, or all."""

    photos: Sequence[Photo] = ()
    table: Source | None = None
    earlier_model: str | None = None
    """A trained model whose photos are used again, with its backbone."""
    determinations: Sequence[Determined] = ()
    names_now: Mapping[str, str] = field(default_factory=dict)
    """`Determinations.names_by_photo`, for those that the earlier model was trained on."""
    labelling: Labelling | None = None
    """The photos' labels, where they are not to be read from folders or a table."""


@dataclass(frozen=True, eq=False)
class _Example:
    name: str
    digest: str
    label: str
    specimen: str
    features: Floats
    picture: bytes | None


def train_model(
    material: Material,
    out: Path | None,
    progress: Progress = SILENT,
    *,
    backbone: str | None = None,
    device: str = "auto",
    cache_folder: Path | None = None,
    top_down: TaxonomyOf | None = None,
) -> Training:
    """`top_down` gives the taxonomy of the classes, for a classifier that follows it.

    Without `out`, only the out-of-fold scores are kept.
    """
    if out is not None:
        model_folders.check_destination(out)
    if material.earlier_model and backbone:
        raise InputError("An earlier model’s photos go with its own backbone. Leave out the other.")
    photos, given = _labelled_photos(material)
    examples = _examples_of(material.earlier_model, given)
    material = _firmly_named(material, given, examples)
    _add_determined(material.determinations, photos, given)
    examples = _as_determined_now(examples, material.names_now)
    _need_two_species([*given.labels, *(example.label for example in examples)])
    if top_down is not None:  # A taxonomy of other classes should fail before the long work.
        top_down(sorted({*given.labels, *(example.label for example in examples)} - {""}))
    source = hub.canonical_name(material.earlier_model or backbone or BACKBONE.id)
    encoder = classifiers.load_encoder(source, device, progress)

    if material.earlier_model and model_folders.format_of(Path(material.earlier_model)) == 1:
        given.notices.append(_EARLIER_FEATURES)

    labelled = [at for at, label in enumerate(given.labels) if label]
    encoded, unreadable = encode_photos(
        [photos[at] for at in labelled], encoder, progress, cache_folder=cache_folder
    )
    fresh = []
    for photo in encoded:
        at = labelled[photo.position]
        known = photos[at].name, photo.digest, given.labels[at], given.specimens[at]
        fresh.append(_Example(*known, photo.features, photo.picture))
    examples = _with_later_labels(examples, fresh, material.determinations)
    _need_two_species([example.label for example in examples], unreadable)

    model, references = _fitted(examples, encoder.n_layers, top_down, progress)
    if isinstance(model.heads, TopDownHeads):
        given.notices.extend([*model.heads.taxonomy.notices, *model.heads.taxonomy.notes])
    changes = _changes(material.earlier_model, out, references)
    if out is not None:
        progress.step("Saving the model")
        name, files = _backbone_to_keep(source)
        model_folders.write_model(out, replace(model, backbone=name), references, files)
    unlabelled = [
        photo.name for photo, label in zip(photos, given.labels, strict=True) if not label
    ]
    grouped = 2 * sum(bool(example.specimen) for example in examples) > len(examples)
    omissions = Omissions(unreadable, unlabelled, given.rows_without_photo, given.notices, grouped)
    return Training(references, omissions, encoder.device_name, changes)


def _changes(earlier: str | None, out: Path | None, photos: ReferencePhotos) -> list[Change]:
    """Since the model that gave its photos, or else the one that is about to be replaced."""
    if earlier:
        return changes_since(Path(earlier), photos, same_features=True)
    with suppress(InputError):  # Training over a damaged model is how it is repaired.
        return changes_since(out, photos, same_features=False) if out else []
    return []


def _labelled_photos(material: Material) -> tuple[list[Photo], Labelling]:
    if material.labelling:
        return list(material.photos), deepcopy(material.labelling)
    photos: list[Photo] = []
    given = Labelling([], [])
    if material.table and not material.photos:
        raise InputError(f"{material.table.name} has no photos to label. Give the photos too.")
    if material.photos:
        photos, given = label_photos(material.photos, material.table)
    return photos, given


def _firmly_named(material: Material, given: Labelling, earlier: list[_Example]) -> Material:
    """A doubt, a genus or a family would become a class of its own, and rival the species."""
    taught = (e.label for e in earlier if not _FROM_A_DETERMINATION.match(e.name))
    suggested = (saved.determination.suggested for saved in material.determinations)
    known = tuple(sorted({*given.labels, *taught, *suggested} - {""}))
    firm = [each for each in material.determinations if is_firm(each.determination.name, known)]
    if left_out := len(material.determinations) - len(firm):
        given.notices.append(
            f"Left out {counted(left_out, 'determination')} with a doubt, or of a genus or family "
            "only."
        )
    names = {digest: name * is_firm(name, known) for digest, name in material.names_now.items()}
    return replace(material, determinations=firm, names_now=names)


def _add_determined(
    determinations: Sequence[Determined], photos: list[Photo], given: Labelling
) -> None:
    for saved in determinations:
        for photo in saved.photos.values():
            photos.append(replace(photo, name=f"{_determined(saved)}/{photo.name}"))
            given.labels.append(saved.determination.name)
            given.specimens.append(_determined(saved))


def _determined(saved: Determined) -> str:
    return f"determination {saved.id[:6]}"


def _examples_of(model: str | None, given: Labelling) -> list[_Example]:
    if model is None:
        return []
    earlier = model_folders.read_training_photos(Path(model))
    scores = earlier.scores
    given.notices.extend(filter(None, [damage_to(earlier.pictures)]))
    known = zip(
        scores.ids, scores.draw_keys or (), earlier.labels, scores.groups or (), strict=True
    )
    return [
        _Example(
            name, key, scores.classes[y], group, earlier.features[at], earlier.pictures.get(at)
        )
        for at, (name, key, y, group) in enumerate(known)
    ]


def _as_determined_now(examples: list[_Example], names: Mapping[str, str]) -> list[_Example]:
    """A photo that came from a determination follows it, when that is changed or taken back."""
    updated = (
        replace(e, label=names.get(e.digest, e.label)) if _FROM_A_DETERMINATION.match(e.name) else e
        for e in examples
    )
    return [example for example in updated if example.label]


def _with_later_labels(
    earlier: list[_Example], fresh: list[_Example], determinations: Sequence[Determined]
) -> list[_Example]:
    """A determination overrules a folder, and a folder an earlier model, for the same file."""
    specimen = {digest: _determined(saved) for saved in determinations for digest in saved.photos}
    given_again = {example.digest for example in fresh}
    # The file stays with its specimen's other photos, so that they still share a fold.
    was_of = {
        e.digest: e.specimen for e in (*earlier, *fresh) if e.specimen != specimen.get(e.digest)
    }
    joins = {group: was_of[key] for key, group in specimen.items() if was_of.get(key)}
    return [e for e in earlier if e.digest not in given_again] + [
        replace(e, specimen=joins.get(e.specimen, e.specimen))
        for e in fresh
        if specimen.get(e.digest, e.specimen) == e.specimen
    ]


def _need_two_species(labels: Sequence[str], unreadable: Sequence[Unreadable] = ()) -> None:
    if len(species := set(one_spelling(labels)) - {""}) < 2:
        found = f"only {min(species)}" if species else "none"
        cause = f" Some could not be read: {unreadable[0]}" if unreadable else ""
        raise InputError(
            f"Training needs photos of two or more species, and found {found}. Put each species "
            f"in a folder of its name, or give a table with a file and a species column.{cause}"
        )


def _fitted(
    examples: list[_Example], n_layers: int, top_down: TaxonomyOf | None, progress: Progress
) -> tuple[OwnModel, ReferencePhotos]:
    classes, labels = np.unique_inverse(one_spelling([example.label for example in examples]))
    features = np.stack([example.features for example in examples])
    units = linked(_specimens(examples), [example.digest for example in examples])
    trained = training.train(
        features,
        labels,
        units,
        n_layers=n_layers,
        taxonomy=top_down(classes.tolist()) if top_down else None,
        on_fit=lambda done, total: progress.step("Learning", done, total),
    )
    scores = Scores(
        frozen(trained.out_of_fold),
        classes=classes,
        labels=np.where(trained.testable, classes[labels], ""),
        ids=[example.name for example in examples],
        groups=_unit_names(examples, units.tolist()),
        draw_keys=[example.digest for example in examples],
        notices=[_OUT_OF_FOLD],
        out_of_fold=True,
    )
    pictures = {row: example.picture for row, example in enumerate(examples) if example.picture}
    model = OwnModel(scores.classes, trained.heads, "", layered=n_layers > 1)
    return model, ReferencePhotos(scores, features, labels, pictures, trained.trials)


def _specimens(examples: list[_Example]) -> list[str]:
    """Where most specimen names recur across species, each species has numbered its own."""
    species = Counter(name for name, _ in {(e.specimen, e.label) for e in examples} if name)
    numbered_apart = 2 * sum(count > 1 for count in species.values()) > len(species)
    return [e.specimen and e.label * numbered_apart + e.specimen for e in examples]


def _unit_names(examples: list[_Example], units: list[int]) -> list[str]:
    sizes, first = Counter(units), dict(zip(units[::-1], examples[::-1], strict=True))
    names = {u: e.specimen or (e.name if sizes[u] > 1 else "") for u, e in first.items()}
    uses = Counter(names.values())
    return [
        f"{names[unit]} ({unit})" if names[unit] and uses[names[unit]] > 1 else names[unit]
        for unit in units
    ]


def _backbone_to_keep(source: str) -> tuple[str, list[Path]]:
    """Its name, and the files to copy. A CLIP model is too large to copy for every model."""
    folder, name = hub.fetch(source), source
    if model_folders.is_own_model(folder):
        name = model_folders.read_model(folder).backbone
        folder = hub.fetch(classifiers.backbone_of(source))
    if hub.library_of(folder) == "open_clip":
        return name, []
    return hub.short_name(name), hub.files_in(folder)
