import csv
import hashlib
import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from field_day import with_exif
from media import encoded, flora, picture, plant, write_files
from PIL import Image
from reading import AWKWARD

import shortlist
from shortlist.cli.main import main
from shortlist.core import InputError, Scores
from shortlist.data import write_scores
from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import Photo, find_photos
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.data.store.reviews import Decision
from shortlist.workflows.audit import conclusions, corrections
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.documents import as_json, samples_csv
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.report import report_html

NAMES = ["ash", "elm", "oak"]
TRUTH = np.arange(900) % 3
WRONG = np.arange(900) % 10 == 0
IDS = [f"{row}.jpg" for row in range(900)]
PROBS = np.random.default_rng(0).dirichlet([1] * 3, 900) * 0.6 + 0.4 * np.eye(3)[TRUTH]
SCORES = Scores(PROBS, classes=NAMES, labels=(TRUTH + WRONG) % 3, ids=IDS)
RIGHT = {sample: NAMES[column] for sample, column in zip(IDS, TRUTH, strict=True)}


@pytest.fixture
def audit(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_scores(SCORES, tmp_path / "scores.npz")

    def run(*words, of="scores.npz", status=0):
        assert main(["audit", str(of), *map(str, words), "--json"]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


def dossier_of(scores, decisions=(), **more):
    return Dossier(Audit(Dataset("", "", "", scores, **more))).with_table(list(decisions))


def test_before_any_review_the_share_is_unknown(audit):
    found = audit()
    assert {*found["disputed"]} == {
        IDS[at] for at in np.flatnonzero(PROBS.argmax(1) != SCORES.labels)
    }
    assert (found["likely_wrong"], found["wrong_rate"], len(found["to_review"])) == (
        None,
        None,
        100,
    )
    assert any("share of wrong labels is unknown" in line for line in found["summary"])
    assert found["actions"][0].startswith("Spot-check 100 labels")
    assert b"is unknown until" in report_html(dossier_of(SCORES))


def test_the_sheet_filled_in_gives_what_the_library_gives(audit):
    before = audit("--to-review", "sheet.csv")
    sheet = pd.read_csv("sheet.csv")
    assert sheet["id"].tolist() == before["to_review"]
    assert "holds no review" in audit("--reviews", "sheet.csv", status=2)
    sheet.assign(label=sheet["id"].map(RIGHT)).to_csv("sheet.csv", index=False)
    assert "may hold your reviews" in audit("--to-review", "sheet.csv", status=2)
    assert "overwrite the input" in audit("--reviews", "sheet.csv", "--out", "sheet.csv", status=2)

    found = audit("--reviews", "sheet.csv", "--corrected-labels", "fixed.csv", "--out", "all.csv")
    low, high = found["wrong_rate_interval"]
    assert low < 0.1 < high < 0.25
    assert found["to_review"] == before["to_review"]
    assert not {*found["next_to_review"]} & {*found["to_review"]}
    assert found["actions"][0].startswith("Review the")
    fixed = pd.read_csv("fixed.csv")["label"]
    assert found["corrected_top_1_error"] == pytest.approx(
        (fixed != np.take(NAMES, PROBS.argmax(1))).mean()
    )

    report = shortlist.audit(SCORES)
    by_number = {sample: NAMES.index(RIGHT[sample]) for sample in report.to_review}
    for reviews in by_number, pd.read_csv("sheet.csv"), "fixed.csv", Path("all.csv"):
        again = report.reviewed(reviews)
        assert (again.wrong_rate, again.likely_wrong) == (
            found["wrong_rate"],
            found["likely_wrong"],
        )
    assert again.to_frame()["likely_wrong"].sum() == len(found["likely_wrong"])


def test_it_says_when_to_stop():
    report, rounds = shortlist.audit(SCORES), 0
    while not report.actions[0].startswith("Stop reviewing"):
        report, rounds = report.reviewed({i: RIGHT[i] for i in report.next_to_review}), rounds + 1
        assert rounds <= 4
    assert len({*report.likely_wrong} & {*IDS[::10]}) >= 85


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\nnowhere.jpg,ash", "Row 1 has the id “nowhere.jpg”"),
        ("id,label\n1.jpg,ash\n2.jpg,yew", "Row 2 has the label “yew”.*put “relabel”"),
        ("id,label\n1.jpg,ash\n1.jpg,oak", "second, different answer"),
        ("id,verdict\n1.jpg,ash", "need a column “id”, and a column “label”"),
        ("id,label,decision\n1.jpg,ash,maybe", "decision “maybe”"),
        ("id,label,decision\n1.jpg,ash,keep", "keep the label, but gives another"),
        ("id,label,decision\n1.jpg,,relabel", "gives no label"),
    ],
)
def test_bad_reviews_are_explained(tmp_path, text, message):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(InputError, match=f"r.csv: .*{message}"):
        shortlist.audit(SCORES, reviews=tmp_path / "r.csv")


