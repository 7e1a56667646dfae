"""Collecting garbage in short pauses. To go through all that a busy server holds takes ticks.

So whatever outlives a second is put out of the collector's sight. Reference counting still frees
it, unless it is in a cycle, and those are looked for when nobody would notice.
"""

import gc
from collections.abc import Callable

import psutil

NEW_EVERY_S = 1.0
ALL_EVERY_S = 600.0
GROWTH_MAX = 2  # Of memory, at which a server that is never idle looks all the same.


class Collector:
    def __init__(self, now: float) -> None:
        self._process = psutil.Process()
        self._new_at = self._all_at = now
        self._bytes = 0  # In use after the last time that all was looked through.

    def advance(self, now: float, idle: Callable[[], bool]) -> None:
        if now - self._new_at < NEW_EVERY_S:
            return
        everything = now - self._all_at >= ALL_EVERY_S and (idle() or self._has_grown())
        if everything:
            gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._new_at = now
        if everything:
            self._all_at, self._bytes = now, self._process.memory_info().rss

    def _has_grown(self) -> bool:
        in_use: int = self._process.memory_info().rss
        self._bytes = self._bytes or in_use
        return in_use > GROWTH_MAX * self._bytes
