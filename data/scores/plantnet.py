"""Replies of the Pl@ntNet identification API: one, a list of them, or a folder or zip of them."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.photos.finding import find_photos, uploaded_photos
from shortlist.data.scores.draft import Draft
from shortlist.data.scores.score_tables import draft_from_candidates
from shortlist.data.source import Source
from shortlist.data.tables.table_files import Coded


def draft_from_replies(source: Source, within: limits.ScoreLimits) -> Draft:
    ids, names, probs, empty = [], [], [], 0
    taken: set[str] = set()
    for file_name, data in _files(source, within):
        try:
            document = json.loads(data)
            for reply in document if isinstance(document, list) else [document]:
                sample = _name_of(reply, file_name, taken)
                empty += not reply["results"]
                for result in reply["results"]:
                    species = result["species"]
                    ids.append(sample)
                    names.append(
                        str(species.get("scientificName") or species["scientificNameWithoutAuthor"])
                    )
                    probs.append(float(result["score"]))
        except json.JSONDecodeError as error:
            raise InputError(
                f"“{file_name}” is not valid JSON: {error}. Save the API’s answer as it came."
            ) from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"“{file_name}” is not a Pl@ntNet reply, with “results” that each have a “score” "
                "and a “species”. Save the API’s answer as it came."
            ) from error
    if not ids:
        raise InputError("No reply in it has a candidate. Give replies that have results.")
    draft = draft_from_candidates(Coded.of(ids), Coded.of(names), np.array(probs))
    if empty:
        draft.notices.append(f"Replies left out, as they have no candidates: {empty:,}.")
    return draft


def _files(source: Source, within: limits.ScoreLimits) -> list[tuple[str, bytes]]:
    content = source.content
    if source.suffix == ".json":
        with source.open(within.table_bytes) as file:
            return [(source.name, file.read())]
    found = (
        find_photos(content) if isinstance(content, Path) else uploaded_photos(source.name, content)
    )
    replies = [file for file in found if file.name.lower().endswith(".json")]
    if not replies:
        raise InputError(
            "It holds no Pl@ntNet replies (.json). If it holds photos, score them with a model."
        )
    limits.check(sum(file.size() for file in replies), within.table_bytes, "bytes", "Split it.")
    return [(file.name, file.read()) for file in replies]


def _name_of(reply: dict[str, Any], file_name: str, taken: set[str]) -> str:
    """The photo's name if the reply has it, so that pictures can be attached."""
    photos = reply.get("predictedOrgans") or [{}]
    name = stem = str(photos[0].get("filename") or file_name[: -len(".json")])
    if name in taken:
        name = f"{stem} ({len(taken) + 1})"
    taken.add(name)
    return name
