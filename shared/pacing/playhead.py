"""A client's guess at the server's clock."""

import statistics
from collections import deque

from shared.simulation import TICKS_PER_SECOND

JUMP_TICKS = 10
PULL_PER_SECOND = 1.5
SIGHTINGS = 9  # Their median passes over the few that a lost packet holds up.
# It leans once it is the first of these from its goal, and until it is within the second.
LEAN_FROM_TICKS, LEAN_TO_TICKS = 1.0, 0.25
SLACK_LOST_PER_SECOND = 0.1


class Playhead:
    """Runs at 50 Hz, and leans towards its goal only when well off it, so jitter does not show."""

    def __init__(self, tick: int, now: float, slack_max: int = 0) -> None:
        """Whenever it must wait for news, it then stays so much further back, up to `slack_max`."""
        self._position, self._slack_max = float(tick), slack_max
        self._last = now
        self._offsets: deque[float] = deque(maxlen=SIGHTINGS)
        self.sight(tick, now, afresh=True)

    def sight(self, tick: int, now: float, afresh: bool = False) -> None:
        """News has come that the server has reached `tick`. Start `afresh` after a halt."""
        if afresh:
            self._offsets.clear()
            self._leaning, self._slack = True, 0.0
        self._offsets.append(tick - now * TICKS_PER_SECOND)
        self._offset = statistics.median(self._offsets)

    def advance(self, now: float, lead: float, limit: int) -> int:
        """The tick to show: `lead` ticks beyond the news from the server, and at most `limit`."""
        elapsed, self._last = now - self._last, now
        position = self._position + elapsed * TICKS_PER_SECOND
        error = self._offset + now * TICKS_PER_SECOND + lead - self._slack - position
        self._leaning = abs(error) > (LEAN_TO_TICKS if self._leaning else LEAN_FROM_TICKS)
        if abs(error) > JUMP_TICKS:
            position += error
        elif self._leaning:
            position += error * min(1, elapsed * PULL_PER_SECOND)
        waited = max(position - limit - 0.999, 0) - elapsed * SLACK_LOST_PER_SECOND
        self._slack = min(max(self._slack + waited, 0), self._slack_max)
        self._position = min(max(position, self._position), limit + 0.999)
        return int(self._position)

    def rest(self, now: float) -> None:
        """Let time pass while the match is not running."""
        self._last = now
