import numpy as np
import pytest
from media import FLORA, encoded, plant, zipped
from PIL import Image

from shortlist.core import LAC, Scores, Taxonomy, TopK
from shortlist.core.names.taxon_names import TaxonName
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.metadata.whereabouts import UNKNOWN
from shortlist.data.photos.finding import Photo, uploaded_photos
from shortlist.data.records.statements import Determination, Facts
from shortlist.data.records.survey_tables import SurveyPhoto
from shortlist.workflows.fitting.checklists import match_checklist
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import KnownPhotos, known_photos_of
from shortlist.workflows.identify.suggestions import answered, might_be, records_of
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import ScoredPhotos, score_photos
from shortlist.workflows.records.darwin_core import darwin_core

CLASSES = ["Acer rubrum L.", "Acer saccharum", "Ulmus minor"]


def batch_of(probs):
    names = [f"{row}.jpg" for row in range(len(probs))]
    photos = [Photo.of(name, b"") for name in names]
    return ScoredPhotos(Scores(probs, classes=CLASSES, ids=names, draw_keys=names), photos)


def records(answers, given=()):
    """`given` has a name and a person, by file."""
    names = {
        file: Determination(TaxonName.of(name), "", "", by, "")
        for file, (name, by) in dict(given).items()
    }
    photos = [
        SurveyPhoto(file, 0, file, "", 0, UNKNOWN) for file in answers.identification.photos.ids
    ]
    bare = records_of(answers.identification, photos, Facts(names))
    return [answered(bare, answers, specimen, "m") for specimen in range(len(bare))]


def calibration(photos_per_specimen, n=300):
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=n).repeat(photos_per_specimen)
    logits = 2 * (rng.normal(size=(len(labels), 3)) + np.eye(3)[labels])
    groups = np.arange(len(labels)) // photos_per_specimen
    return Scores(logits=logits, classes=CLASSES, labels=labels, groups=groups)


