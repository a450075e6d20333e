import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from problems import problem, smooth, votes

from shortlist.core import InputError, Scores


@pytest.mark.parametrize("kind", [smooth, votes])
@pytest.mark.parametrize("classes", [2, 7, 8, 9, 16, 41])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_every_question_agrees_with_a_stable_sort(kind, classes, dtype):
    rng = np.random.default_rng(classes)
    whole = kind(rng, 60, classes).astype(dtype)
    all_labels = rng.integers(classes, size=60)
    rows = rng.permutation(60)[:40]
    scores = Scores(whole, labels=all_labels).take(rows)
    probs, labels = whole[rows], all_labels[rows]
    order = np.argsort(-probs, axis=1, kind="stable")
    falling = np.take_along_axis(probs, order, axis=1)
    running = np.c_[np.zeros(40), falling.cumsum(axis=1, dtype=float)]

    for k in range(classes + 1):
        columns, values = scores.top(k)
        assert (columns == order[:, :k]).all()
        assert (values == falling[:, :k]).all()
    for threshold in [0, 0.125, 0.3, 1, *map(float, probs[0])]:
        assert (scores.count_at_least(threshold) == (probs >= threshold).sum(axis=1)).all()
        assert (scores.count_above(threshold) == (probs > threshold).sum(axis=1)).all()
    sizes = rng.integers(classes + 1, size=40)
    assert scores.mass(sizes) == pytest.approx(running[np.arange(40), sizes], abs=1e-14)
    for target in [0, 0.5, 0.875, 0.99, 1]:
        least = (running[:, 1:] < target - 1e-6).sum(axis=1) + 1
        assert (scores.size_for_mass(target) == least).all()
    for count in [0, 1, 39, 40, 81, 3, 40 * classes, 10**6]:
        for max_rank in [1, 3, classes]:
            best = np.sort(falling[:, :max_rank].ravel())[::-1][:count]
            assert (scores.largest(count, max_rank=max_rank) == best).all()
    assert (scores.label_rank == (order == labels[:, None]).argmax(axis=1) + 1).all()
    assert (scores.label_prob == probs[np.arange(40), labels]).all()
    assert scores.mean_ordered == pytest.approx(falling.mean(axis=0, dtype=float))
    assert (np.concatenate(list(scores.blocks())) == probs).all()


@pytest.mark.parametrize("kind", [smooth, votes])
def test_answers_before_the_sort_are_those_after_it(kind):
    probs, sorted_already = problem(kind, 3, 60, 70)
    sorted_already.mass(1)
    questions = [
        lambda scores: scores.label_rank,
        lambda scores: scores.top_probs(3),
        lambda scores: scores.top_probs(5),
        lambda scores: scores.count_at_least(0.125),
        lambda scores: scores.count_above(0.125),
        lambda scores: scores.count_at_least(1e-300),
    ]
    for question in questions:
        fresh = Scores(probs, labels=sorted_already.labels)
        rows = slice(None, None, -2)
        np.testing.assert_array_equal(
            question(fresh.take(rows)), question(sorted_already.take(rows))
        )


@pytest.mark.parametrize("kind", [smooth, votes])
def test_long_lists_are_right_whichever_rows_were_asked_about_before(kind):
    probs, scores = problem(kind, 5, 300, 83)
    falling = -np.sort(-probs, axis=1)
    masses = falling.cumsum(axis=1, dtype=float)

    def ask(seed):
        rng = np.random.default_rng(seed)
        rows, sizes = rng.integers(300, size=20), rng.integers(1, 84, size=20)
        part, level, target = scores.take(rows), falling[rows[0], 50], masses[rows[0], 60]
        assert (part.at_rank(sizes) == falling[rows, sizes - 1]).all()
        assert (part.count_at_least(level) == (probs[rows] >= level).sum(axis=1)).all()
        if seed % 2:  # So that some rows are sorted long before they are added up.
            assert (part.mass(sizes) == masses[rows, sizes - 1]).all()
            within = (masses[rows] <= target).sum(axis=1)
            assert (part.size_beyond_mass(target) == np.minimum(within + 1, 83)).all()

    with ThreadPoolExecutor(4) as visitors:
        list(visitors.map(ask, range(40)))


def test_scores_can_be_pickled_after_their_rows_were_sorted():
    _, scores = problem(smooth, 5, 20, 83)
    masses = scores.mass(60)
    assert (pickle.loads(pickle.dumps(scores)).mass(60) == masses).all()


