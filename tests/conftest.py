"""What tests need from outside the checkout, and what happens when it is not there."""

import json
import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import installation
import numpy as np
import pytest
from field_day import SITES, start_survey, with_exif
from leaves import drawn_leaves, real_leaves
from media import FLORA, LIKE_INAT21, plant, save_timm_model, write_files

from shortlist.core import InputError
from shortlist.data.photos.finding import find_photos
from shortlist.data.records.migration import open_records
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import OBJECTS, QUICKER_BACKBONE
from shortlist.models.hub import fetch, is_downloaded
from shortlist.workflows.surveys import suggesting
from shortlist.workflows.surveys.intake import NewPhotos
from shortlist.workflows.training.train import Material, train_model

# Figures must not depend on the processor. Tests of other precisions ask for them.
os.environ["SHORTLIST_PRECISION"] = "float32"

NOT_RUN = "not run, since its weights cannot be downloaded here"
NO_REAL_DATA = "an extra, on real data: set SHORTLIST_TEST_DATA to its folder"
SLOW_FIXTURES = {"browser", "downloadable", "real_data", "wheel"}
NO_PARAMETERS = SimpleNamespace(id="")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    required = os.environ.get("SHORTLIST_TEST_NO_SKIPS")
    if (
        report.skipped
        and required
        and not any(why in report.longrepr[-1] for why in (NO_REAL_DATA, NOT_RUN))
    ):
        report.outcome = "failed"
        report.longrepr = f"No test may skip here: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is slow if it needs a browser, a download, real data or an installation."""
    for item in items:
        is_on_real_data = "real" in getattr(item, "callspec", NO_PARAMETERS).id.split("-")
        if is_on_real_data or SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")


def pytest_make_parametrize_id(val, argname):
    """A zip's bytes hold the time, and every worker must collect the same ids."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own workspace."""
    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def quick_look_alikes(request, monkeypatch, tiny_model):
    """A survey without a model gets a tiny network, unless the test allows for a download."""
    if "downloadable" not in request.fixturenames:
        monkeypatch.setattr(suggesting, "FOR_LOOK_ALIKES", tiny_model)


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("SHORTLIST_TEST_DATA")
    if not folder:
        pytest.skip(NO_REAL_DATA)
    assert (Path(folder) / "expected.json").exists(), "SHORTLIST_TEST_DATA names the wrong folder"
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def expected(real_data):
    return json.loads((real_data / "expected.json").read_text())


@pytest.fixture(scope="session")
def workload():
    return runpy.run_path(installation.ROOT / "benchmarks" / "workload.py")["make"]


@pytest.fixture(scope="session", params=["generated", "real"])
def trees(request, workload, tmp_path_factory):
    """A score file of some tree species, and a taxonomy file for them."""
    if request.param == "real":
        folder = request.getfixturevalue("real_data")
        return folder / "leaves_scores.npz", folder / "taxonomies/leaves.csv"
    folder = tmp_path_factory.mktemp("trees")
    families = {"Quercus": "Fagaceae", "Fagus": "Fagaceae", "Acer": "Sapindaceae"}
    families |= {"Betula": "Betulaceae", "Carpinus": "Betulaceae", "Ulmus": "Ulmaceae"}
    classes = [f"{genus} {letter}ulata" for genus in families for letter in "bcdfglmnpr"]
    probs, labels = workload(1500, len(classes))
    np.savez(folder / "trees_scores.npz", probs=probs, labels=labels, classes=classes)
    rows = [f"{families[name.split()[0]]},{name.split()[0]},{name}" for name in classes]
    (folder / "trees.csv").write_text("\n".join(["family,genus,species", *rows]))
    return folder / "trees_scores.npz", folder / "trees.csv"


@pytest.fixture(scope="session", params=["drawn", "real"])
def leaf_photos(request):
    """Forty JPEGs for each species."""
    if request.param == "drawn":
        return drawn_leaves()
    return real_leaves(request.getfixturevalue("real_data"))


@pytest.fixture(scope="session")
def downloadable():
    def model(model_id):
        if not (os.environ.get("SHORTLIST_TEST_DOWNLOADS") or is_downloaded(model_id)):
            pytest.skip(f"needs to download {model_id}: set SHORTLIST_TEST_DOWNLOADS=1")
        return model_id

    return model


@pytest.fixture(scope="session")
def large_model(downloadable):
    """Only some networks serve these, so a test of one may be skipped even in CI."""

    def model(model_id):
        try:
            fetch(downloadable(model_id))
        except InputError as error:
            if "could not be downloaded" not in str(error):
                raise
            pytest.skip(f"{model_id} was {NOT_RUN}")
        return model_id

    return model


@pytest.fixture
def quicker_backbone(downloadable, monkeypatch):
    """For tests of many real photos, over which the usual one would take three times as long."""
    monkeypatch.setenv("SHORTLIST_PRECISION", "int8")
    downloadable(QUICKER_BACKBONE.id)
    monkeypatch.setattr("shortlist.workflows.training.train.BACKBONE", QUICKER_BACKBONE)


@pytest.fixture(scope="session")
def resnet(downloadable):
    return downloadable(OBJECTS.id)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return str(save_timm_model(tmp_path_factory.mktemp("model"), ["Ash", "Elm", "Red oak", "Yew"]))


@pytest.fixture(scope="session")
def plant_model_stand_in(tmp_path_factory):
    return save_timm_model(tmp_path_factory.mktemp("plants"), LIKE_INAT21)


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


@pytest.fixture
def day(tmp_path):
    """Each of the three species twice, at each of three sites."""
    files = {
        f"{site}/{name} {copy}.jpg": with_exif(plant(name, 100 + 2 * at + copy), position=position)
        for at, (site, position) in enumerate(SITES.items())
        for name in FLORA
        for copy in range(2)
    }
    return write_files(tmp_path / "day", files)


@pytest.fixture
def store(workspace):
    return open_records(workspace)


@pytest.fixture
def survey(store, flora_model, day):
    return start_survey(store, NewPhotos.at(day), flora_model)
