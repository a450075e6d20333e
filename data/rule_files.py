"""Saved rules on disk."""

from pathlib import Path

from shortlist.core import FittedRule, InputError


def read_rule(path: Path) -> FittedRule:
    try:
        return FittedRule.from_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror}. Check the path.") from error
