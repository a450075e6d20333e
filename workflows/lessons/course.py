"""The lessons, in the order that they are taught."""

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

_IN_ORDER = (uncertainty, rules, gain, ambiguity, refusing, regret, guarantee, trees, shift)
LESSONS = {module.LESSON.id: module.LESSON for module in _IN_ORDER}
