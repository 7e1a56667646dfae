"""A match being played: its steps are taken, written down, and then fed to its subscribers."""

from collections.abc import Callable
from typing import Protocol

from lobby.rooms.seats import Seat
from lobby.storage.journal import Journal
from lobby.storage.saved_rooms import SavedRooms
from shared.errors import Refused
from shared.pacing.clock import ClockMatch
from shared.pacing.turns import TurnMatch
from shared.simulation import Outcome
from shared.timeline import Entry, Timeline
from shared.wire.records import Phase
from shared.wire.replies import Accepted, Status
from shared.wire.requests import Order


class Subscriber(Protocol):
    def advanced(self, match: "RunningMatch", entries: list[Entry], now: float) -> None:
        """Called on each tick at which the match may be shown, with what its log has gained."""


class RunningMatch:
    def __init__(
        self,
        match_id: str,
        pacing: ClockMatch | TurnMatch,
        journal: Journal,
        saved: SavedRooms,
        credits: dict[int, tuple[str, str]] | None = None,
    ) -> None:
        self.id = match_id
        self.timeline: Timeline = pacing.timeline
        self.paused = False
        # A seat's result counts for whoever sat there first: their name and player id.
        self.credits = credits or {}
        self._pacing, self._journal, self._saved = pacing, journal, saved
        self._subscribers: dict[Subscriber, None] = {}
        self._gathering = False  # After a restart, until the players are back.
        self._unrevealed: list[Entry] = []  # A turn, or a last step, on its way to the disk.
        self._saving = False

    @property
    def is_race(self) -> bool:
        return self.timeline.recipe.mode == "race"

    @property
    def in_turns(self) -> bool:
        return not self.timeline.on_clock

    @property
    def phase(self) -> Phase:
        return self._pacing.phase

    @property
    def load(self) -> float:
        return self._pacing.load

    @property
    def revealed(self) -> bool:
        """False while the timeline holds a step, or part of one, that nobody may see yet."""
        return not (self._unrevealed or self._pacing.mid_step)

    @property
    def over(self) -> bool:
        return self.phase == "over" and self.revealed

    def outcome(self) -> Outcome | None:
        return None if self._pacing.mid_step else self.timeline.outcome()

    def status(self, now: float) -> Status:
        return self._pacing.status(now)

    def subscribe(self, subscriber: Subscriber) -> None:
        self._subscribers[subscriber] = None

    def unsubscribe(self, subscriber: Subscriber) -> None:
        self._subscribers.pop(subscriber, None)

    def seated(self, number: int, seat: Seat, now: float) -> None:
        self._pacing.hold(number, seat.holder, now)
        if seat.holder != "free":
            self.credits.setdefault(number, (seat.name, seat.player_id))

    def heard(self, seat: int, now: float) -> None:
        self._pacing.heard(seat, now)

    def press(self, seat: int, tick: int, bits: int, now: float) -> None:
        if not isinstance(self._pacing, ClockMatch):
            raise Refused("this game takes orders, not keys")
        self._pacing.heard(seat, now)
        self._pacing.press(seat, tick, bits)

    def order(self, order: Order, stored: Callable[[Accepted], None]) -> None:
        if not isinstance(self._pacing, TurnMatch):
            raise Refused("this game takes keys, not orders")
        held = self._pacing.order(order.tick, order.seat, order.draft, order.sealed)
        self._saved.keep_order(self.id, held, lambda: stored(held))

    def held_order(self, seat: int) -> Accepted | None:
        return self._pacing.accepted(seat) if isinstance(self._pacing, TurnMatch) else None

    def drop_order(self, number: int) -> None:
        """Before a seat goes to someone who must not see what was entered at it."""
        if self.held_order(number):
            self.order(Order(self.timeline.tick + 1, number, b""), lambda _: None)

    def command(self, kind: str, seat: int) -> None:
        self._pacing.command(kind, seat)

    def pause(self, paused: bool, now: float) -> None:
        self._pacing.pause(paused, now)
        self.paused, self._gathering = paused, False

    def gather(self, orders: list[Accepted], paused: bool, now: float) -> None:
        """Go on from what was stored, once the players are back."""
        for order in orders:
            if isinstance(self._pacing, TurnMatch) and order.tick == self.timeline.tick + 1:
                self._pacing.order(order.tick, order.seat, order.draft, order.sealed)
        self._pacing.pause(True, now)
        self.paused, self._gathering = paused, True

    def advance(self, now: float) -> None:
        if self._gathering and "dropped" not in self._pacing.holders:
            self.pause(self.paused, now)
        if self._saving:
            return
        entries, self._unrevealed = self._unrevealed, []
        if not entries:
            entries = self._pacing.advance(now)
            if self._pacing.mid_step:
                return
            if entries and (self.phase == "over" or self.in_turns):
                self._unrevealed, self._saving = entries, True
                self._journal.add(entries, then=self._on_saved)
                return
            self._journal.add(entries)
        for subscriber in self._subscribers:
            subscriber.advanced(self, entries, now)

    def _on_saved(self) -> None:
        self._saving = False

    def flush(self) -> None:
        self._journal.flush()

    def stop(self, outcome: Outcome | None) -> int:
        """Finish the replay, and return its last step."""
        self._journal.close(outcome)
        self._subscribers.clear()
        return self._journal.tick
