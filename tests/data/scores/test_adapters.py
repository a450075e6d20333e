"""The same three samples, in the layouts of other tools."""

import io
import json

import numpy as np
import pytest
from media import npy, parse_scores, zipped

from shortlist.core import InputError

CLASSES = ("Rosa canina", "Salix alba", "Tilia cordata")
PROBS = [[0.5, 0.375, 0.125], [0.125, 0.625, 0.25], [0.25, 0.125, 0.625]]
FILES = ("a.jpg", "b.jpg", "c.jpg")
LABELS = [CLASSES[at] for at in (0, 2, 2)]
ROWS = list(zip(FILES, LABELS, PROBS, strict=True))


def table(*rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows).encode()


def as_json(document):
    return json.dumps(document).encode()


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def ranked(probs):
    return sorted(zip(CLASSES, probs, strict=True), key=lambda pair: -pair[1])


def inaturalist(probs):
    results = [{"combined_score": 100 * p, "taxon": {"name": name}} for name, p in ranked(probs)]
    return as_json({"results": results})


WIDE = table(["id", *CLASSES], *([f"day 1/{file}", *probs] for file, _, probs in ROWS))
LABELLED = {
    "caret": table(
        ["pred", "obs", *CLASSES, "rowIndex", "cp", "Resample"],
        *([y, y, *p, 7 + at, 0.05, "Fold1"] for at, (_, y, p) in enumerate(ROWS)),
    ),
    "tidymodels": table(
        [".pred_class", *(f".pred_{name}" for name in CLASSES), "id", "height", "species"],
        *([y, *p, "Fold01", 0.3, y] for _, y, p in ROWS),
    ),
    "top three": table(
        ["where", "truth", *(f"top{k}_{what}" for k in (1, 2, 3) for what in ("name", "prob"))],
        *([f, y, *(cell for pair in ranked(p) for cell in pair)] for f, y, p in ROWS),
    ),
}


@pytest.mark.parametrize("layout", LABELLED)
def test_tables_with_labels(layout):
    scores = parse_scores(LABELLED[layout], "s.csv")
    assert (scores.classes, scores.to_dense().tolist()) == (CLASSES, PROBS)
    assert scores.label_names == LABELS
    assert scores.ids == (FILES if layout == "top three" else ("0", "1", "2"))


def test_top_k_columns_may_end_early_and_numbered_classes_are_not_such_columns():
    scores = parse_scores(b"pred_1,score_1,pred_2,score_2\nash,0.5,elm,0.25\nelm,0.75,,", "s.csv")
    assert scores.unlisted.tolist() == [0.25, 0.25]
    assert parse_scores(b"prob_0,prob_1\n0.25,0.75", "s.csv").classes == ("prob_0", "prob_1")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "s.csv",
            table(["image", "label", "score"], *([f, *c] for f, _, p in ROWS for c in ranked(p))),
        ),
        ("s.zip", zipped({f"{file}.json": inaturalist(probs) for file, _, probs in ROWS})),
        (
            "s.jsonl",
            b"\n".join(as_json({"id": f} | dict(zip(CLASSES, p, strict=True))) for f, _, p in ROWS),
        ),
    ],
)
def test_files_without_labels(name, data):
    scores = parse_scores(data, name)
    assert (scores.ids, scores.classes, scores.to_dense().tolist()) == (FILES, CLASSES, PROBS)


def test_each_window_of_a_recording_is_a_sample():
    rows = [[0, "Wren", 0.5, "r.wav"], [3, "Wren", 0.25, "r.wav"], [3, "Rook", 0.5, "r.wav"]]
    scores = parse_scores(table(["Start (s)", "Common name", "Confidence", "File"], *rows), "b.csv")
    assert (scores.ids, scores.unlisted.tolist()) == (("r.wav at 0 s", "r.wav at 3 s"), [0.5, 0.25])


COCO = {
    "images": [{"id": 10 + at, "file_name": file} for at, file in enumerate(FILES)],
    "annotations": [{"image_id": 12 - at, "category_id": y} for at, y in enumerate((3, 3, 1))],
    "categories": [{"id": at + 1, "name": CLASSES[at]} for at in (2, 0, 1)],
}
HOT = np.eye(3, dtype=int)[[0, 2, 2]]