def test_a_label_over_a_half_need_not_be_the_best_in_a_rounded_row():
    assert Scores([[0.501, 0.502]], labels=[0]).label_rank == [2]


def test_a_negative_zero_ranks_last():
    scores = Scores([[-0.0, 0.25, 0.0, 0.75]])
    assert scores.mass(2) == 1
    assert scores.top(4)[0].tolist() == [[3, 1, 0, 2]]


def test_largest_finds_entries_deep_in_one_flat_row():
    probs = np.zeros((10, 50))
    probs[:9, 0] = 1
    probs[9] = 0.02
    assert Scores(probs).largest(20).tolist() == [1] * 9 + [0.02] * 11


def test_mass_does_not_drift_over_many_float32_classes():
    probs = np.full((1, 10_000), 1e-4, dtype=np.float32)
    assert Scores(probs).size_for_mass(0.9)[0] == 9_000


def test_a_float32_value_meets_the_decimal_it_was_written_as():
    assert Scores(np.float32([[0.7, 0.3]])).count_at_least(0.7)[0] == 1
    assert Scores(np.float32([[1, 0]])).count_at_least(1e-60)[0] == 1


def test_scores_do_not_change_with_the_callers_array():
    probs = np.array([[0.75, 0.25]])
    scores = Scores(probs)
    probs[0] = [0, 1]
    scores.to_dense()[0] = 0
    assert scores.to_dense().tolist() == [[0.75, 0.25]]


def test_a_read_only_memory_map_is_used_in_place(tmp_path):
    probs, _ = problem(smooth, 0, 20, 4)
    np.save(tmp_path / "probs.npy", probs)
    mapped = np.load(tmp_path / "probs.npy", mmap_mode="r")
    scores = Scores(mapped)
    assert np.shares_memory(scores._storage._probs, mapped)
    assert (scores.top(1)[0][:, 0] == probs.argmax(axis=1)).all()


def test_an_ensemble_is_the_mean_of_its_members_probabilities():
    logits = np.log([[[0.9, 0.1]], [[0.5, 0.5]]]) + 3
    scores = Scores(logits=logits)
    assert scores.to_dense()[0] == pytest.approx([0.7, 0.3])
    assert scores.members.shape == (2, 1, 2)
    assert (scores.logits == logits).all()


@pytest.mark.parametrize(
    ("classes", "labels", "columns"),
    [
        (["a", "b", "c"], ["c", "a", ""], [2, 0, -1]),
        (["a", "b", "c"], [2.0, 0.0, np.nan], [2, 0, -1]),
        (["a", "b", "c"], [2, None, -1], [2, -1, -1]),
        (["É a", "b", "B"], ["e\u0301_A", "b", "B"], [0, 1, 2]),
        ([1, 2, 3], [1, 2, 2], [0, 1, 1]),
        (["2", "0", "1"], [0, 1, 2], [1, 2, 0]),
        (["1", "2", "3"], ["1.0", "3.0", ""], [0, 2, -1]),
        ([-1, 0, 1], [-1, 0, 1], [0, 1, 2]),
        (["crane", "crane", "hen"], [1, 0, 2], [1, 0, 2]),
        (np.array([b"a", b"b", b"c"]), np.array([b"b", b"a", b"c"]), [1, 0, 2]),
    ],
)
def test_labels_match_by_name_before_index(classes, labels, columns):
    assert Scores(np.eye(3), classes=classes, labels=labels).labels.tolist() == columns


