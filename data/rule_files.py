"""Saved rules in files."""

from shortlist.core import FittedRule
from shortlist.data import limits
from shortlist.data.source import Source


def read_rule(source: Source, most_bytes: float = limits.RULE_BYTES) -> FittedRule:
    with source.blamed(), source.open(most_bytes, "Choose a rule that Shortlist saved.") as file:
        return FittedRule.from_json(file.read())
