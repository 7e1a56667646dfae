"""Every room that browsers are watching, drawn within a share of the time between ticks."""

import logging
import time
from collections.abc import Callable
from functools import partial

from lobby.rooms.room import Room
from lobby.service.server import LobbyServer
from lobby.web.room_stream import RoomStream, Viewer
from shared.errors import Refused

log = logging.getLogger(__name__)

VIEWERS_MAX = 128
PICTURE_S = 0.03  # Every second tick.
STANDINGS_S = 0.2
# Of the time between two ticks. When that is not enough, every screen is drawn less often.
WORK_S = 0.004


class StreamScheduler:
    def __init__(
        self, server: LobbyServer, stopwatch: Callable[[], float] = time.perf_counter
    ) -> None:
        self.pictures = 0  # Encoded so far.
        self._server, self._stopwatch = server, stopwatch
        self._streams: dict[Room, RoomStream] = {}
        self._credit_s = 0.0

    @property
    def viewers(self) -> int:
        return sum(len(stream.viewers) for stream in self._streams.values())

    def check_space(self) -> None:
        if self.viewers >= VIEWERS_MAX:
            raise Refused(f"{VIEWERS_MAX} browsers are watching already: try again later", "full")

    def add(self, room: Room, viewer: Viewer) -> None:
        if room not in self._streams:
            self._streams[room] = RoomStream(room)
            room.series.subscribe(self._streams[room])
        self._streams[room].add(viewer)

    def remove(self, room: Room, viewer: Viewer) -> None:
        if stream := self._streams.get(room):
            stream.remove(viewer)
            if not stream.viewers:
                self._end(room)

    def _end(self, room: Room) -> None:
        stream = self._streams.pop(room)
        room.series.unsubscribe(stream)
        stream.close()

    def advance(self, now: float) -> None:
        """Call once after every tick."""
        for room in list(self._streams):
            if self._server.room(room.id) is not room:
                self._end(room)
        # What one costly picture overspends is made up for before the next.
        self._credit_s = min(self._credit_s + WORK_S, WORK_S)
        for _, stream, job in sorted(self._due(now), key=lambda due: due[0]):
            if self._credit_s <= 0:
                break
            if stream.room not in self._streams:
                continue
            started = self._stopwatch()
            try:
                job()
                stream.deliver()
            except Exception:
                log.exception("room %d: showing it to browsers failed", stream.room.id)
                self._end(stream.room)
            self._credit_s -= self._stopwatch() - started

    def _due(self, now: float) -> list[tuple[float, RoomStream, Callable[[], None]]]:
        """The work that is waiting, each piece with the time since when."""
        work: list[tuple[float, RoomStream, Callable[[], None]]] = []
        for stream in self._streams.values():
            describe = partial(stream.describe, now)
            work.append((stream.described_at + STANDINGS_S, stream, describe))
            for screen, drawn_at in enumerate(stream.drawn_at if stream.drawable(now) else ()):
                draw = partial(self._draw, stream, screen, now)
                work.append((drawn_at + PICTURE_S, stream, draw))
        return [piece for piece in work if piece[0] <= now]

    def _draw(self, stream: RoomStream, screen: int, now: float) -> None:
        self.pictures += stream.draw(screen, now)
