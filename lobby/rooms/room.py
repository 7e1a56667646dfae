"""A room: it keeps its members, its seating and its matches in step, and tells of each change."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from lobby.people import Person
from lobby.rooms.match import RunningMatch
from lobby.rooms.members import Members
from lobby.rooms.queue import Queue
from lobby.rooms.seats import Seating
from lobby.rooms.series import Series
from lobby.rooms.setup import CheckedSetup
from lobby.storage.saved import RoomSettings
from shared.errors import Refused, ZedcadeError
from shared.simulation import END, OWNER, Outcome
from shared.wire.replies import Inside
from shared.wire.requests import Order

LINGER_S = 1.0
RESULT_SHOWN_S = 8.0  # Before a room rotates.


@dataclass(eq=False, slots=True)
class Room:
    """Anyone may read its parts. They are changed through its methods, which tell everyone."""

    id: int
    settings: RoomSettings
    members: Members
    seating: Seating
    series: Series
    on_change: Callable[["Room"], None]
    queue: Queue = field(default_factory=Queue)
    _played_at: float = float("-inf")
    _told: tuple[bool, bool] | None = None  # Its `_progress` at the last change.

    def abandoned(self, now: float) -> bool:
        """Only visitors are left, if anyone, and they have had time to be shown the result."""
        idle = not self.series.match and now - self._played_at > LINGER_S
        return (
            idle and not self.members.ownerless and not any(person.name for person in self.members)
        )

    def change_settings(self, settings: RoomSettings) -> None:
        if settings.rotation != self.settings.rotation:
            self.queue.stop_clock()
            if self.series.match:
                self.series.match.do_without_owner(settings.rotation != "off")
        self.settings = settings
        self.changed()

    def enter(self, person: Person, seat: int | None, now: float) -> Person | None:
        """Returns the dead window of their own whose seat they took, if any."""
        self.members.add(person)
        self.members.connected(person)
        if seat is not None:
            return self.sit(person, seat, now)
        self._reseated([person], now)
        return None

    def leave(self, person: Person, now: float, reason: str) -> None:
        person.send(Inside(None, reason))
        self.seating.vacate(person, now)
        self.members.remove(person)
        self.queue.put(person, False)
        if self.series.feed:
            self.series.feed.forget(person)
        self.changed()

    def ban(self, person_id: int) -> list[Person]:
        """Returns the members who must now leave."""
        player_id, leaving = self.members.ban(person_id)
        if match := self.series.match:
            match.credits.put_out(player_id, by=self.members.owner.player_id)
        self.changed()
        return leaving

    def link_changed(self, person: Person, now: float) -> None:
        """A member's connection has dropped, or has come back."""
        if person.connection:
            self.members.connected(person)
        self.seating.refresh(person, now)
        self.changed()
        self.sync(person, now)

    def sync(self, person: Person, now: float) -> None:
        if self.series.feed and person.connection:
            self.series.feed.sync(person, now)

    def sit(self, person: Person, number: int, now: float) -> Person | None:
        """Returns the dead window of their own that had the seat, if one did."""
        if self.seating.seat_of(person) == number:
            self.seating.refresh(person, now)
            self._stir()
            return None
        if earlier := self.seating.sit(person, number, now):
            self.members.succeed(earlier, person)
        self.queue.put(person, False)
        self._reseated([person], now)
        return earlier

    def stand(self, person: Person, heir_id: int | None, now: float) -> None:
        if self.seating.seat_of(person) is None:
            raise Refused("you have no seat")
        if heir_id is None:
            if not self.settings.watchable and person is not self.members.owner:
                raise Refused("this room admits no spectators: leave it instead")
            self.unseat(person, now)
            return
        heir = next((one for one in self.members if one.id == heir_id and one.connection), None)
        if not (heir and heir.name) or self.seating.seat_of(heir) is not None:
            raise Refused("a seat can only be handed to a spectator in this room")
        self.seating.hand_over(person, heir, now)
        self.queue.put(heir, False)
        self._reseated([person, heir], now)

    def unseat(self, person: Person, now: float) -> None:
        self.seating.vacate(person, now)
        self._reseated([person], now)

    def set_bot(self, number: int, bot: bool, now: float) -> None:
        self.seating.set_bot(number, bot, now)
        self.changed()

    def set_ready(self, person: Person, ready: bool) -> None:
        self.series.check_between_matches("get ready")
        self.seating.set_ready(person, ready)
        if person is self.members.owner and not ready:
            self.series.want_rematch(False)
        self.changed()

    def rematch(self, person: Person) -> None:
        self.series.check_between_matches("ask for a rematch")
        if person is self.members.owner:
            self.series.want_rematch(True)
        if person is not self.members.owner or self.seating.seat_of(person) is not None:
            self.set_ready(person, True)

    def configure(self, setup: CheckedSetup) -> None:
        self.series.configure(setup)
        self.queue.stop_clock()
        self.changed()

    def start(self, fast: bool, now: float, all_ready: bool = True) -> None:
        self.series.start(fast, now, all_ready)
        self.queue.stop_clock()
        self.running().do_without_owner(self.members.ownerless or self.settings.rotation != "off")
        self._reseated(list(self.members), now)

    def running(self) -> RunningMatch:
        if not self.series.match:
            raise Refused("no match is being played", "late")
        return self.series.match

    def order(self, person: Person, order: Order) -> None:
        match, feed = self.running(), self.series.feed
        assert feed
        before = match.held_order(order.seat)
        match.order(order, partial(feed.acknowledge, person))
        if not before or before.sealed != order.sealed:  # Else the status cannot have changed.
            feed.stir()

    def pause(self, paused: bool, now: float) -> None:
        self.running().pause(
            paused, self.members.owner.player_id if self.members.owned else "", now
        )
        self.changed()

    def find_deputy(self, now: float) -> None:
        if self.members.find_deputy(now):
            self.changed()

    def follow(self, now: float) -> None:
        """Its match has advanced, and may have news."""
        if not (match := self.series.match):
            return
        if match.over:
            self._played_at = now
            if match.too_long:
                self.members.say("The match has ended: it is as long as a replay can hold")
            self.finish(match.outcome())
        elif match.too_long:
            match.command(END, OWNER)
        elif self._told != self._progress():
            self.changed()

    def _progress(self) -> tuple[bool, bool] | None:
        match = self.series.match
        return (match.halted, match.credits.saved.under_way) if match else None

    def idle(self, now: float) -> None:
        """Once a tick, between matches."""
        if self.series.feed and self.series.feed.showing:
            self._played_at = now
        elif self.series.rematch_due():
            try:
                self.start(self.series.fast, now)
            except ZedcadeError as error:
                self.members.say(str(error))

    def finish(self, outcome: Outcome | None) -> None:
        if outcome:
            seats = zip(self.seating, outcome.ranking(), strict=True)
            places = {seat.person: place for seat, place in seats if seat.person}
            self.queue.match_over(places, self._played_at + RESULT_SHOWN_S)
        self.series.finish(outcome, self.settings.private)
        self.changed()

    def changed(self) -> None:
        self._told = self._progress()
        self._stir()
        self.on_change(self)

    def _stir(self) -> None:
        if self.series.feed:
            self.series.feed.stir()

    def _reseated(self, moved: list[Person], now: float) -> None:
        self.changed()
        if self.series.match:
            for person in moved:
                self.sync(person, now)
