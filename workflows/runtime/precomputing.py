"""Working out a slider's other stops while its user reads the page."""

import threading
from collections.abc import Callable, Iterable

_PAUSE_SECONDS = 0.4  # The browser may need this computer's processors to draw the page.


class Precomputer:
    """Runs one list of tasks at a time, on a thread. Tasks keep their own results."""

    def __init__(self) -> None:
        self._stopped = threading.Event()

    def stop(self) -> None:
        """Make way for work that somebody is waiting for. The task under way is finished."""
        self._stopped.set()

    def start(
        self, tasks: Iterable[Callable[[], object]], pause: float = _PAUSE_SECONDS
    ) -> threading.Thread:
        stopped = threading.Event()
        earlier, self._stopped = self._stopped, stopped
        earlier.set()

        def work() -> None:
            stopped.wait(pause)
            for task in tasks:
                if stopped.is_set():
                    return
                task()

        thread = threading.Thread(target=work, name="shortlist-ahead", daemon=True)
        thread.start()
        return thread
