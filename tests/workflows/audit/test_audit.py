import csv
import json
from html.parser import HTMLParser

import numpy as np
import pytest
from media import encoded, flora, picture, plant, write_files
from PIL import ImageEnhance, ImageOps
from reading import AWKWARD
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_predict

from shortlist.cli.main import main
from shortlist.core import InputError, Scores
from shortlist.data import read_scores, write_scores
from shortlist.data.dataset import Dataset
from shortlist.data.photos.copies import find_copies
from shortlist.data.photos.images import load_image
from shortlist.data.store.reviews import Decision
from shortlist.workflows.audit import comparisons
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.corrections import labels_csv
from shortlist.workflows.audit.documents import as_json, samples_csv
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.report import report_html


def dataset(scores, name="data", **more):
    return Dataset("data", name, "", scores, **more)


@pytest.fixture
def command(capsys):
    def run(*words):
        assert main(["audit", *map(str, words), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


def rows_of(data):
    return list(csv.DictReader(data.decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_document_copes_with_awkward_data(kind):
    audit, other = Audit(dataset(AWKWARD[kind])), dataset(AWKWARD[kind], "other")
    dossier = Dossier(audit, votes=Votes(audit, other), other=TwoModels(audit, other))
    assert json.loads(json.dumps(as_json(dossier), allow_nan=False))["other"]["same_best_name"] == 1
    assert len(rows_of(samples_csv(dossier))) == len(audit.scores)
    assert b"nan" not in report_html(dossier).replace(b"provenance", b"")


def test_scores_from_the_training_set_are_noticed():
    images, labels = load_digits(return_X_y=True)
    forest = RandomForestClassifier(20, random_state=0)
    held_out = cross_val_predict(forest, images, labels, cv=3, method="predict_proba")
    seen = forest.fit(images, labels).predict_proba(images)
    found = [
        Audit(dataset(Scores(probs, labels=labels))).looks_trained_on for probs in (seen, held_out)
    ]
    assert found == [True, False]


def test_without_labels_it_says_what_it_left_out(command, tmp_path):
    write_scores(AWKWARD["no labels"], tmp_path / "bare.npz")
    result = command(tmp_path / "bare.npz")
    assert (result["top_1_error"], result["suspects"], result["basis"]) == (None, [], "expected")
    assert result["merges"]
    assert "suspect labels" in result["left_out"][0]


def test_names_that_differ_by_authority_are_flagged_apart():
    names = ["Acer rubrum L.", "Ulmus minor", "Acer rubrum Lam."]
    result = as_json(Dossier(Audit(dataset(Scores(np.eye(3), classes=names, labels=names)))))
    assert (result["same_names"], result["merges"]) == ([names[::2]], [])


def test_the_report_keeps_text_as_text_and_refers_to_nothing_outside():
    names = ['<script src="//a.test/x"></script>', '"><img src=//a.test/y>', "{{ 7*7 }}"]
    scores = Scores([[0.5, 0.3, 0.2]] * 6, classes=names, labels=names * 2, ids=names * 2)
    html = report_html(
        Dossier(Audit(dataset(scores, names[0], pictures={0: picture(), 1: picture()})))
    )
    tags, sources, text = set(), [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.add(tag)
            sources.extend(value for name, value in attributes if name in ("src", "href"))

        def handle_data(self, data):
            text.append(data)

    Reader().feed(html.decode())
    assert "script" not in tags
    assert {source[:10] for source in sources} == {"data:image"}
    assert all(name in "".join(text) for name in names)


def test_copies_of_a_photo_are_found_and_other_leaves_are_not(leaf_photos):
    leaves = leaf_photos["Acer rubrum"]
    image = load_image(leaves[3])
    changed = [
        image.resize((150, 150)),
        ImageEnhance.Brightness(image).enhance(0.8),
        ImageOps.grayscale(image),
    ]
    pictures = [*leaves, *(encoded(image, "JPEG", quality=50) for image in changed), leaves[7]]
    labels = np.array([0] * 43 + [1])
    found = find_copies([""] * 44, None, dict(enumerate(pictures)), labels)
    assert [(group.rows, group.exact, group.conflicting) for group in found] == [
        ((7, 43), True, True),
        ((3, 40, 41, 42), False, False),
    ]


def test_the_leaves_under_two_species(command, real_data):
    files = {}
    for path in (real_data / "leaves").glob("*/*"):
        files.setdefault(path.read_bytes(), set()).add(f"{path.parent.name}/{path.name}")
    pairs = [names for names in files.values() if len(names) > 1]
    alone = command(real_data / "leaves_scores.npz")
    assert sum(bool(pair & set(alone["queue"][:100])) for pair in pairs) >= 18
    assert any("none can be told from ambiguity" in sentence for sentence in alone["summary"])
    seen = command(real_data / "leaves_scores.npz", "--images", real_data / "leaves")
    found = seen["duplicates"]
    assert any("so fix the labels first" in sentence for sentence in seen["summary"])
    assert len(pairs) == 24
    assert sorted(map(sorted, found[:24])) == sorted(map(sorted, pairs))


def test_a_folder_is_scored_out_of_fold_and_left_as_it_is(command, tiny_model, tmp_path, workspace):
    files = flora(20) | {
        "Acer rubrum/wrong.jpg": plant("Quercus alba", 99),
        "Acer rubrum/copy.jpg": plant("Fagus sylvatica", 0),
        "Ulmus minor/only.jpg": picture(),
    }
    folder = write_files(tmp_path / "photos", files)
    outputs = [tmp_path / f"audit.{suffix}" for suffix in ("html", "json", "csv")]
    result = command(
        folder, "--backbone", tiny_model, *(word for out in outputs for word in ("--out", out))
    )
    assert set(result["suspects"][:2]) == {"Acer rubrum/wrong.jpg", "Acer rubrum/copy.jpg"}
    assert result["duplicates"][0] == ["Acer rubrum/copy.jpg", "Fagus sylvatica/0.jpg"]
    assert json.loads(outputs[1].read_text()) == result
    assert b"data:image/jpeg" in outputs[0].read_bytes()
    last = rows_of(outputs[2].read_bytes())[-1]
    assert (last["id"], last["label"], last["suspect"]) == (
        "Ulmus minor/only.jpg",
        "Ulmus minor",
        "false",
    )
    assert {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.glob("*/*")} == files
    assert (len(workspace.items("dataset")), workspace.items("model")) == (1, {})


def test_decisions_persist_and_their_table_loads_as_labels(workspace, tmp_path):
    scores = Scores(np.eye(4), classes=list("abcd"), labels=list("abcd"), ids=list("wxyz"))
    review = workspace.review_of("data")
    for decision in Decision(0, "keep"), Decision(1, "relabel", "d"), Decision(2, "drop"):
        review.decide(decision)
    review.undo(review.decide(Decision(3, "drop")))
    table = labels_csv(Dossier(Audit(Dataset("data", "", "", scores))).as_reviewed_in(workspace))
    assert [row["decision"] for row in rows_of(table)] == ["keep", "relabel", "drop", ""]
    (tmp_path / "fixed.csv").write_bytes(table)
    write_scores(scores, tmp_path / "s.npz")
    assert read_scores(tmp_path / "s.npz", labels=tmp_path / "fixed.csv").labels.tolist() == [
        0,
        3,
        -1,
        3,
    ]


MISSPELT = '{"format": 1, "decisions": {"1": {"action": "relabel", "lable": "elm"}}}'


@pytest.mark.parametrize(
    ("text", "message"), [('{"format": 3}', "Upgrade"), ("{", "damaged"), (MISSPELT, "damaged")]
)
def test_a_review_that_cannot_be_read_is_not_overwritten(workspace, text, message):
    review = workspace.review_of("data")
    write_files(review.path.parent, {review.path.name: text.encode()})
    with pytest.raises(InputError, match=message):
        review.decide(Decision(0, "keep"))
    assert review.path.read_text() == text


@pytest.fixture(params=["generated", "real"])
def voted_on(request, workload, tmp_path):
    """Files of votes, of a model's scores and of another's."""
    names = ("cifar10h-counts.npy", "single.npz", "ensemble.npz")
    if request.param == "real":
        return [request.getfixturevalue("real_data") / "cifar10" / name for name in names]
    (probs, labels), rng = workload(600, 10), np.random.default_rng(0)
    truth = probs / probs.sum(axis=1, keepdims=True, dtype=float)
    np.save(tmp_path / names[0], rng.multinomial(50, truth))
    for name in names[1:]:
        logits = np.log(truth + 1e-6) + rng.normal(size=truth.shape)
        write_scores(Scores(logits=logits, labels=labels), tmp_path / name)
    return [tmp_path / name for name in names]


def test_true_errors_against_peoples_votes(command, voted_on):
    counts = np.load(voted_on[0])
    shares, scores = (
        counts / counts.sum(axis=1, keepdims=True),
        read_scores(voted_on[1]),
    )
    options = [
        "--human-votes",
        voted_on[0],
        "--against",
        voted_on[2],
    ]
    result = command(voted_on[1], *options)
    assert result["votes"]["top_1_error"] == (shares.argmax(axis=1) != scores.labels).mean()
    test = ~scores.split_mask()
    two = np.argsort(-scores.to_dense(), axis=1, kind="stable")[:, :2]
    errors = 1 - np.take_along_axis(shares, two, axis=1).sum(axis=1)[test]
    (top_2,) = (entry for entry in result["votes"]["rules"] if entry["rule"] == "top-k")
    assert (top_2["true_error"], top_2["over_limit"]) == pytest.approx(
        (errors.mean(), (errors > 0.05 + 1e-9).mean())
    )
    assert result["other"]["error_difference"] == pytest.approx(
        result["top_1_error"] - result["other"]["top_1_error"]
    )


def test_a_second_model_is_matched_by_id_and_name_or_refused():
    probs = np.random.default_rng(0).dirichlet([1] * 3, 30)
    ids, labels = np.arange(30), np.array(list("abc") * 10)
    audit = Audit(dataset(Scores(probs, classes=list("abc"), labels=labels, ids=ids)))
    turned = Scores(probs[::-1, [2, 0, 1]], classes=list("cab"), labels=labels[::-1], ids=ids[::-1])
    pair = TwoModels(audit, dataset(turned))
    assert "100% of the samples" in comparisons.two_models(pair)
    with pytest.raises(InputError, match="not the same samples"):
        TwoModels(audit, dataset(Scores(probs, classes=list("abc"), labels=np.roll(labels, 1))))


def test_a_retrained_model_is_compared_on_the_samples_that_both_have():
    labels = np.array(list("ab") * 10 + ["c"] * 5)
    probs = 0.97 * (labels[:, None] == list("abc")) + 0.01
    probs[7] = [0.98, 0.01, 0.01]
    ids = [f"{row}.jpg" for row in range(25)]
    new = Scores(probs[::-1], classes=list("abc"), labels=labels[::-1], ids=ids[::-1])
    old = probs[:20, :2] / probs[:20, :2].sum(axis=1, keepdims=True)
    old = Scores(old, classes=list("ab"), labels=labels[:20], ids=ids[:20])
    pair = TwoModels(Audit(dataset(new)), dataset(old, "old"))
    assert pair.second.scores.notices[0] == "They are compared on the 20 samples that both have."
    assert [new.ids[row] for row in pair.doubted_by_both] == ["7.jpg"]
    assert comparisons.both_say(pair, pair.doubted_by_both[0]).startswith("Both say a:")
    for unrelated in ({"classes": list("xy"), "ids": ids[:20]}, {"classes": list("ab")}):
        with pytest.raises(InputError, match="does not match"):
            TwoModels(Audit(dataset(new)), dataset(Scores(old.to_dense(), **unrelated)))


def test_ordered_classes_on_the_command_line(command, tmp_path):
    probs = np.eye(4)[[2] * 20 + [1] * 10]
    write_scores(
        Scores(probs, classes=["bud", "flower", "fruit", "seed"], labels=[0] * 30),
        tmp_path / "s.npz",
    )
    assert command(tmp_path / "s.npz")["merges"][0] == ["bud", "fruit"]
    assert command(tmp_path / "s.npz", "--ordered")["merges"] == [
        ["bud", "flower"],
        ["bud", "flower", "fruit"],
    ]
    assert command(tmp_path / "s.npz", "--order", "seed", "fruit", "bud", "flower")["merges"][
        0
    ] == ["fruit", "bud"]


def test_a_second_model_that_saw_the_samples_is_not_called_better():
    labels = np.arange(200) % 3
    honest = Audit(dataset(Scores(np.full((200, 3), 1 / 3), labels=labels)))
    pair = TwoModels(honest, dataset(Scores(np.eye(3)[labels]), "leak"))
    assert "leak looks trained on these samples" in comparisons.two_models(pair)


def test_a_report_says_that_it_is_rolled_up(command, trees, tmp_path):
    command(trees[0], "--rank", "genus", "--out", tmp_path / "r.html")
    assert f"Audit of {trees[0].stem} by genus" in (tmp_path / "r.html").read_text()


def test_one_picture_under_two_confused_classes_comes_before_their_merge(command, tmp_path):
    labels = np.arange(60) % 3
    probs = np.array([[0.6, 0.4, 0], [0.6, 0.4, 0], [0, 0, 1]])[labels]
    write_scores(Scores(probs, labels=labels), tmp_path / "s.npz")
    pictures = {f"{row}.jpg": picture(row) for row in range(60)} | {"1.jpg": picture(0)}
    seen = command(tmp_path / "s.npz", "--images", write_files(tmp_path / "pictures", pictures))
    assert seen["duplicates"] == [["0", "1"]]
    assert any("so fix the labels first" in sentence for sentence in seen["summary"])
