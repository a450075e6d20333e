import csv

import numpy as np
import pytest
from media import LIKE_INAT21, picture

import shortlist
from shortlist.core import InputError, Regrouping, Scores, TopK
from shortlist.data.photos.finding import Photo
from shortlist.workflows.identify import kingdoms
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.photos.scoring import ScoredPhotos


def test_the_plants_are_inat21s(real_data):
    rows = list(
        csv.DictReader((real_data / "taxonomies/inat21_table.csv").read_text().splitlines())
    )
    step = kingdoms.plants_among(tuple(row["species"] for row in rows))
    assert list(step.names) == [row["species"] for row in rows if row["kingdom"] == "Plantae"]
    assert kingdoms.plants_among(tuple(sorted(row["species"] for row in rows))) is None


def test_a_worm_gets_no_confident_plant_name(workspace):
    probs = np.zeros((2, 10_000))
    probs[:, [0, 5729, 9999]] = [0.97, 0.0299, 0.0001], [0.1, 0.89, 0.01]
    scores = Scores(probs, classes=LIKE_INAT21, ids=["worm", "moss"], draw_keys=["a", "b"])
    batch = ScoredPhotos(scores, [Photo.of(name, b"") for name in scores.ids], [b""] * 2, np.eye(2))

    def said(**options):
        found = Identification(batch, known_photos_of(workspace, "m"), **options)
        answers = Answers(found, TopK(1), 0.3)
        return found.best_names, [words.next_step(answers, at) for at in (0, 1)], answers.verdicts

    names, steps, verdicts = said(plants_only=True)
    assert names == ["Bryum argenteum"] * 2
    assert steps[0].startswith("Probably not a plant")
    assert "Lumbricus terrestris" in steps[0]
    assert [words.Verdict(verdict).name for verdict in verdicts] == ["UNFAMILIAR", "ONE"]
    with_worms = Regrouping.keeping(LIKE_INAT21, [LIKE_INAT21[0], LIKE_INAT21[5729]])
    for options in {}, {"plants_only": True, "checklist": with_worms}:
        names, steps, _ = said(**options)
        assert (names[0], "not a plant" in steps[0]) == ("Lumbricus terrestris", False)


def test_another_model_cannot_keep_to_plants(tiny_model, tmp_path):
    (tmp_path / "a.jpg").write_bytes(picture())
    with pytest.raises(InputError, match="Give a checklist instead"):
        shortlist.identify(tmp_path / "a.jpg", tiny_model, plants_only=True)
