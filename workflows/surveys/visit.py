"""One person at work on one survey, in a tab or a program. Each press is one entry in the log."""

import datetime
import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from shortlist.core import InputError
from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.limits import checked_name
from shortlist.data.records.log import BuiltOnError, Entry
from shortlist.data.records.photo_store import digest_of
from shortlist.data.records.statements import Determination, Mark, Note, Site, Statement
from shortlist.data.store.ids import unused_name
from shortlist.workflows.photos.specimen_names import specimen_names
from shortlist.workflows.records.record import MARKS, Record
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.wording.formatting import counted


@dataclass
class Visit:
    """Each method takes the survey as the person saw it, and taking one twice does no harm."""

    began: int
    """Where the log ended at the time."""
    person: str = ""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    _not_undoable: set[int] = field(default_factory=set)

    def name(
        self,
        survey: StoredSurvey,
        records: Sequence[Record],
        text: str,
        refused: Iterable[Record] = (),
    ) -> None:
        self.name_each(survey, dict.fromkeys(records, text), dict.fromkeys(refused, text))

    def name_each(
        self, survey: StoredSurvey, names: Mapping[Record, str], refused: Mapping[Record, str]
    ) -> None:
        """Give each record its name, in one step. A name also takes the place of any mark."""
        texts, classes = {*names.values(), *refused.values()}, survey.scoring.classes
        read = {text: TaxonName.of(checked_name(text), classes) for text in texts}
        if blank := [text for text, name in read.items() if not any(map(str.isalnum, name.taxon))]:
            raise InputError(f"“{blank[0]}” is no name. Give one, or keep the photo for an expert.")
        today, said = datetime.date.today().isoformat(), []
        for record, text in names.items():
            model = record.suggestion.model if record.suggestion else ""
            given = Determination(read[text], record.best_name, model, self.person, today)
            said += [Statement("named", at, given) for at in record.digests]
            said += [
                Statement("marked", at, "") for at in record.digests if survey.facts.marks.get(at)
            ]
        for record, text in refused.items():
            said += [Statement("refused", at, read[text].text) for at in record.digests]
        self._say(survey, said)

    def mark(self, survey: StoredSurvey, digests: Iterable[str], mark: Mark) -> None:
        self._say(survey, [Statement("marked", digest, mark) for digest in digests])

    def note(self, survey: StoredSurvey, digest: str, note: Note) -> None:
        self._say(survey, [Statement("noted", digest, note)])

    def describe_site(self, survey: StoredSurvey, name: str, site: Site) -> None:
        self._say(survey, [Statement("site", name, site)])

    def move(self, survey: StoredSurvey, records: Sequence[Record], site: str) -> None:
        site = checked_name(site)
        self._say(survey, [Statement("moved", at, site) for each in records for at in each.digests])

    def pool(self, survey: StoredSurvey, records: Sequence[Record], specimen: str = "") -> None:
        """Without a name for it, the specimen is called after its first photo."""
        if not records:
            return
        if not specimen:
            first = records[0]
            stem = survey.specimen_of[first.digests[0]] or PurePosixPath(first.specimen).stem
            others = set(survey.records) - set(records)
            specimen = unused_name(stem, (each.specimen for each in others))
        site = _sites_of_specimens(survey, records).get(specimen, records[0].site)
        if site not in {each.site for each in records}:
            raise InputError(f"{site} has a specimen “{specimen}”. Give this one another name.")
        self.set_specimens(survey, {at: specimen for each in records for at in each.digests})

    def pool_by_file_name(self, survey: StoredSurvey) -> bool:
        """Of the photos that stand alone, within each site. Gives whether any went together."""
        alone = [photo for photo in survey.photos if not survey.specimen_of[photo.digest]]
        names, groups = specimen_names([photo.file for photo in alone], "name"), defaultdict(list)
        for photo, name in zip(alone, names, strict=True):
            groups[name, photo.site].append(photo.digest)
        site_of, pools = _sites_of_specimens(survey), dict[str, str]()
        for (name, site), digests in groups.items():
            if len(digests) > 1:
                free = unused_name(name, (each for each in site_of if site_of[each] != site))
                site_of[free] = site
                pools |= dict.fromkeys(digests, free)
        if pools:
            self.set_specimens(survey, pools)
        return bool(pools)

    def set_specimens(self, survey: StoredSurvey, specimens: Mapping[str, str]) -> None:
        """Put each photo in its specimen. One with an empty name stands alone."""
        with survey.store.database.changing():
            self._keep_specimens(survey)
            named = {digest: name and checked_name(name) for digest, name in specimens.items()}
            self._say(survey, [Statement("pooled", at, name) for at, name in named.items()])

    def _keep_specimens(self, survey: StoredSurvey) -> None:
        """Put those that Identify reads from folders or file names into the log."""
        if survey.settings.grouping != "typed":
            pooled = survey.specimen_of.items()
            changed = [
                (at, name) for at, name in pooled if name != survey.facts.specimens.get(at, "")
            ]
            self._say(survey, [Statement("pooled", *each) for each in changed], is_step=False)
            survey.store.surveys.change(survey.id, grouping="typed")

    def give_title(self, survey: StoredSurvey, name: str) -> None:
        """This is all that it takes to make the photos on Identify a survey."""
        with survey.store.database.changing():
            self._keep_specimens(survey)
            recorder = survey.settings.recorder if survey.settings.name else self.person
            name = survey.store.surveys.free_name(survey.id, checked_name(name))
            survey.store.surveys.change(survey.id, name=name, recorder=recorder)

    def remove(self, survey: StoredSurvey, digests: Sequence[str]) -> None:
        """For good, as a photo that nothing else needs is deleted from the workspace."""
        with survey.store.database.changing():
            self._say(survey, [Statement("removed", at, "") for at in digests], is_step=False)
            survey.store.surveys.leave(survey.id, digests)
        survey.store.tidy()

    def _say(self, survey: StoredSurvey, said: list[Statement], *, is_step: bool = True) -> None:
        if not said:
            return
        key = digest_of(repr((self.id, survey.log_end, said)).encode())
        entry, store = Entry(said, survey.id, self.id, self.person, is_step, key), survey.store
        with store.database.changing():
            store.surveys.settings_of(survey.id)  # It may have been deleted.
            store.log.check_unchanged(entry, since=survey.log_end)
            store.log.append(entry)

    def last_step(self, survey: StoredSurvey) -> Entry | None:
        """Never one that another visit took after this one began."""
        return survey.store.log.last_step(survey.id, self.id, self.began, self._not_undoable)

    def undo(self, survey: StoredSurvey, step: Entry) -> None:
        try:
            survey.store.log.undo(step, self.id, self.person)
        except BuiltOnError:
            self._not_undoable.add(step.number)  # Or it would bar the way to all before it.
            raise


