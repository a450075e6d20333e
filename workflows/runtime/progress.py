"""How long work reports its progress and hears that it should stop."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import TypeVar

_Result = TypeVar("_Result")


class Cancelled(Exception):
    """Raised inside the work, at its next report, once it has been asked to stop."""


@dataclass(frozen=True)
class Progress:
    on_step: Callable[[str, float | None], None] = lambda message, fraction: None
    cancelled: Callable[[], bool] = lambda: False

    def step(self, message: str, done: int = 0, total: int = 0) -> None:
        if self.cancelled():
            raise Cancelled
        self.on_step(message, min(1, done / total) if total else None)

    def waiting_for(self, work: Callable[[], _Result]) -> _Result:
        """For work that can hang, as a request can. A stop leaves it behind on its own thread."""
        outcome: Future[_Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        while wait([outcome], timeout=0.1).not_done:
            if self.cancelled():
                raise Cancelled
        return outcome.result()


SILENT = Progress()
