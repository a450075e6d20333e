"""Importing the slow libraries while the first page is being read, ahead of the pages' need."""

import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module

PAUSE_SECONDS = 2  # On a first visit, the browser is still loading its own code.
# In short steps, since a rerun waits for the one under way.
_LIBRARIES = ("altair", "scipy.optimize", "scipy.stats", "sklearn.cluster")
_IMPORTING = threading.Lock()


def tasks() -> list[Callable[[], None]]:
    return [partial(_load, name) for name in _LIBRARIES]


def _load(name: str) -> None:
    with _IMPORTING:
        import_module(name)


def let_finish() -> None:
    """Two threads that import parts of one library at once can each find it half made."""
    with _IMPORTING:
        pass
