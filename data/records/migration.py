"""Opening the records, and first bringing in any that are still in format 1.

Each old store is read in one transaction, and moved aside only after that. So a kill leaves it
either unread or read, and reading it again changes nothing.
"""

import datetime
import json
import sqlite3
import uuid
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from shortlist.core import InputError
from shortlist.core.names.taxon_names import TaxonName
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.metadata.reading import whereabouts_of
from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts
from shortlist.data.photos.finding import Location, Photo, find_files
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.data.records.database import transaction
from shortlist.data.records.log import Entry
from shortlist.data.records.photo_store import digest_of
from shortlist.data.records.statements import Determination, Note, Site, Statement
from shortlist.data.records.store import RecordStore
from shortlist.data.records.suggestions import Suggestion
from shortlist.data.records.survey_tables import Arrival, Scored, Scoring, Settings
from shortlist.data.store.atomic import explaining_failure, locked
from shortlist.data.store.ids import unused_name
from shortlist.data.store.workspace import Workspace

SET_ASIDE = "format-1"
_FROM_IDENTIFY = "determinations"
_FIELDS = "id, specimen, name, suggested, model, person, date"


def open_records(workspace: Workspace) -> RecordStore:
    store, root = RecordStore(workspace), workspace.root
    if any(_old_stores(root)):
        with locked(root / SET_ASIDE):
            for old in _old_stores(root):  # Another process may have had the lock first.
                _migrate(store, old)
    return store


def _old_stores(root: Path) -> list[Path]:
    """The determinations are last, since they go to the surveys that hold their photos."""
    files = [
        *root.glob("surveys/[!.]*/photos.sqlite"),
        *root.glob("cache/identify/[!.]*/photos.sqlite"),
    ]
    return [*(file.parent for file in files), *root.glob("determinations.sqlite")]


def _migrate(store: RecordStore, old: Path) -> None:
    settings, rare = _settings(old)
    if rare:  # These count even if the rest of the survey cannot be read.
        said = [Statement("rare", name, True) for name in rare]
        store.log.append(Entry(said, id=f"rare in {old.name}"))
    try:
        with (
            store.database.changing(),
            transaction(old / "photos.sqlite" if old.is_dir() else old, 1) as source,
        ):
            if not old.is_dir():
                _read_determinations(store, source)
            elif old.name not in store.surveys.settings():
                _read_survey(store, old, settings, source)
    except InputError as error:
        if not old.is_dir():
            raise
        if old.parent.name == "surveys":
            store.not_migrated[old.name] = str(error)
        return
    aside = store.workspace.root / SET_ASIDE / old.relative_to(store.workspace.root)
    with explaining_failure(aside):
        aside.parent.mkdir(parents=True, exist_ok=True)
        old.rename(
            aside.with_name(f"{aside.name}-{uuid.uuid4().hex[:6]}") if aside.exists() else aside
        )


# Surveys, and the photos that were kept on Identify


def _read_survey(
    store: RecordStore, folder: Path, settings: Settings, source: sqlite3.Connection
) -> None:
    def by_id(table: str) -> dict[Any, list[Any]]:
        return {key: rest for key, *rest in source.execute(f"SELECT * FROM {table}")}

    survey, when = folder.name, (folder / "photos.sqlite").stat().st_mtime
    facts = {name: json.loads(text) for name, (text,) in by_id("facts").items()}
    photos, cameras, notes, suggestions = map(by_id, ("photos", "cameras", "notes", "suggestions"))
    if not photos:
        return
    store.surveys.create(survey, settings, when)
    basis, encoder, scored = json.dumps(facts.get("basis")), "", {}
    # A trained model's are made again, since these do not allow for a species that it lacks.
    of_suggestions = "" if Path(settings.model).is_absolute() else basis
    said = [
        Statement("site", name, Site(locality, Whereabouts(*taken)))
        for name, (locality, *taken) in by_id("sites").items()
    ]
    for number, (name, site, origin, file, digest, problem, best, *row) in photos.items():
        arrival = Arrival(name, site, when, _location(origin, file), problem=problem)
        if not origin and (upload := folder / "uploads" / file).is_file():
            arrival = arrival._replace(upload=store.photos.keep_upload(upload.read_bytes()))
        if not digest:
            store.surveys.expect(survey, [arrival])
            continue
        look = "SELECT encoder, features, picture FROM looks WHERE id = ?"
        encoder, features, picture = source.execute(look, [number]).fetchone()
        store.photos.add(digest, name, Whereabouts(*cameras.get(number, ())), picture)
        store.photos.save_features({digest: np.frombuffer(features, "<f4")}, encoder)
        if arrival.location:
            store.photos.set_location(digest, arrival.location, None)
        store.surveys.join(survey, digest, arrival, number)
        _, verdict, group, mark = row
        if best:
            model, text, advice = suggestions[number]
            names = tuple(map(tuple, json.loads(text)))
            suggestion = Suggestion(Verdict[verdict.upper()], names, names, model, group=group)
            scored[digest] = Scored(of_suggestions, digest, replace(suggestion, next_step=advice))
        if mark:
            said.append(
                Statement("refused", digest, best)
                if mark == "aside"
                else Statement("marked", digest, mark)
            )
        if number in notes:
            count, comment, *taken = notes[number]
            said.append(Statement("noted", digest, Note(count, comment, Whereabouts(*taken))))
    classes, checks = tuple(facts.get("classes", ())), tuple(facts.get("cautions", ()))
    n_layers = 4 if " layers " in encoder else 1
    store.surveys.save_scored(survey, Scoring(basis, encoder, classes, checks, n_layers), scored)
    store.log.append(Entry(said, survey, id=f"{survey} in format 1"))


