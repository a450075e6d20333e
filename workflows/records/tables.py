"""Records as the rows of a table."""

from collections import defaultdict
from collections.abc import Sequence

from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.records.suggestions import Suggestion
from shortlist.workflows.records.record import NO_SITE, Record
from shortlist.workflows.records.withholding import (
    HOW_IT_IS_BLURRED,
    WITHHELD,
)

Row = dict[str, object]
# Each pair stands only in a table where some record has the first of it.
_OPTIONAL = (
    ("something_else", "set_has_something_else"),
    ("familiarity", "group"),
    ("taxa", "in_short"),
    ("excluded_mass", "best_excluded"),
)


def record_rows(records: Sequence[Record]) -> list[Row]:
    rows = list(map(row_of, records))
    unused = {
        key for pair in _OPTIONAL if all(row[pair[0]] is None for row in rows) for key in pair
    }
    return [{key: cell for key, cell in row.items() if key not in unused} for row in rows]


def row_of(record: Record) -> Row:
    given, guess, taken = record.determination, record.suggestion, record.whereabouts
    return {
        "id": record.specimen,
        "photos": " | ".join(photo.file for photo in record.photos if photo.file),
        "determination": record.name,
        "determined_by": given.person if given else "",
        "determined_on": given.date if given else "",
        **_of_the_model(guess),
        "best_name": record.best_name,
        "cautions": " ".join(cautions_on(record)),
        "model": guess.model if guess else given.model if given else "",
        "common_name": record.common_name if given else "",
        "recorded_by": record.recorder,
        "site": record.site,
        "locality": record.locality,
        "count": record.count,
        "comment": record.comment,
        "uncertainty_in_metres": None if taken.latitude is None else taken.uncertainty,
        "blurred": HOW_IT_IS_BLURRED if record.is_withheld else "",
        "date": taken.date,
        "time": taken.time,
        "latitude": taken.latitude,
        "longitude": taken.longitude,
        "occurrence_id": record.occurrence_id,
    }


def _of_the_model(guess: Suggestion | None) -> Row:
    if guess is None:
        return dict.fromkeys(_of_the_model(Suggestion(Verdict.ONE, (("", 0),), (), "")))
    return {
        "verdict": guess.verdict.title.lower(),
        "rejected": str(guess.verdict != Verdict.ONE).lower(),
        "best_name": guess.best,
        "best_probability": round(guess.probability, 6),
        "size": len(guess.listed),
        "mass": round(sum(probability for _, probability in guess.listed), 6),
        "set": "; ".join(name for name, _ in guess.listed),
        "probabilities": "; ".join(f"{probability:.6g}" for _, probability in guess.listed),
        "something_else": guess.something_else and round(guess.something_else, 6),
        "set_has_something_else": str(guess.lists_something_else).lower(),
        "promise": guess.promise,
        "cautions": "",
        "next_step": guess.next_step,
        "model": guess.model,
        "rule": guess.rule,
        "familiarity": guess.familiarity,
        "group": guess.group or None,
        "taxa": guess.taxa,
        "in_short": guess.in_short,
        "excluded_mass": guess.excluded_mass,
        "best_excluded": guess.best_excluded,
    }


def cautions_on(record: Record) -> list[str]:
    found = [*(record.suggestion.cautions if record.suggestion else ()), record.disagreement]
    if record.mark == "expert":
        found.append("To be shown to an expert.")
    if record.best_name in record.refused and not record.determination:
        found.append("A person doubted that name.")
    return list(filter(None, found))


def by_site(records: Sequence[Record]) -> dict[str, dict[str, list[Record]]]:
    """The confirmed ones, by their site's title and their name."""
    confirmed = [(it.determination, it) for it in records if it.determination and not it.mark]
    confirmed.sort(key=lambda pair: (pair[0].name.taxon.casefold(), pair[0].name.text))
    found: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for _, record in sorted(
        confirmed, key=lambda pair: (pair[1].is_withheld, pair[1].site.casefold())
    ):
        found[_title_of_site(record)][record.name].append(record)
    return found


def _title_of_site(record: Record) -> str:
    """Two sites may be given one locality, and a table's first column is called “Name”."""
    if record.is_withheld:
        return WITHHELD
    if record.locality in ("", record.site) and record.site != "Name":
        return record.site or NO_SITE
    return f"{record.locality} ({record.site})"


def individuals_in(records: Sequence[Record]) -> int:
    """A record with no count stands for one plant."""
    return sum(record.count or 1 for record in records)


def counts_by_site(records: Sequence[Record]) -> list[Row]:
    sites = by_site(records)
    examples = {name: found[0] for names in sites.values() for name, found in names.items()}
    return [
        {"Name": name + f" ({example.common_name})" * bool(example.common_name)}
        | {site: individuals_in(names.get(name, ())) for site, names in sites.items()}
        for name, example in sorted(examples.items(), key=lambda pair: pair[0].casefold())
    ]
