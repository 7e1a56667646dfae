"""Every room that browsers are watching, drawn within a share of the time between ticks."""

import logging
import time
from collections.abc import Callable
from functools import partial

from lobby.directory import Directory
from lobby.room import Room
from lobby.web.broadcast import Broadcast, Viewer
from shared.errors import Refused

log = logging.getLogger(__name__)

VIEWERS_MAX = 128
PICTURE_S = 0.03  # Every second tick.
STANDINGS_S = 0.2
# Of the time between two ticks. When that is not enough, every screen is drawn less often.
WORK_S = 0.004


class Studio:
    def __init__(
        self, directory: Directory, stopwatch: Callable[[], float] = time.perf_counter
    ) -> None:
        self.pictures = 0  # Encoded so far.
        self._directory, self._stopwatch = directory, stopwatch
        self._broadcasts: dict[Room, Broadcast] = {}
        self._credit_s = 0.0

    @property
    def viewers(self) -> int:
        return sum(len(broadcast.viewers) for broadcast in self._broadcasts.values())

    def check_space(self) -> None:
        if self.viewers >= VIEWERS_MAX:
            raise Refused(f"{VIEWERS_MAX} browsers are watching already: try again later", "full")

    def add(self, room: Room, viewer: Viewer) -> None:
        self._broadcasts.setdefault(room, Broadcast(room)).viewers[viewer] = {}

    def remove(self, room: Room, viewer: Viewer) -> None:
        if broadcast := self._broadcasts.get(room):
            broadcast.viewers.pop(viewer, None)
            if not broadcast.viewers:
                del self._broadcasts[room]

    def _end(self, room: Room) -> None:
        for viewer in self._broadcasts.pop(room).viewers:
            viewer.close()

    def advance(self, now: float) -> None:
        """Call once after every tick."""
        for room in list(self._broadcasts):
            if self._directory.rooms.get(room.id) is not room:
                self._end(room)
        # What one costly picture overspends is made up for before the next.
        self._credit_s = min(self._credit_s + WORK_S, WORK_S)
        for _, broadcast, job in sorted(self._due(now), key=lambda due: due[0]):
            if self._credit_s <= 0:
                break
            if broadcast.room not in self._broadcasts:
                continue
            started = self._stopwatch()
            try:
                job()
                broadcast.deliver()
            except Exception:
                log.exception("room %d: showing it to browsers failed", broadcast.room.id)
                self._end(broadcast.room)
            self._credit_s -= self._stopwatch() - started

    def _due(self, now: float) -> list[tuple[float, Broadcast, Callable[[], None]]]:
        """The work that is waiting, each piece with the time since when."""
        work: list[tuple[float, Broadcast, Callable[[], None]]] = []
        for broadcast in self._broadcasts.values():
            describe = partial(broadcast.describe, now)
            work.append((broadcast.described_at + STANDINGS_S, broadcast, describe))
            for screen, drawn_at in enumerate(broadcast.drawn_at if broadcast.live else ()):
                draw = partial(self._draw, broadcast, screen, now)
                work.append((drawn_at + PICTURE_S, broadcast, draw))
        return [piece for piece in work if piece[0] <= now]

    def _draw(self, broadcast: Broadcast, screen: int, now: float) -> None:
        self.pictures += broadcast.draw(screen, now)
