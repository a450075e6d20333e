"""Each lesson's claim, in numbers."""

import itertools
import re

import numpy as np
import pytest
from scipy import stats

from shortlist.core import Scaling
from shortlist.ui.navigation import LESSON_SETTINGS
from shortlist.workflows.lessons import (
    ambiguity,
    gain,
    guarantee,
    refusing,
    regret,
    rules,
    shift,
    trees,
    uncertainty,
)
from shortlist.workflows.lessons.course import LESSONS
from shortlist.workflows.lessons.mixture import FIVE_CLASSES, SIZES


def test_the_mixtures_truth_is_what_its_labels_follow():
    points, labels = FIVE_CLASSES.draw(50_000, seed=9)
    truth = FIVE_CLASSES.truth(points)
    for low in (0, 0.2, 0.5, 0.8):
        rows = (truth[:, 0] >= low) & (truth[:, 0] < low + 0.2)
        assert (labels[rows] == 0).mean() == pytest.approx(truth[rows, 0].mean(), abs=0.025)


@pytest.mark.parametrize("photo", ["three", "two", "one"])
def test_data_shrinks_the_cloud_onto_the_truth_and_leaves_the_ambiguity(photo):
    few, many = uncertainty.study(15, photo), uncertainty.study(3000, photo)
    assert many.model_uncertainty < few.model_uncertainty / 20
    assert np.abs(many.members - many.truth).max() < 0.08
    assert many.ambiguity == pytest.approx(stats.entropy(many.truth, base=2), abs=0.06)


def test_rules_differ_on_one_photo_and_top_2_pads_a_certain_one():
    sets = rules.study(0.6, 0.55)
    assert (sets["top-k"], sets["pointwise-error"], sets["utility"]) == ("AB", "ABC", "A")
    certain = rules.study(1, 0.5)
    assert (certain["top-k"], certain["average-k"]) == ("AB", "A")


@pytest.mark.parametrize(
    ("preset", "top", "average", "strength"),
    [(1, 0, 0, 0), (2, 1 / 9, 0, 1 / 27), (3, 1 / 9, 0.1011, 0.00333), (4, 1 / 9, 0.1078, 0.00111)],
)
def test_the_presets_are_the_theses_examples(preset, top, average, strength):
    settings = {"weight": "0.1", "magnitude": "0.1"} | gain.LESSON.presets[f"Example {preset}"]
    found = gain.study(**settings)
    figures = (
        found.gain.expected_top_k_error,
        found.gain.expected_average_k_error,
        found.dispersion.strength,
    )
    assert figures == pytest.approx((top, average, strength), abs=4e-5)


def test_overlap_dispersion_and_gain_move_together_and_variance_does_not():
    for weight, magnitude in itertools.product(
        *(control.stops for control in gain.LESSON.controls)
    ):
        found = gain.study(weight, magnitude)
        assert (
            found.overlap.exists
            == (found.dispersion.strength > 0)
            == (found.gain.expected_gain > 1e-9)
        )
        assert found.dispersion.strength <= found.gain.expected_gain + 1e-12
    pairs, third = gain.study("0", "0", "yes"), gain.study("0.03", "1/3")
    assert pairs.variance > third.variance
    assert pairs.gain.expected_gain < 1e-9 < third.gain.expected_gain


def test_uneven_groups_gain_far_more_than_even_ones():
    even, uneven = (
        [ambiguity.study(kind, n).gain.relative_gain for n in range(1, 5)]
        for kind in ("even", "uneven")
    )
    assert 2 * max(even) < min(uneven)


@pytest.mark.parametrize("kind", ["resolution", "training"])
def test_more_damage_gives_more_error(kind):
    errors = [ambiguity.study(kind, amount).top_1_error for amount in range(5)]
    assert errors == sorted(errors)
    assert errors[-1] > 5 * errors[0]


def test_disagreement_fails_as_data_grows_and_confidence_does_not():
    few, many = refusing.study(100, 0.3), refusing.study(3000, 0.3)
    assert many.skill("disagreement") < few.skill("disagreement") / 2
    assert many.skill("confidence") >= few.skill("confidence")
    assert many.risk < many.risk_of_answering_all


def test_the_models_own_error_vanishes_and_the_unavoidable_stays():
    few, many = refusing.study(30, 1), refusing.study(3000, 1)
    assert few.unavoidable == many.unavoidable
    assert many.avoidable < few.avoidable / 50
    measured = (refusing.estimates(30).label_rank > 1).mean()
    assert few.unavoidable + few.avoidable == pytest.approx(measured, abs=0.02)


