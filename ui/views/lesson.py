"""A lesson's scene, which follows its controls."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from markupsafe import Markup

from shortlist.charts.plot import Drawing, as_vega_lite, drawing_of
from shortlist.charts.teaching.fitting_the_screen import for_the_room
from shortlist.ui.cards.rendering import render
from shortlist.ui.views.parts import Control, Frame, Part, Values
from shortlist.workflows.lessons.course import LESSONS
from shortlist.workflows.lessons.lesson import Lesson, Scene

_TALL_REM, _SHORT_REM = 23, 19


def scene_frame(scene: Scene, source: str, *, projector: bool) -> Frame:
    slots = {
        "conclusion": render("headline", sentence=scene.conclusion, basis=""),
        "html": scene.html,
        "caption": render("remarks", plain=[f"{scene.caption} {source}"]),
    }
    specs = (for_the_room(as_vega_lite(chart), projector=projector) for chart in scene.charts)
    charts: dict[str, Drawing] = {str(at): drawing_of(spec) for at, spec in enumerate(specs)}
    return Frame(slots, charts)


def scene_places(scene: Scene, *, revealed: bool) -> Markup:
    return render(
        "scene_view",
        part="scene",
        n_charts=len(scene.charts) - scene.held_back * (not revealed),
        is_beside=scene.html_beside,
        rem=_SHORT_REM if scene.html and not scene.html_beside else _TALL_REM,
    )


def staged(lesson: Lesson, values: Mapping[str, str], *, projector: bool) -> tuple[Scene, Frame]:
    return _staged(lesson.id, tuple(values.items()), projector)


@lru_cache(maxsize=512)
def _staged(
    lesson_id: str, values: tuple[tuple[str, str], ...], projector: bool
) -> tuple[Scene, Frame]:
    """Turning a chart into JSON takes longer than most lessons do."""
    lesson = LESSONS[lesson_id]
    scene = lesson.scene(**dict(values))
    return scene, scene_frame(scene, lesson.source, projector=projector)


def verdict_on(lesson: Lesson, scene: Scene, guess: int | None) -> Markup:
    verdict = "" if guess is None else "Right! " if guess == scene.right_guess else "Not quite. "
    return render("remarks", plain=[verdict + lesson.answer(scene)])


def scene_part(
    lesson: Lesson, now: Values, sliders: Sequence[Control], guess: int | None, *, projector: bool
) -> Part:
    """A guess is judged only while the sliders leave its question as it was."""

    def frame(moved: Values) -> Frame:
        values = dict(now) | {name.removeprefix(f"{lesson.id}_"): at for name, at in moved.items()}
        if values != now:
            values = lesson.values(values | dict.fromkeys(lesson.hidden, ""))
        scene, drawn = staged(lesson, values, projector=projector)
        is_asked = all(values.get(name) == now.get(name) for name in lesson.asked_about)
        verdict = verdict_on(lesson, scene, guess if is_asked else None)
        return Frame({**drawn.slots, "verdict": verdict}, drawn.charts)

    return Part("scene", sliders, frame, basis=(lesson.id, *now.items(), guess))
