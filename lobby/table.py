"""A running match and its audience: who is sent which part of the log, and when."""

from collections.abc import Mapping
from functools import partial

from msgspec import structs

from lobby.archive.journal import Journal
from lobby.people import Person, tell
from lobby.resources import Resources
from shared.errors import Refused
from shared.pacing.clock import ClockMatch
from shared.pacing.feed import Feed
from shared.pacing.turns import TurnMatch
from shared.simulation import Outcome
from shared.timeline import Checkpoint, Entry, Timeline
from shared.wire.records import File, Presence
from shared.wire.replies import Accepted, Status, Sync
from shared.wire.requests import Order

PINGS_EVERY_S = 3.0
PRESENCE_EVERY_S = 0.1  # How often a running match on the clock is looked at for news.
LAGGING_MS = 200
LAGGING_TICKS = 25

Audience = Mapping[Person, int | None]  # Everyone in the room, with their seat if they have one.


class Table:
    def __init__(
        self,
        match_id: str,
        timeline: Timeline,
        files: dict[str, File],
        journal: Journal,
        resources: Resources,
        fast: bool,
        now: float,
    ) -> None:
        self.id, self.timeline, self.journal = match_id, timeline, journal
        self.match: ClockMatch | TurnMatch
        if timeline.on_clock:
            self.match = ClockMatch(timeline, resources.entropy, fast, now, resources.budget)
            if timeline.tick == 0:
                self.match.begin()
        else:
            self.match = TurnMatch(timeline, resources.entropy, fast, now)
        self._files = files
        self._resources = resources
        self._to_players = Feed(timeline.tick, batched=False)
        self._to_spectators = Feed(timeline.tick, batched=timeline.on_clock)
        self._checkpoint: Checkpoint | None = None
        self._told: Status | None = None
        self._told_at = self._looked_at = now
        self._unrevealed: list[Entry] = []  # A turn, or a last step, on its way to the disk.
        self._saving = False
        self._stored: list[tuple[Person, Accepted]] = []  # Orders to acknowledge.
        self._unsynced: dict[Person, None] = {}  # Those who came meanwhile.

    def order(self, person: Person, order: Order) -> None:
        if not isinstance(self.match, TurnMatch):
            raise Refused("this game takes keys, not orders")
        held = self.match.order(order.tick, order.seat, order.draft, order.sealed)
        self._resources.archive.keep_order(
            self.id, held, partial(self._stored.append, (person, held))
        )

    def drop_order(self, seat: int) -> None:
        """Before a seat goes to someone who must not see what was entered at it."""
        if isinstance(self.match, TurnMatch) and self.match.accepted(seat):
            blank = self.match.order(self.timeline.tick + 1, seat, b"", False)
            self._resources.archive.keep_order(self.id, blank, lambda: None)

    def restore_orders(self, orders: list[Accepted]) -> None:
        for order in orders:
            if isinstance(self.match, TurnMatch) and order.tick == self.timeline.tick + 1:
                self.match.order(order.tick, order.seat, order.draft, order.sealed)

    def sync(self, person: Person, audience: Audience, now: float) -> None:
        """Bring someone up to date, however long the match has run."""
        if not self.revealed:
            self._unsynced[person] = None
            return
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
        # Only from here, so that a slow disk cannot carry an answer into someone's next match.
        for person, held in self._stored:
            if person in audience and person not in self._unsynced:
                person.send(held)
        self._stored.clear()
        if self._saving:
            return
        if self._unrevealed:
            entries, self._unrevealed = self._unrevealed, []
            self._reveal(entries, audience, now)
            return
        entries = self.match.advance(now)
        if self.match.mid_step:
            return
        if entries and (self.match.phase == "over" or not self.timeline.on_clock):
            self._unrevealed, self._saving = entries, True
            self.journal.add(entries, then=self._saved)
        else:
            self.journal.add(entries)
            self._reveal(entries, audience, now)

    def _saved(self) -> None:
        self._saving = False

    @property
    def revealed(self) -> bool:
        """False while the timeline holds a step, or part of one, that nobody may see yet."""
        return not (self._unrevealed or self.match.mid_step)

    def outcome(self) -> Outcome | None:
        return None if self.match.mid_step else self.timeline.outcome()

    @property
    def over(self) -> bool:
        return self.match.phase == "over" and self.revealed

    def _reveal(self, entries: list[Entry], audience: Audience, now: float) -> None:
        tick, halted = self.timeline.tick, self.match.phase != "running"
        late, self._unsynced = self._unsynced, {}
        following = (
            {one: seat for one, seat in audience.items() if one not in late} if late else audience
        )
        for feed, seated in (self._to_players, True), (self._to_spectators, False):
            if log := feed.take(tick, entries, flush=halted):
                tell((one for one, seat in following.items() if (seat is not None) == seated), log)
        steady = self.timeline.on_clock and self._told and self._told.phase == self.match.phase
        if not steady or now - self._looked_at >= PRESENCE_EVERY_S:
            self._looked_at, status = now, self._status(audience, now)
            if self._is_news(status) or now - self._told_at >= PINGS_EVERY_S:
                self._told, self._told_at = status, now
                tell(following, status)
        for person in late:
            if person in audience:
                self.sync(person, audience, now)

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