@pytest.mark.parametrize(
    "names",
    [
        list(CLASSES),
        {str(at): CLASSES[at] for at in (1, 2, 0)},
        {CLASSES[at]: at for at in (1, 2, 0)},
        {"model_type": "vit", "id2label": dict(enumerate(CLASSES))},
        {at: [f"n0{at}", name] for at, name in enumerate(CLASSES)},
        COCO,
    ],
)
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("s.npy", npy(PROBS)),
        ("s.npz", npz(softmax=PROBS, y_true=[0, 2, 2])),
        ("s.csv", table(*PROBS)),
        ("s.csv", table(*([file, *probs] for file, _, probs in ROWS))),
        ("s.txt", table(*([f"{p:.6e}" for p in row] for row in PROBS), separator=" ")),
    ],
)
def test_bare_numbers_with_class_names_in_json(name, data, names):
    scores = parse_scores(data, name, classes=("c.json", as_json(names)))
    assert (scores.classes, scores.to_dense().tolist()) == (CLASSES, PROBS)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("l.json", as_json(COCO)),
        ("l.json", as_json({"classes": CLASSES, "labels": {"c": 2, "b": 2, "a": 0}})),
        ("l.json", as_json({file: label for file, label, _ in ROWS[::-1]})),
        ("l.npy", npy(HOT.astype(np.float32))),
        ("l.csv", table(["filename", *CLASSES], *([FILES[at], *HOT[at]] for at in (2, 0, 1)))),
        ("l.csv", table(["Bild", "species"], *([f, f"{y} L."] for f, y, _ in ROWS[::-1]))),
        ("l.csv", table(["Bild", "label"], *([f"D:\\new\\{f}", y] for f, y, _ in ROWS[::-1]))),
        (
            "l.csv",
            table(["file", "class", "scientificName"], *([f, "Rosopsida", y] for f, y, _ in ROWS)),
        ),
        ("l.csv", table(["file", "genus", "species"], *([f, *y.split()] for f, y, _ in ROWS))),
        ("l.csv", table(["mediaID", "species"], ["", "Homo sapiens"], *(row[:2] for row in ROWS))),
        (
            "l.csv",
            table(
                ["id", "choice", "image"],
                *([1, y, f"/data/upload/1/0a1b2c3d-{f}"] for f, y, _ in ROWS),
            ),
        ),
    ],
)
def test_label_files(name, data):
    scores = parse_scores(WIDE, "s.csv", labels=(name, data))
    assert scores.label_names == LABELS
    assert any("row order" in notice for notice in scores.notices) == name.endswith(".npy")


def test_labels_with_other_ids_are_never_joined_by_position():
    labels = table(["Bild", "species"], *([f"other-{file}", label] for file, label, _ in ROWS))
    with pytest.raises(InputError, match=r"“other-a\.jpg” is not among"):
        parse_scores(WIDE, "s.csv", labels=("l.csv", labels))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("s.pt", b"PK", "PyTorch.*numpy.savez"),
        ("s.json", as_json({"predictions": []}), "SpeciesNet.*CSV"),
        ("s.json", as_json({"detection_categories": {}}), "MegaDetector.*CSV"),
        ("s.zip", zipped({"a.txt": b"0.9 ash", "b.txt": b"0.9 elm"}), "Ultralytics.*CSV"),
        ("s.csv", b'id,p\na,"[0.5, 0.5]"', "a list in each cell.*column of its own"),
        ("s.csv", b"p1,conf1,p2,conf2,conf3\na,0.5,b,0.3,0.2", "2 columns hold candidates"),
        ("s.csv", b"ash,elm\n0.9,0.8", "sums to 1.7.*sigmoid"),
    ],
)
def test_what_is_not_read_is_named_with_a_way_to_convert_it(name, data, message):
    with pytest.raises(InputError, match=message) as raised:
        parse_scores(data, name)
    assert "are logits" not in str(raised.value)


@pytest.mark.parametrize("decimals", [4, 8])
def test_scores_cut_to_a_byte(decimals):
    probs = np.random.default_rng(0).dirichlet([0.3] * 30, 20)
    cut = (np.floor(probs * 256) / 256).round(decimals)
    assert cut.sum(axis=1).max() < 0.98
    assert (parse_scores(npy(cut), "s.npy").top(1)[0][:, 0] == cut.argmax(axis=1)).all()


def notices(probs, labels, **options):
    return " ".join(parse_scores(npz(probs=probs, labels=labels), "s.npz", **options).notices)


def test_implausible_files_get_a_notice_with_the_likely_cause():
    labels = np.arange(120) % 12
    probs = np.eye(12)[labels] * 0.88 + 0.01
    assert notices(probs, labels) == ""
    assert "another order" in notices(probs, np.random.default_rng(0).permutation(labels))
    assert "look like probabilities" in notices(probs, labels, values="logits")
    assert "independent" in notices(probs * 0.5, labels, values="logits")
    assert "between 0 and 1" not in notices(np.log(probs), labels, values="logits")
    as_keras_sorts = ("c.txt", "\n".join(sorted(map(str, range(12)))).encode())
    assert "As column numbers" in notices(probs, labels, classes=as_keras_sorts)


def test_a_weak_model_that_knows_it_is_weak_gets_no_notice():
    rng = np.random.default_rng(0)
    probs = rng.dirichlet([5] * 40, 2000)
    assert notices(probs, [rng.choice(40, p=row) for row in probs]) == ""
