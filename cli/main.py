"""The entry point: picks the subcommand, and turns bad input into one message and status 2."""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn

from shortlist import __version__
from shortlist.cli import (
    audit,
    calibrate,
    compare,
    count,
    download,
    ensemble,
    gain,
    identify,
    lesson,
    reject,
    score,
    serve,
    sets,
    survey,
    train,
    view,
    zero_shot,
)
from shortlist.core import InputError
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.runtime.faults import log_fault

_COMMANDS = {
    "serve": serve,
    "identify": identify,
    "survey": survey,
    "sets": sets,
    "gain": gain,
    "reject": reject,
    "count": count,
    "compare": compare,
    "calibrate": calibrate,
    "audit": audit,
    "view": view,
    "lesson": lesson,
    "score": score,
    "train": train,
    "zero-shot": zero_shot,
    "download": download,
    "ensemble": ensemble,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="shortlist",
        description="Turn a classifier's scores into short lists of candidates. With no command, "
        "open the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"shortlist {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        # A shortened flag would stop working on the day that a similar flag is added.
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or words[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        words.insert(0, "serve")
    try:
        arguments = _parser().parse_args(words)
        arguments.run(arguments)
    except InputError as error:
        print("shortlist:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has left.
        return 1
    except MemoryError:
        print("shortlist: There is not enough memory for this. Split the input.", file=sys.stderr)
        return 1
    except Exception:
        print(f"shortlist: {log_fault('The command failed', Workspace.default())}", file=sys.stderr)
        return 1
    return 0