def _settings(folder: Path) -> tuple[Settings, list[str]]:
    """And its rare species. A damaged description costs neither the photos nor the notes."""
    if folder.parent.name != "surveys":
        return Settings(), []
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        fields = json.loads((folder / "survey.json").read_bytes())
        keys = "name", "model", "checklist", "recorder"
        name, model, checklist, recorder = (str(fields[key]) for key in keys)
        return Settings(name, model, checklist, recorder), list(map(str, fields["blurred"]))
    return Settings(f"{folder.name} (recovered: mark its rare species again)"), []


def _location(origin: str, file: str) -> Location | None:
    if not origin:
        return None
    if origin.lower().endswith(".zip") and not Path(origin).is_dir():
        return Location(Path(origin), file)
    if "\N{REPLACEMENT CHARACTER}" in file:  # Its real name was no UTF-8, and was not kept.
        with suppress(InputError, StopIteration):
            return next(photo.location for photo in find_files(Path(origin)) if photo.name == file)
    return Location(Path(origin, file))


# Determinations


def _read_determinations(store: RecordStore, source: sqlite3.Connection) -> None:
    tables = {name for (name,) in source.execute("SELECT name FROM sqlite_master")}
    surveys = sorted(store.surveys.settings().items(), key=lambda pair: bool(pair[1].name))
    members = {key: {photo.digest for photo in store.surveys.photos(key)} for key, _ in surveys}
    holders = {digest: key for key, digests in members.items() for digest in digests}
    steps: dict[tuple[int, str, tuple[str, ...]], list[str]] = defaultdict(list)
    specimens: dict[str, str] = {}  # By determination, since two plants may have had one name.
    current = "determinations d JOIN photos p ON id = determination ORDER BY d.rowid, p.rowid"
    for digest, file, *row in source.execute(
        f"SELECT digest, file, {_FIELDS} FROM {current}"
    ).fetchall():
        (data,) = source.execute("SELECT data FROM photos WHERE digest = ?", [digest]).fetchone()
        _keep_photo(store, digest, file, data)
        key, specimen, *_, date = row
        is_pooled = specimen != file
        # Format 1 had no pools in surveys, so a specimen that was named on Identify stays there.
        if is_pooled or digest not in holders:
            holders[digest] = _FROM_IDENTIFY
            if is_pooled and key not in specimens:
                specimens[key] = unused_name(specimen, specimens.values())
            _keep_on_identify(store, digest, file, specimens.get(key, ""), date)
        for depth, earlier in enumerate(_history(source, digest, row, "replaced" in tables)):
            steps[-depth, holders[digest], earlier].append(digest)
    for (depth, survey, fields), digests in sorted(steps.items(), key=lambda step: step[0][0]):
        key, _, name, suggested, model, person, date = fields
        known = store.surveys.scoring(survey).classes or (suggested,)
        determination = Determination(TaxonName.of(name, known), suggested, model, person, date)
        said = [Statement("named", digest, determination) for digest in digests]
        store.log.append(Entry(said, survey, "", person, True, f"{key} {depth} {digests[0]}", date))
    for survey, digests_in in members.items():  # In format 1, a name counted above a mark.
        facts = store.log.facts(survey, digests_in)
        if said := [Statement("marked", at, "") for at in facts.names if facts.marks.get(at)]:
            store.log.append(Entry(said, survey))
    if "withdrawn" in tables:
        gone = "SELECT digest FROM withdrawn WHERE digest NOT IN (SELECT digest FROM photos)"
        said = [Statement("named", digest, None) for (digest,) in source.execute(gone)]
        store.log.append(Entry(said, id=digest_of(repr(said).encode())))


def _history(
    source: sqlite3.Connection, digest: str, latest: list[str], has_earlier: bool
) -> list[tuple[str, ...]]:
    """A photo's determinations, the latest first."""
    history, query = (
        [tuple(latest)],
        f"SELECT {_FIELDS} FROM replaced WHERE digest = ? AND replaced_by = ?",
    )
    while has_earlier and (row := source.execute(query, (digest, history[-1][0])).fetchone()):
        if row in history:
            break
        history.append(row)
    return history


def _keep_photo(store: RecordStore, digest: str, file: str, data: bytes) -> None:
    """A photo that was named in a survey has only its small copy here."""
    camera, picture = UNKNOWN, data
    if digest_of(data) == digest:
        store.photos.keep_upload(data)
        camera = whereabouts_of(Photo.of(file, data))
        with suppress(InputError):
            picture = thumbnail(load_image(data))
    store.photos.add(digest, file, camera, picture)


def _keep_on_identify(store: RecordStore, digest: str, file: str, specimen: str, date: str) -> None:
    when = datetime.datetime.fromisoformat(date).timestamp() if date else 1
    store.surveys.create(_FROM_IDENTIFY, Settings(), when)
    store.surveys.join(_FROM_IDENTIFY, digest, Arrival(file, "", when))
    if specimen:
        said = [Statement("pooled", digest, specimen)]
        store.log.append(Entry(said, _FROM_IDENTIFY, id=f"specimen of {digest}"))
