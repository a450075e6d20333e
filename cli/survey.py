"""Create, list, add to, export and import surveys."""

import argparse
from collections.abc import Hashable, Mapping
from pathlib import Path

from shortlist.api.surveys import Survey
from shortlist.cli import arguments as shared
from shortlist.cli.output import report, tell, telling_warnings, terminal_progress
from shortlist.core import InputError
from shortlist.data.botany.darwin_core_archive import LICENCES
from shortlist.workflows.surveys.exports import FORMATS
from shortlist.workflows.surveys.survey_files import WITHHOLDS_NOTHING

_Result = tuple[dict[str, object], list[str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    made = {}
    for action in (_create, _list, _add, _export, _import):
        name = action.__name__.removeprefix("_")
        made[name] = actions.add_parser(name, help=action.__doc__, allow_abbrev=False)
        made[name].set_defaults(action=action)
        shared.add_json(made[name])
    made["create"].add_argument("name", metavar="NAME")
    for name in ("add", "export"):
        made[name].add_argument("id", metavar="ID", help="as the list gives it")
    for name in ("create", "add"):
        made[name].add_argument("images", metavar="IMAGES", help="a folder, a zip or one photo")
        made[name].add_argument("--site", default="", help="default: from the folders' names")
    made["create"].add_argument("--model", metavar="FOLDER", help="any that identify takes")
    made["create"].add_argument(
        "--quicker", action="store_true", help="look with a smaller network"
    )
    made["create"].add_argument("--recorder", default="", metavar="NAME")
    made["export"].add_argument("--format", choices=FORMATS, default="records")
    made["export"].add_argument("--out", required=True, type=Path, metavar="PATH")
    made["export"].add_argument("--unconfirmed", action="store_true", help="add the open photos")
    made["export"].add_argument("--licence", choices=LICENCES, help="for the archive")
    made["export"].add_argument("--country", metavar="CODE", help="two letters, such as GB")
    made["import"].add_argument("file", metavar="FILE", type=Path)


def run(arguments: argparse.Namespace) -> None:
    with telling_warnings():
        figures, lines = arguments.action(arguments)
    report(figures, lines, as_json=arguments.json)


def _create(arguments: argparse.Namespace) -> _Result:
    """start a survey, and score its photos"""
    given = arguments.name, arguments.images, arguments.model, arguments.recorder
    return _described(
        Survey.create(
            *given, site=arguments.site, quicker=arguments.quicker, progress=terminal_progress()
        )
    )


def _list(arguments: argparse.Namespace) -> _Result:
    """list the surveys in the workspace"""
    rows = Survey.stored().to_dict("records")
    return {"surveys": rows}, list(map(_line, rows)) or ["There are no surveys yet."]


def _add(arguments: argparse.Namespace) -> _Result:
    """add more photos"""
    survey = Survey.open(arguments.id)
    added = survey.add(arguments.images, site=arguments.site, progress=terminal_progress())
    figures, lines = _described(survey)
    return figures | {"n_new": added.n_new, "n_known": added.n_known}, [str(added), *lines]


def _export(arguments: argparse.Namespace) -> _Result:
    """write its records, its named photos, a report, or the whole survey"""
    survey = Survey.open(arguments.id)
    survey.export(
        arguments.out,
        arguments.format,
        unconfirmed=arguments.unconfirmed,
        licence=arguments.licence,
        country=arguments.country,
    )
    if arguments.format == "survey":
        tell([WITHHOLDS_NOTHING])
    figures = {"id": survey.id, "format": arguments.format, "out": str(arguments.out)}
    return figures, [f"Wrote {arguments.out}."]


def _import(arguments: argparse.Namespace) -> _Result:
    """bring in a survey that another workspace exported"""
    if not arguments.file.is_file():
        raise InputError(f"There is no file at {arguments.file}. Check the path.")
    return _described(Survey.open(arguments.file))


def _described(survey: Survey) -> _Result:
    (row,) = (row for row in Survey.stored().to_dict("records") if row["id"] == survey.id)
    return {str(key): cell for key, cell in row.items()}, [_line(row)]


def _line(row: Mapping[Hashable, object]) -> str:
    return f"{row['id']}  {row['name']}: {row['n_done']:,} of {row['n_photos']:,} done"
