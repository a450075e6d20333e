"""What a teacher is presenting, and how the class has voted. It is kept in memory only."""

import threading
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

Question = tuple[Hashable, ...]
"""A lesson's id, and then whatever tells its questions apart."""


@dataclass(frozen=True)
class Slide:
    lesson: str
    values: Mapping[str, str]
    revealed: bool
    questions: tuple[Question, ...]
    """Each has its own votes."""

    @property
    def settings(self) -> dict[str, str | None]:
        return {"lesson": self.lesson, "reveal": "yes" if self.revealed else None, **self.values}


class Room:
    """Voters are random tokens, which say nothing of who they are."""

    def __init__(self) -> None:
        self.slide: Slide | None = None
        """None while nobody presents."""
        self.last_slide: Slide | None = None
        """Where the class goes on from, once the teacher lets it explore."""
        self.is_wanted = True
        """False once the teacher has let the class explore."""
        self._votes: dict[Question, dict[str, tuple[int, ...]]] = {}
        self._lock = threading.Lock()

    def vote(self, question: Question, voter: str, picks: Sequence[int]) -> bool:
        """It replaces the voter's last. False if that question is not open."""
        with self._lock:
            if self.slide is None or self.slide.revealed or question not in self.slide.questions:
                return False
            self._votes.setdefault(question, {})[voter] = tuple(picks)
            return True

    def picks_of(self, question: Question, voter: str) -> tuple[int, ...]:
        with self._lock:
            return self._votes.get(question, {}).get(voter, ())

    def ballots(self, question: Question) -> list[tuple[int, ...]]:
        with self._lock:
            return [*filter(None, self._votes.get(question, {}).values())]

    def tally(self, question: Question, n_guesses: int) -> list[int]:
        counts = Counter(picks[0] for picks in self.ballots(question))
        return [counts[guess] for guess in range(n_guesses)]

    def voters(self, questions: Sequence[Question]) -> set[str]:
        """Those who have voted on any of these."""
        with self._lock:
            cast = (self._votes.get(question, {}) for question in questions)
            return {voter for votes in cast for voter, picks in votes.items() if picks}

    def questions_of(self, lesson: str) -> list[Question]:
        with self._lock:
            return [question for question in self._votes if question[0] == lesson]

    def clear_votes(self, questions: Sequence[Question]) -> None:
        with self._lock:
            for question in questions:
                self._votes.pop(question, None)
