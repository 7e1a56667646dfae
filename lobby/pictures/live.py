"""A room's match on show, while it is played and once it has ended."""

import math
from functools import partial

from lobby.pictures.show import Show
from lobby.rooms.room import Room
from shared.simulation import TICKS_PER_SECOND, ClockSimulation, TurnSimulation


class LiveShow(Show):
    def __init__(self, room: Room, now: float) -> None:
        assert room.series.feed
        self.room, self.feed = room, room.series.feed
        self.match = match = self.feed.match
        super().__init__(match.id, match.header.title, match.timeline)
        self._tick: int | None = None  # The last that was seen.
        self._now, self._owed = now, 0.5
        self._after_step = partial(self.guard, self._hear_step)

    @property
    def current(self) -> bool:
        return self.room.series.feed is self.feed

    @property
    def visible(self) -> bool:
        return self.current and (self.feed.ended or self.match.revealed)

    def draft(self, seat: int) -> bytes:
        held = None if self.feed.ended else self.match.held_order(seat)
        return held.draft if held else b""

    def advance(self, now: float) -> None:
        elapsed, self._now = now - self._now, now
        if not self.visible:
            return
        feed, simulation = self.feed, self.timeline.simulation
        self.status = feed.status(now)
        self.names = feed.played_by if feed.ended else self.room.seating.names()
        if isinstance(simulation, TurnSimulation):
            self._animate(simulation, elapsed)
        feed.showing = self.frame is not None
        self.outcome = None if feed.showing else feed.outcome
        self.describe(now)

    def _animate(self, simulation: TurnSimulation, elapsed: float) -> None:
        status, end = self.status, simulation.animation_ticks()
        if status.tick != self._tick:
            left = math.ceil(status.animation_ms * status.speed * TICKS_PER_SECOND / 1000)
            # A fast match waits for no animation, but its deciding turn is shown all the same.
            if self._tick is not None and simulation.outcome() and not self.timeline.cut_short:
                left = end
            self._tick, self._owed = status.tick, 0.5
            self.frame = max(end - left, 0) if left and end else None
            ticks = 0
        elif self.frame is None or (status.phase == "paused" and not self.feed.ended):
            return
        else:
            whole, self._owed = divmod(self._owed + elapsed * TICKS_PER_SECOND, 1)
            if not (ticks := int(whole)):
                return
        if self.frame is not None:
            first, frame = (
                self.frame + min(ticks, 1) * status.speed,
                self.frame + ticks * status.speed,
            )
            for speaker in self.speakers.values():
                heard = range(first, min(frame + 1, end), status.speed)
                speaker.waiting.extend(map(simulation.sound, heard))
            self.frame = frame if frame < end else None

    def forget_unwatched(self) -> set[int]:
        lanes = super().forget_unwatched()
        self.match.show(() if self.broken else lanes, self._after_step)
        return lanes

    def _hear_step(self) -> None:
        race, simulation = self.race, self.timeline.simulation
        assert isinstance(simulation, ClockSimulation)
        for lane, speaker in self.speakers.items():
            speaker.waiting.append(race.lane_sound(lane) if race else simulation.sound())

    def close(self) -> None:
        """Whoever is still looking gets the result, however little of the last turn they saw."""
        self.match.show((), self._after_step)
        self.feed.showing = False
        if self.feed.outcome and self.scene and not self.outcome:
            self.frame, self.outcome, self.names = None, self.feed.outcome, self.feed.played_by
            self.describe(self._now)
