"""A workspace's photos, surveys and log, which change together."""

import datetime
import time
from contextlib import closing

from shortlist.data.photos.feature_cache import FeatureCache
from shortlist.data.records.database import FILE_NAME, Database
from shortlist.data.records.log import Log
from shortlist.data.records.photo_store import PhotoStore
from shortlist.data.records.survey_tables import SurveyTables
from shortlist.data.store.atomic import discard_abandoned_drafts
from shortlist.data.store.workspace import Workspace

_UNNAMED_KEPT_FOR = datetime.timedelta(days=30)


class RecordStore:
    """Open it with `migration.open_records`. A classroom's visitor never sees the host's."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.database = workspace, Database(workspace.root / FILE_NAME)
        self.photos, self.log = PhotoStore(self.database), Log(self.database)
        self.surveys = SurveyTables(self.database)
        self.not_migrated: dict[str, str] = {}
        """Why each damaged survey of an earlier format was left as it is, by its id."""

    def delete_survey(self, survey: str) -> None:
        """Its names stay, each with its photo."""
        with self.database.changing():
            self.surveys.delete(survey)
            self.log.erase(survey)
        self.tidy()

    def tidy(self) -> None:
        """Delete whatever nobody needs: a photo is kept while it is in a survey or has a name."""
        discard_abandoned_drafts(self.workspace.root)
        if not self.database.path.exists():
            return
        with self.database.changing():
            for survey, settings in self.surveys.settings().items():
                if not settings.name and self._is_abandoned(survey):
                    self.surveys.delete(survey)
                    self.log.erase(survey)
            unused = self.photos.first_names().keys() - self.surveys.in_any()
            unused -= self.log.facts("", unused).names.keys()
            self.photos.forget(unused)
        self.photos.sweep_uploads()  # Only once the rows have gone for good.
        if unused and self.workspace.feature_cache.exists():
            with closing(FeatureCache(self.workspace.feature_cache, "")) as cache:
                cache.forget(unused)

    def _is_abandoned(self, survey: str) -> bool:
        digests = [photo.digest for photo in self.surveys.photos(survey)]
        if not (digests or self.surveys.arrivals(survey)):
            return True
        if time.time() - self.surveys.added_to(survey) < _UNNAMED_KEPT_FOR.total_seconds():
            return False
        facts = self.log.facts(survey, digests)
        return not (facts.names or facts.specimens or facts.notes)
