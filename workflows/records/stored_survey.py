"""A survey as it stood when it was read. It needs neither its model nor the original files."""

from __future__ import annotations

import datetime
import json
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from shortlist.core import InputError
from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.records.store import RecordStore
from shortlist.data.records.suggestions import Suggestion
from shortlist.data.records.survey_tables import Arrival, SurveyPhoto
from shortlist.data.store.model_folders import made_at
from shortlist.workflows.photos.classifiers import model_title
from shortlist.workflows.photos.specimen_names import specimen_names
from shortlist.workflows.records.common_names import CommonNames
from shortlist.workflows.records.record import NO_SITE, Record, record_of


class StoredSurvey:
    def __init__(self, store: RecordStore, survey_id: str) -> None:
        if damage := store.not_migrated.get(survey_id):
            raise InputError(damage)
        self.store, self.workspace, self.id = store, store.workspace, survey_id
        with store.database.reading():
            self.settings = store.surveys.settings_of(survey_id)
            self.scoring, self.scored = (
                store.surveys.scoring(survey_id),
                store.surveys.scored(survey_id),
            )
            self.arrivals, photos = (
                store.surveys.arrivals(survey_id),
                store.surveys.photos(survey_id),
            )
            self.facts = store.log.facts(survey_id, (photo.digest for photo in photos))
            self.log_end, self.added_to = store.log.end, store.surveys.added_to(survey_id)
        self.photos = list(map(self._at_its_site, photos))
        self.title = self.settings.name or f"Identify, {datetime.date.fromtimestamp(self.added_to)}"
        self.model = self.workspace.located(self.settings.model)

    def _at_its_site(self, photo: SurveyPhoto) -> SurveyPhoto:
        """Folders become sites only once the survey has a name."""
        site = self.facts.moved_to.get(photo.digest, photo.site or NO_SITE)
        site = site if self.settings.name else ""
        return photo if site == photo.site else photo._replace(site=site)

    def reopened(self) -> StoredSurvey:
        return StoredSurvey(self.store, self.id)

    @cached_property
    def specimen_of(self) -> dict[str, str]:
        """Each photo's specimen, which is empty for one that stands alone."""
        digests = [photo.digest for photo in self.photos]
        if self.settings.grouping == "typed":
            return {digest: self.facts.specimens.get(digest, "") for digest in digests}
        names = specimen_names([photo.file for photo in self.photos], self.settings.grouping)
        return dict(zip(digests, names, strict=True))

    @cached_property
    def records(self) -> list[Record]:
        return self._records_of(self.photos)

    def records_with(self, digests: Collection[str]) -> list[Record]:
        """Of these photos' specimens alone, which in a large survey is much quicker."""
        of, wanted = self.specimen_of, set(digests)
        pools = {of[digest] for digest in wanted} - {""}
        return self._records_of(
            p for p in self.photos if p.digest in wanted or of[p.digest] in pools
        )

    def _records_of(self, photos: Iterable[SurveyPhoto]) -> list[Record]:
        pools: dict[tuple[str, str], list[SurveyPhoto]] = {}
        for photo in photos:
            specimen = self.specimen_of[photo.digest]
            pools.setdefault((specimen, "" if specimen else photo.digest), []).append(photo)
        return [self._record(specimen, photos) for (specimen, _), photos in pools.items()]

    def _record(self, specimen: str, photos: list[SurveyPhoto]) -> Record:
        recorder, common = self.settings.recorder, self.common_names
        return record_of(specimen, photos, self.facts, self.suggested(photos), recorder, common)

    def suggested(self, photos: Sequence[SurveyPhoto]) -> Suggestion | None:
        """As the model made it. One for the same photos in other company does not count."""
        scored = self.scored.get(photos[0].digest)
        return scored.suggestion if scored and scored.specimen == pool_key(photos) else None

    @cached_property
    def record_with(self) -> dict[str, Record]:
        """The record that holds each photo."""
        return {photo.digest: record for record in self.records for photo in record.photos}

    @cached_property
    def open(self) -> list[Record]:
        return [record for record in self.records if record.is_open]

    @cached_property
    def sites(self) -> list[str]:
        return sorted({record.site for record in self.records}, key=str.casefold)

    @cached_property
    def given_names(self) -> list[TaxonName]:
        """The latest first."""
        names = (each.name for each in reversed(self.facts.names.values()))
        return list({name.text: name for name in names}.values())

    @cached_property
    def checklist_names(self) -> list[str]:
        """Empty if it has no checklist, or that has been deleted."""
        if self.settings.checklist not in self.workspace.items("checklist"):
            return []
        names: list[str] = self.workspace.record("checklist", self.settings.checklist)["names"]
        return names

    @cached_property
    def common_names(self) -> CommonNames:
        return CommonNames.known_in(self.store, self.settings.checklist)

    @cached_property
    def model_title(self) -> str:
        return model_title(self.workspace, self.model)

    @cached_property
    def basis(self) -> str:
        """All that suggestions depend on, apart from the photos."""
        model, calibration = Path(self.model), self.workspace.calibration_of(self.model)
        return json.dumps([model.name, made_at(model), calibration, self.settings.checklist])

    @property
    def is_scored_by_its_model(self) -> bool:
        """If not, the stored features do not compare with the model's reference photos."""
        return self.scoring.basis == self.basis

    @property
    def n_done(self) -> int:
        return len(self.photos) - sum(len(record.photos) for record in self.open)

    @property
    def progress(self) -> str:
        return f"{self.n_done:,} of {len(self.photos):,} done"

    @property
    def waiting(self) -> list[Arrival]:
        """The files that have yet to be read."""
        return [each for each in self.arrivals if not each.problem]

    @property
    def left_out(self) -> list[str]:
        return [f"“{each.file}”. {each.problem}" for each in self.arrivals if each.problem]


def pool_key(photos: Iterable[SurveyPhoto]) -> str:
    return " ".join(photo.digest for photo in photos)


def every_survey(store: RecordStore) -> list[StoredSurvey]:
    """Those with a name come first, and of each kind the latest."""
    with store.database.reading():
        surveys = [StoredSurvey(store, survey_id) for survey_id in store.surveys.settings()]
    return sorted(surveys, key=lambda survey: not survey.settings.name)
