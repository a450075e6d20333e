"""Starting or joining Ray, without letting it contact anything outside."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

from shortlist.core import InputError


@contextmanager
def connected_to_ray(address: str | None) -> Iterator[Any]:
    if address is None:
        # Ray reads this on import. Despite its name, it keeps any system's Ray on loopback.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray.data
    except ModuleNotFoundError as error:
        raise InputError("--engine ray needs Ray. Install Shortlist’s ray extra.") from error
    options = {"logging_level": logging.ERROR, "log_to_driver": False, "include_dashboard": False}
    try:
        # Even with the dashboard and statistics off, Ray's API server asks cloud metadata addresses
        # where it runs, and reports that statistics are off. No setting keeps it from starting.
        with mock.patch("ray._private.node.Node.start_api_server"):
            ray.init(address or "local", **options)
    except ConnectionError as error:
        raise InputError(f"No Ray cluster answers at {address}. Check the address.") from error
    try:
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        yield ray
    finally:
        ray.shutdown()
