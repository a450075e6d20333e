"""The spreadsheets that Identify and surveys both give out."""

from shortlist.data.tables.spreadsheets import csv_bytes, excel_bytes
from shortlist.workflows.records.darwin_core import darwin_core
from shortlist.workflows.records.tables import Row, counts_by_site, record_rows
from shortlist.workflows.records.withholding import Release


def records_csv(release: Release) -> bytes:
    return csv_bytes(record_rows(release.records))


def occurrences(release: Release) -> list[Row]:
    return darwin_core(release.records, release.higher_taxa, release.country)


def darwin_core_csv(release: Release) -> bytes:
    return csv_bytes(occurrences(release))


def workbook(release: Release) -> bytes:
    """Only a survey has a title, and sites to count by."""
    records = release.records
    sheets = {"Records" if release.title else "Specimens": record_rows(records)}
    sheets["Darwin Core"] = occurrences(release)
    if release.title:
        sheets["Confirmed by site"] = counts_by_site(records)
    return excel_bytes(sheets)
