"""A client's guess at the server's clock."""

from shared.simulation import TICKS_PER_SECOND

JUMP_TICKS = 10
PULL_PER_SECOND = 1.5


class Playhead:
    """Runs at 50 Hz and leans towards a goal, so that the network's jitter does not show."""

    def __init__(self, tick: int, now: float) -> None:
        self._position = float(tick)
        self._last = now
        self.sight(tick, now)

    def sight(self, tick: int, now: float) -> None:
        """News has come that the server has reached `tick`."""
        self._offset = tick - now * TICKS_PER_SECOND

    def advance(self, now: float, lead: float, limit: int) -> int:
        """The tick to show: `lead` ticks beyond the news from the server, and at most `limit`."""
        elapsed, self._last = now - self._last, now
        position = self._position + elapsed * TICKS_PER_SECOND
        error = self._offset + now * TICKS_PER_SECOND + lead - position
        position += error if abs(error) > JUMP_TICKS else error * min(1, elapsed * PULL_PER_SECOND)
        self._position = min(max(position, self._position), limit + 0.999)
        return int(self._position)

    def rest(self, now: float) -> None:
        """Let time pass while the match is not running."""
        self._last = now
