"""A room: it keeps its members, its seating and its matches in step, and tells of each change."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from msgspec import structs

from lobby.people import Person, tell
from lobby.rooms.match import RunningMatch
from lobby.rooms.members import Members
from lobby.rooms.queue import Queue
from lobby.rooms.saving import saved_member, saved_seats
from lobby.rooms.seats import Seating
from lobby.rooms.series import Series
from lobby.rooms.setup import CheckedSetup
from lobby.storage.saved import RoomSettings, SavedRoom
from lobby.storage.saved_rooms import RoomState
from shared.errors import Refused, ZedcadeError
from shared.simulation import END, OWNER, Outcome
from shared.wire import records
from shared.wire.replies import Inside
from shared.wire.requests import Order

LINGER_S = 1.0
RESULT_SHOWN_S = 8.0  # Before a room rotates.


@dataclass(eq=False)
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

    def abandoned(self, now: float) -> bool:
        """Only visitors are left, if anyone, and they have had time to be shown the result."""
        idle = not self.series.match and now - self._played_at > LINGER_S
        return (
            idle and not self.members.ownerless and not any(person.name for person in self.members)
        )

    def record(self) -> records.Room:
        series, match, game = self.series, self.series.match, self.series.setup.game
        watching = (one for one in self.members if self.seating.seat_of(one) is None)
        return records.Room(
            self.id,
            self.settings.name,
            series.setup.record(len(self.seating)),
            series.state,
            self.members.owner.id,
            self.seating.places(series.setup),
            sum(bool(person.connection) for person in watching),
            bool(self.settings.lock),
            self.settings.watchable,
            game.rules,
            game.engine,
            series.outcome,
            series.played_by,
            bool(match and match.halted),
            bool(match and match.credits.at_stake),
            self.settings.tournament,
            tuple(person.id for person in self.queue.waiting),
            self.settings.rotation,
            self.queue.starts_at is not None,
        )

    def listing(self) -> records.Room:
        """For outsiders. A file's hash is as good as the file, so a private room shows none."""
        record = self.record()
        hidden = structs.replace(record.setup, files={})
        return structs.replace(record, setup=hidden) if self.settings.private else record

    def saved(self) -> RoomState:
        series, setup = self.series, self.series.setup
        room = SavedRoom(
            self.id,
            self.settings,
            setup.record(setup.recipe.seats),
            saved_member(self.members.rightful_owner),
            [saved_member(person) for person in self.members],
            saved_seats(self.seating),
            sorted(self.members.banned),
            series.fast,
            series.match is not None,
            series.outcome,
            series.played_by,
            [person.id for person in self.queue.waiting],
        )
        return RoomState(room, series.saved(self.settings), setup.recipe.content)

    def change_settings(self, settings: RoomSettings) -> None:
        if settings.rotation != self.settings.rotation:
            self.queue.places = self.queue.starts_at = None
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
        self._carry_out(self.seating.agreed(apart_from=person))  # That tells them of the room too.
        person.send(Inside(None, reason))
        self.seating.vacate(person, now)
        self.members.remove(person)
        self.queue.put(person, False)
        if self.series.feed:
            self.series.feed.forget(person)
        match = None if self.members.ownerless else self.series.match
        if match and self._deserted(match):
            self.put_away()
        elif match and match.paused and not self.members.owned:
            match.pause(False, "", now)  # Nobody is left to let its last turn be seen out.
        self.changed()

    def _deserted(self, match: RunningMatch) -> bool:
        # The last turn is seen out, and a match of bots goes on while anyone is there.
        keeping = (one for one in self.members if one.name)
        if match.credits:
            keeping = (one for one in keeping if one.player_id in match.credits)
        return not (any(keeping) or match.outcome())

    def ban(self, person_id: int) -> list[Person]:
        """Returns the members who must now leave."""
        player_id, leaving = self.members.ban(person_id)
        if match := self.series.match:
            match.credits.put_out(player_id, by=self.members.owner.player_id)
        self.on_change(self)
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
        self.queue.places = self.queue.starts_at = None
        self.changed()

    def start(self, fast: bool, now: float, all_ready: bool = True) -> None:
        self.series.start(fast, now, all_ready)
        self.queue.places = self.queue.starts_at = None
        self.running().do_without_owner(self.members.ownerless or self.settings.rotation != "off")
        self._reseated(list(self.members), now)

    def running(self) -> RunningMatch:
        if not self.series.match:
            raise Refused("no match is being played", "late")
        return self.series.match

    def order(self, person: Person, order: Order) -> None:
        match, feed = self.running(), self.series.feed
        assert feed
        match.order(order, partial(feed.acknowledge, person))

    def pause(self, paused: bool, now: float) -> None:
        self.running().pause(paused, self.members.owner.player_id, now)
        self.changed()

    def command(self, kind: str, seat: int) -> None:
        owner = self.members.owner
        agreed = self.seating.agreed(apart_from=owner) == "end"
        self.running().command(kind, seat, "" if agreed else owner.player_id)

    def propose(self, person: Person, what: records.Proposal) -> None:
        """Where no rating is at stake, the owner needs nobody's agreement."""
        if self.members.ownerless:
            raise Refused("only its organiser can stop a tournament's heat", "owner")
        if person is self.members.owner and what and not self.running().credits.at_stake:
            self._carry_out(what)
            return
        self.running()
        self.seating.propose(person, what)
        self.changed()
        self._carry_out(self.seating.agreed())

    def _carry_out(self, proposal: records.Proposal) -> None:
        if (match := self.series.match) and not match.outcome():
            if proposal == "adjourn":
                self.series.adjourn(self.settings)
                self.changed()
            elif proposal == "end":
                match.command(END, OWNER)

    def put_away(self) -> None:
        """Adjourn any match that someone could want to go on with, and end any other."""
        if not (match := self.series.match):
            return
        if (
            match.outcome()
            or self.members.ownerless
            or not (match.credits and match.recorded_ticks)
        ):
            self.finish(match.outcome())
        else:
            self._carry_out("adjourn")

    def advance(self, now: float) -> None:
        if self.members.find_deputy(now):
            self.changed()
        if match := self.series.match:
            before = match.halted, match.in_turns and match.credits.at_stake
            match.advance(now)
            if match.over:
                self._played_at = now
                if match.too_long:
                    self.members.say("The match has ended: it is as long as a replay can hold")
                self.finish(match.outcome())
            elif match.too_long:
                self._carry_out("end")
            elif before != (match.halted, match.in_turns and match.credits.at_stake):
                self.changed()
        elif self.series.feed and self.series.feed.showing:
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
        tell(self.members, Inside(self.record()))
        self.on_change(self)

    def _reseated(self, moved: list[Person], now: float) -> None:
        self.changed()
        if self.series.match:
            for person in moved:
                self.sync(person, now)
