"""A survey's report: one HTML file that needs nothing else, and prints well."""

import datetime
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import jinja2

from shortlist.data.photos.images import load_image, thumbnail
from shortlist.data.records.photo_store import PhotoStore
from shortlist.workflows.records.record import MARKS, Record
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.records.tables import by_site, counts_by_site, individuals_in
from shortlist.workflows.records.withholding import WITHHELD, Release
from shortlist.workflows.wording.formatting import counted

_VOUCHER_SIDE = 300
_TEMPLATE = Path(__file__).with_suffix(".html")


def headline(records: Sequence[Record]) -> str:
    """A doubt, a genus or a family is no species, and a subspecies is not one more."""
    names = [record.determination.name for record in records if record.determination]
    species, sites = {name.species_key for name in names if name.is_firm}, by_site(records)
    listed = f"{counted(len(names), 'confirmed record')} of {len(species):,} species"
    if n_sites := len(sites.keys() - {WITHHELD}):
        listed += f", from {counted(n_sites, 'site')}"
    n_withheld = sum(map(len, sites.get(WITHHELD, {}).values()))
    return listed + f", with the place of {n_withheld:,} withheld" * bool(n_withheld) + "."


def gaps_in(records: Sequence[Record]) -> dict[str, str]:
    """A sentence for each thing that a recorder would ask for."""
    taken = [record.whereabouts for record in records]
    gaps = {
        "date": sum(not each.date for each in taken),
        "position": sum(each.latitude is None for each in taken),
    }
    return {it: f"{n:,} of {len(taken):,} records have no {it}." for it, n in gaps.items() if n}


def report_html(release: Release, survey: StoredSurvey) -> bytes:
    """The survey gives only its totals, its recorder, and the pictures of what is released."""
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["counted"] = counted
    records = [record for record in release.records if record.is_confirmed]
    given = [record.determination for record in records if record.determination]
    marks = Counter(record.mark for record in survey.records if not record.is_confirmed)
    page = environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        title=release.title,
        headline=headline(records),
        recorder=survey.settings.recorder,
        today=datetime.date.today().isoformat(),
        unfinished=survey.progress if survey.open else "",
        counts=counts_by_site(records),
        sites=[_site(*each, survey.store.photos) for each in by_site(records).items()],
        n_photos=len(survey.photos),
        n_left_out=len(survey.left_out),
        n_confirmed=len(given),
        n_agreed=sum(each.name.text == each.suggested for each in given),
        people=sorted({each.person for record in records for each in record.determinations} - {""}),
        models=sorted({each.model for each in given} - {""}),
        marked={title.lower(): marks[mark] for mark, title in MARKS.items() if marks[mark]},
        gaps=list(gaps_in(records).values()),
        withholds=any(record.is_withheld for record in records),
    )
    return page.encode()


def _site(title: str, names: dict[str, list[Record]], store: PhotoStore) -> dict[str, object]:
    taken = [record.whereabouts for records in names.values() for record in records]
    dates = sorted({each.date for each in taken} - {""})
    placed = next((each for each in taken if each.latitude is not None), None)
    facts = [" to ".join(dict.fromkeys(dates[:1] + dates[-1:]))]
    if placed and title != WITHHELD:
        facts.append(f"near {placed.latitude:.4f}, {placed.longitude:.4f} (WGS84)")
    return {
        "title": title,
        "facts": ", ".join(filter(None, facts)),
        "names": [_listed(name, records, store) for name, records in names.items()],
    }


def _listed(name: str, records: list[Record], store: PhotoStore) -> dict[str, object]:
    clearest = max(
        records,
        key=lambda r: (r.best_name == name, r.suggestion.probability if r.suggestion else 0),
    )
    voucher = clearest.photos[0]
    (jpeg,) = store.pictures([voucher.digest])  # A withheld record has none.
    return {
        "name": name,
        "common": clearest.common_name,
        "n_photos": sum(len(record.photos) for record in records),
        "individuals": individuals_in(records),
        "comments": "; ".join(dict.fromkeys(each.comment for each in records if each.comment)),
        "file": voucher.file,
        "voucher": jpeg and b64encode(thumbnail(load_image(jpeg), _VOUCHER_SIDE)).decode(),
    }
