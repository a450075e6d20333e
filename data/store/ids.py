"""The ids of stored items: a readable name, and a digest of what the item holds."""

from __future__ import annotations

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

ID = re.compile(r"[a-z0-9-]{1,64}")
OWN_MODELS = "own-models"


def id_for(name: str, content: str) -> str:
    return f"{slug(name)}-{hashlib.sha256(content.encode()).hexdigest()[:10]}"


def id_of_model(model: str) -> str:
    name = Path(model).name
    return id_for(name, name if is_kept_inside(model) else model)


def is_kept_inside(model: str | None) -> bool:
    return Path(model or "").parent.name == OWN_MODELS


def unused_name(name: str, taken: Iterable[str]) -> str:
    """
    >>> unused_name("Flora", ["flora", "Flora (2)"])
    'Flora (3)'
    """
    keys = {each.casefold() for each in taken}
    names = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
    return next(candidate for candidate in names if candidate.casefold() not in keys)


def slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "data"
