"""The ids of stored items: a readable name, and a digest of what the item holds."""

from __future__ import annotations

import hashlib
import re
import unicodedata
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


def slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "data"
