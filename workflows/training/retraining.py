"""An earlier model beside the one that replaces it, on the same photos."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from shortlist.core.names.class_names import name_key
from shortlist.core.scores.validation import softmax
from shortlist.data.store.ids import id_of_model
from shortlist.data.store.model_folders import ReferencePhotos, read_model, read_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.report import Change
from shortlist.workflows.wording.formatting import counted


def _held_out_names(photos: ReferencePhotos) -> dict[str, str]:
    """A model's best name for each of its own photos that could be tested, by digest."""
    scores = photos.scores
    rows = zip(scores.draw_keys or (), scores.best, scores.labelled, strict=False)
    return {digest: scores.classes[best] for digest, best, tested in rows if tested}


def changes_since(earlier: Path, photos: ReferencePhotos, *, same_features: bool) -> list[Change]:
    """Each species' gain on an earlier model, by today's labels, with the greatest first.

    Only with the `same_features` can the earlier model be asked about photos that it never had.
    """
    scores, its_photos = photos.scores, read_training_photos(earlier)
    earlier_names, names_now = _held_out_names(its_photos), _held_out_names(photos)
    if same_features:
        model, seen = read_model(earlier), set(its_photos.scores.draw_keys or ())
        best = softmax(model.heads.logits(photos.features)).mean(axis=0).argmax(axis=1)
        named = zip(scores.draw_keys or (), best, strict=True)
        earlier_names |= {digest: model.classes[at] for digest, at in named if digest not in seen}
    label_of = dict(zip(scores.draw_keys or (), photos.labels.tolist(), strict=True))
    counts = np.zeros((scores.n_classes, 4), int)
    for digest in names_now.keys() & earlier_names.keys():
        label = scores.classes[label_of[digest]]
        was_right = name_key(earlier_names[digest]) == name_key(label)
        is_right = names_now[digest] == label
        counts[label_of[digest]] += 1, was_right, is_right, was_right and is_right
    found = [Change(name, *row) for name, row in zip(scores.classes, counts.tolist(), strict=True)]
    return sorted((it for it in found if it.photos), key=lambda it: it.right_before - it.right_now)


def changes_of(workspace: Workspace, model: str) -> list[Change]:
    """What a stored model gained and lost on the one that it was made from, if there was one."""
    stored = workspace.record("model", id_of_model(model)).get("changes", ())
    return [Change(**each) for each in stored]


def change_sentence(found: Sequence[Change]) -> str:
    """The verdict is McNemar's exact test, on the photos that only one of the two got right."""
    from scipy.stats import binomtest

    before, now = sum(it.right_before for it in found), sum(it.right_now for it in found)
    both = sum(it.right_in_both for it in found)
    differing, verdict = before + now - 2 * both, "They are right on the very same photos."
    if differing:
        test = binomtest(now - both, differing)
        low, high = (round((2 * share - 1) * differing) for share in test.proportion_ci())
        judged = "could be chance" if test.pvalue >= 0.05 else "is more than chance"
        verdict = f"The change of {now - before:+} (95% interval {low:+} to {high:+}) {judged}."
    return (
        f"On the same {counted(sum(it.photos for it in found), 'photo')}, new to both, "
        f"the earlier model named {before:,} rightly and the new one {now:,}. {verdict} Go by "
        "this, since the overall error also rises when harder photos are added."
    )


def change_table(found: Sequence[Change]) -> list[dict[str, object]]:
    return [
        {
            "Species": it.name,
            "Photos": it.photos,
            "Right before": it.right_before,
            "Right now": it.right_now,
            "Change": f"{it.right_now - it.right_before:+}".replace("+0", "0"),
        }
        for it in found
    ]
