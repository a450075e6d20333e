"""Background jobs. They belong to the process, so a rerun or a page switch cannot lose one."""

import threading
import uuid
from collections.abc import Callable
from typing import Any, Literal

from shortlist.core import InputError
from shortlist.workflows.runtime.faults import log_fault
from shortlist.workflows.runtime.progress import Cancelled, Progress

State = Literal["waiting", "running", "done", "failed", "cancelled"]


class Job:
    def __init__(self, title: str, owner: str = "") -> None:
        self.id = uuid.uuid4().hex
        self.title, self.owner = title, owner
        self.state: State = "waiting"
        self.message = "Waiting for other work to finish"
        """The current step or, once failed, what went wrong."""
        self.fraction: float | None = None
        self.result: Any = None
        self._stop = threading.Event()
        self._finished = threading.Event()

    @property
    def finished(self) -> bool:
        return self._finished.is_set()

    def cancel(self) -> None:
        self._stop.set()

    def wait(self, seconds: float | None = None) -> bool:
        return self._finished.wait(seconds)

    def _report(self, message: str, fraction: float | None) -> None:
        self.message, self.fraction = message, fraction

    def _run(self, work: Callable[[Progress], Any], slots: threading.Semaphore) -> None:
        progress = Progress(self._report, self._stop.is_set)
        try:
            while not slots.acquire(timeout=0.2):
                progress.step(self.message)
            try:
                self.state = "running"
                progress.step("Starting")
                self.result = work(progress)
            finally:
                slots.release()
            self.state = "done"
        except Cancelled:
            self.state = "cancelled"
        except InputError as error:
            self.state, self.message = "failed", str(error)
        except Exception:
            self.state, self.message = "failed", log_fault(f"{self.title} failed")
        finally:
            self._finished.set()


class Jobs:
    """Runs a few jobs at a time, and keeps the latest results until they are collected."""

    def __init__(self, at_once: int = 2, results_kept: int = 64, most_waiting: int = 60) -> None:
        self._most_unfinished = at_once + most_waiting
        self._slots = threading.Semaphore(at_once)
        self._results_kept = results_kept
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()

    def start(self, title: str, work: Callable[[Progress], Any], owner: str = "") -> Job:
        job = Job(title, owner)
        with self._lock:
            finished = [old for old in self._jobs.values() if old.finished]
            for old in finished[: -self._results_kept]:
                del self._jobs[old.id]
            full = sum(not old.finished for old in self._jobs.values()) >= self._most_unfinished
            self._jobs[job.id] = job
        if full:
            job.state, job.message = "failed", "The server is busy. Try again in a minute."
            job._finished.set()
            return job
        # A daemon, so that Ctrl+C ends the server at once. Writes are atomic, so nothing breaks.
        threading.Thread(target=job._run, args=(work, self._slots), daemon=True).start()
        return job

    def join_or_start(self, title: str, work: Callable[[Progress], Any], owner: str) -> Job:
        with self._lock:
            return self.running_for(owner) or self.start(title, work, owner)

    def get(self, job_id: str) -> Job | None:
        return self._jobs.get(job_id)

    def running_for(self, owner: str) -> Job | None:
        with self._lock:
            return next(
                (j for j in self._jobs.values() if j.owner == owner and not j.finished), None
            )

    def forget(self, job_id: str) -> None:
        with self._lock:
            self._jobs.pop(job_id, None)
