"""The lessons, in the order that they are taught."""

from collections.abc import Mapping

from shortlist.workflows.lessons import (
    ambiguity,
    exercise,
    gain,
    guarantee,
    refusing,
    regret,
    rules,
    shift,
    trees,
    uncertainty,
)
from shortlist.workflows.lessons.room import Slide

_IN_ORDER = (uncertainty, rules, gain, ambiguity, refusing, regret, guarantee, trees, shift)
LESSONS = {module.LESSON.id: module.LESSON for module in _IN_ORDER}
_TITLES = {key: lesson.title for key, lesson in LESSONS.items()} | {exercise.ID: exercise.TITLE}
TITLES = {key: f"{at}. {title}" for at, (key, title) in enumerate(_TITLES.items(), start=1)}


def slide_for(settings: Mapping[str, str], *, revealed: bool) -> Slide:
    """The first lesson, unless the settings name another."""
    if (asked := settings.get("lesson", "")) == exercise.ID:
        return Slide(asked, {}, revealed, tuple((asked, at) for at in range(exercise.N_PICTURES)))
    lesson = LESSONS.get(asked) or next(iter(LESSONS.values()))
    values = lesson.values(settings)
    return Slide(lesson.id, values, revealed, ((lesson.id, *map(values.get, lesson.asked_about)),))
