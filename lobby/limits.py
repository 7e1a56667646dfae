"""What the server allows, and counting how often things happen."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    connections: int = 2000
    connections_per_address: int = 64  # Loopback is exempt.
    rooms: int = 200
    handshake_s: float = 10
    silence_s: float = 15  # Without even a heartbeat.
    seat_hold_s: float = 120
    chat_lines: int = 5  # This and the next two are counts in RATE_WINDOW_S.
    actions: int = 30
    messages: int = 1500
    wrong_passwords: int = 10  # In a minute, from one address.
    content_mib: int = 128  # Of programs in rooms or on their way there. As much again is cached.
    upload_s: float = 120


RATE_WINDOW_S = 5


class Rate:
    """Allows each key `count` events in any `seconds`."""

    def __init__(self, count: int, seconds: float = RATE_WINDOW_S) -> None:
        self._count, self._seconds = count, seconds
        self._times: dict[Hashable, deque[float]] = {}

    def spent(self, key: Hashable, now: float) -> bool:
        times = self._times.get(key)
        return times is not None and len(times) == self._count and now - times[0] < self._seconds

    def allow(self, key: Hashable, now: float) -> bool:
        """Count an event, unless it is one too many."""
        if self.spent(key, now):
            return False
        self._times.setdefault(key, deque(maxlen=self._count)).append(now)
        return True

    def forget_old(self, now: float) -> None:
        self._times = {key: t for key, t in self._times.items() if now - t[-1] < self._seconds}
