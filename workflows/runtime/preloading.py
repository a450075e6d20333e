"""Importing the slow libraries while the first page is being read, ahead of the pages' need."""

import threading
from importlib import import_module

# In short steps, since a rerun waits for the one under way.
_LIBRARIES = ("altair", "scipy.optimize", "scipy.stats", "sklearn.cluster")
_IMPORTING, _UNWANTED = threading.Lock(), threading.Event()


def start(pause: float = 2) -> None:
    """After some seconds, since on a first visit the browser is still loading its own code."""

    def load() -> None:
        _UNWANTED.wait(pause)
        for name in _LIBRARIES:
            with _IMPORTING:
                if _UNWANTED.is_set():
                    return
                import_module(name)

    _UNWANTED.clear()
    threading.Thread(target=load, name="shortlist-preloading", daemon=True).start()


def stop() -> None:
    """It waits, since two threads that import one library at once can each find it half made."""
    _UNWANTED.set()
    with _IMPORTING:
        pass
