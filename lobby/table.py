"""A running match and its audience: who is sent which part of the log, and when."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from msgspec import structs

from lobby.people import Person, tell
from shared.pacing.clock import ClockMatch
from shared.pacing.feed import Feed
from shared.pacing.match import Entropy
from shared.pacing.turns import TurnMatch
from shared.timeline import Checkpoint, Timeline
from shared.wire.records import File, Presence
from shared.wire.replies import Status, Sync

PINGS_EVERY_S = 2.0
LAGGING_MS = 200
LAGGING_TICKS = 25

Audience = Mapping[Person, int | None]  # Everyone in the room, with their seat if they have one.


@dataclass
class Resources:
    """What every match draws on."""

    entropy: Entropy
    stopwatch: Callable[[], float] = time.thread_time
    share: float = 0.5  # Of a processor, for any one match.


class Table:
    def __init__(
        self,
        timeline: Timeline,
        files: dict[str, File],
        resources: Resources,
        fast: bool,
        now: float,
    ) -> None:
        self.id = f"{resources.entropy():016x}"
        self.timeline = timeline
        self.match: ClockMatch | TurnMatch
        if timeline.on_clock:
            self.match = ClockMatch(timeline, resources.entropy, fast, now, resources.stopwatch)
            self.match.begin()
        else:
            self.match = TurnMatch(timeline, resources.entropy, fast, now)
        self._files = files
        self._resources = resources
        self._to_players = Feed(timeline.tick, batched=False)
        self._to_spectators = Feed(timeline.tick, batched=timeline.on_clock)
        self._checkpoint: Checkpoint | None = None
        self._told: Status | None = None
        self._told_at = now

    def sync(self, person: Person, audience: Audience, now: float) -> None:
        """Bring someone up to date, however long the match has run."""
        timeline = self.timeline
        if not self._checkpoint or self._checkpoint.tick != timeline.tick:
            self._checkpoint = timeline.checkpoint()
        recipe = structs.replace(timeline.recipe, content={})
        engine, seat = timeline.game.engine, audience[person]
        person.synced_tick, person.ticks_behind = timeline.tick, 0
        person.send(Sync(self.id, recipe, self._files, engine, self._checkpoint, seat))
        person.send(self._status(audience, now))
        if isinstance(self.match, TurnMatch) and seat is not None:
            held = self.match.accepted(seat)
            if held:
                person.send(held)

    def advance(self, audience: Audience, now: float) -> None:
        if isinstance(self.match, ClockMatch):
            self.match.share = self._resources.share
        entries = self.match.advance(now)
        tick, halted = self.timeline.tick, self.match.phase != "running"
        for feed, seated in (self._to_players, True), (self._to_spectators, False):
            if log := feed.take(tick, entries, flush=halted):
                tell((one for one, seat in audience.items() if (seat is not None) == seated), log)
        status = self._status(audience, now)
        if self._is_news(status) or now - self._told_at >= PINGS_EVERY_S:
            self._told, self._told_at = status, now
            tell(audience, status)

    def _is_news(self, status: Status) -> bool:
        told = self._told
        return (
            told is None
            or (status.phase, status.presence) != (told.phase, told.presence)
            or (status.ready, status.slow) != (told.ready, told.slow)
            or (status.tick != told.tick and not self.timeline.on_clock)
        )

    def _status(self, audience: Audience, now: float) -> Status:
        status = self.match.status(now)
        presence: list[Presence] = list(status.presence)
        pings = [0] * len(presence)
        for person, seat in audience.items():
            if seat is not None and presence[seat] == "here":
                pings[seat] = person.ping_ms
                if person.ping_ms > LAGGING_MS or person.ticks_behind > LAGGING_TICKS:
                    presence[seat] = "lagging"
        status.presence, status.pings_ms = tuple(presence), tuple(pings)
        return status
