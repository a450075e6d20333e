"""Any sequence of steps, from two visits to each of two surveys, against plain dictionaries."""

import random
from dataclasses import dataclass, field

import pandas as pd
import pytest
from media import picture, write_files

import shortlist
from shortlist.core import InputError

FILES = [f"{n}.jpg" for n in range(6)]


@dataclass(eq=False)
class Step:
    survey: str
    before: dict
    """What it overwrote, by key."""


@dataclass
class Oracle:
    """A key is (what, survey, photo). Names have None for their survey."""

    values: dict = field(default_factory=dict)
    members: dict = field(default_factory=dict)
    steps: list = field(default_factory=list)
    """Those that stand, with the removals."""

    def say(self, survey, changes):
        self.steps.append(Step(survey, {key: self.values.get(key) for key in changes}))
        self.values |= changes
        return self.steps[-1]

    def remove(self, survey, photos):
        self.members[survey] -= set(photos)
        for key in [(what, survey, at) for what in ("mark", "pool") for at in photos]:
            self.values.pop(key, None)
            for step in self.steps:
                if key in step.before:
                    step.before[key] = None
        self.steps.append(Step(survey, {("gone", survey, at): None for at in photos}))

    def is_built_on(self, step):
        later = {key for each in self.steps[self.steps.index(step) + 1 :] for key in each.before}
        pooled = {at for what, _, at in step.before if what == "pool"}
        touched = {at for _, survey, at in later if survey in (None, step.survey)}
        return bool(later & step.before.keys() or pooled & touched)

    def specimens(self, survey):
        pools = {}
        for at in sorted(self.members[survey]):
            pools.setdefault(self.values.get(("pool", survey, at)) or at, []).append(at)
        return list(pools.values())

    def whole(self, survey, photos):
        return [at for pool in self.specimens(survey) if set(pool) & set(photos) for at in pool]

    def table(self, survey):
        rows = {}
        for pool in self.specimens(survey):
            names = {self.values.get(("name", None, at)) for at in pool}
            marks = {self.values.get(("mark", survey, at)) or "" for at in pool}
            mark = "expert" if "expert" in marks else "unusable" * (marks == {"unusable"})
            rows[tuple(pool)] = names.pop() if len(names) == 1 else None, mark
        return rows


def table_of(survey):
    rows = survey.to_frame().to_dict("records")
    return {
        tuple(sorted(row["photos"])): (None if pd.isna(row["name"]) else row["name"], row["mark"])
        for row in rows
    }


@pytest.mark.parametrize("seed", range(8))
def test_any_sequence_agrees_with_plain_dictionaries(tmp_path, seed):
    chance, oracle, undone = random.Random(seed), Oracle(), []
    folder = write_files(tmp_path / "photos", {file: picture(n) for n, file in enumerate(FILES)})
    ids = [shortlist.Survey.create(name, folder).id for name in ("May", "June")]
    oracle.members = {key: set(FILES) for key in ids}
    # Each visit has its survey, and the steps that its Undo goes back through.
    visits = [[shortlist.Survey.open(key), []] for key in ids * 2]
    actions = ["name"] * 4 + ["undo"] * 5 + ["add", "mark", "pool", "separate", "remove", "reopen"]
    for turn in range(120):
        survey, stack = visit = chance.choice(visits)
        key, action = survey.id, chance.choice(actions)
        here = sorted(oracle.members[key])
        photos = chance.sample(here, min(len(here), chance.randint(1, 2)))
        if action == "add" or not photos:
            survey.add(folder / (file := chance.choice(FILES)))
            oracle.members[key].add(file)
        elif action == "reopen":
            standing = [
                s for s in oracle.steps if s.survey == key and next(iter(s.before))[0] != "gone"
            ]
            visit[:] = shortlist.Survey.open(key), standing
        elif action == "remove":
            survey.remove(photos)
            oracle.remove(key, photos)
        elif action == "undo":
            stack[:] = [step for step in stack if step in oracle.steps]
            step = stack.pop() if stack else None
            if step and oracle.is_built_on(step):
                with pytest.raises(InputError, match="has since changed"):
                    survey.undo()
            else:
                assert (survey.undo() is None) == (step is None)
                if step:
                    oracle.values |= step.before
                    oracle.steps.remove(step)
                    undone.append(step)
        else:
            if action == "name":
                survey.name(photos, name := chance.choice(["Poa annua", "Zea mays", "Carex sp."]))
                changes = {("name", None, at): name for at in oracle.whole(key, photos)}
                marks = [("mark", key, at) for at in oracle.whole(key, photos)]
                changes |= dict.fromkeys(filter(oracle.values.get, marks))
            elif action == "mark":
                survey.mark(photos, mark := chance.choice(["expert", "unusable", ""]))
                changes = {("mark", key, at): mark for at in photos}
            elif action == "pool":
                survey.pool(photos, f"K{turn}")
                changes = {("pool", key, at): f"K{turn}" for at in oracle.whole(key, photos)}
            else:
                survey.separate(photos)
                changes = {("pool", key, at): None for at in photos}
            stack.append(oracle.say(key, changes))
        for each, _ in visits[:2]:
            assert table_of(each) == oracle.table(each.id), (turn, action)
    assert undone
