"""Specimens and determinations as rows: plain ones, and under Darwin Core's column names."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from shortlist.core.names.species import SpeciesName, are_scientific
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.store.determinations import Determined
from shortlist.data.tables.spreadsheets import excel_bytes
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.determining import Said
from shortlist.workflows.identify.identification import Answers

Row = dict[str, object]


def might_be(answers: Answers, name: str, determined: Mapping[int, Said]) -> list[int]:
    """The specimens that have the name in their list, or were given it, likeliest first."""
    scores = answers.identification.specimens
    found = {specimen: 2.0 for specimen, said in determined.items() if name in said.names}
    if name in scores.classes:
        column = scores.classes.index(name)
        probs = scores.prob_of(np.full(len(scores), column)).tolist()
        listed = answers.sets.contains(column).nonzero()[0].tolist()
        found = {specimen: probs[specimen] for specimen in listed} | found
    return sorted(found, key=lambda specimen: -found[specimen])


def specimen_rows(
    answers: Answers, specimens: Sequence[int], determined: Mapping[int, Said], model: str
) -> list[Row]:
    identification, rule = answers.identification, answers.rule
    settings = ", ".join(f"{name} {value}" for name, value in rule.parameters.items())
    rows = []
    for specimen in specimens:
        probs = identification.specimens.take([specimen]).to_dense()[0]
        names, said = identification.specimens.classes, determined.get(specimen)
        agreed, cautions = said.agreed if said else None, words.cautions(identification, specimen)
        if said and not agreed:
            cautions.append(said.caution)
        listed, verdict = answers.sets[specimen], words.verdict_of(answers, specimen)
        row: Row = {
            "id": identification.specimens.ids[specimen],
            "photos": " | ".join(
                identification.photos.ids[at] for at in identification.rows[specimen]
            ),
            "determination": agreed.name if agreed else "",
            "determined_by": agreed.person if agreed else "",
            "determined_on": agreed.date if agreed else "",
            "verdict": words.TITLES[verdict].lower(),
            "rejected": str(verdict != Verdict.ONE).lower(),
            "best_name": identification.best_names[specimen],
            "best_probability": round(float(probs.max()), 6),
            "size": len(listed),
            "mass": round(float(answers.sets.mass[specimen]), 6),
            "set": "; ".join(names[column] for column in listed),
            "probabilities": "; ".join(f"{probs[column]:.6g}" for column in listed),
            "promise": words.promise(answers, specimen),
            "cautions": " ".join(cautions),
            "next_step": words.next_step(answers, specimen),
            "model": model,
            "rule": f"{rule.name} ({settings})",
        }
        row |= answers.familiarity_and_group(specimen)
        if identification.taxonomy is not None:
            short = answers.in_short(specimen)
            row["taxa"] = identification.taxonomy.describe(listed)
            row["in_short"] = identification.taxonomy.describe(short[0]) if short else ""
        if identification.checklist is not None:
            row["excluded_mass"] = round(float(identification.excluded[0][specimen]), 6)
            row["best_excluded"] = identification.excluded[1][specimen]
        rows.append(row)
    return rows


def determination_rows(saved: Iterable[Determined]) -> list[Row]:
    return [
        {
            "id": determined.determination.specimen,
            "photos": " | ".join(photo.name for photo in determined.photos.values()),
            "determination": determined.determination.name,
            "determined_by": determined.determination.person,
            "determined_on": determined.determination.date,
            "best_name": determined.determination.suggested,
            "model": determined.determination.model,
        }
        for determined in saved
    ]


def workbook(rows: Sequence[Row]) -> bytes:
    return excel_bytes({"Specimens": rows, "Darwin Core": darwin_core(rows)})


def darwin_core(rows: Sequence[Row]) -> list[Row]:
    """A name is given if a person chose it, or it is the one likely species, with no caution."""
    records: list[Row] = []
    suggestions = tuple(str(row["best_name"]) for row in rows)
    genera = {name.split()[0] for name in suggestions if are_scientific(suggestions) and name}
    for row in rows:
        confirmed, cautions = bool(row["determination"]), row.get("cautions", "")
        suggested = row["best_name"] if row.get("rejected") == "false" and not cautions else ""
        text = str(row["determination"] or suggested)
        name = SpeciesName.of(text)
        latin = name.latin if name.is_scientific or genera.intersection(name.latin[:1]) else []
        genus, epithet, below, *_ = [*(latin[:1] if name.is_cross else latin), "", "", ""]
        remarks = f"Best name from {row['model']}: {row['best_name']}."
        if "verdict" in row:
            remarks += f" Verdict: {row['verdict']}. Candidates: {row['set'] or 'none'}."
            remarks += f" {cautions}".rstrip()
        records.append(
            {
                "catalogNumber": row["id"],
                "scientificName": text,
                "scientificNameAuthorship": name.authority if genus else "",
                "genus": genus,
                "specificEpithet": epithet,
                "infraspecificEpithet": below,
                "taxonRank": name.rank if genus else "",
                "identifiedBy": row["determined_by"],
                "dateIdentified": row["determined_on"],
                "identificationVerificationStatus": "verified" if confirmed else "unverified",
                "identificationRemarks": remarks,
                "associatedMedia": row["photos"],
            }
        )
    return records
