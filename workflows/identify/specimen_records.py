"""Specimens and determinations as the rows of a table."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

import numpy as np

from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.photos.exif import Whereabouts, whereabouts_of
from shortlist.data.photos.finding import Photo
from shortlist.data.store.determinations import Determined
from shortlist.data.tables.spreadsheets import excel_bytes
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.darwin_core import Row, darwin_core
from shortlist.workflows.identify.determining import Said
from shortlist.workflows.identify.identification import Answers

_OCCURRENCES = uuid.UUID("6f1d0c52-3b7e-4a49-9d55-0c2f8e7a41b3")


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
        photos = [identification.batch.photos[at] for at in identification.rows[specimen]]
        rows.append(
            row | _occurrence_of(zip(identification.digests(specimen), photos, strict=True))
        )
    return rows


def determination_rows(saved: Iterable[Determined]) -> list[Row]:
    return [fields_of(each) | _occurrence_of(each.photos.items()) for each in saved]


def fields_of(determined: Determined) -> Row:
    """Those that are known without reading its photos."""
    return {
        "id": determined.determination.specimen,
        "photos": " | ".join(photo.name for photo in determined.photos.values()),
        "determination": determined.determination.name,
        "determined_by": determined.determination.person,
        "determined_on": determined.determination.date,
        "best_name": determined.determination.suggested,
        "model": determined.determination.model,
    }


def occurrence(digest: str, whereabouts: Whereabouts) -> Row:
    """The id comes from the photo's content, so it is the same in every export."""
    return {
        "date": whereabouts.date,
        "latitude": whereabouts.latitude,
        "longitude": whereabouts.longitude,
        "occurrence_id": uuid.uuid5(_OCCURRENCES, digest).urn,
    }


def _occurrence_of(photos: Iterable[tuple[str, Photo]]) -> Row:
    """A specimen goes by its first photo, in the order of their names."""
    digests, ordered = zip(*sorted(photos, key=lambda pair: (pair[1].name, pair[0])), strict=True)
    return occurrence(digests[0], reduce(Whereabouts.otherwise, map(whereabouts_of, ordered)))


def workbook(rows: Sequence[Row]) -> bytes:
    return excel_bytes({"Specimens": rows, "Darwin Core": darwin_core(rows)})
