import threading

import pytest
from field_day import give, start_survey, uploads
from media import FLORA, picture

from shortlist.models import hub
from shortlist.workflows.photos.classifiers import download_model
from shortlist.workflows.records.named_photos import named_photos
from shortlist.workflows.runtime.progress import Cancelled, Progress
from shortlist.workflows.training.retraining import Change, change_sentence
from shortlist.workflows.training.train import Material, train_model


def test_a_name_confirmed_under_a_model_of_other_things_joins_no_flora(survey, tiny_model):
    other = start_survey(survey.store, uploads({"a.jpg": picture(5)}), tiny_model, "Other")
    stray = other.records[0].best_name
    give(other, other.records, stray)
    give(survey, survey.records[:1], "Odd sedge")
    trained = train_model(Material((), None, survey.model, named_photos(survey.store)), None)
    assert set(trained.photos.scores.classes) == {*FLORA, "Odd sedge"}
    assert any(stray in line for line in trained.summary)


def test_a_comparison_says_whether_it_could_be_chance():
    assert "+3 (95% interval -4 to +8) could be" in change_sentence([Change("A", 50, 40, 43, 37)])
    assert "is more than chance" in change_sentence([Change("A", 50, 30, 43, 29)])


def test_stop_works_while_the_hub_hangs(monkeypatch):
    asked, answered = threading.Event(), threading.Event()
    monkeypatch.setattr(hub, "fetch", lambda *_: (asked.set(), answered.wait()))
    with pytest.raises(Cancelled):
        download_model("some/model", Progress(cancelled=asked.is_set))
    answered.set()
