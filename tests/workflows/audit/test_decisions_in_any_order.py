"""The audit's figures depend on what stands, and not on how it came to."""

import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

import shortlist
from shortlist.cli.main import main
from shortlist.core import InputError, Scores
from shortlist.data import read_scores
from shortlist.data.photos.copies import Copies
from shortlist.data.scores import shards
from shortlist.data.store.reviews import Decision
from shortlist.workflows.audit import corrections, documents, label_findings
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.open_copies import is_settled
from shortlist.workflows.catalogue.derived import add_merged

NAMES = ["ash", "elm", "oak", "yew"]


class Curator:
    """Knows every true label. The first `n_wrong` of every fifteenth label are wrong."""

    def __init__(self, workspace, n=165, n_wrong=11):
        self.workspace, truth = workspace, np.arange(n) % 4
        self.truth = [NAMES[at] for at in truth]
        probs = np.random.default_rng(0).dirichlet([1] * 4, n) * 0.1 + 0.9 * np.eye(4)[truth]
        labels = (truth + np.isin(np.arange(n), np.arange(n_wrong) * 15)) % 4
        self.open(workspace.add_dataset("trees", Scores(probs, classes=NAMES, labels=labels), ""))

    def open(self, dataset_id):
        self.audit = Audit(self.workspace.open_dataset(dataset_id))
        self.review = self.workspace.review_of(dataset_id)

    @property
    def now(self):
        return Dossier(self.audit).as_reviewed_in(self.workspace)

    def decide(self, row, place, action=None):
        (name,) = (each for each in self.audit.scores.classes if self.truth[row] in each)
        made = Decision(row, "keep") if name == self.audit.label_of(row) else None
        made = Decision(row, action) if action else made or Decision(row, "relabel", name)
        return self.review.decide(made.made_at(place), self.now.latest.get(row))

    def spot_check(self):
        while not (now := self.now).spot_check_is_done:
            self.decide(int(now.next_to_review[0]), "spot check")

    def merge(self, original, *columns):
        self.open(add_merged(self.workspace, original, [columns]))


def estimate(dossier):
    return dossier.n_drawn, dossier.learnt.wrong_rate, *dossier.learnt.wrong_rate_interval


@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_decisions_agrees_with_plain_lists_and_leaves_the_estimate(workspace, seed):
    curator, chance, standing = Curator(workspace), random.Random(seed), []
    draw = curator.now.draw.tolist()
    for _ in range(120):
        row, kind = chance.randrange(165), chance.choice(["draw", "pick", "picture", "undo"])
        if kind == "undo" and standing:
            made = chance.choice(standing)
            if [d for d in standing if (d.row, d.about) == (made.row, made.about)][-1] is made:
                curator.review.undo(made)
                standing = [each for each in standing if each is not made]
            else:
                with pytest.raises(InputError, match="decided again"):
                    curator.review.undo(made)
            continue
        if kind == "draw":
            made = curator.decide(int(curator.now.next_to_review[0]), "spot check")
        elif kind == "pick":
            made = curator.decide(row, "labels")
        else:
            place = chance.choice(["copies", "odd ones"])
            made = curator.decide(row, place, chance.choice(["keep", "drop"]))
        standing += [made] * (made.id not in {each.id for each in standing})
        assert curator.review.decisions() == standing
    curator.spot_check()
    now, pictures = curator.now, {d.row: d.action for d in standing if d.about == "picture"}
    assert {*filter(now.is_dropped, range(165))} == {r for r in pictures if pictures[r] == "drop"}
    dealt = {row: now.verdicts[row] for row in draw[: now.n_dealt] if row in now.verdicts}
    alone = curator.audit.spot_check.learn(dealt, now.n_dealt)
    assert now.learnt.wrong_rate == pytest.approx(alone.wrong_rate, abs=0.004)
    assert sorted(now.likely_wrong) == list(range(0, 165, 15))


def test_dropping_spare_copies_leaves_a_finished_estimate(workspace):
    curator = Curator(workspace)
    curator.spot_check()
    before, draw = curator.now, curator.now.draw.tolist()
    assert before.learnt.wrong_rate == pytest.approx(11 / 165, abs=0.005)
    spare = [next(row for row in rows if row % 15) for rows in (draw, draw[103:])]
    from_a_table = before.with_table([Decision(row, "drop") for row in spare])
    for row in spare:
        curator.decide(row, "copies", "drop")
    for after in curator.now, from_a_table:
        assert estimate(after) == estimate(before)
        assert all(map(after.is_dropped, spare))


