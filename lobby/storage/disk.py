"""The one road to the disk: in order, off the thread that keeps time, and retried until done."""

import logging
import queue
import sqlite3
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from lobby.storage.database import Unreachable
from shared.errors import ZedcadeError, cause

log = logging.getLogger(__name__)

T = TypeVar("T")
Job = Callable[[], None]

RETRY_S = 1.0
_DISK_ERRORS = (OSError, sqlite3.OperationalError, ZedcadeError)


class DiskWorker:
    """A write that fails holds up those behind it, so what is stored is always a past moment."""

    def __init__(self, threaded: bool) -> None:
        """Without a thread each job is done at once, which makes a simulated server repeatable."""
        self.trouble = ""  # Why writes are being held up, if they are.
        self.make_room: Callable[[], bool] = lambda: False  # Whether a failed write may now work.
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._unwritten: deque[tuple[Job, Job | None]] = deque()
        self._done: deque[Job] = deque()
        self._retried_at = float("-inf")
        self._retrying = False  # A try can take seconds to fail, and reads must not wait for many.
        self._held: list[Job] | None = None
        self._thread = threading.Thread(target=self._work, daemon=True) if threaded else None
        if self._thread:
            self._thread.start()

    def write(self, job: Job, then: Job | None = None) -> None:
        """`job` must be safe to repeat. `collect` calls `then` once it and all before are done."""
        self._submit(partial(self._queue, job, then))

    def read(
        self, job: Callable[[], T], then: Callable[[T], None], failed: Callable[[str], None]
    ) -> None:
        """Tried once. It sees every earlier write, unless there is `trouble`."""
        self._submit(partial(self._read, job, then, failed))

    def collect(self, now: float) -> None:
        """Call back for the jobs that are done."""
        if self.trouble and not self._retrying and now - self._retried_at >= RETRY_S:
            self._retrying, self._retried_at = True, now
            self._submit(self._retry)
        while self._done:
            try:
                self._done.popleft()()
            except Exception:
                log.exception("answering after a job on the disk failed")

    def hold(self) -> None:
        """Until `release`. A thread that woke during a tick would take turns with it."""
        self._held = self._held or []

    def release(self) -> None:
        held, self._held = self._held or [], None
        for job in held:
            self._jobs.put(job)

    def finish(self) -> None:
        """Try once more, and stop. `trouble` then says why anything is still unwritten."""
        self.release()
        self._submit(self._write_all)
        if self._thread:
            self._jobs.put(None)
            self._thread.join()
            self._thread = None

    def _submit(self, job: Job) -> None:
        if not self._thread:
            job()
        elif self._held is None:
            self._jobs.put(job)
        else:
            self._held.append(job)

    def _work(self) -> None:
        while job := self._jobs.get():
            job()

    def _queue(self, job: Job, then: Job | None) -> None:
        self._unwritten.append((job, then))
        if not self.trouble:
            self._write_all()

    def _retry(self) -> None:
        self._write_all()
        self._retrying = False

    def _write_all(self) -> None:
        while self._unwritten:
            job, then = self._unwritten[0]
            try:
                job()
            except _DISK_ERRORS as error:
                if self.make_room():
                    continue
                self.trouble = cause(error)
                return
            except Exception:  # A bug will not pass, and must not hold up everything for ever.
                log.exception("a write to the data folder failed")
            self._unwritten.popleft()
            if then:
                self._done.append(then)
        self.trouble = ""

    def _read(
        self, job: Callable[[], T], then: Callable[[T], None], failed: Callable[[str], None]
    ) -> None:
        try:
            self._done.append(partial(then, job()))
        except Unreachable:  # Its cause names the database's address, which is not for players.
            self._done.append(partial(failed, "the server cannot reach its database just now"))
        except _DISK_ERRORS as error:
            self._done.append(partial(failed, cause(error)))
        except Exception:
            log.exception("a read from the disk failed")
            self._done.append(partial(failed, "the server failed at that: see its log"))
