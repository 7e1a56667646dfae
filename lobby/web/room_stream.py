"""One room as browsers see it: its latest pictures and standings, each encoded once."""

import io
import logging
import math
from typing import Protocol

import msgspec
import numpy as np

from lobby.rooms.match import RunningMatch
from lobby.rooms.room import Room
from shared.picture import Picture
from shared.race import Race
from shared.simulation import TICKS_PER_SECOND, ClockSimulation, TurnSimulation, View
from shared.standings import Scoreboard, final_standings
from shared.timeline import Entry
from shared.wire.framing import framed
from shared.wire.replies import Status

log = logging.getLogger(__name__)

STANDINGS = 255  # The part that is JSON. The others are PNGs, numbered by screen.
HEARTBEAT_S = 5.0


class Viewer(Protocol):
    ready: bool  # False while it has not read what it was sent.

    def send(self, data: bytes) -> None: ...

    def close(self) -> None: ...


def _part(number: int, body: bytes) -> bytes:
    return framed(bytes([number]) + body)


def _png(picture: Picture) -> bytes:
    file = io.BytesIO()
    picture.image().save(file, "PNG", compress_level=1, bits=8)
    return file.getvalue()


def _frame(match: RunningMatch, status: Status) -> int | None:
    """How far the players are into the last turn's animation."""
    simulation = match.timeline.simulation
    if not (isinstance(simulation, TurnSimulation) and status.animation_ms):
        return None
    left = math.ceil(status.animation_ms * status.speed * TICKS_PER_SECOND / 1000)
    return max(simulation.animation_ticks() - left, 0)


class RoomStream:
    """A subscriber to each of the room's matches."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.viewers: dict[Viewer, dict[int, bytes]] = {}  # With the parts that each last got.
        self.drawn_at: list[float] = []  # For each screen. A race has one for every seat.
        self.described_at = -math.inf
        self._parts: dict[int, bytes] = {STANDINGS: b""}
        self._match: RunningMatch | None = None  # The running one, or the last one seen.
        self._scoreboard: Scoreboard | None = None
        self._fed_at = -math.inf
        self._drawn: dict[int, tuple[object, Picture]] = {}
        self._broken = False
        self._beat_at = 0.0

    def add(self, viewer: Viewer) -> None:
        self.viewers[viewer] = {}

    def remove(self, viewer: Viewer) -> None:
        self.viewers.pop(viewer, None)

    def close(self) -> None:
        viewers, self.viewers = self.viewers, {}
        for viewer in viewers:
            viewer.close()

    def advanced(self, match: RunningMatch, entries: list[Entry], now: float) -> None:
        if match is not self._match:
            self._begin(match)
        self._fed_at = now

    def drawable(self, now: float) -> bool:
        """Whether there is something to draw, and someone ready to see it."""
        if self._fed_at != now or self._match is not self.room.series.match or self._broken:
            return False
        return any(viewer.ready for viewer in self.viewers)

    def describe(self, now: float) -> None:
        """Bring the standings up to date."""
        record = self.room.record()
        if record.state == "playing" and self._fed_at != now:
            return
        self.described_at = now
        if record.state == "waiting" and self._match:
            self._begin(None)
        standings = {
            "room": record.summary(),
            "viewers": len(self.viewers),
            "match": self._match and self._match.id,
            "screens": len(self.drawn_at),
        }
        if record.state == "playing":
            standings |= self._playing([place.name for place in record.seats], now)
        elif record.state == "finished" and record.outcome:
            standings["outcome"] = outcome = record.outcome
            standings["seats"] = [
                {"name": record.played_by[seat], "score": outcome.scores[seat], "place": place}
                for seat, _, place in final_standings(outcome)
            ]
        else:
            standings["seats"] = [{"name": p.name, "ready": p.ready} for p in record.seats]
        part = _part(STANDINGS, msgspec.json.encode(standings))
        # Even the same standings go out now and then: a page takes silence for a dead link.
        if part != self._parts[STANDINGS] or now - self._beat_at >= HEARTBEAT_S:
            self._parts[STANDINGS], self._beat_at = part, now

    def _begin(self, match: RunningMatch | None) -> None:
        self._match, self._drawn, self._broken = match, {}, False
        self._scoreboard = Scoreboard(match.timeline) if match else None
        self._parts, self.described_at = {STANDINGS: b""}, -math.inf
        screens = match.timeline.recipe.seats if match and match.is_race else int(bool(match))
        self.drawn_at = [-math.inf] * screens

    def _playing(self, names: list[str], now: float) -> dict[str, object]:
        assert self._match and self._scoreboard
        simulation, status = self._match.timeline.simulation, self._match.status(now)
        race = simulation if isinstance(simulation, Race) else None
        seats = [
            {
                "name": names[seat],
                "score": score,
                "place": place,
                "presence": status.presence[seat],
                "ready": seat in status.ready and not status.animation_ms,
            }
            for seat, score, place in self._scoreboard.standings(bool(status.animation_ms))
        ]
        left_ms = None if status.animation_ms else status.left_ms
        if race and race.limit and status.phase != "countdown":
            left_ms = (race.limit - race.ticks) * 1000 // TICKS_PER_SECOND
        notice = simulation.notice() if isinstance(simulation, ClockSimulation) else ""
        return {
            "seats": seats,
            "phase": status.phase,
            "seconds_left": None if left_ms is None else math.ceil(left_ms / 1000),
            "notice": "The server cannot draw this match." if self._broken else notice,
        }

    def draw(self, screen: int, now: float) -> bool:
        """Bring one screen up to date. Returns whether that took a new PNG."""
        assert self._match
        self.drawn_at[screen] = now
        status, simulation = self._match.status(now), self._match.timeline.simulation
        names = self.room.seating.names()
        view = View(None, names, _frame(self._match, status), ready=frozenset(status.ready))
        moment, before = self._drawn.get(screen, (None, None))
        if moment == (status.tick, view):
            return False
        try:
            race = isinstance(simulation, Race) and simulation
            picture = race.lane_picture(screen, view) if race else simulation.picture(view)
        except Exception:  # The match itself can go on without a picture here.
            log.exception("room %d: its match cannot be drawn", self.room.id)
            self._broken = True
            return False
        self._drawn[screen] = (status.tick, view), Picture(picture.pixels.copy(), picture.palette)
        if (
            before
            and np.array_equal(before.pixels, picture.pixels)
            and np.array_equal(before.palette, picture.palette)
        ):
            return False
        self._parts[screen] = _part(screen, _png(picture))
        return True

    def deliver(self) -> None:
        """Send the latest parts to whoever is ready. What the others miss is never sent."""
        for viewer, sent in self.viewers.items():
            news = [part for number, part in self._parts.items() if sent.get(number) is not part]
            if news and viewer.ready:
                sent.update(self._parts)
                viewer.send(b"".join(news))
