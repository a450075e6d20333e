"""Shortlist's own faults: a plain sentence for the user, and the traceback for the log."""

import datetime
import logging
import traceback

from shortlist.data.store.workspace import Workspace

APOLOGY = "Something went wrong inside Shortlist. Nothing that is stored was lost."
ON_THE_SERVER = f"{APOLOGY} The details are in the window that it was started from."


def log_fault(what: str, workspace: Workspace | None = None) -> str:
    """Call while handling the exception. A command, with no log of its own, gives a workspace."""
    if workspace is None:
        logging.getLogger("shortlist").exception(what)
        return ON_THE_SERVER
    path = workspace.root / "faults.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", errors="replace") as log:
            log.write(
                f"{datetime.datetime.now():%Y-%m-%d %H:%M:%S} {what}\n{traceback.format_exc()}\n"
            )
    except OSError as error:
        return f"{APOLOGY} The details could not be written to {path}: {error.strerror}."
    return f"{APOLOGY} The details are in {path}."
