"""The flags that name a rule and set its parameters."""

import argparse
from collections.abc import Iterable
from typing import Any

from shortlist.cli import arguments as shared
from shortlist.core import (
    APS,
    RULES,
    Hierarchical,
    HierarchicalConformal,
    HierarchicalError,
    HierarchicalUtility,
    InputError,
    PointwiseError,
    Rule,
    TopK,
    Utility,
)

PARAMETERS = tuple(dict.fromkeys(n for r in RULES.values() for n in r.parameter_names()))
_WITH_NODES: dict[type[Rule], type[Rule]] = {
    TopK: Hierarchical,
    Utility: HierarchicalUtility,
    PointwiseError: HierarchicalError,
    APS: HierarchicalConformal,
}


def add_rule(
    parser: argparse.ArgumentParser, group: argparse._ActionsContainer | None = None
) -> None:
    usages = "; ".join(f"{name} ({flags(rule.parameter_names())})" for name, rule in RULES.items())
    (group or parser).add_argument("--rule", choices=RULES, metavar="NAME", help=usages)
    for name in PARAMETERS:
        shared.add_parameter(parser, name)


def given(arguments: argparse.Namespace, names: Iterable[str] = PARAMETERS) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def rule_named(name: str, arguments: argparse.Namespace, also: Iterable[str] = ()) -> type[Rule]:
    """Flags that the rule does not take are refused, but for those in `also`."""
    rule = RULES[name]
    if arguments.nodes is not None:
        rule = _WITH_NODES.get(rule, rule)
    taken = rule.parameter_names()
    if extra := [flag for flag in given(arguments) if flag not in (*taken, *also)]:
        raise InputError(f"--rule {rule.name} takes {flags(taken)}, not {flags(extra)}.")
    return rule


def flags(names: Iterable[str]) -> str:
    return " and ".join("--" + name.replace("_", "-") for name in names)
