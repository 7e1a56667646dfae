"""The rules of a room: who is in it, who owns it, and when its matches start and end."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import structs

from lobby.archive.store import Result
from lobby.people import Person, tell
from lobby.resources import Resources
from lobby.seats import Seat, names_at, resized, seat_for
from lobby.table import Table
from shared import catalogue
from shared.errors import Refused, ZedcadeError
from shared.game import ClockGame
from shared.replay import Header
from shared.simulation import Outcome, Recipe
from shared.timeline import Timeline
from shared.wire import records
from shared.wire.replies import Chat, Inside

log = logging.getLogger(__name__)

VISITORS_KEPT = 200
DEPUTY_AFTER_S = 10.0


@dataclass(frozen=True)
class Plan:
    """A checked Setup, with its content."""

    recipe: Recipe
    files: dict[str, records.File]
    title: str


class Room:
    def __init__(
        self,
        room_id: int,
        name: str,
        plan: Plan,
        owner: Person,
        resources: Resources,
        on_change: Callable[["Room"], None],
        lock: bytes = b"",
        watchable: bool = True,
    ) -> None:
        self.id, self.name, self.plan, self.owner = room_id, name, plan, owner
        self.absent_owner: Person | None = None  # Whom `owner` stands in for, after a drop.
        self.lock, self.watchable = lock, watchable  # The lock is a hash of its password.
        self.seats = resized([], plan.recipe.seats)
        self.members: dict[Person, int | None] = {}  # With their seats, longest here first.
        self.state: records.RoomState = "waiting"
        self.table: Table | None = None
        self.banned: set[str] = set()  # Players.
        self.visitors: dict[int, str] = {}  # Recent members' players, to ban one who has left.
        # A seat's result counts for whoever sat there first: their name and player.
        self.credits: dict[int, tuple[str, str]] = {}
        self.fast = self.paused = False
        self._resources = resources
        self._on_change = on_change
        self._outcome: Outcome | None = None
        self._played_by: tuple[str, ...] = ()
        self._rematch = False
        self._last_table: Table | None = None  # For those who were cut off as it ended.
        self._gathering = False  # After a restart, until the players are back.

    def record(self) -> records.Room:
        recipe = self.plan.recipe
        game = catalogue.find(recipe.game)
        setup = records.Setup(
            game.id, recipe.mode, len(self.seats), recipe.options, self.plan.files, self.plan.title
        )
        return records.Room(
            self.id,
            self.name,
            setup,
            self.state,
            self.owner.id,
            tuple(seat.record(number) for number, seat in enumerate(self.seats)),
            sum(seat is None and bool(person.peer) for person, seat in self.members.items()),
            bool(self.lock),
            self.watchable,
            game.rules,
            game.engine,
            self._outcome,
            self._played_by,
        )

    @property
    def private(self) -> bool:
        return bool(self.lock) or not self.watchable

    def listing(self) -> records.Room:
        """For outsiders. A file's hash is as good as the file, so a private room shows none."""
        record = self.record()
        hidden = structs.replace(record.setup, files={})
        return structs.replace(record, setup=hidden) if self.private else record

    def _changed(self) -> None:
        seated = {seat.person: number for number, seat in enumerate(self.seats)}
        self.members = {person: seated.get(person) for person in self.members}
        tell(self.members, Inside(self.record()))
        self._on_change(self)

    def say(self, text: str) -> None:
        tell(self.members, Chat("", text, in_room=True))

    def seat_awaiting(self, person: Person, now: float) -> int | None:
        return next((n for n, seat in enumerate(self.seats) if seat.awaits(person, now)), None)

    def open_seat(self) -> int | None:
        free = (n for n, seat in enumerate(self.seats) if seat.holder == "free")
        return None if self.table else next(free, None)

    def enter(self, person: Person, seat: int | None, now: float) -> None:
        self.members[person] = None
        person.room = self.id
        self.visitors[person.id] = person.player
        if len(self.visitors) > VISITORS_KEPT:
            del self.visitors[next(iter(self.visitors))]
        if seat is not None:
            self._take(seat, person, now)
        self._reseated([person], now)

    def _take(self, number: int, person: Person, now: float) -> None:
        """Whoever still has the seat is this person's earlier self."""
        if (ghost := self.seats[number].person) and ghost in (self.owner, self.absent_owner):
            self.owner, self.absent_owner = person, None
        self._put(number, seat_for(person), now)

    def _reseated(self, moved: list[Person], now: float) -> None:
        self._changed()
        if self.table:
            for person in moved:
                self.sync(person, now)

    def leave(self, person: Person, now: float, reason: str = "") -> None:
        number = self.members.pop(person)
        person.room = None
        person.send(Inside(None, reason))
        if number is not None:
            self._vacate(number, now)
        if person is self.absent_owner:
            self.absent_owner = None
        if person is self.owner and self.members:
            self._pass_to(max(self.members, key=lambda member: bool(member.peer)))
        self._changed()

    def _pass_to(self, owner: Person) -> None:
        self.owner, self._rematch = owner, False
        if owner is self.absent_owner:
            self.absent_owner = None
        self.say(f"{owner.name} now owns the room")

    def _find_deputy(self) -> None:
        """So that a dropped owner does not hold everyone up. They get the room back."""
        if deputy := next((member for member in self.members if member.peer), None):
            self.absent_owner = self.absent_owner or self.owner
            self._pass_to(deputy)
            self._changed()

    def link_changed(self, person: Person, now: float) -> None:
        """A member's connection has dropped, or has come back."""
        if person is self.absent_owner and person.peer:
            self._pass_to(person)
        if (number := self.members[person]) is not None:
            self._put(number, self.seats[number], now)
        self._changed()
        self.sync(person, now)

    def sync(self, person: Person, now: float) -> None:
        if self.table and person.peer:
            self.table.sync(person, self.members, now)
        elif self._last_table and person.peer:
            self._last_table.sync(person, {person: None}, now)

    def _put(self, number: int, seat: Seat, now: float) -> None:
        self.seats[number] = seat
        if self.table:
            self.table.match.hold(number, seat.holder, now)
            if seat.holder != "free":
                self.credits.setdefault(number, (seat.name, seat.player))

    def _vacate(self, number: int, now: float, bot: bool = False) -> None:
        was = self.seats[number]
        kept = Seat(bot=bot, name=was.name, player=was.player)
        self._put(number, kept if self.table else Seat(bot=bot), now)

    def _seat(self, number: int) -> Seat:
        if not 0 <= number < len(self.seats):
            raise Refused(f"the seats are numbered 0 to {len(self.seats) - 1}, not {number}")
        return self.seats[number]

    def _between_matches(self, action: str) -> None:
        if self.table:
            raise Refused(f"you cannot {action} during a match")

    def sit(self, person: Person, number: int, now: float) -> None:
        seat, own = self._seat(number), self.members[person]
        if own == number:
            self._put(number, seat, now)
            return
        returning = seat.awaits(person, now)
        if seat.person and not returning:
            raise Refused(f"{seat.name} has that seat")
        if self.table and not returning:
            timeline = self.table.timeline
            if own is not None or timeline.recipe.mode == "race":
                self._between_matches("change seats" if own is not None else "join a race")
            if seat.player and not timeline.on_clock:
                raise Refused(f"that seat is kept for {seat.name}")
        if own is not None:
            self._vacate(own, now)
        self._take(number, person, now)
        self._reseated([person], now)

    def stand(self, person: Person, heir_id: int | None, now: float) -> None:
        if (number := self.members[person]) is None:
            raise Refused("you have no seat")
        if heir_id is None:
            if not self.watchable and person is not self.owner:
                raise Refused("this room admits no spectators: leave it instead")
            heir = None
            self._vacate(number, now)
        else:
            watching = (one for one, seat in self.members.items() if seat is None and one.peer)
            if not (heir := next((one for one in watching if one.id == heir_id), None)):
                raise Refused("a seat can only be handed to a spectator in this room")
            if self.plan.recipe.mode == "race":
                self._between_matches("hand over a race")
            if self.table:
                self.table.drop_order(number)
            self._put(number, seat_for(heir), now)
        self._reseated([person, heir] if heir else [person], now)

    def set_bot(self, number: int, bot: bool, now: float) -> None:
        if (seat := self._seat(number)).person:
            raise Refused(f"{seat.name} has that seat")
        self._vacate(number, now, bot)
        self._changed()

    def set_ready(self, person: Person, ready: bool) -> None:
        self._between_matches("get ready")
        if (number := self.members[person]) is None:
            raise Refused("only players get ready: take a seat first")
        self.seats[number].ready = ready
        if person is self.owner and not ready:
            self._rematch = False
        self._changed()

    def rematch(self, person: Person) -> None:
        self._between_matches("ask for a rematch")
        if person is self.owner:
            self._line_up()
            self._rematch = True
        if person is not self.owner or self.members[person] is not None:
            self.set_ready(person, True)

    def configure(self, plan: Plan) -> None:
        self._between_matches("change the game")
        self._clear_last_table()
        self.plan, self.state, self._rematch = plan, "waiting", False
        self.seats = resized(self.seats, plan.recipe.seats)
        for seat in self.seats:
            seat.ready = False
        self._changed()

    def _line_up(self) -> list[Seat]:
        """The seats that a match would start with. Raises Refused if too few are taken."""
        recipe = self.plan.recipe
        game = catalogue.find(recipe.game)
        taken = [seat for seat in self.seats if seat.holder != "free"]
        if len(taken) < (least := game.seats[recipe.mode][0]):
            raise Refused(f"{game.title} needs {least} in its seats: add a bot, or wait for more")
        drop_in = isinstance(game, ClockGame) and recipe.mode == "shared"
        return self.seats if drop_in else taken

    def _not_ready(self) -> list[str]:
        return [
            seat.name
            for seat in self.seats
            if seat.person
            and seat.person is not self.owner
            and not (seat.ready and seat.person.peer)
        ]

    def start(self, fast: bool, now: float) -> None:
        self._between_matches("start another")
        self._rematch = False
        seats = self._line_up()
        if waiting := self._not_ready():
            raise Refused(f"not everyone is ready: waiting for {', '.join(waiting)}")
        resources, plan = self._resources, self.plan
        resources.check_not_full()
        resources.archive.check_room_for(plan.recipe)
        timeline = Timeline(
            structs.replace(plan.recipe, seats=len(seats), seed=resources.entropy())
        )
        bots = tuple(number for number, seat in enumerate(seats) if seat.bot)
        header = Header(timeline.recipe, timeline.game.engine, plan.title, names_at(seats), bots)
        match = f"{resources.entropy():016x}"
        journal = resources.archive.journal(match, header, timeline)
        self.fast, self.paused, self.credits = fast, False, {}
        log.info("room %d: match %s of %s starts", self.id, match, timeline.game.id)
        self._play(Table(match, timeline, plan.files, journal, resources, fast, now), seats, now)

    def go_on(self, table: Table, seats: list[Seat], now: float) -> None:
        """Take up a match after a restart, paused until its players are back."""
        self._gathering = True
        table.match.pause(True, now)
        self._play(table, seats, now)

    def _play(self, table: Table, seats: list[Seat], now: float) -> None:
        self._clear_last_table()
        self.table, self.seats, self.state, self._outcome = table, seats, "playing", None
        for number, seat in enumerate(seats):
            self._put(number, seat, now)
        self._reseated(list(self.members), now)

    def running(self) -> Table:
        if not self.table:
            raise Refused("no match is being played", "late")
        return self.table

    def pause(self, paused: bool, now: float) -> None:
        self.running().match.pause(paused, now)
        self.paused, self._gathering = paused, False
        self._on_change(self)

    def advance(self, now: float) -> None:
        if not self.owner.peer and now - self.owner.dropped_at > DEPUTY_AFTER_S:
            self._find_deputy()
        if self.table:
            if self._gathering and all(seat.holder != "dropped" for seat in self.seats):
                self.pause(self.paused, now)
            self.table.advance(self.members, now)
            if self.table.over:
                self.finish(self.table.outcome())
        elif self._rematch and not self._not_ready():
            try:
                self.start(self.fast, now)
            except ZedcadeError as error:
                self.say(str(error))

    def close(self) -> None:
        """The last member has gone, perhaps during the last animation of a finished match."""
        self.finish(self.table.outcome() if self.table else None)
        self._clear_last_table()

    def finish(self, outcome: Outcome | None) -> None:
        """End the match. Without an outcome it was broken off."""
        self._clear_last_table()
        table, self.table, self._rematch, self._gathering = self.table, None, False, False
        self.state, self._outcome = "finished" if outcome else "waiting", outcome
        self._played_by = names_at(self.seats)
        if table:
            log.info("room %d: match %s ends at step %d", self.id, table.id, table.journal.tick)
            self._resources.archive.record(self._result(table, outcome), table.journal)
            self._last_table = table
        if not outcome:
            self._clear_last_table()
        self.seats = [
            seat_for(seat.person) if seat.person else Seat(bot=seat.bot)
            for seat in resized(self.seats, self.plan.recipe.seats)
        ]
        self._changed()

    def _result(self, table: Table, outcome: Outcome | None) -> Result:
        recipe = self.plan.recipe
        summary = records.Finished(
            table.id,
            recipe.game,
            self.plan.title,
            recipe.mode,
            self._played_by,
            table.journal.tick,
            int(time.time()),
            outcome,
            table.timeline.cut_short,
        )
        credits = [self.credits.get(seat, ("", "")) for seat in range(len(self.seats))]
        return Result(summary, credits, self.private)

    def _clear_last_table(self) -> None:
        table, self._last_table = self._last_table, None
        if table:
            table.timeline.close()
