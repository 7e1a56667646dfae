"""The subscriber that sends a match's log to the people in its room."""

from functools import partial

from msgspec import structs

from lobby.people import Person, tell
from lobby.rooms.match import RunningMatch
from lobby.rooms.members import Members
from lobby.rooms.seats import Seating
from shared.pacing.feed import Feed
from shared.simulation import TICK_S, Outcome
from shared.timeline import Checkpoint, Entry
from shared.wire.records import File, Presence
from shared.wire.replies import Accepted, Status, Sync

PINGS_EVERY_S = 3.0
PRESENCE_EVERY_S = 0.5  # How often a running match is looked at for news.
LAGGING_MS = 200
LAGGING_TICKS = 25


class LogFeed:
    __slots__ = (
        "_audiences", "_checkpoint", "_files", "_look_at", "_members", "_seating", "_stirred",
        "_synced_tick", "_ticks_behind", "_timeline", "_to_players", "_to_spectators", "_told",
        "_told_at", "_unsynced", "ended", "match", "outcome", "played_by", "showing",
    )  # fmt: skip

    def __init__(
        self,
        match: RunningMatch,
        files: dict[str, File],
        members: Members,
        seating: Seating,
        now: float,
    ) -> None:
        self.match, self._timeline, self._files = match, match.timeline, files
        self._members, self._seating = members, seating
        self._to_players = Feed(self._timeline.tick, batched=False)
        self._to_spectators = Feed(self._timeline.tick, batched=self._timeline.on_clock)
        self._checkpoint: Checkpoint | None = None
        self._told: Status | None = None
        self._told_at = self._look_at = now
        self._audiences: tuple[list[Person], list[Person]] | None = None  # Of those two feeds.
        self._stirred = False
        self._unsynced: dict[Person, None] = {}  # Those who came while a step was unrevealed.
        self._synced_tick: dict[Person, int] = {}
        self._ticks_behind: dict[Person, int] = {}
        self.ended = False
        self.outcome: Outcome | None = None  # Once it has ended, with
        self.played_by: tuple[str, ...] = ()  # the names at its seats.
        self.showing = False  # Someone is still being sent pictures of the last turn.

    def sync(self, person: Person, now: float) -> None:
        """Bring someone up to date, however long the match has run."""
        match, timeline = self.match, self._timeline
        if person.takes_pictures:
            return
        if not match.revealed:
            self._unsynced[person] = None
            self.stir()
            return
        if not self._checkpoint or self._checkpoint.tick != timeline.tick:
            self._checkpoint = timeline.checkpoint()
        recipe = structs.replace(timeline.recipe, content={})
        seat = self._seat_of(person)
        self._synced_tick[person], self._ticks_behind[person] = timeline.tick, 0
        engine = timeline.game.engine
        person.send(Sync(match.id, recipe, self._files, engine, self._checkpoint, seat))
        person.send(self.status(now))
        if seat is not None and (held := match.held_order(seat)):
            match.once_stored(partial(self.acknowledge, person, held))

    def acknowledge(self, person: Person, order: Accepted) -> None:
        # A slow disk must not carry an answer into someone's next match.
        if not self.ended and person in self._members and person not in self._unsynced:
            person.send(order)

    def reached(self, person: Person, tick: int) -> int:
        """Note how far the log has got to someone. Returns how many steps they are behind."""
        if person.takes_pictures:
            return 0
        behind = self._timeline.tick - max(tick, self._synced_tick.get(person, 0))
        self._ticks_behind[person] = behind
        return behind

    def forget(self, person: Person) -> None:
        for known in self._unsynced, self._synced_tick, self._ticks_behind:
            known.pop(person, None)

    def end(self, outcome: Outcome | None, played_by: tuple[str, ...]) -> None:
        """From now on it only shows the last step, to those who were cut off as it came."""
        self.ended, self.outcome, self.played_by = True, outcome, played_by

    def close(self) -> None:
        self._timeline.close()

    def advanced(self, match: RunningMatch, entries: list[Entry], now: float) -> int:
        tick, phase, told = self._timeline.tick, match.phase, self._told
        players, spectators = self._audiences = self._audiences or self._find_audiences()
        if log := self._to_players.take(tick, entries, phase != "running"):
            tell(players, log)
        if log := self._to_spectators.take(tick, entries, phase != "running"):
            tell(spectators, log)
        stirred = self._stirred or not told or told.phase != phase
        if stirred or now >= self._look_at or (entries and (match.in_turns or entries[-1].events)):
            self._stirred, self._look_at, status = False, now + PRESENCE_EVERY_S, self.status(now)
            if self._is_news(status) or now - self._told_at >= PINGS_EVERY_S:
                self._told, self._told_at = status, now
                tell(players + spectators, status)
        if self._unsynced:
            late, self._unsynced, self._audiences = self._unsynced, {}, None
            for person in late:
                self.sync(person, now)
        if match.in_turns:
            return int((self._look_at - now) / TICK_S) + 1
        return min(self._to_players.due_tick, self._to_spectators.due_tick) - tick

    def stir(self) -> None:
        """The match's status, or who follows it, may have changed."""
        self._stirred, self._audiences = True, None
        self.match.stir()

    def _find_audiences(self) -> tuple[list[Person], list[Person]]:
        players: list[Person] = []
        spectators: list[Person] = []
        for one in self._members:
            if not (one.takes_pictures or one in self._unsynced):
                (spectators if self._seating.seat_of(one) is None else players).append(one)
        return players, spectators

    def _seat_of(self, person: Person) -> int | None:
        return None if self.ended else self._seating.seat_of(person)

    def _is_news(self, status: Status) -> bool:
        told = self._told
        return (
            told is None
            or (status.phase, status.presence) != (told.phase, told.presence)
            or (status.ready, status.slow) != (told.ready, told.slow)
            or (status.tick != told.tick and not self._timeline.on_clock)
        )

    def status(self, now: float) -> Status:
        """The match's, with how well each player is keeping up."""
        status = self.match.status(now)
        presence: list[Presence] = list(status.presence)
        pings = [0] * len(presence)
        for number, seat in enumerate(() if self.ended else self._seating):
            if (person := seat.person) and presence[number] == "here":
                pings[number] = person.ping_ms
                if person.ping_ms > LAGGING_MS or self._ticks_behind.get(person, 0) > LAGGING_TICKS:
                    presence[number] = "lagging"
        status.presence, status.pings_ms = tuple(presence), tuple(pings)
        return status