def test_six_keeps_and_a_drop_of_each_pair_condemn_no_leaf(workspace, real_data):
    scores = read_scores(real_data / "leaves_scores.npz")
    dossier = Dossier(Audit(workspace.open_dataset(workspace.add_dataset("leaves", scores, ""))))
    made = [Decision(row, "keep", place="labels") for row in dossier.queue[:6].tolist()]
    agreed = np.flatnonzero(scores.label_rank == 1)[::40].tolist()
    for place in "copies", "labels", "":
        now = dossier.with_table([*made, *(Decision(r, "drop").made_at(place) for r in agreed)])
        assert len(now.undecided(now.likely_wrong)) == 0
        assert "likely wrong" not in label_findings.outlook(now)
        assert all(map(now.audit.is_disputed, now.undecided(now.queue)[:50]))
        with pytest.raises(InputError, match="Do the spot check first"):
            corrections.without_likely_wrong(now)


def test_a_merge_keeps_a_finished_estimate_and_calls_no_pick_random(workspace):
    curator = Curator(workspace, n=600, n_wrong=40)
    original = curator.audit.dataset
    for row in range(0, 600, 9):
        curator.decide(row, "labels")
    curator.merge(original, 0, 1)
    assert curator.now.learnt.wrong_rate is None
    curator.open(original.id)
    curator.spot_check()
    n_drawn = curator.now.n_drawn
    for _ in range(2):
        curator.merge(original, 0, 1)
        _, rate, low, high = estimate(curator.now)
        assert (curator.now.n_drawn, curator.now.spot_check_is_done) == (n_drawn, True)
        assert low < 30 / 600 < high
        assert rate == pytest.approx(30 / 600, abs=0.015)
    curator.merge(curator.audit.dataset, 1, 2)
    assert curator.now.n_drawn == n_drawn


def test_trying_a_merge_again_brings_back_nothing_that_was_undone(workspace):
    curator = Curator(workspace)
    original, first = curator.audit.dataset, curator.review
    here, there, _ = (curator.decide(row, "labels", "drop") for row in (1, 2, 3))
    curator.merge(original, 0, 1)
    curator.review.undo(here)
    curator.decide(4, "labels", "keep")
    first.undo(there)
    for row in 4, 5:
        first.decide(Decision(row, "drop", place="labels"))
    curator.merge(original, 0, 1)
    actions = {row: made.action for row, made in curator.now.decisions.items()}
    assert actions == {3: "drop", 4: "keep", 5: "drop"}


def test_a_review_of_format_1_keeps_its_estimate_through_later_decisions(workspace):
    curator = Curator(workspace)
    curator.spot_check()
    before = curator.now
    stored = {row: {"action": d.action, "label": d.label} for row, d in before.decisions.items()}
    stored[int(before.draw[140])] = {"action": "drop", "label": ""}
    curator.review.path.write_text(json.dumps({"format": 1, "decisions": stored}))
    assert estimate(curator.now) == estimate(before)
    curator.review.undo(curator.now.latest[before.draw[140]])
    curator.decide(int(before.draw[0]), "copies", "drop")
    assert json.loads(curator.review.path.read_text())["format"] == 2
    assert (estimate(curator.now), curator.now.verdicts) == (estimate(before), before.verdicts)


def test_a_review_of_format_2_opens(workspace):
    sample = Path(__file__).parents[2] / "data" / "store" / "reviews_format_2"
    shutil.copytree(sample, workspace.root / "reviews")
    review = workspace.review_of("merged")
    assert review.decisions() == [
        Decision(0, "relabel", "a + b", "spot check"),
        Decision(2, "drop", "", "copies", "picture"),
    ]
    assert review.compared_with() == {"votes": "digits"}
    assert review.inherited_draw().arrivals.tolist() == [1, 2, 3]


def test_exports_remember_which_decisions_were_picked(workspace, tmp_path):
    curator = Curator(workspace)
    curator.spot_check()
    draw = curator.now.draw.tolist()
    wrong, right = (next(row for row in draw if bool(row % 15) == is_right) for is_right in (0, 1))
    for row in draw[100], wrong, right:
        curator.decide(row, "copies", "drop")
    for write in corrections.labels_csv, documents.samples_csv:
        (tmp_path / "out.csv").write_bytes(write(curator.now))
        again = shortlist.audit(curator.audit.scores, reviews=tmp_path / "out.csv")
        assert again.wrong_rate == curator.now.learnt.wrong_rate


def test_copies_are_settled_by_relabelling_one_and_keeping_the_other(workspace):
    curator, pair = Curator(workspace), Copies((0, 4), exact=True, conflicting=True, splits=())
    curator.decide(0, "copies")
    assert not is_settled(curator.now, pair)
    curator.decide(4, "copies")
    assert is_settled(curator.now, pair)


def test_the_command_and_the_library_read_the_same_folder_of_shards(tmp_path, capsys):
    shards.start_or_resume(folder := tmp_path / "shards", "a model", NAMES)
    columns = {"id": list("abcd"), "label": NAMES, "group": [""] * 4, "digest": list("abcd")}
    shards.write_shard(folder, columns, 5 * np.eye(4)[[0, 1, 2, 2], None])
    assert main(["audit", str(folder), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["disputed"] == ["d"]
    assert printed == json.loads(json.dumps(shortlist.audit(folder).to_dict()))
