"""Letting a rush of new connections in by turns, so that it cannot hold up the matches."""

from collections import deque
from functools import cache
from typing import Any

from twisted.internet import tcp

OPENING_READS = 6  # The most that handshakes and a greeting take: TLS in a WebSocket in HTTPS.
READS_PER_TURN = 2  # Each costs up to a millisecond, where a later one costs microseconds.


class Arrivals:
    """New connections that have something to read. A few are let go in each reactor turn."""

    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._waiting: deque[Accepted] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, connection: "Accepted") -> None:
        if not self._waiting:
            self._reactor.callLater(0, self._let_some_read)
        self._waiting.append(connection)

    def _let_some_read(self) -> None:
        for _ in range(min(READS_PER_TURN, len(self._waiting))):
            self._waiting.popleft().let_read()
        if self._waiting:
            self._reactor.callLater(0, self._let_some_read)


arrivals_at = cache(Arrivals)  # One for all of a reactor's ports.


class Accepted(tcp.Server):
    """A port's transport."""

    _opening_reads, _may_read = OPENING_READS, False

    def doRead(self) -> Any:
        if self._opening_reads:
            if not self._may_read:
                self.stopReading()  # type: ignore[no-untyped-call]
                arrivals_at(self.reactor).add(self)
                return None
            self._opening_reads, self._may_read = self._opening_reads - 1, False
        return tcp.Server.doRead(self)  # Far quicker than `super()`, in Python 3.11.

    def let_read(self) -> None:
        self._may_read = True
        self.resumeProducing()  # type: ignore[no-untyped-call]
