"""What tests need from outside the checkout, and what happens when it is not there."""

import json
import os
from pathlib import Path

import pytest

from shortlist.models.catalogue import OBJECTS
from shortlist.models.hub import is_downloaded


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("SHORTLIST_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip here: {report.longrepr[-1]}"
    return report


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
def downloadable():
    def model(model_id):
        if not (os.environ.get("SHORTLIST_TEST_DOWNLOADS") or is_downloaded(model_id)):
            pytest.skip(f"needs to download {model_id}: set SHORTLIST_TEST_DOWNLOADS=1")
        return model_id

    return model


@pytest.fixture(scope="session")
def resnet(downloadable):
    return downloadable(OBJECTS.id)