def test_columns_define_the_classes_and_not_the_labels_seen():
    assert Scores(np.eye(3), labels=[0, 0, 0]).classes == ("0", "1", "2")
    assert Scores(np.eye(3), labels=[None] * 3).labels is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"probs": [0.5, 0.5]}, "a row per sample"),
        ({"probs": [[1.0], [1.0]]}, "two classes"),
        ({"probs": np.empty((0, 3))}, "at least one sample"),
        ({"probs": [[1, 0], [1]]}, "differ in length"),
        ({"probs": [["a", "b"]]}, "numbers only"),
        ({"probs": [[1, 0], [np.nan, 1]], "classes": ["x", "y"]}, "Row 2, class “x” holds nan"),
        ({"probs": [[2.5, -1.5]]}, "logits"),
        ({"probs": [[0.5, 0.2]]}, "Row 1 sums to 0.7"),
        ({"probs": [[[1, 0]], [[1, 1]]]}, "Row 1 of member 2 sums to 2"),
        ({"logits": [[0, 1], [np.nan, 0]]}, "Row 2 of the logits"),
        ({"logits": [[np.inf, 0]]}, "infinite"),
        ({}, "either probabilities or logits"),
        ({"probs": np.eye(2), "classes": ["a"]}, "1 class names for 2 columns"),
        ({"probs": np.eye(2), "ids": ["a"]}, "1 ids for 2 rows"),
        ({"probs": np.eye(2), "labels": np.eye(2)}, "flat list"),
        ({"probs": np.eye(2), "labels": [1, 2]}, "Row 2 has the label “2”.*count from 1"),
        ({"probs": np.eye(2), "labels": [0, 0.5]}, "Row 2 has the label “0.5”"),
        ({"probs": np.eye(2), "classes": ["a", "b"], "labels": ["a", "z"]}, "Row 2 .* “z”"),
        ({"probs": np.eye(2), "classes": ["a", "a"], "labels": ["a", "a"]}, "several classes"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        Scores(**arguments)


def test_rounded_and_half_precision_rows_are_taken_as_they_are():
    probs, _ = problem(smooth, 0, 50, 1000)
    rounded = probs.round(3)
    assert rounded.sum(axis=1).min() < 0.95
    assert (Scores(rounded).to_dense() == rounded).all()
    assert len(Scores(probs.astype(np.float16))) == 50


def test_a_split_is_seeded_complete_and_keeps_specimens_whole():
    probs, _ = problem(smooth, 0, 90, 3)
    scores = Scores(probs, groups=[row // 3 if row < 60 else "" for row in range(90)])
    first, second = scores.split(0.5, seed=1)
    assert sorted(first.ids + second.ids, key=int) == list(scores.ids)
    assert 43 <= len(first) <= 45
    assert set(first.groups) & set(second.groups) == {""}
    assert first.ids == scores.split(0.5, seed=1)[0].ids != scores.split(0.5, seed=2)[0].ids
    assert len(Scores(probs).split(0.3)[0]) == 27
    with pytest.raises(InputError, match="two samples"):
        scores.take([0, 1, 2]).split()


def test_the_digest_follows_the_content():
    probs, scores = problem(smooth, 0, 3000, 4)
    assert scores.digest == Scores(probs, labels=scores.labels).digest
    changed = probs.copy()
    changed[1234] = changed[1234, ::-1]
    others = [
        Scores(changed, labels=scores.labels),
        Scores(probs),
        Scores(probs, labels=scores.labels, classes=list("abcd")),
        scores.take(slice(1, None)),
    ]
    assert len({scores.digest, *(other.digest for other in others)}) == 5


def test_scores_survive_a_trip_to_another_process():
    _, scores = problem(smooth, 0, 5, 3)
    assert pickle.loads(pickle.dumps(scores)).digest == scores.digest


class TestDraws:
    def test_a_sample_keeps_its_draw_alone_in_a_view_and_in_any_order(self):
        probs, scores = problem(smooth, 0, 30, 4)
        draws = scores.draws()
        assert [Scores(probs[[row]]).draws()[0] for row in range(30)] == draws.tolist()
        assert (Scores(probs[::-1]).draws() == draws[::-1]).all()
        assert (scores.take([7, 3]).draws() == draws[[7, 3]]).all()
        assert (scores.draws(seed=1) != draws).all()

    def test_keys_come_before_ids_and_ids_before_values(self):
        one, other = [[1, 0]], [[0, 1]]
        assert Scores(one, ids=["a"]).draws() == Scores(other, ids=["a"]).draws()
        assert Scores(one, ids=["a"]).draws() != Scores(one, ids=["b"]).draws()
        renamed = Scores(one, ids=["b"], draw_keys=["content"])
        assert Scores(one, ids=["a"], draw_keys=["content"]).draws() == renamed.draws()

    @pytest.mark.parametrize("probs", [np.full((4000, 2), 0.5), np.tile(np.eye(400), (10, 1))])
    def test_identical_rows_get_distinct_uniform_draws(self, probs):
        draws = np.sort(Scores(probs).draws())
        assert len(set(draws)) == 4000
        assert np.abs(draws - np.linspace(0, 1, 4000)).max() < 0.03

    def test_class_order_does_not_move_a_draw(self):
        probs, _ = problem(smooth, 0, 10, 3)
        swapped = Scores(probs[:, ::-1], classes=list("cba"))
        assert (Scores(probs, classes=list("abc")).draws() == swapped.draws()).all()
