"""How long work reports its progress and hears that it should stop."""

from collections.abc import Callable
from dataclasses import dataclass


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


SILENT = Progress()
