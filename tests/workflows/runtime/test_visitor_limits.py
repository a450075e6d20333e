import io
import zipfile

import numpy as np
import pytest
from media import picture

from shortlist.core import InputError, Scores
from shortlist.data import limits
from shortlist.data.records.migration import open_records
from shortlist.data.records.survey_tables import Settings
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.new_datasets import add_photos
from shortlist.workflows.runtime.progress import SILENT
from shortlist.workflows.runtime.visitors import Visitors
from shortlist.workflows.surveys.intake import NewPhotos, add_files
from shortlist.workflows.surveys.survey_files import read_survey


@pytest.fixture
def visitor(workspace, monkeypatch):
    monkeypatch.setattr(limits, "VISITORS_DISK", limits.Share(1_000_000, 2_000_000))
    visitors = Visitors()
    yield lambda token: Workspace(visitors.of(token).folder, host=workspace)
    visitors.send_home()


def zipped(n, size, *more):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for at, name in enumerate([*(f"{at}.jpg" for at in range(n)), *more]):
            archive.writestr(name, picture(at).ljust(size, b"\0"))
    return file.getvalue()


def add_zip(workspace, data):
    add_files(
        open_records(workspace), "may", [NewPhotos.uploaded("a.zip", data)], if_new=Settings()
    )


def add_scores(workspace, n):
    return workspace.add_dataset(f"{n}", Scores(np.full((n, 100), 0.01)), "")


def score_zip(workspace, data):
    add_photos(workspace, "many", NewPhotos.uploaded("a.zip", data).photos, "none", SILENT)


@pytest.mark.parametrize(
    "fill",
    [
        lambda here: add_zip(here, zipped(5, 400_000)),
        lambda here: add_zip(here, zipped(30, 0)),
        lambda here: score_zip(here, zipped(30, 0)),
        lambda here: read_survey(
            open_records(here), io.BytesIO(zipped(5, 400_000, "records.sqlite"))
        ),
        lambda here: add_scores(here, 2000),
        lambda here: here.add_pictures(add_scores(here, 1), {0: bytes(2_000_000)}),
    ],
)
def test_too_much_is_refused_before_it_is_written(visitor, fill):
    with pytest.raises(InputError, match="of the 1 MB that a classroom keeps for each visitor"):
        fill(visitor("ada"))
    assert sum(path.stat().st_size for path in visitor("ada").root.rglob("*")) < 300_000
    add_zip(visitor("ada"), zipped(2, 100_000))


def test_the_limits_add_up_and_deleting_makes_room(visitor, workspace):
    first = add_scores(visitor("ada"), 1000)
    with pytest.raises(InputError, match="each visitor"):
        add_scores(visitor("ada"), 999)
    add_scores(visitor("bo"), 1000)
    with pytest.raises(InputError, match="classroom has no room"):
        add_scores(visitor("cy"), 1000)
    visitor("ada").delete("dataset", first)
    add_scores(visitor("cy"), 1000)
    add_scores(workspace, 5000)


def test_a_full_room_admits_the_teacher_and_later_whoever_replaces_an_idle_visitor(monkeypatch):
    monkeypatch.setattr(limits, "VISITORS", 2)
    now = [0]
    visitors = Visitors(lambda: now[0] * 60)
    busy, idle = visitors.of("busy"), visitors.of("idle")
    add_scores(Workspace(busy.folder), 1)
    with pytest.raises(InputError, match="classroom is full"):
        visitors.of("late")
    now[0] = 11
    visitors.of("late")
    assert (busy.folder.exists(), idle.folder.exists()) == (True, False)
    assert visitors.of("teacher", is_teacher=True).is_teacher
    visitors.send_home()
