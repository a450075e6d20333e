"""A classroom's visitors, whose work outlasts a reload or a sleeping laptop, but not the day."""

import secrets
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from shortlist.core import InputError
from shortlist.data import limits

HOURS_KEPT = 4
_IDLE_AFTER_SECONDS = 600


@dataclass(eq=False)
class Visitor:
    folder: Path
    last_seen: float
    lost_work: bool
    """Whether they have yet to be told that what they added earlier has gone."""
    id: str = field(default_factory=secrets.token_hex)
    is_teacher: bool = False
    settings: dict[str, str] = field(default_factory=dict)
    """Those that follow them from page to page."""
    opened_a_link: bool = True
    """Not if their latest visit began with a reload, or with a connection that came back."""
    upload_refused: str = ""
    """Why, until they have been told."""

    def take_new_link(self) -> bool:
        opened, self.opened_a_link = self.opened_a_link, False
        return opened

    @property
    def has_work(self) -> bool:
        return any(path.name != "cache" for path in self.folder.glob("[!.]*"))


class Visitors:
    """Each is known by a random token, which their browser keeps."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._this_run = secrets.token_hex(4)
        self._present: dict[str, Visitor] = {}
        self._left_work: set[str] = set()
        """Those who had added something, and have been away too long."""

    @cached_property
    def _folders(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="shortlist-visitors-", ignore_cleanup_errors=True)

    def new_token(self) -> str:
        return self._this_run + secrets.token_hex(16)

    def if_present(self, token: str) -> Visitor | None:
        return self._present.get(token)

    def of(self, token: str, *, is_teacher: bool = False) -> Visitor:
        """A teacher gets in even when the room is full."""
        with self._lock:
            now = self._clock()
            is_full = token not in self._present and len(self._present) >= limits.VISITORS
            for known, visitor in list(self._present.items()):
                away = now - visitor.last_seen
                may_make_way = is_full and away > _IDLE_AFTER_SECONDS and not visitor.is_teacher
                if away > 3600 * HOURS_KEPT or (may_make_way and not visitor.has_work):
                    self._dismiss(known)
            if token not in self._present:
                self._admit(token, is_teacher)
            visitor = self._present[token]
            visitor.last_seen = now
            visitor.is_teacher |= is_teacher
            return visitor

    def _admit(self, token: str, is_teacher: bool) -> None:
        if len(self._present) >= limits.VISITORS and not is_teacher:
            raise InputError(
                f"This classroom is full, with {limits.VISITORS} visitors. Try again in ten "
                "minutes, or tell your teacher."
            )
        lost = token in self._left_work or not token.startswith(self._this_run)
        self._left_work.discard(token)
        self._present[token] = Visitor(Path(mkdtemp(dir=self._folders.name)), self._clock(), lost)

    def _dismiss(self, token: str) -> None:
        if (visitor := self._present.pop(token)).has_work:
            self._left_work.add(token)
        shutil.rmtree(visitor.folder, ignore_errors=True)

    def send_home(self) -> None:
        with self._lock:
            self._present.clear()
            if folders := vars(self).pop("_folders", None):
                folders.cleanup()
