"""Records under Darwin Core's terms, which recorders and GBIF take."""

from collections.abc import Sequence

from shortlist.core.names.taxon_names import TaxonName
from shortlist.workflows.records.higher_taxa import ByGenus, kingdom_and_family
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.tables import Row, cautions_on, row_of

_WITHHELD = "The exact place and time are withheld, to protect a rare species."


def darwin_core(
    records: Sequence[Record], higher_taxa: ByGenus | None = None, country: str = ""
) -> list[Row]:
    return [_occurrence(record, higher_taxa or {}, country) for record in records]


def name_of(record: Record) -> TaxonName:
    """A name is given if a person chose it, or it is the one likely species, with no caution."""
    if record.determination:
        return record.determination.name
    if record.suggestion and record.is_sure and not cautions_on(record):
        return TaxonName.of(record.best_name, tuple(filter(None, record.suggestion.names)))
    return TaxonName("", "")


def _occurrence(record: Record, higher_taxa: ByGenus, country: str) -> Row:
    name, row, remarks = name_of(record), row_of(record), []
    if record.best_name:
        remarks.append(f"Best name from {row['model']}: {record.best_name}.")
    if record.suggestion:
        remarks.append(f"Verdict: {row['verdict']}. Candidates: {row['set'] or 'none'}.")
    verified = record.is_confirmed and not (name.qualifier or name.names_nothing)
    kingdom, family = kingdom_and_family(name, higher_taxa)
    return {
        "catalogNumber": record.specimen,
        "scientificName": "" if name.names_nothing else name.taxon,
        "scientificNameAuthorship": name.authorship,
        "genus": name.genus,
        "specificEpithet": name.epithet,
        "infraspecificEpithet": name.infraspecific_epithet,
        "taxonRank": name.rank,
        "identifiedBy": row["determined_by"],
        "dateIdentified": row["determined_on"],
        "identificationVerificationStatus": "verified" if verified else "unverified",
        "identificationRemarks": " ".join([*remarks, *cautions_on(record)]),
        "associatedMedia": row["photos"],
        "identificationQualifier": name.qualifier,
        "verbatimIdentification": name.text,
        "occurrenceID": record.occurrence_id,
        "basisOfRecord": "HumanObservation",
        "eventDate": row["date"],
        "decimalLatitude": row["latitude"],
        "decimalLongitude": row["longitude"],
        "geodeticDatum": "" if row["latitude"] is None else "WGS84",
        "coordinateUncertaintyInMeters": row["uncertainty_in_metres"],
        "locality": record.locality,
        "recordedBy": record.recorder or row["determined_by"],
        "individualCount": record.count,
        "occurrenceRemarks": record.comment,
        "dataGeneralizations": row["blurred"],
        "informationWithheld": _WITHHELD * record.is_withheld,
        "eventTime": row["time"],
        "countryCode": country,
        "kingdom": kingdom,
        "family": family,
        "vernacularName": row["common_name"],
    }
