"""What tests need from outside the checkout, and what happens when it is not there."""

import json
import os
import runpy
import sys
from pathlib import Path

import installation
import pytest
from media import FLORA, SPECIES, plant, save_timm_model, write_files

from shortlist.data.photos.finding import find_photos
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import OBJECTS
from shortlist.models.hub import is_downloaded
from shortlist.workflows.training.train import Material, train_model


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("SHORTLIST_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip here: {report.longrepr[-1]}"
    return report


def pytest_make_parametrize_id(val, argname):
    """A zip's bytes hold the time, and every worker must collect the same ids."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own workspace."""
    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("SHORTLIST_TEST_DATA")
    if not folder or not (Path(folder) / "expected.json").exists():
        pytest.skip("needs the real data: set SHORTLIST_TEST_DATA to its folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def expected(real_data):
    return json.loads((real_data / "expected.json").read_text())


@pytest.fixture(scope="session")
def workload(real_data):
    """Makes n rows of the simulated workload, whose generator lies beside the data folder."""
    return runpy.run_path(real_data.parent / "synthetic_scores.py")["make"]


@pytest.fixture(scope="session")
def downloadable():
    def model(model_id):
        if not (os.environ.get("SHORTLIST_TEST_DOWNLOADS") or is_downloaded(model_id)):
            pytest.skip(f"needs to download {model_id}: set SHORTLIST_TEST_DOWNLOADS=1")
        return model_id

    return model


@pytest.fixture(scope="session")
def resnet(downloadable):
    return downloadable(OBJECTS.id)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return str(save_timm_model(tmp_path_factory.mktemp("model"), ["Ash", "Elm", "Red oak", "Yew"]))


@pytest.fixture(scope="session")
def plant_model_stand_in(tmp_path_factory):
    return save_timm_model(tmp_path_factory.mktemp("plants"), SPECIES)


@pytest.fixture(scope="session")
def flora_model(tiny_model, tmp_path_factory):
    """Trained on three species, each with twelve specimens of two photos."""
    folder = tmp_path_factory.mktemp("flora")
    files = {
        f"{name}/plant {seed // 2}/{seed}.jpg": plant(name, seed)
        for name in FLORA
        for seed in range(24)
    }
    photos = find_photos(write_files(folder / "photos", files))
    train_model(Material(photos), folder / "flora", backbone=tiny_model)
    return str(folder / "flora")


@pytest.fixture
def workspace(home):
    return Workspace(home)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    source = installation.copy_source(folder / "source")
    installation.run(
        sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, source
    )
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def installed_command(wheel, tmp_path_factory):
    scripts = installation.environment_with_requirements(tmp_path_factory.mktemp("environment"))
    installation.install(scripts, wheel)
    return scripts / "shortlist"
