"""Sending a connection no more than it takes, so that no queue grows anywhere on the way."""

from collections import deque

from lobby.people import Connection
from shared.wire.framing import frame
from shared.wire.pictures import Mark

MARK_EVERY_S = 0.25
QUEUED_S = 0.08  # An answer this much later than the quickest has waited behind something.
OVERDUE_S = 0.25
WINDOW_MIN, WINDOW_FIRST, WINDOW_MAX = 512, 8 * 1024, 256 * 1024
ROUND_TRIPS_KEPT = 100


class Flow:
    """Marks go out among the packets and come back. The window bounds the bytes in between."""

    def __init__(self, connection: Connection, now: float) -> None:
        self._connection = connection
        self._gathered: list[bytes] = []  # In this tick.
        self._window = WINDOW_FIRST
        self._sent = self._marked = self._arrived = 0  # Bytes.
        self._marks: deque[tuple[int, float]] = deque()  # Unanswered: (bytes before it, when).
        self._round_trips: deque[float] = deque(maxlen=ROUND_TRIPS_KEPT)
        self._quickest_s = 1.0
        self._mark(now)  # On an empty line.
        self._flush()

    def ready(self, now: float) -> bool:
        overdue = self._marks and now - self._marks[0][1] > self._quickest_s + OVERDUE_S
        return not overdue and self._sent - self._arrived < self._window

    def send(self, message: bytes) -> None:
        self._gathered.append(message)
        self._sent += len(message)

    def end_tick(self, now: float) -> None:
        unmarked = self._sent - self._marked
        if unmarked and (now - self._marked_at >= MARK_EVERY_S or 2 * unmarked >= self._window):
            self._mark(now)
        self._flush()

    def _flush(self) -> None:
        if self._gathered:
            gathered, self._gathered = self._gathered, []
            self._connection.send_all(gathered)

    def _mark(self, now: float) -> None:
        self._marked, self._marked_at = self._sent, now
        self._marks.append((self._sent, now))
        self._gathered.append(frame(Mark(self._sent)))

    def answered(self, number: int, now: float) -> None:
        if not self._marks or self._marks[0][0] != number:
            return
        round_trip_s = now - self._marks.popleft()[1]
        on_the_way, self._arrived = self._sent - self._arrived, number
        self._round_trips.append(round_trip_s)
        self._quickest_s = min(self._round_trips)
        if round_trip_s > self._quickest_s + QUEUED_S:
            self._window = max(min(self._window, on_the_way) * 2 // 3, WINDOW_MIN)
        elif 2 * on_the_way >= self._window:
            self._window = min(self._window * 5 // 4, WINDOW_MAX)
