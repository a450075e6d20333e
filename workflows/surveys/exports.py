"""The files that a survey gives out."""

import uuid
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import pycountry

from shortlist.core import InputError
from shortlist.data.botany.darwin_core_archive import LICENCES, About, archive_bytes
from shortlist.data.store.atomic import atomic_file, atomic_folder
from shortlist.workflows.records.files import darwin_core_csv, occurrences, records_csv, workbook
from shortlist.workflows.records.inaturalist import inaturalist_csv
from shortlist.workflows.records.named_copies import named_copies
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.records.withholding import Release, Withholding
from shortlist.workflows.surveys.report import report_html
from shortlist.workflows.surveys.survey_files import write_survey
from shortlist.workflows.wording.formatting import counted

FORMATS = ("records", "darwin-core", "archive", "report", "inaturalist", "photos", "survey")
_ENDINGS = dict.fromkeys(("records", "darwin-core"), ".csv or .xlsx")
_ENDINGS |= {"report": ".html", "inaturalist": ".csv"}
_ABSTRACT = "Records from photos. A person named those that have an identifiedBy."


def countries() -> dict[str, str]:
    """Their names by their codes, in alphabetical order."""
    names = {it.alpha_2: getattr(it, "common_name", it.name) for it in pycountry.countries}
    return dict(sorted(names.items(), key=lambda pair: pair[1]))


def set_terms(survey: StoredSurvey, licence: str | None, country: str | None) -> None:
    """The survey keeps them. None leaves one as it is."""
    if licence and licence.upper() not in LICENCES:
        raise InputError(f"GBIF takes no licence “{licence}”. Choose from {', '.join(LICENCES)}.")
    if country and country.upper() not in countries():
        raise InputError(f"No country has the code “{country}”. Give two letters, such as GB.")
    given = {"licence": licence, "country": country}
    if changes := {key: text.upper() for key, text in given.items() if text is not None}:
        survey.store.surveys.change(survey.id, **changes)


def release_of(survey: StoredSurvey, *, unconfirmed: bool = False) -> Release:
    """An unusable photo is never a record."""
    wanted = (r for r in survey.records if r.is_confirmed or (unconfirmed and r.mark != "unusable"))
    return Withholding(survey.store).release(wanted, survey.title, country=survey.settings.country)


def save(survey: StoredSurvey, path: Path, format: str, *, unconfirmed: bool = False) -> None:
    """Photos go into a new folder, unless the path ends in `.zip`."""
    is_stored = path.exists() and path.resolve().is_relative_to(survey.workspace.root.resolve())
    if is_stored or survey.store.photos.is_a_source(path.resolve()):
        raise InputError(f"That would overwrite {path}, which is in use. Choose another name.")
    is_table = format in ("records", "darwin-core")
    if path.suffix.lower() in (".xls", ".pdf", ".docx", *[".xlsx"] * (not is_table)):
        raise InputError(
            f"The format “{format}” is not written as {path.suffix}. End the name in "
            f"{_ENDINGS.get(format, '.zip')}."
        )
    if format != "photos" or path.suffix.lower() == ".zip":
        with atomic_file(path) as file:
            export(survey, file, format, path.suffix, unconfirmed=unconfirmed)
        return
    if path.exists() and (path.is_file() or any(path.iterdir())):
        raise InputError(f"{path} is not empty. Give a new folder for the copies.")
    with atomic_folder(path) as folder:
        for name, content in named_copies(release_of(survey), survey.store.photos):
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)


def export(
    survey: StoredSurvey, file: BinaryIO, format: str, ending: str, *, unconfirmed: bool = False
) -> None:
    """`ending` is that of the file's name. The two tables are CSV unless it is Excel's."""
    if format not in FORMATS:
        raise InputError(f"There is no format “{format}”. Choose from {', '.join(FORMATS)}.")
    if format == "survey":
        write_survey(survey, file)
        return
    release, is_excel = release_of(survey, unconfirmed=unconfirmed), ending.lower() == ".xlsx"
    if format == "photos":
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in named_copies(release, survey.store.photos):
                archive.writestr(name, content)
        return
    writers: dict[str, Callable[[Release], bytes]] = {
        "records": workbook if is_excel else records_csv,
        "darwin-core": workbook if is_excel else darwin_core_csv,
        "archive": lambda release: _archive(release, survey),
        "report": lambda release: report_html(release, survey),
        "inaturalist": inaturalist_csv,
    }
    file.write(writers[format](release))


def cautions_for(survey: StoredSurvey, format: str) -> list[str]:
    if format == "archive" and not survey.settings.licence:
        return [f"GBIF indexes an archive only with a licence. Choose from {', '.join(LICENCES)}."]
    wanted = {"photos": [it for it in survey.records if it.is_confirmed], "survey": survey.records}
    digests = {digest for each in wanted.get(format, ()) for digest in each.digests}
    if gone := survey.store.photos.missing(digests):
        return [
            f"For {counted(len(gone), 'photo')} the original has been moved or changed, so the "
            "copy may be a small one. Add the folder where they lie now."
        ]
    return []


def _archive(release: Release, survey: StoredSurvey) -> bytes:
    """GBIF has no use for a row without a name, or for media that are not on the web."""
    rows = [
        {term: cell for term, cell in row.items() if term != "associatedMedia"}
        for row in occurrences(release)
        if row["scientificName"]
    ]
    key = str(uuid.uuid5(uuid.NAMESPACE_OID, survey.id))  # The id itself has the survey's name.
    licence = LICENCES.get(survey.settings.licence)
    return archive_bytes(
        rows, About(key, release.title, survey.settings.recorder, _ABSTRACT, licence)
    )
