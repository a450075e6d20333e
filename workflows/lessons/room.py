"""What a teacher is presenting, and how the class has voted. It is kept in memory only."""

import threading
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Slide:
    lesson: str
    values: Mapping[str, str]
    revealed: bool
    questions: tuple[Hashable, ...]
    """Each has its own votes."""


class Room:
    """Voters are random tokens, which say nothing of who they are."""

    def __init__(self) -> None:
        self.slide: Slide | None = None
        """None while nobody presents."""
        self.is_wanted = True
        """False once the teacher has let the class explore."""
        self._votes: dict[Hashable, dict[str, tuple[int, ...]]] = {}
        self._lock = threading.Lock()

    def vote(self, question: Hashable, voter: str, picks: Sequence[int]) -> bool:
        """It replaces the voter's last. False if that question is not open."""
        with self._lock:
            if self.slide is None or self.slide.revealed or question not in self.slide.questions:
                return False
            self._votes.setdefault(question, {})[voter] = tuple(picks)
            return True

    def picks_of(self, question: Hashable, voter: str) -> tuple[int, ...]:
        with self._lock:
            return self._votes.get(question, {}).get(voter, ())

    def ballots(self, question: Hashable) -> list[tuple[int, ...]]:
        with self._lock:
            return [*filter(None, self._votes.get(question, {}).values())]

    def tally(self, question: Hashable, n_guesses: int) -> list[int]:
        counts = Counter(picks[0] for picks in self.ballots(question))
        return [counts[guess] for guess in range(n_guesses)]

    def clear_votes(self, questions: Sequence[Hashable]) -> None:
        with self._lock:
            for question in questions:
                self._votes.pop(question, None)
