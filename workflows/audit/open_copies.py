"""The groups of copies as a person's decisions have left them."""

from dataclasses import replace

from shortlist.core.audit.merges import Merge
from shortlist.core.names.sample_ids import split_of
from shortlist.data.photos.copies import Copies
from shortlist.workflows.audit.dossier import Dossier


def what_is_left(dossier: Dossier, copies: Copies) -> Copies:
    kept = tuple(row for row in copies.rows if not dossier.is_dropped(row))
    labels = {dossier.corrected_label(row) for row in kept} - {""}
    splits = {split_of(dossier.audit.scores.ids[row]) for row in kept} - {""}
    return replace(copies, rows=kept, conflicting=len(labels) > 1, splits=tuple(sorted(splits)))


def is_settled(dossier: Dossier, copies: Copies) -> bool:
    """One is left, or all were kept on purpose under one label and on one side of any split."""
    left = what_is_left(dossier, copies)
    relabelled = {row for row, each in dossier.on_labels.items() if each.place == "copies"}
    is_meant = all(row in dossier.on_pictures or row in relabelled for row in left.rows)
    return len(left.rows) < 2 or (is_meant and not (left.conflicting or left.straddling))


def open_copies(dossier: Dossier) -> list[Copies]:
    groups = (each for each in dossier.audit.copies if not is_settled(dossier, each))
    return [what_is_left(dossier, each) for each in groups]


def copies_within(dossier: Dossier, merge: Merge) -> int:
    """How many pictures still stand under two of the classes that the merge joins."""
    joined = {dossier.audit.scores.classes[column] for column in merge.columns}
    return sum(
        len(joined.intersection(map(dossier.corrected_label, copies.rows))) > 1
        for copies in open_copies(dossier)
    )
