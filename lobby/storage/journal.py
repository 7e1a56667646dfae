"""A match's replay file, written as it is played. It is also what a restart goes on from."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from lobby.storage.disk import DiskWorker
from shared import files
from shared.replay import Ending, Header, Saved, opening
from shared.simulation import TICKS_PER_SECOND, Outcome
from shared.timeline import Entry, Log, Timeline
from shared.wire.framing import frame

WRITE_TICKS = TICKS_PER_SECOND // 2
CHECKPOINT_TICKS = 20 * TICKS_PER_SECOND
CHECKPOINT_TURNS = 10


class _File:
    """The file itself, touched only by the disk worker. What is refused is kept for later."""

    def __init__(self, path: Path, size: int, durable: bool) -> None:
        self._path, self._size, self._durable = path, size, durable
        self._backlog = b""

    def replace(self, data: bytes) -> None:
        self._size, self._backlog = 0, b""
        self.append(data, firmly=True)

    def append(self, data: bytes, firmly: bool) -> None:
        self._backlog += data
        if self._size == 0 and self._durable:
            files.write(self._path, self._backlog)
        else:
            with self._path.open("ab") as file:
                file.truncate(self._size)  # Takes off whatever a crash or a failed write tore.
                file.write(self._backlog)
                if firmly and self._durable:
                    file.flush()
                    os.fsync(file.fileno())
        self._size, self._backlog = self._size + len(self._backlog), b""


class Journal:
    def __init__(
        self,
        path: Path,
        header: Header,
        timeline: Timeline,
        disk: DiskWorker,
        allowance: Callable[[], int],
        durable: bool,
        size: int = 0,
    ) -> None:
        """Start a file, or go on with one whose first `size` bytes lead to `timeline`."""
        self.tick = self._written = self._saved = timeline.tick
        self._header, self._timeline, self._disk = header, timeline, disk
        self._allowance = allowance
        self._file = _File(path, size, durable)
        self._entries: list[Entry] = []
        self._grown = max(0, size - len(opening(header)))
        if not size:
            self._start_afresh()

    def _start_afresh(self) -> None:
        start = frame(Saved(self._timeline.checkpoint())) if self.tick else b""
        self._disk.do(partial(self._file.replace, opening(self._header) + start))
        self._grown = 0

    def add(self, entries: list[Entry], then: Callable[[], None] | None = None) -> None:
        """Note the log up to the timeline's step. With `then`, call that once it is on disk."""
        self._entries += entries
        self.tick = self._timeline.tick
        if then or self.tick - self._written >= WRITE_TICKS:
            self.flush(then)
        interval = CHECKPOINT_TICKS if self._timeline.on_clock else CHECKPOINT_TURNS
        if self._written == self.tick >= self._saved + interval:
            self._saved = self.tick
            if self._grown > self._allowance():
                self._start_afresh()  # An endless match keeps only its latest part.
            else:
                self._write(frame(Saved(self._timeline.checkpoint())), firmly=True)

    def flush(self, then: Callable[[], None] | None = None) -> None:
        data = frame(Log.of(self.tick, self._entries)) if self.tick > self._written else b""
        self._entries, self._written = [], self.tick
        self._write(data, firmly=then is not None, then=then)

    def close(self, outcome: Outcome | None) -> None:
        self.flush()
        self._write(frame(Ending(outcome)) if outcome else b"", firmly=True)
        self._disk.owe(partial(self._file.append, b"", firmly=True))  # Whatever was refused.

    def _write(self, data: bytes, firmly: bool, then: Callable[[], None] | None = None) -> None:
        self._grown += len(data)
        self._disk.do(partial(self._file.append, data, firmly), then and (lambda _: then()))
