"""Opening the dashboard from a program or a notebook."""

from __future__ import annotations

import atexit
import subprocess
import sys
import time
import webbrowser
from typing import Self

from shortlist.core.scores.scores import ScoresLike, as_scores
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.derived import add_relabelled_or_new
from shortlist.workflows.runtime.hosting import free_port, is_listening

_ADDRESS = "127.0.0.1"


class Dashboard:
    """A running dashboard. It stops with `stop`, at the end of a `with` block, or with Python.

    Attributes:
        url: Its address.

    Examples:
        >>> with shortlist.open_dashboard(browser=False) as dashboard:
        ...     dashboard.url.startswith("http://127.0.0.1:")
        True
    """

    def __init__(self, url: str, server: subprocess.Popen[bytes]) -> None:
        self.url, self._server = url, server
        atexit.register(self.stop)

    def __repr__(self) -> str:
        return f"<Dashboard at {self.url}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def wait(self) -> None:
        """Block until the dashboard stops. A script needs this, or it would end at once."""
        self._server.wait()

    def stop(self) -> None:
        """End the server. What you saved in the dashboard stays in the workspace."""
        self._server.terminate()
        self._server.wait()
        atexit.unregister(self.stop)


def open_dashboard(
    scores: ScoresLike | None = None,
    *,
    name: str = "Scores from Python",
    port: int | None = None,
    browser: bool = True,
) -> Dashboard:
    """Start the dashboard in the background, for this computer only.

    Args:
        scores: The scores to open it on. They are stored in the workspace, as an upload is.
        name: What the dashboard calls those scores.
        port: The port to listen on. By default, the first free one from 8501.
        browser: Whether to open it in your web browser.

    Returns:
        The running dashboard, once it is ready.

    Examples:
        >>> dashboard = shortlist.open_dashboard(Scores([[0.8, 0.2], [0.4, 0.6]]), browser=False)
        >>> dashboard.stop()
    """
    port, dataset = free_port(_ADDRESS, port), []
    if scores is not None:
        workspace, provenance = Workspace.default(), "Opened from Python."
        dataset = [add_relabelled_or_new(workspace, name, as_scores(scores), provenance)]
    flags = [f"--port={port}", "--no-browser"]
    # With -P, a file of the user's called shortlist.py cannot stand in for the package.
    command = [sys.executable, "-P", "-m", "shortlist", "serve", *dataset, *flags]
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    dashboard = Dashboard(f"http://{_ADDRESS}:{port}/", server)
    while not is_listening(_ADDRESS, port):
        if server.poll() is not None:
            raise RuntimeError("The dashboard did not start. Its message is on standard error.")
        time.sleep(0.1)
    if browser:
        webbrowser.open(dashboard.url)
    return dashboard