@pytest.mark.parametrize("photos_per_specimen", [1, 3])
def test_a_pooled_answer_is_guaranteed_only_if_pooled_specimens_set_its_cut(photos_per_specimen):
    probs = np.random.default_rng(1).dirichlet([1, 1, 1], 90)
    names = [str(row // 2) if row < 60 else "" for row in range(90)]
    known = calibration(photos_per_specimen)
    answers = Answers(
        Identification(batch_of(probs), KnownPhotos(known), names), LAC(0.1), 0.2, keep_top=False
    )

    def cut(label_probs):
        return np.sort(label_probs)[(len(label_probs) + 1) // 10 - 1]

    pooled_cut = cut(known.label_prob.reshape(300, -1).mean(axis=1))
    wanted = [
        *(probs[:60].reshape(30, 2, 3).mean(1) >= pooled_cut),
        *(probs[60:] >= cut(known.label_prob)),
    ]
    np.testing.assert_array_equal(answers.sets.to_mask(), wanted)
    assert answers.is_guaranteed(0) == (photos_per_specimen > 1)
    assert words.promise(answers, 30).startswith("Guaranteed")
    assert ("not tested on pooled" in words.promise(answers, 0)) == (photos_per_specimen == 1)


def test_the_rule_is_refitted_under_the_checklist():
    known, step = (
        calibration(1),
        match_checklist(CLASSES, ["Acer rubrum", "Ulmus minor Mill."]).step,
    )
    probs = np.random.default_rng(1).dirichlet([1, 1, 1], 50)
    identification = Identification(batch_of(probs), KnownPhotos(known), checklist=step)
    on_list = known.take(known.labels != 1)
    conditional = np.sort(on_list.label_prob / on_list.to_dense()[:, [0, 2]].sum(axis=1))
    cut = conditional[(len(on_list) + 1) // 10 - 1]
    wanted = probs[:, [0, 2]] / (1 - probs[:, [1]]) >= cut
    np.testing.assert_array_equal(
        Answers(identification, LAC(0.1), 0.2, keep_top=False).sets.to_mask(), wanted
    )
    np.testing.assert_allclose(identification.excluded[0], probs[:, 1])
    assert set(identification.excluded[1]) == {"Acer saccharum"}


def test_disagreeing_photos_and_missing_checks_are_named():
    identification = Identification(
        batch_of([[1, 0, 0], [0, 1, 0], [1, 0, 0], [0.9, 0.1, 0]]), KnownPhotos(), [*"aabb"]
    )
    assert identification.photos_disagree.tolist() == [True, False]
    assert Answers(identification, TopK(1), 0.2).verdicts.tolist() == [
        Verdict.AMBIGUOUS,
        Verdict.ONE,
    ]
    (said,) = words.missing_checks(identification)
    assert "its percentages assume that each photo shows one of its 3 names" in said


def test_search_and_darwin_core():
    probs = [[0.5, 0.4, 0.1], [0.95, 0.01, 0.04], [0.1, 0.3, 0.6], [0.1, 0.5, 0.4]]
    answers = Answers(Identification(batch_of(probs), KnownPhotos()), TopK(2), 0.2)
    found = records(answers, {"3.jpg": ("Acer rubrum L.", "Me")})
    assert might_be(answers, "Acer rubrum L.", found) == [3, 1, 0]
    unnamed, suggested, _, confirmed = darwin_core(found)
    assert unnamed["scientificName"] == ""
    assert "Acer rubrum L.; Acer saccharum" in unnamed["identificationRemarks"]
    parts = ("genus", "specificEpithet", "scientificNameAuthorship", "taxonRank")
    assert [suggested[key] for key in parts] == ["Acer", "rubrum", "L.", "species"]
    assert [record["identificationVerificationStatus"] for record in (suggested, confirmed)] == [
        "unverified",
        "verified",
    ]


def test_a_trained_model_knows_its_own_photos_from_strange_ones(flora_model, workspace):
    files = {
        "a.jpg": plant("Quercus alba", 0),
        "b.png": encoded(Image.new("RGB", (64, 64), "white")),
    }
    scored = score_photos(uploaded_photos("a.zip", zipped(files)), load_classifier(flora_model))
    step = match_checklist(list(FLORA), list(FLORA)[1:]).step
    identification = Identification(
        scored,
        known_photos_of(workspace, flora_model),
        checklist=step,
        taxonomy=Taxonomy.from_names(list(FLORA)),
    )
    answers = Answers(identification, LAC(0.1), 0.2)
    assert answers.verdicts.tolist() == [Verdict.ONE, Verdict.UNFAMILIAR]
    assert words.promise(answers, 0).startswith("Approximate")
    assert not answers.is_guaranteed(1)
    assert [bool(record.suggestion.in_short) for record in records(answers)] == [
        True,
        False,
    ]
    assert "trained on this photo" in words.cautions(identification, 0)[0]
    assert identification.similar_pictures(0, 1, 3)[0] == scored.pictures[0]
    assert words.missing_checks(identification) == []


def test_no_promise_is_made_for_a_species_without_calibration_photos():
    known = calibration(1)
    identification = Identification(
        batch_of([[1, 0, 0], [0, 0, 1]]), KnownPhotos(known.take(known.labels > 0))
    )
    answers = Answers(identification, LAC(0.1), 0.2)
    assert [answers.is_guaranteed(row) for row in (0, 1)] == [False, True]
    assert words.missing_checks(identification)[-1].startswith("1 of the 3 species")


def test_darwin_core_gives_no_name_that_a_checklist_forced():
    step = match_checklist(CLASSES, CLASSES[1:]).step
    answers = Answers(
        Identification(batch_of([[0.9, 0.099, 0.001]]), KnownPhotos(), checklist=step), TopK(1), 0.2
    )
    assert answers.verdicts.tolist() == [Verdict.UNSURE]
    (record,) = darwin_core(records(answers))
    assert record["scientificName"] == ""
    assert "not on the checklist" in record["identificationRemarks"]


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Acer sp.", ["Acer", "", "genus"]),
        ("Red maple", [""] * 3),
        ("Acer rubrum × saccharinum", ["Acer", "", ""]),
    ],
)
def test_darwin_core_splits_only_what_it_understands(name, parts):
    answers = Answers(Identification(batch_of([[1, 0, 0]]), KnownPhotos()), TopK(1), 0.2)
    (record,) = darwin_core(records(answers, {"0.jpg": (name, "")}))
    assert [record[key] for key in ("genus", "specificEpithet", "taxonRank")] == parts


def test_in_short_backs_off_to_a_genus_until_the_cost_accepts_it():
    identification = Identification(
        batch_of([[0.5, 0.4, 0.1]]), KnownPhotos(), taxonomy=Taxonomy.from_names(CLASSES)
    )
    short = [Answers(identification, TopK(1), cost).in_short(0)[0] for cost in (0.6, 0.2)]
    assert [*map(identification.taxonomy.describe, short)] == ["Acer rubrum L.", "Acer (2 species)"]


@pytest.mark.parametrize(
    ("names", "status", "remark"),
    [
        ("U-----", "unverified", "Only 1 of its 6 photos was determined, as Ulmus minor."),
        ("UUUUUA", "unverified", "determined differently: Acer saccharum; Ulmus minor."),
        ("UUUUUU", "verified", ""),
    ],
)
def test_a_pooled_specimen_is_verified_only_if_every_photo_was_given_one_name(
    names, status, remark
):
    answers = Answers(
        Identification(batch_of([[0, 0, 1]] * 6), KnownPhotos(), ["K"] * 6), TopK(1), 0.2
    )
    full = {"U": "Ulmus minor", "A": "Acer saccharum"}
    given = {
        f"{at}.jpg": (full[name], "AB"[at % 2]) for at, name in enumerate(names) if name in full
    }
    (record,) = darwin_core(records(answers, given))
    assert record["identificationVerificationStatus"] == status
    assert record["identificationRemarks"].endswith(remark)
    assert record["identifiedBy"] == ("" if remark else "A | B")


@pytest.mark.parametrize("photos_per_specimen", [1, 2])
def test_adapting_renames_a_doubtful_photo_but_makes_no_card_green(photos_per_specimen):
    probs = np.repeat([[0.02, 0.96, 0.02]] * 40 + [[0.85, 0.14, 0.01], [0.3, 0.69, 0.01]], 2, 0)
    names = [str(row // 2) for row in range(84)]
    given = batch_of(probs), KnownPhotos(calibration(photos_per_specimen)), names
    plain, adapted = (
        Answers(Identification(*given, adapt=adapt), LAC(0.1), 0.2) for adapt in (False, True)
    )
    assert "another mix" in words.promise(plain, 0)
    assert plain.verdicts[-2:].tolist() == [Verdict.ONE, Verdict.AMBIGUOUS]
    assert adapted.verdicts[-3:].tolist() == [Verdict.ONE, Verdict.AMBIGUOUS, Verdict.AMBIGUOUS]
    assert adapted.identification.best_names[-2] == adapted.sets.names(-2)[0] == CLASSES[1]
    assert CLASSES[0] in adapted.sets.names(-2)
    assert CLASSES[0] in words.cautions(adapted.identification, 40)[0]
    assert [count.named for count in adapted.counts] == [1, 41, 0]
