from functools import partial

import numpy as np
import pytest
from media import picture, zipped

from shortlist.core import AverageError, AverageK, InputError, Scores, TopK
from shortlist.core.names.sample_ids import IdIndex
from shortlist.data.photos.finding import find_photos, uploaded_photos
from shortlist.workflows.catalogue import new_datasets
from shortlist.workflows.fitting.rule_choice import lacks
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import KnownPhotos
from shortlist.workflows.photos.scoring import ScoredPhotos
from shortlist.workflows.runtime.progress import SILENT, Cancelled, Progress

FILES = {
    "trip/red_OAK/1.jpg": picture(1),
    "trip/Ash/bark/2.PNG": picture(2, "PNG"),
    "trip/Ash/broken.jpg": b"not a photo",
    "trip/Fir/3.jpg": picture(3),
}


def test_a_zip_becomes_a_labelled_dataset_and_a_bad_photo_is_named(workspace, tiny_model):
    photos = uploaded_photos("trip.zip", zipped(FILES))
    report = new_datasets.add_photos(workspace, "trip", photos, tiny_model, SILENT)
    dataset = workspace.open_dataset(report.dataset_id)
    assert dataset.scores.ids == ("trip/Ash/bark/2.PNG", "trip/Fir/3.jpg", "trip/red_OAK/1.jpg")
    assert dataset.scores.labels.tolist() == [0, -1, 2]
    assert (len(dataset.pictures), dataset.model) == (3, tiny_model)
    unreadable, folders, _ = report.problems.values()
    assert ([photo.name for photo in unreadable], folders) == (["trip/Ash/broken.jpg"], ["Fir"])


def test_nothing_is_stored_if_scoring_stops_or_no_photo_opens(workspace, tiny_model):
    steps = []
    stop_midway = Progress(lambda *step: steps.append(step), lambda: len(steps) > 3)
    with pytest.raises(Cancelled):
        new_datasets.add_photos(
            workspace, "x", uploaded_photos("x.zip", zipped(FILES)), tiny_model, stop_midway
        )
    with pytest.raises(InputError, match=r"a\.jpg"):
        new_datasets.add_photos(workspace, "x", uploaded_photos("a.jpg", b""), tiny_model, SILENT)
    assert workspace.dataset_names() == {}


@pytest.mark.parametrize(
    ("ids", "paths", "matches"),
    [
        (["a/1.jpg", "b/1.jpg"], ["b/1.jpg", "a/1.jpg"], {0: 1, 1: 0}),
        (["C:\\data\\a\\1.jpg"], ["a/1.jpg"], {0: 0}),
        (["a/1.jpg"], ["b/1.jpg"], {}),
        (["a/1.jpg", "b/1.jpg"], ["1.jpg"], {}),
        (["1.jpg", "a/1.jpg"], ["1.jpg"], {0: 0}),
        (["1"], ["1.jpg", "1.png"], {}),
        (["0", "10"], ["x/00010.jpg", "x/00000.jpg"], {0: 1, 1: 0}),
        (["é.jpg", ""], ["e\u0301.jpg"], {0: 0}),
    ],
)
def test_a_picture_is_attached_only_where_there_is_no_doubt(ids, paths, matches):
    assert IdIndex(paths).match(ids) == matches


def test_attaching_reports_what_did_not_match(workspace):
    scores = Scores(np.eye(3), ids=["1", "broken", "lost"])
    dataset = workspace.open_dataset(workspace.add_dataset("x", scores, ""))
    photos = uploaded_photos("x.zip", zipped(FILES))
    report = new_datasets.add_pictures(workspace, dataset, photos, SILENT)
    lost, unused, unreadable = report.problems.values()
    assert (lost, unused) == (["lost"], ["trip/Ash/bark/2.PNG", "trip/Fir/3.jpg"])
    assert [photo.name for photo in unreadable] == ["trip/Ash/broken.jpg"]
    assert [dataset.pictures.get(row) is not None for row in range(3)] == [True, False, False]
    with pytest.raises(InputError, match="No file matches an id"):
        new_datasets.add_pictures(workspace, dataset, uploaded_photos("z.jpg", picture()), SILENT)


def test_real_pictures_match_row_numbers(real_data):
    names = [photo.name for photo in find_photos(real_data / "cifar10/test_images_jpeg.zip")]
    assert IdIndex(names).match([str(row) for row in range(10_000)]) == {
        r: r for r in range(10_000)
    }


def test_average_k_needs_thirty_photos_or_a_calibrated_model():
    unlabelled, labelled = Scores(np.eye(2)), Scores(np.eye(2), labels=[0, 1])
    assert lacks(TopK, 1, None) is None
    assert lacks(AverageK, 29, None)
    assert lacks(AverageK, 30, None) is lacks(AverageK, 1, unlabelled) is None
    assert lacks(AverageError, 99, unlabelled)
    assert lacks(AverageError, 1, labelled) is None


def test_a_calibrated_model_sets_the_cut_and_not_the_new_photos():
    photo, calibration = Scores([[0.4, 0.35, 0.25]], draw_keys=["a"]), Scores([[0.8, 0.2, 0]])
    answer = partial(Answers, Identification(ScoredPhotos(photo), KnownPhotos(calibration)))
    assert answer(AverageK(2), 0.2, keep_top=False).sets.sizes[0] == 3
    assert answer(AverageK(1), 0.2, keep_top=False).sets.sizes[0] == 0
    assert answer(AverageK(1), 0.2, keep_top=True).sets.sizes[0] == 1
