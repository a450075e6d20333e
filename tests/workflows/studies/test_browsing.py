import numpy as np
import pytest
from problems import problem, smooth

from shortlist.core import AverageError, AverageK, Scores, Sets, TopK, adaptive_gain, evaluate
from shortlist.core.studies.holdout import Holdout
from shortlist.data.examples.thesis import thesis_example
from shortlist.workflows.studies.browse import JudgedSamples
from shortlist.workflows.wording.sentences import gain_sentence, gain_verdict

SCORES = Scores(
    [[0.9, 0.1, 0], [0.5, 0.3, 0.2], [0.2, 0.7, 0.1], [0.3, 0.3, 0.4]],
    classes=["oak", "Elm", "ash"],
    labels=[0, 2, None, 0],
    ids=["Kew 1", "Kew 2", "Leiden 1", "Leiden 2"],
)
SHELF = JudgedSamples(Sets.from_sizes(SCORES, [1, 2, 1, 3]), np.array([False, True, False, True]))


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ({}, [0, 1, 2, 3]),
        ({"show": "missed"}, [1]),
        ({"show": "missed-accepted"}, []),
        ({"show": "rejected", "sort": "rejected"}, [3, 1]),
        ({"show": "accepted"}, [0, 2]),
        ({"column": 0}, [0, 3]),
        ({"column": 1}, [2]),
        ({"sizes": (2, 3), "sort": "longest"}, [3, 1]),
        ({"sort": "shortest"}, [0, 2, 1, 3]),
        ({"sort": "class"}, [1, 2, 0, 3]),
        ({"sort": "missed"}, [1, 0, 2, 3]),
        ({"find": " leiden"}, [2, 3]),
    ],
)
def test_the_gallery_filters_and_sorts(query, rows):
    assert SHELF.rows(**query).tolist() == rows


def test_a_fitted_rule_is_measured_on_the_other_half():
    _, scores = problem(smooth, 0, 200, 5)
    first, second = scores.split(0.5, seed=0)
    outcome = Holdout(scores).apply(AverageError(0.1), keep_top=False)
    assert outcome.evaluation == evaluate(AverageError(0.1).fit(first).predict(second), second)
    assert (outcome.evaluation.basis, len(outcome.sets)) == ("held_out", 200)
    assert Holdout(scores).apply(TopK(1), keep_top=False).evaluation.n == 200


@pytest.mark.parametrize(
    ("labels", "basis"), [([0], "in_sample"), ([0, None], "in_sample"), ([None] * 2, "expected")]
)
def test_data_too_thin_to_split_says_so(labels, basis):
    scores = Scores([[0.6, 0.4]] * len(labels), labels=labels)
    assert Holdout(scores).apply(AverageK(1), keep_top=True).evaluation.basis == basis


@pytest.mark.parametrize(
    ("number", "words"),
    [(1, "nothing to gain"), (2, "pay off"), (3, "only a little"), (4, "only a little")],
)
def test_the_verdicts_on_the_thesis_examples(number, words):
    assert words in gain_verdict(adaptive_gain(thesis_example(number).scores, 2), exact=True)


def test_an_expected_figure_is_never_worded_as_a_measured_one():
    gain = adaptive_gain(Scores([[1, 0, 0], [0.4, 0.3, 0.3]]), 2)
    assert "the model expects" in gain_sentence(gain)
    assert "the model expects" in gain_verdict(gain)
