"""Arguments that several commands take."""

import argparse
from pathlib import Path

from shortlist.cli.reading import files_read
from shortlist.core import InputError
from shortlist.core.parameters import PARAMETERS
from shortlist.core.steps.scaling import SCALINGS
from shortlist.models.devices import DEVICES


def add_scaling(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    parser.add_argument(
        "--scaling",
        choices=SCALINGS,
        default=default,
        help="correct the probabilities, using labels",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", choices=DEVICES, default="auto", help="default: auto")


def add_photo_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help="a table with the columns file, species and, optionally, specimen",
    )


def add_checklist(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--checklist", type=Path, metavar="FILE", help="allow only these species")


def add_adapt(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--adapt",
        action="store_true",
        help="allow for this batch's own mix of classes, under the lac rule",
    )


def add_parameter(parser: argparse._ActionsContainer, name: str, *, required: bool = False) -> None:
    parameter = PARAMETERS[name]

    def value(text: str) -> object:
        try:
            return parameter.from_text(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    # Plain ASCII, which every console can print.
    text = f"{parameter.help} Give {parameter.allowed}.".translate(
        {0x201C: '"', 0x201D: '"', 0x2019: "'"}
    )
    parser.add_argument(
        parameter.flag, type=value, required=required, metavar="X", help=text.replace("%", "%%")
    )


def check_output(out: Path, arguments: argparse.Namespace, *suffixes: str) -> None:
    """Refuse a bad output path before the work, not after it."""
    if out.is_dir() or out.suffix.lower() not in suffixes:
        raise InputError(f"The output must be a {' or '.join(suffixes)} file, not {out}.")
    if out.exists() and any(Path(s).exists() and out.samefile(s) for s in files_read(arguments)):
        raise InputError(f"That would overwrite the input {out}. Choose another name.")
