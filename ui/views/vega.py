"""Vega as one script, which the browser gets from us and from no other host."""

import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.metadata import version

import platformdirs

from shortlist.core import InputError
from shortlist.data.store.atomic import atomic_file

_BUNDLING = (
    "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"
)
_LOCK = threading.Lock()


def vega_script() -> bytes:
    with _LOCK:
        return _bundled()


@cache
def _bundled() -> bytes:
    """Making it would hold up every page for seconds, so another process does, once."""
    path = (
        platformdirs.user_cache_path("shortlist", False) / f"vega-{version('vl-convert-python')}.js"
    )
    with suppress(OSError):
        return path.read_bytes()
    script = subprocess.run(
        [sys.executable, "-P", "-c", _BUNDLING], capture_output=True, check=True
    ).stdout
    with suppress(InputError), atomic_file(path) as file:
        file.write(script)
    return script