def _sites_of_specimens(survey: StoredSurvey, but_for: Sequence[Record] = ()) -> dict[str, str]:
    """Each site may number its plants from 1, and two sites never share a plant."""
    others = set(survey.records).difference(but_for)
    return {each.specimen: each.site for each in others if survey.specimen_of[each.digests[0]]}


def give_common_name(survey: StoredSurvey, name: str, common: str) -> None:
    """It holds in the whole workspace."""
    taxon = TaxonName.of(checked_name(name)).taxon
    if common.strip() and survey.store.log.common_names().get(taxon) != checked_name(common):
        survey.store.log.set_common_names({taxon: checked_name(common)})


def summary_of(step: Entry) -> str:
    kind, subject, value = step.statements[0]
    photos = counted(sum(each.kind == kind for each in step.statements), "photo")
    if kind == "named":
        names = {each.value.name.text for each in step.statements if each.kind == kind}
        return (
            f"{photos} as {value.name.text}"
            if len(names) == 1
            else f"{photos} under {len(names)} names"
        )
    if kind == "marked":
        return f"{photos} as {MARKS.get(value, 'unmarked').lower()}"
    if kind == "pooled":
        names = {each.value for each in step.statements}
        return f"{photos} as " + (
            f"the specimen {value}" if value and len(names) == 1 else "separate specimens"
        )
    return {
        "refused": f"{photos} as not {value}",
        "moved": f"{photos} at {value}",
        "noted": "a note",
        "site": f"the details of {subject}",
    }[kind]
