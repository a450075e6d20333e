"""Everything that has been named in a workspace, whichever survey it was named in."""

import re
from collections.abc import Collection
from typing import NamedTuple

from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.photos.finding import Photo
from shortlist.data.records.log import Entry
from shortlist.data.records.statements import Determination, Statement
from shortlist.data.records.store import RecordStore
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.stored_survey import every_survey

_DETERMINED = re.compile(r"determination [0-9a-f]{6,}/")


class NamedPhoto(NamedTuple):
    photo: Photo
    determination: Determination
    specimen: str
    """Equal for the photos of one plant. It is made from a digest, and gives nothing away."""


def is_from_a_determination(photo_id: str) -> bool:
    """Whether a model's training photo took its label from a determination."""
    return bool(_DETERMINED.match(photo_id))


def anonymous_id(photo_id: str, digest: str) -> str:
    """It still shows whether the photo came from a determination, which retraining follows."""
    start = _DETERMINED.match(photo_id)
    return f"{start[0] if start else ''}{digest[:12]}.jpg"


def determinations_in(store: RecordStore) -> dict[str, Determination]:
    """Each photo's determination. The latest is last."""
    return store.log.facts("", store.log.ever_named()).names


def named_photos(store: RecordStore) -> list[NamedPhoto]:
    records = (record for survey in every_survey(store)[::-1] for record in survey.records)
    pools = {at: min(r.digests) for r in records if len(r.photos) > 1 for at in r.digests}
    found = []
    for digest, determination in determinations_in(store).items():
        specimen = f"determination {pools.get(digest, digest)[:12]}"
        photo = store.photos.photo(digest, anonymous_id(f"{specimen}/", digest))
        found.append(NamedPhoto(photo, determination, specimen))
    return found


def names_now(store: RecordStore) -> dict[str, TaxonName | None]:
    """Each photo's present name, or None where one was taken back."""
    names = {digest: each.name for digest, each in determinations_in(store).items()}
    return dict.fromkeys(store.log.ever_named()) | names


def confirmed_records(store: RecordStore) -> list[Record]:
    """A photo that is in several surveys counts in one. A photo that is in none is no record."""
    records, taken = [], set[str]()
    for record in (record for survey in every_survey(store) for record in survey.records):
        if record.is_confirmed and taken.isdisjoint(record.digests):
            records.append(record)
            taken.update(record.digests)
    return records


def withdraw_names(store: RecordStore, digests: Collection[str]) -> None:
    store.log.append(Entry([Statement("named", digest, None) for digest in digests]))
    store.tidy()
