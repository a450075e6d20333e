"""A survey from Python: the same photos, log and files as on the Surveys page."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from os import fspath
from pathlib import Path

import pandas as pd

from shortlist.api.photos import Place, warn_of_skipped
from shortlist.core import InputError
from shortlist.data.limits import checked_name, readable
from shortlist.data.records.migration import open_records
from shortlist.data.records.statements import Mark, Note
from shortlist.data.records.survey_tables import Settings
from shortlist.data.store.workspace import Workspace
from shortlist.models.hub import canonical_name
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.records.likeness import Likeness
from shortlist.workflows.records.rare_species import mark_rare
from shortlist.workflows.records.record import MARKS, Record
from shortlist.workflows.records.stored_survey import StoredSurvey, every_survey
from shortlist.workflows.records.tables import record_rows
from shortlist.workflows.records.withholding import Withholding
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.surveys import exports, intake, survey_files
from shortlist.workflows.surveys.learning import make_model
from shortlist.workflows.surveys.sheets import Sheet, sheets_of
from shortlist.workflows.surveys.suggesting import bring_up_to_date, is_up_to_date
from shortlist.workflows.surveys.visit import Visit, give_common_name, summary_of

Photos = str | Iterable[str]
_FIRST_COLUMNS = ["photos", "name", "site", "mark", "withheld"]


class Survey:
    """Photos with their sites and names, stored in the workspace. Use `create` or `open`.

    Every change is saved at once, and shows on the Surveys page. A photo goes by its path inside
    the folder or zip that it came in. If two photos have one path, the later gets "~2" before its
    ending.

    Attributes:
        id: What `open` takes, and what the page's link holds.
        person: Whom the names that you give are credited to. At first it is the recorder.

    Examples:
        >>> survey = shortlist.Survey.create("May", "new", model="flora", recorder="A. Smith")
        >>> sheet = survey.next_sheet()
        >>> sheet.photos, sheet.name
        (['leaf-1.jpg'], 'Acer rubrum')
        >>> survey.name(sheet.photos, sheet.name)
        >>> survey.to_frame()[["photos", "name", "site"]]
                 photos         name site
        0  [leaf-1.jpg]  Acer rubrum  new
        >>> survey.export("may.csv", format="darwin-core")
    """

    def __init__(self, stored: StoredSurvey) -> None:
        self.id, self._store = stored.id, stored.store
        self._visit = Visit(stored.log_end, stored.settings.recorder)

    @property
    def person(self) -> str:
        return self._visit.person

    @person.setter
    def person(self, name: str) -> None:
        self._visit.person = checked_name(name)

    @property
    def _now(self) -> StoredSurvey:
        """With any files that a stop left waiting."""
        intake.take_in(self._store, self.id)
        return StoredSurvey(self._store, self.id)

    def __repr__(self) -> str:
        now = self._now
        return f"<{now.title}: {now.progress}>"

    @classmethod
    def create(
        cls,
        name: str,
        images: Place,
        model: Place | None = None,
        recorder: str = "",
        *,
        site: str = "",
        quicker: bool = False,
        progress: Progress = SILENT,
    ) -> Survey:
        """Start a survey, and score its photos. A file that cannot be read gives a warning.

        Args:
            name: Its title.
            images: A folder, a zip or one photo, which stay where they are. Each folder directly
                inside is a site.
            model: Any that `identify` takes. Without one, the photos are sorted by their
                looks, and then by the names that you give.
            recorder: Who took the photos.
            site: One site for all of the photos, whatever their folders.
            quicker: Without a model, whether a smaller network looks at them. It errs more.
            progress: How the command shows its progress.
        """
        source = canonical_name(fspath(model)) if model else ""
        settings = Settings(
            checked_name(name), source, recorder=readable(recorder).strip(), quicker=quicker
        )
        photos, store = intake.NewPhotos.at(Path(images)), open_records(Workspace.default())
        if source:
            load_classifier(source, progress=progress)  # So that a slip leaves no survey behind.
        store.tidy()
        survey_id = intake.new_survey_id(settings.name)
        intake.add_files(store, survey_id, [photos], site, if_new=settings)
        added = intake.take_in(store, survey_id, progress)
        if not added.n_new:
            store.delete_survey(survey_id)
            cause = added.left_out[0] if added.left_out else "Give a folder or zip of photos."
            raise InputError(f"No photo could be read. {cause}")
        warn_of_skipped(added.left_out)
        survey = cls(StoredSurvey(store, survey_id))
        survey._scored(progress)
        return survey

    @classmethod
    def open(cls, survey: Place) -> Survey:
        """Open a stored survey by its id, or bring in a file that was exported as a "survey"."""
        store, survey_id = open_records(Workspace.default()), fspath(survey)
        store.tidy()
        if survey_id not in store.surveys.settings() and Path(survey).is_file():
            survey_id, notices = survey_files.read_survey(store, Path(survey))
            for notice in notices:
                warnings.warn(notice, stacklevel=2)
        return cls(StoredSurvey(store, survey_id))

    @staticmethod
    def stored() -> pd.DataFrame:
        """A table of the workspace's surveys, with their `id`, `name`, `n_photos` and `n_done`."""
        store = open_records(Workspace.default())
        store.tidy()
        for damage in store.not_migrated.values():
            warnings.warn(damage, stacklevel=2)
        rows = [
            (each.id, each.title, len(each.photos), each.n_done) for each in every_survey(store)
        ]
        return pd.DataFrame(rows, columns=["id", "name", "n_photos", "n_done"])

    def add(self, images: Place, *, site: str = "", progress: Progress = SILENT) -> intake.Added:
        """Add more photos, as `create` does. One that the survey has is not added again.

        Returns:
            `n_new`, `n_known` and the files `left_out`. It prints as a sentence.
        """
        intake.add_files(self._store, self.id, [intake.NewPhotos.at(Path(images))], site)
        added = intake.take_in(self._store, self.id, progress)
        warn_of_skipped(added.left_out)
        self._scored(progress)
        return added

    def _scored(self, progress: Progress = SILENT) -> StoredSurvey:
        if is_up_to_date(now := self._now):
            return now
        try:
            bring_up_to_date(now, progress)
        except InputError as error:  # Photos can be named without the model.
            warnings.warn(f"The suggestions are not up to date. {error}", stacklevel=3)
        return self._now

    def next_sheet(self) -> Sheet | None:
        """The next open photos that seem to be of one species, or None when all is done.

        Returns:
            Its `photos` are those that come ticked. Its `name` is None for a group of look-alikes,
            or a lone photo, that is yet to be recognised. Each name and refusal sorts them anew.
        """
        now = self._scored()
        return next(iter(sheets_of(now, Likeness(now))), None)

    def name(
        self, photos: Photos, name: str, refused: Photos = (), *, common_name: str = ""
    ) -> None:
        """Name these photos, with the rest of their specimens, in every survey that has them.

        `refused` are the photos that you unticked, because they are not of this name. They are
        never offered it again. A `common_name` is known in the whole workspace from then on.
        """
        now, name = self._now, checked_name(name)
        named, unticked = _records(now, photos), _records(now, refused)
        if both := {each.specimen for each in named} & {each.specimen for each in unticked}:
            raise InputError(f"“{min(both)}” is both named and refused. Choose one.")
        give_common_name(now, name, common_name)
        self._visit.name(now, named, name, unticked)

    def mark(self, photos: Photos, mark: Mark) -> None:
        """Mark photos as "unusable" or for an "expert", in this survey. "" takes a mark off."""
        if mark not in ("", *MARKS):
            raise InputError(f"There is no mark “{mark}”. Choose from {', '.join(MARKS)}.")
        self._visit.mark(now := self._now, _digests(now, photos), mark)

    def note(self, photo: str, *, count: int | None = None, comment: str = "") -> None:
        """Give a photo a count of plants and a comment, in place of any that it had."""
        if not (count is None or (isinstance(count, int) and count > 0)):
            raise InputError(f"A count is a whole number from 1, not {count!r}. Give one.")
        (digest,) = _digests(now := self._now, photo)
        whereabouts = now.facts.notes.get(digest, Note()).whereabouts
        self._visit.note(now, digest, Note(count, readable(comment).strip(), whereabouts))

    def pool(self, photos: Photos, specimen: str = "") -> None:
        """Make these photos, and any that are pooled with them, one specimen and so one record."""
        self._visit.pool(now := self._now, _records(now, photos), specimen)

    def separate(self, photos: Photos) -> None:
        """Take these photos out of their specimens. Each keeps its name."""
        self._visit.set_specimens(now := self._now, dict.fromkeys(_digests(now, photos), ""))

    def move(self, photos: Photos, site: str) -> None:
        """Move these photos' specimens to another site, which may be a new one."""
        self._visit.move(now := self._now, _records(now, photos), site)

    def remove(self, photos: Photos) -> None:
        """Take photos out of the survey. `undo` does not bring them back, but `add` does."""
        self._visit.remove(now := self._now, _digests(now, photos))

    def undo(self) -> str | None:
        """Take back the last name, mark, note, pooling or move. Says which, or gives None.

        It passes over what others have done since you opened the survey. If one of them has built
        on your step, it raises `InputError`, and the next `undo` goes on to the step before.
        """
        if (step := self._visit.last_step(now := self._now)) is None:
            return None
        self._visit.undo(now, step)
        return summary_of(step)

    def mark_rare(self, name: str, rare: bool = True) -> None:
        """Withhold the places of a species or genus, in all that this workspace exports."""
        if rare:
            mark_rare(self._store, [name])
        else:
            self._store.log.set_rare([checked_name(name)], rare=False)

    def make_model(self, *, progress: Progress = SILENT) -> Path:
        """Train a calibrated model on the species named here, and give its folder.

        If the survey's own model was trained in Shortlist, that one's photos go in too.
        """
        return Path(str(make_model(self._now, progress).model))

    def to_frame(self) -> pd.DataFrame:
        """A row for each record, open ones too. It is for you, and so withholds nothing.

        Returns:
            `photos` (a list), `name` (missing while it has none), `site`, `mark`, whether exports
            keep its place `withheld`, and then the columns of the exported records.
        """
        records, withholding, rows = self._now.records, Withholding(self._store), []
        for record, row in zip(records, record_rows(records), strict=True):
            files, withheld = (
                [photo.file for photo in record.photos],
                withholding.applies_to(record),
            )
            cells = files, record.name or None, record.site, record.mark, withheld
            first = dict(zip(_FIRST_COLUMNS, cells, strict=True))
            rows.append(first | row | first)
        return pd.DataFrame(rows, columns=None if rows else _FIRST_COLUMNS)

    def export(
        self,
        path: Place,
        format: str = "records",
        *,
        unconfirmed: bool = False,
        licence: str | None = None,
        country: str | None = None,
    ) -> None:
        """Write a file. All but "survey" withhold the places of rare species.

        Args:
            path: The file to write. A table is CSV, unless this ends in `.xlsx`. For "photos" it
                is a new folder, or a `.zip`.
            format: "records", "darwin-core", "archive" (for GBIF), "report" (HTML), "inaturalist",
                "photos" (named copies), or "survey": a zip with everything, for `open`.
            unconfirmed: Whether the tables hold the open photos too, as unverified.
            licence: The archive's: "CC0-1.0", "CC-BY-4.0" or "CC-BY-NC-4.0". The survey keeps it.
            country: The two-letter code of the survey's country, which it keeps too.
        """
        exports.set_terms(self._now, licence, country)
        exports.save(now := self._now, Path(path), format, unconfirmed=unconfirmed)
        if not (unconfirmed or format == "survey" or any(it.is_confirmed for it in now.records)):
            warnings.warn("No photo has been named yet, so the file has no records.", stacklevel=2)
        for caution in exports.cautions_for(now, format):
            warnings.warn(caution, stacklevel=2)


def _digests(survey: StoredSurvey, photos: Photos) -> list[str]:
    by_file = {photo.file: photo.digest for photo in survey.photos}
    files = [photos] if isinstance(photos, str) else list(photos)
    if unknown := [file for file in files if file not in by_file]:
        raise InputError(
            f"The survey has no photo “{unknown[0]}”. Give its path as `to_frame` lists it."
        )
    return list(dict.fromkeys(by_file[file] for file in files))


def _records(survey: StoredSurvey, photos: Photos) -> list[Record]:
    """In the order given."""
    digests = _digests(survey, photos)
    record_with = {at: each for each in survey.records_with(digests) for at in each.digests}
    return list(dict.fromkeys(map(record_with.__getitem__, digests)))
