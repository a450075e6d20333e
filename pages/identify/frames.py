"""The answers at every stop of Identify's sliders."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from shortlist.core import InputError, Rule
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.specimen_cards import specimen_html
from shortlist.ui.views.parts import Control, Frame, Part, Values
from shortlist.ui.views.stops import rule_at
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.records.common_names import CommonNames


@dataclass(frozen=True, eq=False)
class AnswerFrames:
    now: Answers
    sliders: Sequence[Control]
    idle: Mapping[str, Rule]
    """The sliders that the rule does not use, and the rule that moving each would choose."""
    identification_for: Callable[[type[Rule]], Identification]
    specimens: Sequence[int]
    photo_buttons: Mapping[int, Markup]
    address_of: Callable[[bytes], str]
    common: CommonNames

    def part(self) -> Part:
        found = self.now.identification
        photos = [photo.digest for photo in found.batch.photos], [*map(list, found.rows)]
        basis = photos, self.specimens, self.idle, id(found.known_photos), self.now.refused
        return Part("answers", self.sliders, self._frame, (basis, self.common.by_name))

    def _answers_at(self, values: Values) -> Answers:
        moved = {each.name for each in self.sliders if values[each.name] != each.value}
        rule, of_rules = self.now.rule, moved - {"cost", "wariness"}
        if woken := of_rules & self.idle.keys():
            if len(of_rules) > 1:
                raise InputError("Two sliders have moved, and each chooses its own rule.")
            rule = self.idle[woken.pop()]
        if not moved:
            return self.now
        return replace(
            self.now,
            identification=self.identification_for(type(rule)),
            rule=rule_at(rule, values),
            cost=float(values["cost"]),
            wariness=float(values.get("wariness", 0)),
        )

    def _frame(self, values: Values) -> Frame:
        answers = self._answers_at(values)
        promise = words.usual_promise(answers)
        slots = {
            str(at): specimen_html(
                answers, at, self.photo_buttons, self.address_of, self.common, promise
            )
            for at in self.specimens
        }
        basis = f"{words.summary(answers)} {promise}"
        slots["headline"] = render("headline", sentence=words.tally(answers), basis=basis)
        slots["notes"] = render("remarks", notes=answers.sets.notes)
        rejects = f"Rejects a photo if its best name is under {(1 - answers.cost) * 100:.6g}%."
        slots["cost"] = render("remarks", plain=[rejects])
        return Frame(slots)
