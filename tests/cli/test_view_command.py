"""Saving a view or a lesson, from the command and from Python."""

import html
import json
import re

import numpy as np
import pytest
from media import picture, plant, write_files
from problems import problem, smooth
from reading import AWKWARD

import shortlist
from shortlist.cli.main import main
from shortlist.core import LAC, InputError


def listed_pictures(text):
    found = re.search("whose pictures it holds</summary>(.*?)</details>", text)
    return html.unescape(found[1]).split(", ") if found else []


def test_a_file_names_exactly_the_pictures_that_it_holds(tmp_path):
    probs, scores = problem(smooth, 0, 30, 4)
    ids = [f"{row}.jpg" for row in range(30)]
    np.savez(tmp_path / "s.npz", probs=probs, labels=scores.labels, ids=ids)
    photos = write_files(tmp_path / "photos", {ids[row]: picture(row) for row in range(0, 30, 3)})
    arguments = ["view", str(tmp_path / "s.npz"), "--out", str(tmp_path / "v.html")]
    assert main([*arguments, "--images", str(photos)]) == 0
    text = (tmp_path / "v.html").read_text("utf-8")
    assert listed_pictures(text) == ids[::3]
    assert len(set(re.findall('data:image/jpeg;base64,[^"]{100,}', text))) == 10
    assert text == shortlist.view(tmp_path / "s.npz", images=photos).html
    assert main(arguments) == 0
    assert "and no pictures" in (tmp_path / "v.html").read_text("utf-8")


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_scores_can_be_saved(tmp_path, kind):
    shortlist.view(AWKWARD[kind], k=50).save(tmp_path / "v.html")
    frames = re.search('json">(.*?)</script>', (tmp_path / "v.html").read_text("utf-8"))[1]
    assert not re.search(r"\bnan\b|NaN|Infinity", frames)
    assert {"gain", "lists", "refusal"} <= {each["part"] for each in json.loads(frames)["packets"]}


def test_a_fitted_rule_keeps_its_cut():
    scores = problem(smooth, 0, 200, 4)[1]
    fitted = LAC(0.13).fit(scores.take(range(100)))
    new = scores.take(range(100, 200))
    missed = fitted.predict(new).keep_top().missed.mean()
    text = shortlist.view(new, rule=fitted).html
    assert re.findall(r"miss the right one ([\d.]+%) of", text) == [f"{missed:.1%}"]


def test_a_file_names_no_photo_of_a_rare_plant(workspace, store, flora_model, tmp_path):
    photos = write_files(
        tmp_path / "in", {f"SecretFen/{n}.jpg": plant("Acer rubrum", n) for n in range(3)}
    )
    scores = shortlist.score_photos(photos, model=flora_model)
    assert "SecretFen" in shortlist.view(scores, images=photos).html
    shortlist.Survey.create("May", photos, model=flora_model).mark_rare("Acer rubrum")
    assert "SecretFen" not in shortlist.view(scores, images=photos).html


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("view example-2 --out v.pdf", "must be a .html file"),
        ("view example-2 --k 0 --out v.html", "a whole number from 1"),
        ("lesson class --out v.html", "Choose from uncertainty, "),
        ("lesson gain --out v.txt", "must be a .html file"),
    ],
)
def test_bad_arguments_write_nothing(tmp_path, monkeypatch, capsys, words, message):
    monkeypatch.chdir(tmp_path)
    assert main(words.split()) == 2
    assert message in capsys.readouterr().err
    assert not [*tmp_path.glob("v.*")]


def test_a_rule_must_be_a_rule():
    with pytest.raises(InputError, match="such as TopK"):
        shortlist.view([[0.5, 0.5]], rule="lac")


def test_a_lesson_is_saved(tmp_path):
    assert main(["lesson", "gain", "--out", str(tmp_path / "l.html")]) == 0
    assert "Predict first" in (tmp_path / "l.html").read_text("utf-8")


def test_the_leaves_gain_lists_its_samples_and_fits_in_ten_megabytes(real_data, tmp_path, capsys):
    source = real_data / "leaves_scores.npz"
    assert main(["gain", str(source), "--k=2", "--json"]) == 0
    figures, scores = json.loads(capsys.readouterr().out), shortlist.data.read_scores(source)
    probs = scores.to_dense()
    right = probs[np.arange(len(probs)), scores.labels]
    by_top, by_average = right >= np.sort(probs)[:, -2], right >= np.sort(probs, None)[-6000]
    assert figures["rescued"] == np.array(scores.ids)[by_average & ~by_top].tolist()
    assert figures["lost"] == np.array(scores.ids)[by_top & ~by_average].tolist()
    shortlist.view(source, images=real_data / "leaves").save(tmp_path / "v.html")
    assert len(listed_pictures((tmp_path / "v.html").read_text("utf-8"))) > 300
    assert (tmp_path / "v.html").stat().st_size < 10e6