@pytest.mark.parametrize("size", SIZES)
def test_every_regret_is_within_its_bound(size):
    for temperature in (0.25, 1, 4):
        found = regret.study(size, temperature)
        assert all(-1e-9 <= point.regret <= point.bound for point in found)
        assert found[0].bound <= found[2].bound


def test_the_losses_are_proper():
    losses = np.array([regret.losses_by_temperature(size) for size in SIZES])
    assert (losses > 0).all()
    assert (losses[1].min(axis=0) < losses[1, regret.TEMPERATURES.index(1)]).all()
    assert regret.excess_losses(refusing.held_out()[2]) == (0, 0)
    _, labels, truth = refusing.held_out()
    scores = refusing.estimates(100)
    measured = np.log(truth[np.arange(len(labels)), labels] / scores.label_prob).mean()
    assert regret.excess_losses(scores.to_dense())[0] == pytest.approx(measured, abs=0.02)


@pytest.mark.parametrize("size", [20, 1000])
def test_coverage_follows_its_beta_law(size):
    misses = (size + 1) // 10
    coverages = guarantee.study(size, 0.1).coverages
    assert stats.kstest(coverages, stats.beta(size + 1 - misses, misses).cdf).pvalue > 0.01


def test_half_fall_short_and_only_a_cut_per_class_covers_the_rare_one():
    found = guarantee.study(1000, 0.1)
    assert 0.4 < (found.coverages < 0.9).mean() < 0.6
    assert found.by_class["One cut for all"][-1] < 0.7
    assert found.by_class["A cut for each class"].min() > 0.88


def test_the_f1_example_and_the_search_on_the_slides():
    earned, size = trees.utilities(1)
    assert (earned[:3].round(3).tolist(), size) == ([0.5, 0.6, 0.465], 2)
    names = trees.TAXONOMY.tree.names
    assert [names[step.node] for step in trees.steps()[1:6]] == [
        "Apocynaceae",
        "Vinca",
        "Catharanthus",
        "Rosaceae",
        "Catharanthus trichophyllus",
    ]
    assert [names[node] for node in trees.steps()[2].queue] == ["Catharanthus", "Rosaceae"]
    assert (
        "of all is Vinca with Catharanthus trichophyllus, at 0.90345"
        in trees.scene("1", "8").conclusion
    )


def test_the_promise_breaks_at_the_site_where_the_warning_sounds_and_adapting_mends_it():
    studies = [shift.study(way) for way in shift.STEPS]
    region, site = studies[0], studies[-1]
    assert (region.error, region.warned) == (pytest.approx(0.05, abs=0.01), 0)
    assert (site.error > 0.2, site.warned) == (True, 1)
    assert all(study.warned == 1 for study in studies if study.error > 0.1)
    assert max(study.adapted_error for study in studies) < 0.06
    assert site.adapted_size > site.size


def test_every_setting_is_kept_in_the_url():
    names = {
        name
        for lesson in LESSONS.values()
        for name in (*(c.name for c in lesson.controls), *lesson.hidden)
    }
    assert names == set(LESSON_SETTINGS) - {"guess", "reveal"}


def every_scene(lesson):
    names = [control.name for control in lesson.controls]
    stops = itertools.product(*(control.stops for control in lesson.controls))
    for given in (
        *(dict(zip(names, stop, strict=True)) for stop in stops),
        *lesson.presets.values(),
    ):
        values = lesson.values(given)
        scene = lesson.scene(**values)
        yield values, scene, lesson.guesses[scene.right_guess]


def test_lesson_1s_answer_is_where_the_dots_end_and_each_step_removes_doubt():
    for values, scene, answer in every_scene(uncertainty.LESSON):
        assert (answer == "gather in a corner") == (values["photo"] == "one")
        assert answer.startswith("gather")
        doubts = [uncertainty.study(size, values["photo"]).model_uncertainty for size in SIZES]
        assert (np.diff(doubts) < 0).all()
        assert f"{doubts[SIZES.index(int(values['size']))]:.3f} bits" in scene.conclusion


def test_lesson_2_names_every_list_that_its_panels_show():
    for _, scene, answer in every_scene(rules.LESSON):
        shown = {letters.replace("none", "") for letters in re.findall("<b>(.*?)</b>", scene.html)}
        assert shown == set(re.findall("{(.*?)}", scene.conclusion))
        assert answer == "A and an impossible name"


