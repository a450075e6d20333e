"""From labelled photos to a model folder."""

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
from shortlist.core.names.class_names import some_of
from shortlist.core.names.taxon_names import TaxonName
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.data.photos.finding import Photo
from shortlist.data.photos.pictures import damage_to
from shortlist.data.source import Source
from shortlist.data.store import model_folders
from shortlist.data.store.model_folders import OwnModel, ReferencePhotos
from shortlist.models import hub
from shortlist.models.catalogue import BACKBONE
from shortlist.workflows.catalogue.report import Change
from shortlist.workflows.photos import classifiers
from shortlist.workflows.photos.decoding import Unreadable
from shortlist.workflows.photos.features import encode_photos
from shortlist.workflows.photos.folder_labels import Labelling
from shortlist.workflows.photos.labelling import label_photos, one_spelling
from shortlist.workflows.records.named_photos import (
    NamedPhoto,
    anonymous_id,
    is_from_a_determination,
)
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.training.near_copies import bursts_among, copy_pairs
from shortlist.workflows.training.retraining import changes_since
from shortlist.workflows.training.training_report import Omissions, Training
from shortlist.workflows.wording.formatting import counted

_OUT_OF_FOLD = (
    "Each photo was scored by a model trained without it. A guarantee that rests on "
    "these scores is approximate for the final model, which saw every photo."
)
_EARLIER_FEATURES = (
    "An earlier release looked at these photos. Training on the original files instead may give a "
    "better model, since DINOv2 is now read at four depths."
)
TaxonomyOf = Callable[[Sequence[str]], Taxonomy]
_LabelOf = Callable[[TaxonName | None], str]


@dataclass(frozen=True)
class Material:
    """What to train on. Any of the three sources will do, or all."""

    photos: Sequence[Photo] = ()
    table: Source | None = None
    earlier_model: str | None = None
    """A trained model whose photos are used again, with its backbone."""
    determinations: Sequence[NamedPhoto] = ()
    names_now: Mapping[str, TaxonName | None] = field(default_factory=dict)
    """By digest, for the determinations that the earlier model was trained on."""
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
        raise InputError("An earlier model’s photos go with its own network. Leave out the other.")
    photos, given = _labelled_photos(material)
    examples = _examples_of(material.earlier_model, given)
    material = _without_strays(material, given, examples)
    label_of = _labeller(material, given, examples)
    determined = _add_determined(material.determinations, label_of, photos, given)
    examples = _as_determined_now(examples, material.names_now, label_of)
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
    examples = _with_later_labels(examples, fresh, determined)
    _need_two_species([example.label for example in examples], unreadable)

    model, references, n_near_copies = _fitted(examples, encoder.n_layers, top_down, progress)
    if isinstance(model.heads, TopDownHeads):
        given.notices.extend([*model.heads.taxonomy.notices, *model.heads.taxonomy.notes])
    changes = _changes(material.earlier_model, out, references)
    if out is not None:
        progress.step("Saving the model")
        name, files = _backbone_to_keep(source)
        if model_folders.is_own_model(Path(source)):
            model = replace(model, recipe=model_folders.read_model(Path(source)).recipe)
        model_folders.write_model(out, replace(model, backbone=name), references, files)
    # Only now, since a model is for handing on, and a column may say where a plant grows.
    own = given.columns_of(references.scores.ids)
    references = replace(references, scores=references.scores.with_columns(own))
    unlabelled = [
        photo.name for photo, label in zip(photos, given.labels, strict=True) if not label
    ]
    grouped = 2 * sum(bool(example.specimen) for example in examples) > len(examples)
    omissions = Omissions(unreadable, unlabelled, given.rows_without_photo, given.notices, grouped)
    return Training(references, omissions, encoder.device_name, n_near_copies, changes)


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


