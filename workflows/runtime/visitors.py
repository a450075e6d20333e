"""A classroom's visitors, whose work outlasts a reload or a sleeping laptop, but not the day."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

HOURS_KEPT = 4


@dataclass(eq=False)
class Visitor:
    last_seen: float
    lost_work: bool
    """Whether they have yet to be told that what they added earlier has gone."""
    id: str = field(default_factory=secrets.token_hex)
    is_teacher: bool = False
    settings: dict[str, str] = field(default_factory=dict)
    """Those that follow them from page to page."""
    _folder: TemporaryDirectory[str] = field(
        default_factory=lambda: TemporaryDirectory(
            prefix="shortlist-visitor-", ignore_cleanup_errors=True
        )
    )

    @property
    def folder(self) -> Path:
        return Path(self._folder.name)

    def leave(self) -> bool:
        """Removes their files, and says whether they had added anything."""
        had_work = any(path.name != "cache" for path in self.folder.glob("*"))
        self._folder.cleanup()
        return had_work


class Visitors:
    """Each is known by a random token, which their browser keeps."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._this_run = secrets.token_hex(4)
        self._present: dict[str, Visitor] = {}
        self._left_work: dict[str, bool] = {}
        """For each who has been away too long, whether they had added anything."""

    def new_token(self) -> str:
        return self._this_run + secrets.token_hex(16)

    def of(self, token: str) -> Visitor:
        with self._lock:
            now = self._clock()
            for known, visitor in list(self._present.items()):
                if now - visitor.last_seen > 3600 * HOURS_KEPT:
                    self._left_work[known] = self._present.pop(known).leave()
            if token not in self._present:
                lost = self._left_work.pop(token, not token.startswith(self._this_run))
                self._present[token] = Visitor(now, lost)
            self._present[token].last_seen = now
            return self._present[token]

    def send_home(self) -> None:
        with self._lock:
            while self._present:
                self._present.popitem()[1].leave()
