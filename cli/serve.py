"""Open the dashboard."""

import argparse
import os
import socket
import sys
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.core import InputError
from shortlist.data.workspace import Workspace
from shortlist.workflows.additions import add_score_file
from shortlist.workflows.datasets import names_dataset
from shortlist.workflows.hosting import START_DATASET_VARIABLE, is_loopback

_APP = Path(__file__).parents[1] / "app.py"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_input(parser, optional=True)
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free from 8501")
    parser.add_argument(
        "--address", default="127.0.0.1", help="where to listen; default: this computer only"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(arguments: argparse.Namespace) -> None:
    _check_free(arguments.address, arguments.port or 0)
    if arguments.input is not None:
        os.environ[START_DATASET_VARIABLE] = _dataset_id(arguments)
    options = ["--server.address", arguments.address]
    if arguments.port is not None:
        options += ["--server.port", str(arguments.port)]
    if arguments.no_browser:
        options += ["--server.headless", "true"]
    if is_loopback(arguments.address):
        hosts = ["localhost", "127.0.0.1", arguments.address]
    else:
        hosts = ["*"]
        print(
            "Anyone who can reach this address can see and add datasets: there is no login.",
            file=sys.stderr,
        )
    for host in hosts:
        options += ["--server.allowedHosts", host]

    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(_APP), *options], prog_name="streamlit", standalone_mode=False)


def _dataset_id(arguments: argparse.Namespace) -> str:
    workspace, source = Workspace.default(), str(arguments.input)
    if names_dataset(workspace, source):
        return source
    if not Path(source).is_file():
        raise InputError(
            f"{source} is not a command, a score file or a dataset. For a folder of photos, use "
            "shortlist score. See shortlist --help."
        )
    scores = shared.input_scores(arguments)
    return str(add_score_file(workspace, Path(source).name, scores).dataset_id)


def _check_free(address: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        socket.create_server((address, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {address}, port {port}: {error}. Choose another --port or --address."
        ) from error