def _without_strays(material: Material, given: Labelling, earlier: list[_Example]) -> Material:
    """A “sea anemone” that was confirmed under a model of other things is no part of a flora."""
    taught = {*given.labels, *(example.label for example in earlier)} - {""}
    said = (each.determination for each in material.determinations)
    confirmed = [each for each in said if each.name.text == each.suggested]
    at_home = {each.model for each in confirmed if each.name.genus or each.name.text in taught}
    if not (taught or any(each.determination.name.genus for each in material.determinations)):
        at_home = {model for model, _ in Counter(each.model for each in confirmed).most_common(1)}
    strays = {each for each in confirmed if each.model not in at_home}
    if strays:
        names = some_of(sorted({each.name.text for each in strays}))
        given.notices.append(f"Left out what was confirmed under a model of other things: {names}.")
    kept = [each for each in material.determinations if each.determination not in strays]
    return replace(material, determinations=kept)


def _labeller(material: Material, given: Labelling, earlier: list[_Example]) -> _LabelOf:
    """A doubt, a genus or a subspecies would become a class of its own, and rival the species."""
    taught = (e.label for e in earlier if not is_from_a_determination(e.name))
    suggested = (each.determination.suggested for each in material.determinations)
    known = {*given.labels, *taught, *suggested}
    named = (each.determination.name for each in material.determinations)
    species = {
        name.species_key: name.text
        for name in (*named, *map(TaxonName.of, sorted(known)))
        if name.is_firm and name.rank == "species"
    }

    def label_of(name: TaxonName | None) -> str:
        if name is None or not (name.is_firm or name.text in known):
            return ""
        is_of_it = name.infraspecific_epithet or name.rank == "species"
        joins = is_of_it and name.text not in known
        return species.get(name.species_key, name.text) if joins else name.text

    return label_of


def _add_determined(
    named: Sequence[NamedPhoto], label_of: _LabelOf, photos: list[Photo], given: Labelling
) -> list[NamedPhoto]:
    firm = [each for each in named if label_of(each.determination.name)]
    if left_out := len(named) - len(firm):
        given.notices.append(
            f"Left out {counted(left_out, 'determination')} with a doubt, or of a genus or family "
            "only."
        )
    photos += [each.photo for each in firm]
    given.labels.extend(label_of(each.determination.name) for each in firm)
    given.specimens.extend(each.specimen for each in firm)
    return firm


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


def _as_determined_now(
    examples: list[_Example], names: Mapping[str, TaxonName | None], label_of: _LabelOf
) -> list[_Example]:
    """A photo that came from a determination follows it, when that is changed or taken back."""

    def updated(example: _Example) -> _Example:
        label = label_of(names[example.digest]) if example.digest in names else example.label
        return replace(example, name=anonymous_id(example.name, example.digest), label=label)

    examples = [updated(e) if is_from_a_determination(e.name) else e for e in examples]
    return [example for example in examples if example.label]


def _with_later_labels(
    earlier: list[_Example], fresh: list[_Example], determinations: Sequence[NamedPhoto]
) -> list[_Example]:
    """A determination overrules a folder, and a folder an earlier model, for the same file."""
    specimen = {each.photo.digest: each.specimen for each in determinations}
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
) -> tuple[OwnModel, ReferencePhotos, int]:
    """With the number of photos that are near-copies of earlier ones."""
    classes, labels = np.unique_inverse(one_spelling([example.label for example in examples]))
    features = np.stack([example.features for example in examples])
    digests = [example.digest for example in examples]
    pictures = {row: example.picture for row, example in enumerate(examples) if example.picture}
    specimens, alike = _specimens(examples), copy_pairs(digests, pictures, progress)
    alike += bursts_among(features, n_layers, labels, specimens)
    units = linked(specimens, digests, pairs=alike)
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
        draw_keys=digests,
        notices=[_OUT_OF_FOLD],
        out_of_fold=True,
    )
    model = OwnModel(scores.classes, trained.heads, "")
    n_near_copies = len(examples) - 1 - int(linked(digests, pairs=alike).max())
    return model, ReferencePhotos(scores, features, labels, pictures, trained.trials), n_near_copies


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
