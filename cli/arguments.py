"""Arguments that several commands take."""

import argparse
from pathlib import Path

from shortlist.core import InputError, Scores
from shortlist.core.parameters import PARAMETERS
from shortlist.core.scaling import SCALINGS
from shortlist.data.workspace import Workspace
from shortlist.workflows.datasets import open_scores


def add_input(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "input",
        metavar="INPUT",
        nargs="?" if optional else None,
        help="an .npz or CSV score file, or a dataset's id such as digits or example-2",
    )
    add_logits(parser)


def add_logits(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--logits", action="store_true", help="the numbers given are logits")


def add_scaling(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    parser.add_argument(
        "--scaling",
        choices=SCALINGS,
        default=default,
        help="correct the probabilities, using labels",
    )


def add_calibration(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--calibration", metavar="INPUT", help="fit on these scores, and not on INPUT itself"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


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


def input_scores(arguments: argparse.Namespace) -> Scores:
    return open_scores(Workspace.default(), arguments.input, logits=arguments.logits)


def calibration_scores(arguments: argparse.Namespace, otherwise: Scores) -> Scores:
    if arguments.calibration is None:
        return otherwise
    return open_scores(Workspace.default(), arguments.calibration, logits=arguments.logits)


def check_output(out: Path, suffix: str, *inputs: str | None) -> None:
    """Refuse a bad --out before the work, not after it."""
    if out.is_dir() or out.suffix.lower() != suffix:
        raise InputError(f"The output must be a {suffix} file, not {out}.")
    if out.exists() and any(s and Path(s).exists() and out.samefile(s) for s in inputs):
        raise InputError(f"That would overwrite the input {out}. Choose another name.")
