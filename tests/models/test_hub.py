import pytest
from huggingface_hub import constants
from media import SPECIES
from mock_hub import mock_hub

from shortlist.core import InputError
from shortlist.models.catalogue import PLANTS
from shortlist.models.hub import is_downloaded
from shortlist.workflows.classifiers import load_classifier
from shortlist.workflows.progress import Cancelled, Progress


@pytest.fixture
def requests(tmp_path, monkeypatch, plant_model_stand_in):
    pickled = tmp_path / "pickled"
    pickled.mkdir()
    (pickled / "config.json").write_text('{"architecture": "resnet18"}')
    with mock_hub({PLANTS.id: plant_model_stand_in, "lab/pickled": pickled}) as (endpoint, asked):
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        yield asked


def test_a_model_is_downloaded_once_with_progress(requests):
    steps = []
    assert not is_downloaded(PLANTS.id)
    classifier = load_classifier(PLANTS.id, progress=Progress(lambda *step: steps.append(step)))
    assert list(classifier.classes) == SPECIES
    assert any(text.startswith("Downloading") and done == 1 for text, done in steps)
    assert is_downloaded(PLANTS.id)
    requests.clear()
    assert load_classifier(f"hf-hub:{PLANTS.id}") is classifier
    assert requests == []


def test_a_stopped_download_can_be_started_again(requests):
    def weights_asked_for():
        return any("safetensors" in path for path in requests)

    with pytest.raises(Cancelled):
        load_classifier(PLANTS.id, progress=Progress(cancelled=weights_asked_for))
    assert not is_downloaded(PLANTS.id)
    assert len(load_classifier(PLANTS.id).classes) == 10_000


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("lab/absent", "no public model of that name"),
        ("blocked/model", "refused .HTTP 403"),
        ("lab/pickled", "no model.safetensors"),
        ("/no/such/folder", "neither a folder nor"),
        ("", "neither a folder nor"),
    ],
)
def test_a_model_that_cannot_be_had_gives_a_plain_message(requests, model, message):
    with pytest.raises(InputError, match=message):
        load_classifier(model)


def test_no_connection_gives_a_plain_message(requests, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"could not be reached.*another model"):
        load_classifier(PLANTS.id)
