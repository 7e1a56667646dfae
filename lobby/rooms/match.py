"""A match being played: its steps are taken, written down, and then fed to its subscribers."""

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import Protocol

from lobby.rooms.credits import Credits
from lobby.rooms.seats import Seat
from lobby.storage.journal import Journal
from lobby.storage.saved import Absence, SavedCredits
from shared.errors import Refused
from shared.pacing.clock import ClockMatch
from shared.pacing.turns import TurnMatch
from shared.recording import WRITE_TICKS
from shared.replay import Header
from shared.simulation import END, OWNER, TICK_S, TIME_UP, Outcome
from shared.timeline import Entry
from shared.wire.records import Phase
from shared.wire.replies import Accepted, Status
from shared.wire.requests import Order

WRITE_EVERY_S = WRITE_TICKS * TICK_S


class Store(Protocol):
    def __call__(self, then: Callable[[], None], urgent: bool = True) -> None:
        """Store the match, and call back once that and its replay so far are safe."""


class Subscriber(Protocol):
    def advanced(self, match: "RunningMatch", entries: list[Entry], now: float) -> int:
        """Takes what the log has gained. Returns in how many ticks to call, if it gains no more."""


class RunningMatch:
    __slots__ = (
        "_due_at", "_fed_phase", "_gathering", "_journal", "_missing", "_pacing", "_stepped_at",
        "_store", "_subscribers", "_unfed", "_unrevealed", "_unstored", "_write_at", "account",
        "credits", "halted", "header", "id", "in_turns", "orders", "paused", "stopped", "timeline",
    )  # fmt: skip

    def __init__(
        self,
        match_id: str,
        header: Header,
        pacing: ClockMatch | TurnMatch,
        journal: Journal,
        credits: SavedCredits,
        store: Store,
    ) -> None:
        self.id, self.header, self.timeline = match_id, header, pacing.timeline
        self.account = pacing.account
        self.in_turns = not self.timeline.on_clock
        self.credits = Credits(credits, self.timeline.simulation.scores)
        self.orders: dict[int, Accepted] = {}  # The last that each seat gave.
        self.paused = False  # By its owner.
        self.halted = False  # That, or waiting for its players.
        self.stopped = False  # For good.
        self._pacing, self._journal, self._store = pacing, journal, store
        # What every tick looks at is a tuple or None, which costs less to fetch than a set or list.
        self._subscribers: tuple[Subscriber, ...] = ()
        self._gathering = False  # After a restart or an adjournment, until all are back.
        self._missing: tuple[int, ...] = ()  # The seats that it is then waiting for.
        self._unrevealed: list[Entry] | None = None  # A turn or last step, on its way to the disk.
        self._unstored = 0  # Of those.
        self._unfed: list[Entry] = []  # From `advance` until `publish`.
        self._stepped_at, self._write_at = 0.0, -math.inf
        self._fed_phase, self._due_at = pacing.phase, -math.inf

    @property
    def is_race(self) -> bool:
        return self.timeline.recipe.mode == "race"

    @property
    def phase(self) -> Phase:
        return self._pacing.phase

    @property
    def recorded_ticks(self) -> int:
        return self._journal.tick

    @property
    def too_long(self) -> bool:
        return self._journal.full

    @property
    def revealed(self) -> bool:
        """False while the timeline holds a step, or part of one, that nobody may see yet."""
        return not (self._unrevealed or self._pacing.mid_step)

    @property
    def over(self) -> bool:
        return self._pacing.phase == "over" and self.revealed

    def outcome(self) -> Outcome | None:
        return None if self._pacing.mid_step else self.timeline.outcome()

    def status(self, now: float) -> Status:
        return self._pacing.status(now)

    def subscribe(self, subscriber: Subscriber) -> None:
        if subscriber not in self._subscribers:
            self._subscribers += (subscriber,)
        self.stir()

    def stir(self) -> None:
        """Its subscribers are called on the next tick at which it may be shown."""
        self._due_at = -math.inf

    def show(self, lanes: Collection[int], after_each: Callable[[], None]) -> None:
        if isinstance(self._pacing, ClockMatch):
            self._pacing.show(lanes, after_each)

    def seated(self, number: int, seat: Seat, now: float) -> None:
        self._pacing.hold(number, seat.holder, now)
        if not (self.outcome() or self._pacing.ending):
            self.credits.seated(number, seat, self._leaving(number))
        self._missing = tuple(one for one in self._missing if one != number)
        if seat.holder == "dropped" or self.credits.awaits(number, seat):
            self._missing += (number,)

    def _leaving(self, number: int) -> Absence:
        if self._gathering and number in self._missing:
            return "excused"  # It was the server that went away.
        return "stepped out" if self.halted else "walked out"

    def heard(self, seat: int, now: float) -> None:
        self._pacing.heard(seat, now)

    def press(self, seat: int, tick: int, bits: int, now: float) -> None:
        if not isinstance(self._pacing, ClockMatch):
            raise Refused("this game takes orders, not keys")
        self._pacing.heard(seat, now)
        self._pacing.press(seat, tick, bits)

    def held_keys(self, seat: int) -> int:
        return self._pacing.keys(seat) if isinstance(self._pacing, ClockMatch) else 0

    def order(self, order: Order, stored: Callable[[Accepted], None]) -> None:
        if not isinstance(self._pacing, TurnMatch):
            raise Refused("this game takes keys, not orders")
        if not self.revealed and order.tick > self.timeline.tick:
            raise Refused("it is not your turn", "turn")
        held = self._pacing.order(order.tick, order.seat, order.draft, order.sealed)
        self.orders[order.seat] = held
        self._store(partial(stored, held), urgent=order.sealed or not order.draft)

    def once_stored(self, then: Callable[[], None]) -> None:
        self._store(then)

    def held_order(self, seat: int) -> Accepted | None:
        return self._pacing.accepted(seat) if isinstance(self._pacing, TurnMatch) else None

    def drop_order(self, number: int) -> None:
        """Before a seat goes to someone who must not see what was entered at it."""
        if self.held_order(number):
            self.order(Order(self.timeline.tick + 1, number, b""), lambda _: None)

    def command(self, kind: str, seat: int, by: str = "") -> None:
        """`by` is the owner's player id, unless everyone has agreed to it."""
        self._pacing.command(kind, seat)
        if kind == END and not self.outcome():
            self.credits.end_by(by)

    def insert(self, content: bytes) -> None:
        self._pacing.insert(content)

    def call_time(self) -> None:
        """End it as it stands."""
        self._pacing.command(END, OWNER, TIME_UP)

    def do_without_owner(self, without: bool) -> None:
        if isinstance(self._pacing, TurnMatch):
            self._pacing.do_without_owner(without)

    def pause(self, paused: bool, by: str, now: float) -> None:
        if self._gathering and not paused:
            self._gathering = False
            self.credits.go_on_without("adjourned", by=by)
        self.paused = paused
        self._halt_if_due(now)

    def gather(self, orders: list[Accepted], paused: bool, now: float) -> None:
        """Go on from what was stored, once the players are back."""
        for order in orders:
            if isinstance(self._pacing, TurnMatch) and order.tick == self.timeline.tick + 1:
                held = self._pacing.order(order.tick, order.seat, order.draft, order.sealed)
                self.orders[order.seat] = held
        self._pacing.pause(True, now)
        self.paused, self.halted, self._gathering = paused, True, True

    def _halt_if_due(self, now: float) -> None:
        waiting = False
        if self._missing:
            deserted = "dropped" in self._pacing.holders and "person" not in self._pacing.holders
            waiting = (self._gathering or deserted) and not self.outcome()
        else:
            self._gathering = False
        if self.halted != (self.paused or waiting):
            self.halted = not self.halted
            self._pacing.pause(self.halted, now)

    def advance(self, now: float) -> bool:
        """Take the steps that are due. Returns whether `publish` has anything to do."""
        if self._missing or self._gathering or self.halted:
            self._halt_if_due(now)
        if self._unrevealed:
            return True
        pacing = self._pacing
        entries = pacing.advance(now)
        if not entries:
            quiet = now < self._due_at and pacing.phase == self._fed_phase
            if quiet or pacing.mid_step:
                return False
        self._journal.note(entries)
        if entries and (self.in_turns or pacing.phase == "over"):
            self._store_before_revealing(entries, now)
        else:
            self._unfed = entries
        return True

    def publish(self, now: float) -> bool:
        """Write and feed what `advance` has added. Returns whether its room should look at it."""
        if self._unrevealed:
            self._reveal(self._unrevealed, now)
            return True
        look = now >= self._write_at or self._pacing.phase != self._fed_phase
        if look:
            self._write(now)
        entries, self._unfed = self._unfed, []
        self._feed(entries, now)
        return look

    def _write(self, now: float) -> None:
        self._journal.write(firmly=False)
        # All matches write at the same tick, so that the disk's thread wakes once for them all.
        self._write_at = (now // WRITE_EVERY_S + 1) * WRITE_EVERY_S
        # A checkpoint costs far more, so each takes that at its own time.
        if not self.in_turns and (ticks := self._journal.steps_to_checkpoint) > 0:
            self._write_at = min(self._write_at, now + (ticks - 0.5) * TICK_S)

    def _feed(self, entries: list[Entry], now: float) -> None:
        self._fed_phase, self._due_at = self._pacing.phase, self._write_at
        for subscriber in self._subscribers:
            due_at = now + (subscriber.advanced(self, entries, now) - 0.5) * TICK_S
            if due_at < self._due_at:  # It may have been stirred meanwhile.
                self._due_at = due_at

    def _reveal(self, entries: list[Entry], now: float) -> None:
        if self._unstored and self._must_wait(now):
            return
        self._unrevealed = None
        if isinstance(self._pacing, TurnMatch):
            self._pacing.postpone(now - self._stepped_at)
        self._feed(entries, now)

    def _must_wait(self, now: float) -> bool:
        """A result always does. Once one turn has waited in vain, the next do not."""
        patient = self._unstored == 1 and now - self._stepped_at < self._journal.patience_s
        return patient or self.outcome() is not None

    def _store_before_revealing(self, entries: list[Entry], now: float) -> None:
        self._journal.write(firmly=True)
        if self.in_turns:
            self.credits.turn_played(any(seat != OWNER for seat, _ in entries[-1].inputs))
        self._unrevealed, self._stepped_at = entries, now
        self._unstored += 1
        self._store(self._stored)

    def _stored(self) -> None:
        self._unstored -= 1

    def catch_up(self) -> None:
        """Give the replay the steps that `advance` has passed over."""
        if self.revealed:
            self._journal.note([])

    def flush(self) -> None:
        self.catch_up()
        self._journal.flush()

    def stop(self, outcome: Outcome | None) -> None:
        self.stopped = True
        self._journal.close(outcome)
        self._subscribers = ()
