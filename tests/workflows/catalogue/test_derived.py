import re

import numpy as np
import pytest
from problems import problem, smooth

from shortlist.core import Scores, Taxonomy
from shortlist.data import read_scores, write_scores
from shortlist.data.dataset import Dataset
from shortlist.data.store.reviews import Decision
from shortlist.workflows.audit import comparisons, findings
from shortlist.workflows.audit.agreement import TwoModels
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.corrections import labels_csv
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.catalogue.derived import add_combined, add_merged
from shortlist.workflows.catalogue.new_datasets import add_score_file
from shortlist.workflows.studies.alignment import aligned

TREES = ["Prunus avium", "Quercus alba", "Quercus robur", "Ulmus minor"]
IDS = ["-1", "+2", "=3", "'4"]
PICTURES = {row: name.encode() for row, name in enumerate(IDS)}
PROBS = np.eye(4) * 0.6 + 0.1


def stored(workspace, classes=TREES, **more):
    scores = Scores(PROBS, classes=classes, ids=IDS, labels=more.pop("labels", classes))
    return workspace.open_dataset(
        workspace.add_dataset("trees", scores, "", pictures=PICTURES, **more)
    )


def corrected(dataset, decisions, folder):
    (folder / "fixed.csv").write_bytes(labels_csv(Dossier(Audit(dataset)).with_table(decisions)))
    write_scores(dataset.scores, folder / "scores.npz")
    return read_scores(folder / "scores.npz", labels=folder / "fixed.csv")


def names_of(scores):
    return [scores.classes[label] if label >= 0 else None for label in scores.labels]


@pytest.mark.parametrize("order", [1, -1])
def test_an_ensemble_takes_each_samples_picture_from_whichever_member_has_it(workspace, order):
    shuffled = Dataset(
        "", "other", "", Scores(PROBS[[2, 0, 3, 1]], classes=TREES, ids=np.array(IDS)[[2, 0, 3, 1]])
    )
    made = workspace.open_dataset(add_combined(workspace, [shuffled, stored(workspace)][::order]))
    assert [made.pictures.get(row).decode() for row in range(4)] == list(made.scores.ids)


def test_corrected_labels_load_back_whatever_the_names_and_keep_the_pictures(workspace, tmp_path):
    dataset = stored(workspace, ["-ve", "+ve", "@x", "=y"])
    decisions = [Decision(0, "relabel", "+ve"), Decision(1, "relabel", "-new"), Decision(2, "drop")]
    scores = corrected(dataset, decisions, tmp_path)
    assert names_of(scores) == ["+ve", "-new", None, "=y"]
    assert scores.label_prob[1] == 0
    made = workspace.open_dataset(add_score_file(workspace, "fixed.npz", scores).dataset_id)
    assert {row: made.pictures.get(row) for row in range(4)} == PICTURES


def test_other_scores_with_the_same_ids_get_no_pictures(workspace):
    stored(workspace)
    other = Scores(PROBS[::-1], classes=TREES, ids=IDS)
    assert len(workspace.pictures_of(add_score_file(workspace, "x.csv", other).dataset_id)) == 0


def test_a_class_of_one_photo_keeps_its_label_also_after_a_merge(workspace, tmp_path):
    dataset = stored(
        workspace, labels=[*TREES[:3], None], features=np.eye(4), all_labels=np.arange(4)
    )
    assert names_of(corrected(dataset, [], tmp_path)) == TREES
    merged = workspace.open_dataset(add_merged(workspace, dataset, [[1, 2]]))
    assert names_of(corrected(merged, [], tmp_path))[3] == "Ulmus minor"


def test_two_merges_keep_decisions_votes_and_the_way_back(workspace):
    dataset = stored(workspace)
    workspace.review_of(dataset.id).decide(Decision(3, "relabel", "Quercus alba"))
    once = workspace.open_dataset(add_merged(workspace, dataset, [[1, 2]]))
    twice = workspace.open_dataset(add_merged(workspace, once, [[0, 1]]))
    assert (twice.origin.dataset, once.origin.dataset) == (once.id, dataset.id)
    assert workspace.review_of(twice.id).decisions() == [
        Decision(3, "relabel", " + ".join(TREES[:3]))
    ]
    votes = Dataset("", "votes", "", Scores(np.eye(4)[:, ::-1], classes=TREES[::-1], ids=IDS))
    assert aligned(votes, twice).scores.to_dense().tolist() == [[1, 0], [1, 0], [1, 0], [0, 1]]


def test_a_merged_class_is_filed_only_under_what_its_parts_share():
    classes = ["Prunus avium + Quercus alba", "Quercus robur + Quercus rubra", "Ulmus minor"]
    assert Taxonomy.from_names(classes).lineages == (("",), ("Quercus",), ("Ulmus",))
    lineages = (("Rosaceae", "Prunus"), *[("Fagaceae", "Quercus")] * 2, ("Fagaceae", "Fagus"))
    known = Taxonomy((*TREES[:3], "Fagus sylvatica"), ("family", "genus"), lineages)
    merged = known.over(["Prunus avium + Quercus alba", "Quercus robur + Fagus sylvatica"])
    assert merged.lineages == (("", ""), ("Fagaceae", ""))


@pytest.mark.parametrize("seed", range(8))
def test_a_merge_never_removes_more_error_than_there_is(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(4, size=200)
    best = np.where((labels < 2) & (rng.random(200) < 0.3), 1 - labels, labels)
    audit = Audit(Dataset("", "", "", Scores(PROBS[best], labels=labels)))
    removed, error = re.search(
        r"([\d.]+) of the ([\d.]+) points", findings.merges(Dossier(audit))
    ).groups()
    assert removed == error


def test_each_of_two_models_is_given_its_own_probability():
    labels = problem(smooth, 0, 4, 4)[1].labels
    first, second = (
        Dataset("", "", "", Scores(p, classes=TREES, labels=labels)) for p in (np.eye(4), PROBS)
    )
    assert comparisons.both_say(TwoModels(Audit(first), second), 1) == (
        "Both say Quercus alba: this model with 100%, the other with 70%."
    )
