"""A survey's report: one HTML file that needs nothing else, and prints well."""

import datetime
from base64 import b64encode
from collections import Counter
from pathlib import Path

import jinja2

from shortlist.data.photos.images import load_image, thumbnail
from shortlist.workflows.surveys.records import WITHHELD, Records, Tally
from shortlist.workflows.surveys.survey import MARKS
from shortlist.workflows.wording.formatting import counted

ESTIMATES = (
    "How many photos of each species the model expects at each site, with a 95% interval, after "
    "correcting for the species that it confuses. It looks at all of a site’s photos but the "
    "unfamiliar ones, and not at your names. It cannot count a species that it lacks."
)
_VOUCHER_SIDE = 300
_TEMPLATE = Path(__file__).with_suffix(".html")


def report_html(records: Records) -> bytes:
    survey = records.survey
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["counted"] = counted
    saved = survey.determined.values()
    marks = Counter(entry.mark for entry in survey.photos if entry.id not in survey.determined)
    page = environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        survey=survey,
        records=records,
        today=datetime.date.today().isoformat(),
        sites=[_site(records, site, tallies) for site, tallies in records.tallies.items()],
        estimates_mean=ESTIMATES,
        people=sorted({each.person for each in saved} - {""}),
        models=sorted({each.model for each in saved} or {survey.model_title}),
        n_agreed=sum(each.name == each.suggested for each in saved),
        marked={title.lower(): marks[mark] for mark, title in MARKS.items() if marks[mark]},
    )
    return page.encode()


def _site(records: Records, site: str, tallies: dict[str, Tally]) -> dict[str, object]:
    taken = [records.whereabouts(entry) for tally in tallies.values() for entry in tally.photos]
    dates = sorted({each.date for each in taken} - {""})
    placed = next((each for each in taken if each.latitude is not None), None)
    facts = [" to ".join(dict.fromkeys(dates[:1] + dates[-1:]))]
    if placed and site != WITHHELD:
        facts.append(f"near {placed.latitude:.4f}, {placed.longitude:.4f} (WGS84)")
    return {
        "title": records.title(site),
        "facts": ", ".join(filter(None, facts)),
        "names": [_listed(records, name, tally) for name, tally in tallies.items()],
    }


def _listed(records: Records, name: str, tally: Tally) -> dict[str, object]:
    survey, is_rare = records.survey, records.is_rare(name)
    voucher = max(tally.photos, key=lambda entry: (entry.best == name, entry.probability))
    jpeg = thumbnail(load_image(survey.files.pictures([voucher.id])[0]), _VOUCHER_SIDE)
    comments = (records.notes[e.id].comment for e in tally.photos if e.id in records.notes)
    return {
        "name": name,
        "common": survey.common_names.of(name),
        "tally": tally,
        "comments": "" if is_rare else "; ".join(dict.fromkeys(filter(None, comments))),
        "file": "" if is_rare else voucher.name,
        "voucher": b64encode(jpeg).decode(),
    }
