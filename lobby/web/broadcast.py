"""One room as browsers see it: its latest pictures and standings, each encoded once."""

import io
import logging
import math
from collections.abc import Sequence
from typing import Protocol

import msgspec
import numpy as np

from lobby.room import Room
from lobby.table import Table
from shared.picture import Picture
from shared.race import Race
from shared.simulation import TICKS_PER_SECOND, ClockSimulation, Score, TurnSimulation, View
from shared.wire.replies import Status

log = logging.getLogger(__name__)

STANDINGS = 255  # The part that is JSON. The others are PNGs, numbered by screen.
HEARTBEAT_S = 5.0


class Viewer(Protocol):
    ready: bool  # False while it has not read what it was sent.

    def send(self, data: bytes) -> None: ...

    def close(self) -> None: ...


def _part(number: int, body: bytes) -> bytes:
    return (len(body) + 1).to_bytes(4, "big") + bytes([number]) + body


def _png(picture: Picture) -> bytes:
    file = io.BytesIO()
    picture.image().save(file, "PNG", compress_level=1, bits=8)
    return file.getvalue()


def _frame(table: Table, status: Status) -> int | None:
    """How far the players are into the last turn's animation."""
    simulation = table.timeline.simulation
    if not (isinstance(simulation, TurnSimulation) and status.animation_ms):
        return None
    left = math.ceil(status.animation_ms * status.speed * TICKS_PER_SECOND / 1000)
    return max(simulation.animation_ticks() - left, 0)


class Broadcast:
    def __init__(self, room: Room) -> None:
        self.room = room
        self.viewers: dict[Viewer, dict[int, bytes]] = {}  # With the parts that each last got.
        self.drawn_at: list[float] = []  # For each screen. A race has one for every seat.
        self.described_at = -math.inf
        self._parts: dict[int, bytes] = {STANDINGS: b""}
        self._table: Table | None = None  # The running match, or the last one seen.
        self._drawn: dict[int, tuple[object, Picture]] = {}
        self._scores: Sequence[Score] = ()
        self._broken = False
        self._beat_at = 0.0

    @property
    def live(self) -> bool:
        """Whether there is something to draw, and someone ready to see it."""
        table = self._table
        if not (table and table is self.room.table and table.revealed) or self._broken:
            return False
        return any(viewer.ready for viewer in self.viewers)

    def describe(self, now: float) -> None:
        """Bring the standings up to date."""
        room = self.room
        if room.table and not room.table.revealed:
            return
        self.described_at = now
        if room.state != "finished" and room.table is not self._table:
            self._begin(room.table)
        record = room.record()
        standings = {
            "room": record.summary(),
            "viewers": len(self.viewers),
            "match": self._table and self._table.id,
            "screens": len(self.drawn_at),
        }
        if room.table:
            standings |= self._playing(room.table, [place.name for place in record.seats], now)
        elif room.state == "finished" and record.outcome:
            standings["outcome"] = outcome = record.outcome
            seats = zip(record.played_by, outcome.scores, outcome.ranking(), strict=False)
            standings["seats"] = [{"name": n, "score": s, "place": p} for n, s, p in seats]
        else:
            standings["seats"] = [{"name": p.name, "ready": p.ready} for p in record.seats]
        part = _part(STANDINGS, msgspec.json.encode(standings))
        # Even the same standings go out now and then: a page takes silence for a dead link.
        if part != self._parts[STANDINGS] or now - self._beat_at >= HEARTBEAT_S:
            self._parts[STANDINGS], self._beat_at = part, now

    def _begin(self, table: Table | None) -> None:
        self._table, self._drawn, self._scores, self._broken = table, {}, (), False
        self._parts = {STANDINGS: b""}
        simulation = table and table.timeline.simulation
        screens = len(simulation.lanes) if isinstance(simulation, Race) else int(bool(table))
        self.drawn_at = [-math.inf] * screens

    def _playing(self, table: Table, names: list[str], now: float) -> dict[str, object]:
        simulation, status = table.timeline.simulation, table.match.status(now)
        # While a turn is being shown, the new scores would give away how it ends.
        if not (status.animation_ms and self._scores):
            self._scores = simulation.scores()
        race = simulation if isinstance(simulation, Race) else None
        if race and all(score == Score() for score in self._scores):
            self._scores = ()  # A machine keeps no score.
        places = race.places() if race and self._scores else ()
        seats = [
            {
                "name": name,
                "score": self._scores[seat] if self._scores else None,
                "place": places[seat] if places else None,
                "presence": status.presence[seat],
                "ready": seat in status.ready and not status.animation_ms,
            }
            for seat, name in enumerate(names)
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
        assert self._table
        self.drawn_at[screen] = now
        status, simulation = self._table.match.status(now), self._table.timeline.simulation
        names = tuple(seat.record(number).name for number, seat in enumerate(self.room.seats))
        view = View(None, names, _frame(self._table, status), ready=frozenset(status.ready))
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
