"""Replies from Pl@ntNet or iNaturalist: one, a list of them, or a folder or zip of them."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from PIL import Image

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.other_formats import unread_folder, unread_json
from shortlist.data.photos.finding import Photo, find_files, uploaded_files
from shortlist.data.scores.draft import Draft
from shortlist.data.scores.score_tables import draft_from_candidates
from shortlist.data.source import Source
from shortlist.data.tables.json_tables import parsed
from shortlist.data.tables.table import Coded


def draft_from_replies(source: Source, within: limits.ScoreLimits) -> Draft:
    ids, names, probs, empty = [], [], [], 0
    taken: set[str] = set()
    for file_name, data in _files(source, within):
        # In a folder or zip, a message must say which file is meant.
        with nullcontext() if file_name == source.name else Source(file_name, data).blamed():
            document = parsed(data)
            try:
                for reply in document if isinstance(document, list) else [document]:
                    candidates = [_candidate(result) for result in reply["results"]]
                    empty += not candidates
                    ids += [_name_of(reply, file_name, taken)] * len(candidates)
                    names += [name for name, _ in candidates]
                    probs += [score for _, score in candidates]
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise unread_json(document) from error
    if not ids:
        raise InputError("No reply in it has a candidate. Give replies that have results.")
    draft = draft_from_candidates(Coded.of(ids), Coded.of(names), np.array(probs))
    if empty:
        draft.notices.append(f"Replies left out, as they have no candidates: {empty:,}.")
    return draft


def holds_replies(files: Sequence[Photo]) -> bool:
    """Whether they are saved replies. JSON that lies beside pictures is taken to describe them."""
    endings = {PurePosixPath(file.name).suffix.lower() for file in files}
    return ".json" in endings and endings.isdisjoint(Image.registered_extensions())


def _candidate(result: dict[str, Any]) -> tuple[str, float]:
    if "taxon" in result:  # iNaturalist's scores run to 100.
        score = result["combined_score" if "combined_score" in result else "vision_score"]
        return str(result["taxon"]["name"]), round(float(score) / 100, 15)
    species = result["species"]
    name = species.get("scientificName") or species["scientificNameWithoutAuthor"]
    return str(name), float(result["score"])


def _files(source: Source, within: limits.ScoreLimits) -> list[tuple[str, bytes]]:
    content = source.content
    if source.suffix == ".json":
        with source.open(within.table_bytes) as file:
            return [(source.name, file.read())]
    found = (
        find_files(content) if isinstance(content, Path) else uploaded_files(source.name, content)
    )
    replies = [file for file in found if file.name.lower().endswith(".json")]
    if not replies:
        raise unread_folder([file.name for file in found])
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
