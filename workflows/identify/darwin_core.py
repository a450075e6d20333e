"""Rows of specimens under Darwin Core's terms, which recorders and GBIF take."""

from collections.abc import Sequence

from shortlist.core.names.doubt import GivenName

Row = dict[str, object]


def darwin_core(rows: Sequence[Row]) -> list[Row]:
    """A name is given if a person chose it, or it is the one likely species, with no caution."""
    known = tuple(sorted({str(row["best_name"]) for row in rows}))
    return [_identification(row, known) | _occurrence(row) for row in rows]


def _identification(row: Row, known: tuple[str, ...]) -> Row:
    cautions = row.get("cautions", "")
    suggested = row["best_name"] if row.get("rejected") == "false" and not cautions else ""
    text = str(row["determination"] or suggested)
    name = GivenName.of(text, known)
    epithet, below, *_ = [*name.epithets, "", ""]
    remarks = f"Best name from {row['model']}: {row['best_name']}."
    if "verdict" in row:
        remarks += f" Verdict: {row['verdict']}. Candidates: {row['set'] or 'none'}."
        remarks += f" {cautions}".rstrip()
    verified = row["determination"] and not name.qualifier
    return {
        "catalogNumber": row["id"],
        "scientificName": name.taxon,
        "scientificNameAuthorship": name.authority,
        "genus": name.genus,
        "specificEpithet": epithet,
        "infraspecificEpithet": below,
        "taxonRank": name.rank,
        "identifiedBy": row["determined_by"],
        "dateIdentified": row["determined_on"],
        "identificationVerificationStatus": "verified" if verified else "unverified",
        "identificationRemarks": remarks,
        "associatedMedia": row["photos"],
        "identificationQualifier": name.qualifier,
        "verbatimIdentification": text,
    }


def _occurrence(row: Row) -> Row:
    return {
        "occurrenceID": row["occurrence_id"],
        "basisOfRecord": "HumanObservation",
        "eventDate": row["date"],
        "decimalLatitude": row["latitude"],
        "decimalLongitude": row["longitude"],
        "geodeticDatum": "" if row["latitude"] is None else "WGS84",
        "coordinateUncertaintyInMeters": row.get("uncertainty_in_metres"),
        "locality": row.get("locality", ""),
        "recordedBy": row.get("recorded_by") or row["determined_by"],
        "individualCount": row.get("count"),
        "occurrenceRemarks": row.get("comment", ""),
        "dataGeneralizations": row.get("blurred", ""),
    }
