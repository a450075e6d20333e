"""A stored survey as it stands now: which photos are named, and which are still open."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from shortlist.core.names.doubt import GivenName
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.store.determinations import Determination
from shortlist.data.store.model_folders import made_at
from shortlist.data.store.surveys import Entry, Mark
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.new_models import model_title
from shortlist.workflows.identify.common_names import CommonNames
from shortlist.workflows.identify.verdict_wording import TITLES
from shortlist.workflows.photos.decoding import Unreadable

MARKS: dict[Mark, str] = {"expert": "Waiting for an expert", "unusable": "Unusable"}
GREEN = "one"
"""The verdict “one likely species”, as a survey stores it."""
_LEAST_CHANGED, _LEAST_SHARE_CHANGED = 3, 0.15


def verdict_title(stored: str) -> str:
    return TITLES[Verdict[stored.upper()]]


class Survey:
    """It needs neither the model nor the original files, so it opens at once."""

    def __init__(self, workspace: Workspace, survey_id: str) -> None:
        record = workspace.record("survey", survey_id)
        self.workspace, self.id = workspace, survey_id
        self.files = workspace.survey_files(survey_id)
        self.name: str = record["name"]
        self.model: str = record["model"]
        self.checklist: str = record["checklist"]
        self.recorder: str = record["recorder"]
        self.blurred: list[str] = record["blurred"]
        self.entries = self.files.entries()

    def reopened(self) -> Survey:
        return Survey(self.workspace, self.id)

    @cached_property
    def photos(self) -> list[Entry]:
        """Those that have been scored."""
        return [entry for entry in self.entries if entry.best]

    @cached_property
    def determined(self) -> dict[int, Determination]:
        """By photo, oldest first."""
        ids = {entry.digest: entry.id for entry in self.photos}
        saved = self.workspace.determinations.by_photo()
        return {ids[digest]: each for digest, each in saved.items() if digest in ids}

    @cached_property
    def open(self) -> list[Entry]:
        return [e for e in self.photos if e.id not in self.determined and e.mark not in MARKS]

    @cached_property
    def for_an_expert(self) -> list[Entry]:
        return [e for e in self.photos if e.id not in self.determined and e.mark == "expert"]

    @cached_property
    def sites(self) -> list[str]:
        return sorted({entry.site for entry in self.photos}, key=str.casefold)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.files.fact("classes", ()))

    @cached_property
    def given_names(self) -> list[str]:
        """The latest first."""
        return list(dict.fromkeys(each.name for each in reversed(self.determined.values())))

    @cached_property
    def checklist_names(self) -> list[str]:
        """Empty if it has no checklist, or that has been deleted."""
        if self.checklist not in self.workspace.items("checklist"):
            return []
        names: list[str] = self.workspace.record("checklist", self.checklist)["names"]
        return names

    @cached_property
    def common_names(self) -> CommonNames:
        return CommonNames.on_checklist(self.workspace, self.checklist)

    @cached_property
    def model_title(self) -> str:
        return model_title(self.workspace, self.model)

    @cached_property
    def basis(self) -> list[object]:
        """All that suggestions depend on."""
        model, calibration = Path(self.model), self.workspace.calibration_of(self.model)
        return [model.name, made_at(model), calibration, self.checklist]

    @cached_property
    def has_the_same_model(self) -> bool:
        """As made its suggestions. If not, its features may be of two kinds, and do not compare."""
        return bool(self.files.fact("basis") == self.basis)

    def state_of(self, entry: Entry) -> str:
        """Its name, or its mark. It is empty while the photo is open."""
        saved = self.determined.get(entry.id)
        return saved.name if saved else MARKS.get(entry.mark, "")

    @property
    def progress(self) -> str:
        return f"{len(self.photos) - len(self.open):,} of {len(self.photos):,} done"

    @property
    def left_out(self) -> list[str]:
        return [str(Unreadable(e.name, e.problem)) for e in self.entries if e.problem]

    @cached_property
    def warning_of_changes(self) -> str:
        """Said if many of the photos that this model was sure of were given another name."""
        green = [
            saved.name != entry.best and GivenName.of(saved.name).taxon != entry.best
            for entry in self.photos
            if entry.verdict == GREEN
            and (saved := self.determined.get(entry.id))
            and saved.model == self.model_title
        ]
        if sum(green) < max(_LEAST_CHANGED, _LEAST_SHARE_CHANGED * len(green)):
            return ""
        return (
            f"You changed {sum(green):,} of {len(green):,}. The model may lack a species here. "
            "This counts only the photos that it was sure of."
        )
