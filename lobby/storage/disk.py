"""Work on the disk, in order and off the thread that keeps time."""

import logging
import queue
import sqlite3
import threading
from collections import deque
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from shared.errors import ZedcadeError, cause

log = logging.getLogger(__name__)

T = TypeVar("T")
_Job = tuple[Callable[[], Any], Callable[[Any], None] | None]


class DiskWorker:
    def __init__(self, threaded: bool) -> None:
        """Without a thread each job is done at once, which makes a simulated server repeatable."""
        self.trouble = ""  # Why the latest job that failed did, until `collect` reports it.
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._latest: dict[Hashable, Callable[[], None]] = {}
        self._owed: list[Callable[[], None]] = []  # Tried until they succeed.
        self._done: deque[Callable[[], None]] = deque()
        self._thread = threading.Thread(target=self._work, daemon=True) if threaded else None
        if self._thread:
            self._thread.start()

    def do(self, job: Callable[[], T], then: Callable[[T | None], None] | None = None) -> None:
        """`then` gets the result, or None if the job failed: play goes on either way."""
        if self._thread:
            self._jobs.put((job, then))
        else:
            self._run(job, then)

    def do_latest(
        self, key: Hashable, job: Callable[[], None], then: Callable[[None], None] | None = None
    ) -> None:
        """A job that replaces any of the same key still waiting, so a slow disk is not swamped."""
        self._latest[key] = job
        self.do(lambda: self._latest.pop(key, lambda: None)(), then)

    def owe(self, *jobs: Callable[[], None]) -> None:
        """Jobs that `pay` tries again if the disk refuses them."""
        self.do(partial(self.pay, *jobs))

    def pay(self, *more: Callable[[], None]) -> None:
        """For a job to call. In order, and stopping at the first that the disk refuses."""
        self._owed += more
        while self._owed:
            job = self._owed.pop(0)
            try:
                job()
            except (OSError, sqlite3.OperationalError, ZedcadeError):
                self._owed.insert(0, job)
                raise

    def _work(self) -> None:
        while job := self._jobs.get():
            self._run(*job)

    def _run(self, job: Callable[[], Any], then: Callable[[Any], None] | None) -> None:
        result = None
        try:
            result = job()
        except (OSError, sqlite3.Error, ZedcadeError) as error:
            self.trouble = cause(error)
        except Exception:
            log.exception("a job on the data folder failed")
        if then:
            self._done.append(partial(then, result))

    def collect(self) -> str:
        """Call back for the jobs that are done. Returns what went wrong since the last time."""
        while self._done:
            self._done.popleft()()
        trouble, self.trouble = self.trouble, ""
        return trouble

    def finish(self) -> None:
        if self._thread:
            self._jobs.put(None)
            self._thread.join()
            self._thread = None