def test_lesson_3_asks_about_the_samples_on_show():
    for values, scene, answer in every_scene(gain.LESSON):
        found = gain.study(**values).gain.expected_gain
        assert answer == (
            "nothing" if found < 1e-9 else "a little" if found < 0.05 else "5 points or more"
        )
        assert ("gains nothing" if answer == "nothing" else f"is {found:.2%}") in scene.conclusion
        assert ("are easy" in scene.caption) == (values["weight"] != "0")
    assert gain.LESSON.values({"pairs": "yes", "weight": "1/3"})["weight"] == "0"


def test_lesson_4_has_one_error_for_undamaged_digits():
    scenes = list(every_scene(ambiguity.LESSON))
    assert len({scene.conclusion for values, scene, _ in scenes if values["amount"] == "0"}) == 1
    for values, scene, answer in scenes:
        found = ambiguity.study(values["kind"], int(values["amount"]))
        assert f"wrong {found.top_1_error:.1%}" in scene.conclusion
        assert ("fewer misses" in scene.conclusion) == (found.gain.gain > 0)
        assert answer == "uneven groups"


def test_lesson_5s_costs_are_its_bars():
    for values, scene, answer in every_scene(refusing.LESSON):
        bars = scene.charts[0].data.set_index("name")["value"]
        assert bars.iloc[:3].sum() == pytest.approx(bars["All three"])
        assert f"{bars['If it never refused']:.3f} to {bars['All three']:.3f}" in scene.conclusion
        assert (answer, "-" in scene.conclusion) == ("worse", False), values


def test_lesson_6s_answer_follows_its_curve():
    for values, scene, answer in every_scene(regret.LESSON):
        best = float(re.search(r"temperature of ([\d.]+)\.", scene.conclusion)[1])
        estimates = refusing.estimates(int(values["size"]))
        at_best, *others = (
            regret.excess_losses(Scaling(temperature).apply(estimates).to_dense())[0]
            for temperature in (best, 1, best * 0.97, best * 1.03)
        )
        assert 0 < at_best < min(others)
        assert answer == "down, but not that far"
        assert int(re.search(r"(\d+)% of its bound", scene.conclusion)[1]) <= 100


def test_lesson_7s_cut_for_each_class_keeps_its_promise():
    for values, scene, answer in every_scene(guarantee.LESSON):
        size, allowed = int(values["calibration"]), float(values["allowed"])
        assert scene.conclusion.startswith(f"Promised {1 - allowed:.0%}")
        assert answer == "about half"
        if size >= 300:
            covered = guarantee.study(size, allowed).by_class["A cut for each class"]
            assert covered.min() > 1 - allowed - 0.005
    assert "%" not in guarantee.LESSON.question


def test_lesson_8s_queue_is_as_its_narration_leaves_it():
    tree = trees.TAXONOMY.tree
    for at, step in enumerate(trees.steps()):
        said, queue = trees.narration(at), set(trees.queue_after(at))
        if "its parts join" in said:
            assert queue == {*step.queue, *tree.children[step.node]}
        elif "comes back" in said:
            assert queue >= {*tree.children[step.taken[0]]}
        else:
            assert queue == (set() if "is over" in said else {*step.queue})
        shown = trees.scene("1", str(at + 1)).html.partition("The queue now")[2]
        assert shown.count("queued") == len(queue)
    assert {answer for *_, answer in every_scene(trees.LESSON)} == {"Vinca and one Catharanthus"}


def test_lesson_9s_misses_are_its_bars():
    for _, scene, answer in every_scene(shift.LESSON):
        bars = scene.charts[1].data["value"]
        assert re.findall(r"(\d+%)", scene.conclusion) == [f"{value:.0%}" for value in bars]
        assert answer == "over 20%"
    assert shift.scene("0").conclusion.startswith("Promised 5%, the lists miss 5%, and 0 of 8")


def test_lesson_8_marks_the_answer_that_its_conclusion_names():
    for _, scene, _ in every_scene(trees.LESSON):
        tree = scene.html.partition('class="sl-tree"')[2].partition("<p>")[0]
        boxes = re.findall(r'class="([^"]*)" style="[^"]*">([^<]*) <', tree)
        marked = {name.split(";")[-1] for looks, name in boxes if "best" in looks}
        named = re.search(r" is (.*), at ", scene.conclusion)
        assert marked == {name.split()[-1] for name in (named[1].split(" with ") if named else ())}
        if "of all" in scene.conclusion:
            assert all("best" in looks for looks, _ in boxes if looks)
