from reading import button, control, headline, remarks

from shortlist.ui.navigation import LEARN


def test_the_conclusion_waits_for_the_reveal_and_reset_starts_again(visit):
    app = visit(LEARN, lesson="guarantee", calibration=1000)
    assert not headline(app)
    button(control(app, "guess").set_value(0).run(), "Reveal").click().run()
    assert "nine in ten give 88% to 91%" in headline(app)
    assert remarks(app)[0].startswith("Not quite")
    button(app, "Reset").click().run()
    assert not headline(app)
    assert not {"calibration", "guess", "reveal"} & set(app.query_params)


def test_a_preset_sets_the_sliders_and_a_slider_leaves_it(visit):
    app = button(visit(LEARN, lesson="gain", reveal="yes"), "Example 1").click().run()
    assert "gains nothing" in headline(app)
    assert [control(app, f"gain_{name}").stop for name in ("weight", "magnitude")] == ["0", "0"]
    control(app, "gain_weight").set_value("0.03").run()
    assert "which is 1.00%" in headline(control(app, "gain_magnitude").set_value("1/3").run())
    assert "the gain, which is 0.33%" in headline(button(app, "Example 4").click().run())


def test_another_lesson_starts_afresh_and_a_bad_link_gets_the_usual_values(visit):
    app = visit(LEARN, lesson="refusing", size=3000, reveal="yes")
    control(app, "lesson").set_value("uncertainty").run()
    assert not {"size", "reveal"} & set(app.query_params)
    assert "After 15 training" in headline(
        visit(LEARN, lesson="none", size="many", guess=99, reveal="yes")
    )


def test_no_means_no_and_an_unknown_lesson_gets_a_notice(visit):
    app = visit(LEARN, lesson="gian", projector="no", reveal="no")
    assert not headline(app)
    assert not control(app, "projector").value
    assert "no lesson “gian”" in app.warning[0].value


def test_dots_in_a_corner_are_the_right_guess_for_a_clear_photo(visit):
    app = visit(LEARN, lesson="uncertainty", photo="one", size=3000, guess=0, reveal="yes")
    assert remarks(app)[0].startswith("Right")


def test_a_lessons_link_does_not_name_the_dataset(visit):
    assert visit(LEARN, lesson="gain", dataset="exam-answers").query_params == {"lesson": "gain"}


def test_a_guess_is_judged_only_on_the_question_that_it_was_made_for(visit):
    def captions():
        return " ".join(remarks(app))

    app = visit(LEARN, lesson="gain")
    button(app, "Example 1").click().run()
    control(app, "guess").set_value(2).run()
    button(button(app, "Example 2").click().run(), "Reveal").click().run()
    assert "Not quite" not in captions()
    assert "Your guess was for another setting" in captions()
    button(app, "Example 1").click().run()
    assert captions().startswith("Right")
    button(button(app, "Reset").click().run(), "Example 1").click().run()
    assert control(app, "guess").value is None
