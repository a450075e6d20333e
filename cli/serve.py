"""Open the dashboard."""

import argparse
import os
import secrets
import socket
import threading
import time
import webbrowser
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report
from shortlist.core import InputError
from shortlist.data.store.model_folders import is_own_model, read_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.models.devices import prefer_device
from shortlist.workflows.catalogue.datasets import BUILT_IN, names_dataset
from shortlist.workflows.catalogue.new_datasets import add_score_file
from shortlist.workflows.catalogue.new_models import add_out_of_fold
from shortlist.workflows.runtime import hosting

_APP = Path(__file__).parents[1] / "app.py"
_CLASSROOM_UPLOAD_MB = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser, optional=True)
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free from 8501")
    parser.add_argument(
        "--address", default="127.0.0.1", help="where to listen; default: this computer only"
    )
    parser.add_argument(
        "--mode",
        choices=hosting.MODES,
        help="default: classroom, unless only this computer can connect",
    )
    parser.add_argument("--url", help="the address that visitors use, if a proxy is in front")
    shared.add_device(parser)
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(arguments: argparse.Namespace) -> None:
    address = arguments.address
    port = hosting.free_port(address, arguments.port)
    # Behind a proxy the server is on loopback, yet others reach it.
    mode = hosting.mode_for(None if arguments.url else address, arguments.mode)
    addresses = hosting.addresses_for(address)
    own_link = hosting.link_to(addresses[0], port)
    link, host = arguments.url or own_link, urlsplit(own_link).netloc.rpartition(":")[0]
    if urlsplit(link).scheme not in ("http", "https") or not urlsplit(link).hostname:
        raise InputError(f"--url must start with http:// or https:// and name a host, not {link}.")

    if arguments.input is not None:
        os.environ[hosting.START_DATASET_VARIABLE] = _dataset_id(
            arguments, share=mode == "classroom"
        )
    os.environ[hosting.MODE_VARIABLE] = mode
    if arguments.device != "auto":
        prefer_device(arguments.device)
    options = {
        "server.address": address,
        "server.port": port,
        # Given, so that Streamlit does not ask an outside service for this computer's address.
        "browser.serverAddress": host,
    }
    if arguments.no_browser or mode == "classroom":
        options["server.headless"] = "true"
    lines = []
    if mode == "classroom":
        options["server.maxUploadSize"] = _CLASSROOM_UPLOAD_MB
        key = os.environ.setdefault(hosting.TEACHER_KEY_VARIABLE, secrets.token_urlsafe(12))
        teachers = f"{link.rstrip('/')}/learn?{urlencode({'teacher': key})}"
        lines = [f"Classroom mode. To present, open this link, and keep it to yourself: {teachers}"]
        lines += _invitation(
            link, [] if arguments.url else addresses[1:], by_proxy=bool(arguments.url)
        )
        if not arguments.no_browser:
            threading.Thread(target=_open, args=(teachers, addresses[0], port), daemon=True).start()
    elif not hosting.is_loopback(address) or arguments.url:
        lines = ["Personal mode: whoever can connect can read this computer's photos and data."]
    report({}, lines, as_json=False)

    hosts = ["localhost", "127.0.0.1", *addresses, urlsplit(link).hostname]
    if not hosting.is_loopback(address):
        hosts += [socket.gethostname(), f"{socket.gethostname().partition('.')[0]}.local"]
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += [f"--server.allowedHosts={name}" for name in dict.fromkeys(hosts)]

    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(_APP), *flags], prog_name="streamlit", standalone_mode=False)


def _invitation(link: str, other_addresses: list[str], *, by_proxy: bool) -> list[str]:
    if not by_proxy and hosting.is_loopback(urlsplit(link).hostname):
        return [hosting.NOBODY_CAN_JOIN, f"Join at {link} from this computer only."]
    os.environ[hosting.JOIN_LINK_VARIABLE] = link
    lines = [f"Join at {link}", hosting.qr_text(link)]
    if others := [address for address in other_addresses if not hosting.is_loopback(address)]:
        lines.append(f"If the class is on another network, try --address {' or '.join(others)}.")
    return lines


def _open(link: str, address: str, port: int) -> None:
    while not hosting.is_listening(address, port):
        time.sleep(0.1)
    webbrowser.open(link)


def _dataset_id(arguments: argparse.Namespace, *, share: bool) -> str:
    """Naming a dataset as a classroom starts is the host's choice to share it."""
    workspace, source = Workspace.default(), str(arguments.input)
    dataset_id = source
    if not names_dataset(workspace, source):
        if not Path(source).exists():
            raise InputError(
                f"{source} is not a command, a score file or a dataset. See shortlist --help."
            )
        scores, name = reading.input_scores(arguments), Path(source).name
        if is_own_model(Path(source)):
            photos = read_training_photos(Path(source))
            dataset_id = add_out_of_fold(workspace, name, photos, f"Read from {name}.")
        else:
            dataset_id = str(add_score_file(workspace, name, scores).dataset_id)
    if share and dataset_id not in BUILT_IN:
        workspace.share("dataset", dataset_id, True)
        report({}, [f"Shared with the classroom: {dataset_id}"], as_json=False)
    return dataset_id