def test_reviews_can_drop_skip_and_name_a_new_class(tmp_path):
    lines = "ID;Label;Decision\n1.JPG; Elm ;\n2;yew;Relabel\n3.jpg;;drop\n4.jpg;;\n5.jpg;;keep"
    (tmp_path / "r.csv").write_text(lines)
    shortlist.audit(SCORES, reviews=tmp_path / "r.csv").save_labels(tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[2:7]
    assert [row[1:4:2] for row in rows] == [
        ["elm", "keep"], ["yew", "relabel"], ["", "drop"], ["elm", ""], ["oak", "keep"]
    ]  # fmt: skip


def test_dropping_a_spare_copy_does_not_call_its_label_wrong():
    order = dossier_of(SCORES).draw
    agreed = [row for row in order.tolist() if SCORES.label_rank[row] == 1]
    first = [Decision(row, "keep") for row in order[: order.tolist().index(agreed[3])].tolist()]
    dropped = [Decision(row, "drop") for row in (agreed[3], agreed[-1])]
    verdicts = dossier_of(SCORES, first + dropped).verdicts
    assert [row for row, wrong in verdicts.items() if wrong] == [agreed[3]]


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("decision", [("keep",), ("drop", "", "labels"), ("relabel", "x")])
def test_every_document_copes_with_everything_decided(kind, decision):
    dossier = dossier_of(
        AWKWARD[kind], [Decision(row, *decision) for row in range(len(AWKWARD[kind]))]
    )
    assert json.loads(json.dumps(as_json(dossier), allow_nan=False))["next_to_review"] == []
    assert b"nan" not in (report_html(dossier) + samples_csv(dossier)).replace(b"provenance", b"")


def test_planted_copies_among_the_leaves(real_data):
    measure = runpy.run_path(Path(__file__).parents[3] / "benchmarks/planted_copies.py")["measure"]
    shares, others = measure([photo.read() for photo in find_photos(real_data / "leaves")[::3]], 25)
    assert min(shares.values()) >= 0.8
    assert np.mean([*shares.values()]) >= 0.9
    assert len(others) <= 1


def test_a_turned_crop_across_a_split_and_an_odd_picture(leaf_photos):
    leaves = leaf_photos["Acer rubrum"]
    image = load_image(leaves[3])
    crop = image.crop((0.15 * image.width, 0, 0.95 * image.width, 0.8 * image.height))
    copy = encoded(crop.transpose(Image.Transpose.TRANSVERSE), "JPEG")
    pictures = dict(
        enumerate([*leaves, copy, encoded(Image.new("RGB", (64, 64), "purple"), "JPEG")])
    )
    ids = [f"{'Test' if row >= 40 else 'train'}/{row}.jpg" for row in pictures]
    scores = Scores([[0.9, 0.1]] * 42, labels=[0] * 42, ids=ids)
    found = as_json(dossier_of(scores, pictures=pictures))
    assert found["duplicates"] == [["train/3.jpg", "Test/40.jpg"]]
    assert found["duplicate_details"][0]["splits"] == ("test", "train")
    assert found["strays"][0] == "Test/41.jpg"
    assert any("cross a split" in step for step in found["actions"])
    settled = dossier_of(scores, [Decision(40, "drop").made_at("copies")], pictures=pictures)
    assert not any("split" in step for step in conclusions.actions(settled))
    assert "You have settled the copies of 1 picture. None is left." in as_json(settled)["summary"]
    assert as_json(settled)["duplicate_details"][0]["settled"]
    assert b"Near-copy, in" not in report_html(settled)


def test_a_corrected_folder_and_a_new_model_leave_the_source_alone(audit, tiny_model, tmp_path):
    files = {f"train/{name}": data for name, data in flora(8).items()}
    files |= {
        "train/Acer rubrum/a/0.jpg": plant("Quercus alba", 99),
        "test/Acer rubrum/x.jpg": picture(),
    }
    folder = write_files(tmp_path / "photos", files)
    Path("r.csv").write_text("id,label,decision\na/0.jpg,Quercus alba,\nx.jpg,,drop")
    flags = "--backbone", tiny_model, "--reviews", "r.csv"
    for bad, message in (("photos/new", "among the photos"), ("photos", "exists already")):
        assert message in audit(*flags, "--corrected-images", bad, of=folder, status=2)
    assert "among the photos" in audit(*flags, "--retrain", "photos/m", of=folder, status=2)
    assert "needs the original images" in audit("--corrected-images", "new", status=2)

    audit(*flags, "--corrected-images", "new", "--retrain", "model", of=folder)
    assert Path("new/train/Quercus alba/0 (2).jpg").read_bytes() in files.values()
    assert len([*Path("new").rglob("*.jpg")]) == 25
    assert {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.jpg")
    } == files
    for source in "model", "new":
        classes = audit("--backbone", tiny_model, of=source)["classes"]
        assert [summary["n"] for summary in classes] == [8, 8, 9]


@pytest.mark.parametrize("known_by", ["picture", "content"])
def test_other_pictures_of_the_same_names_are_not_copied(leaf_photos, tmp_path, known_by):
    ours, others, ids = leaf_photos["Acer rubrum"][:3], leaf_photos["Acer rubrum"][3:6], IDS[:3]
    keys = [hashlib.sha256(data).hexdigest() for data in ours] if known_by == "content" else None
    pictures = {} if keys else {at: thumbnail(load_image(data)) for at, data in enumerate(ours)}
    scores = Scores(np.eye(3), labels=[0, 1, 2], ids=ids, draw_keys=keys)
    dossier, out = dossier_of(scores, pictures=pictures), tmp_path / "out"
    with pytest.raises(InputError, match=r"show something else: 1\.jpg"):
        corrections.write_images(dossier, [*map(Photo.of, ids, [ours[0], *others[1:]])], out)
    assert not out.exists()
    tagged = ours if keys else [with_exif(data) for data in ours]
    assert corrections.write_images(dossier, [*map(Photo.of, ids, tagged)], out).startswith(
        "Copied 3"
    )


def test_names_cannot_lead_out_of_the_new_folder(tmp_path):
    scores = Scores(np.eye(2), classes=["../up", "C:"], labels=[0, 1], ids=["a.jpg", "b.jpg"])
    photos = [Photo.of(name, b"x") for name in scores.ids]
    with pytest.raises(InputError, match=r"no image for 1 sample: b\.jpg"):
        corrections.write_images(dossier_of(scores), photos[:1], tmp_path / "out")
    corrections.write_images(dossier_of(scores), photos, tmp_path / "out")
    written = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.jpg"))
    assert written == ["out/C_/b.jpg", "out/_up/a.jpg"]
    assert pd.read_csv(tmp_path / "out/labels.csv")["label"].tolist() == ["../up", "C:"]
