"""What each request does, once its sender has been let in."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from lobby.depot import Depot
from lobby.directory import Directory
from lobby.door import Door, lock_for
from lobby.limits import RATE_WINDOW_S, Effort, Limits, Rate
from lobby.people import Person, tell
from lobby.resources import Resources
from lobby.room import Plan, Room
from shared.errors import Refused
from shared.pacing.clock import ClockMatch
from shared.simulation import OWNER
from shared.wire import requests as asks
from shared.wire.content import Chunk, Fetch
from shared.wire.records import File
from shared.wire.replies import Boards, Chat, Library, Matches, Refusal
from shared.wire.text import CHAT_MAX, TITLE_MAX, checked

log = logging.getLogger(__name__)

# These build a machine, compress its memory or read a file.
_COSTLY = (
    asks.Create,
    asks.Configure,
    asks.Start,
    asks.Rematch,
    asks.Join,
    asks.Sit,
    asks.Repair,
    asks.Borrow,
)


def _payer(person: Person) -> str | int:
    """An address, since anyone can open more connections; but loopback may be a proxy for many."""
    return person.peer.address if person.peer and not person.peer.local else person.id


class Desk:
    def __init__(
        self,
        directory: Directory,
        door: Door,
        depot: Depot,
        resources: Resources,
        limits: Limits,
        expel: Callable[[Person, str, str, float], None],
    ) -> None:
        self._expel = expel
        self._directory, self._door, self._depot = directory, door, depot
        self._resources, self._limits = resources, limits
        # Chat is counted by player, so that neither a new connection nor a new name clears it.
        self._chat_rate, self._action_rate = Rate(limits.chat_lines), Rate(limits.actions)
        self._effort = Effort()
        self.repairs = 0

    def forget_old(self, now: float) -> None:
        for count in self._chat_rate, self._action_rate, self._effort:
            count.forget_old(now)

    def handle(self, person: Person, request: asks.AnyRequest, now: float) -> None:
        """Raises Refused or BadData, having changed nothing."""
        if not person.name:
            raise Refused("say hello with a name to do more than look")
        match request:
            case asks.Keys():
                self._press(person, request, now)
            case asks.Order():
                self._order(person, request)
            case Fetch():
                self._depot.serve(person, request)
            case Chunk():
                with self._charged(person, now):
                    self._depot.take(person, request, now)
            case asks.Say():
                self._say(person, request, now)
            case _:
                tired = isinstance(request, _COSTLY) and self._effort.spent(_payer(person), now)
                if tired or not self._action_rate.allow(person.id, now):
                    raise Refused("that is too many requests at once: wait a moment", "rate")
                with self._charged(person, now):
                    self._act(person, request, now)

    @contextmanager
    def _charged(self, person: Person, now: float) -> Iterator[None]:
        payer, started = _payer(person), self._resources.budget.stopwatch()
        try:
            yield
        finally:
            self._effort.charge(payer, self._resources.budget.stopwatch() - started, now)

    def _act(self, person: Person, request: asks.AnyRequest, now: float) -> None:
        match request:
            case asks.Create():
                self._check_can_create()
                name = checked(request.name or f"{person.name}'s room", "a room's name", TITLE_MAX)
                create = partial(self._create, person, name, request)
                self._depot.plan(person, request.setup, create, now)
            case asks.Join():
                self._join(person, request, now)
            case asks.Leave():
                self.leave(person, now)
            case asks.Browse():
                person.send(Library(self._depot.library.names(now)))
            case asks.Borrow(name):
                self._depot.lend(person, name, self._depot.library.read(name, now))
            case asks.Leaders():
                person.send(Boards(self._resources.archive.boards))
            case asks.History():
                person.send(Matches(self._resources.archive.finished(person.player)))
            case asks.Recall(match):
                lend = partial(self._lend_replay, person, match)
                self._resources.archive.read_replay(match, person.player, lend)
            case asks.Sit(seat):
                with self._replacing_ghost(room := self._room(person), person, now):
                    room.sit(person, seat, now)
            case asks.Stand(heir):
                self._room(person).stand(person, heir, now)
            case asks.Ready(ready):
                self._room(person).set_ready(person, ready)
            case asks.Rematch():
                self._room(person).rematch(person)
            case asks.Repair(tick):
                self._repair(person, tick, now)
            case asks.SetBot(seat, bot):
                self._owned(person).set_bot(seat, bot, now)
            case asks.Configure(setup):
                self._owned(person)
                self._depot.plan(person, setup, lambda p, _: self._owned(person).configure(p), now)
            case asks.Start(fast):
                self._owned(person).start(fast, now)
            case asks.Remove(person_id):
                self._remove(self._owned(person), person_id, now)
            case asks.Pause(paused):
                self._owned(person).pause(paused, now)
            case asks.Command(kind, seat):
                self._owned(person).running().match.command(kind, seat)
            case _:
                raise Refused("you have said hello already")

    def _lend_replay(self, person: Person, match: str, found: tuple[File, bytes] | None) -> None:
        if found:
            self._depot.lend(person, f"{match}.zcr", found[1], found[0])
        else:
            person.send(Refusal("recall", "refused", "that replay is gone from the server"))

    def _room(self, person: Person) -> Room:
        if not (room := self._directory.room_of(person)):
            raise Refused("you are not in a room")
        return room

    def _owned(self, person: Person) -> Room:
        if (room := self._room(person)).owner is not person:
            raise Refused(f"only the room's owner, {room.owner.name}, can do that", "owner")
        return room

    def _say(self, person: Person, say: asks.Say, now: float) -> None:
        text = checked(say.text, "a chat line", CHAT_MAX)
        named = (one for one in self._directory.people.values() if one.name)
        hearers = self._room(person).members if say.in_room else named
        if not self._chat_rate.allow(person.player, now):
            pace = f"{self._limits.chat_lines} lines in {RATE_WINDOW_S} seconds"
            raise Refused(f"that line was not sent: chat allows {pace}", "rate")
        tell(hearers, Chat(person.name, text, say.in_room))

    def _check_can_create(self) -> None:
        if len(self._directory.rooms) >= self._limits.rooms:
            raise Refused(f"the server has all its {self._limits.rooms} rooms in use", "full")
        self._resources.check_not_full()

    def _create(
        self, owner: Person, name: str, create: asks.Create, plan: Plan, now: float
    ) -> None:
        self._check_can_create()
        directory = self._directory
        room = Room(
            next(directory.room_ids),
            name,
            plan,
            owner,
            self._resources,
            directory.note_room,
            lock_for(create.password),
            create.watchable,
        )
        directory.rooms[room.id] = room
        self._move(owner, room, 0, now)

    def _join(self, person: Person, join: asks.Join, now: float) -> None:
        if not (room := self._directory.rooms.get(join.room)):
            raise Refused(f"there is no room {join.room}: it may have closed")
        if person in room.members:
            raise Refused("you are in that room already")
        if person.player in room.banned:
            raise Refused("the owner of that room has removed you from it", "banned")
        seat = None if join.watch else room.seat_awaiting(person, now)
        if seat is None:
            assert person.peer
            self._door.check_password(
                person.peer.address, join.password, room.lock, "that room", now
            )
            seat = None if join.watch else room.open_seat()
            if seat is None and not room.watchable:
                raise Refused("that room has no seat to take, and admits no spectators", "full")
        with self._replacing_ghost(room, person, now):
            self._move(person, room, seat, now)

    @contextmanager
    def _replacing_ghost(self, room: Room, person: Person, now: float) -> Iterator[None]:
        """If `person` takes the seat of their own dead window, that one is forgotten."""
        before = [seat.person for seat in room.seats]
        yield
        seat = room.members[person]
        if seat is not None and (ghost := before[seat]) and ghost is not person:
            self._expel(ghost, "displaced", "you have taken your seat from another window", now)

    def _move(self, person: Person, room: Room, seat: int | None, now: float) -> None:
        self.leave(person, now)
        room.enter(person, seat, now)
        self._directory.note_person(person)

    def leave(self, person: Person, now: float, reason: str = "") -> None:
        if not (room := self._directory.room_of(person)):
            return
        room.leave(person, now, reason)
        self._directory.note_person(person)
        if not room.members:
            del self._directory.rooms[room.id]
            room.close()

    def _remove(self, room: Room, person_id: int, now: float) -> None:
        if person_id == room.owner.id:
            raise Refused("you cannot remove yourself: leave instead")
        if not (player := room.visitors.get(person_id)):
            raise Refused("that person has not been in this room")
        # The owner's own second window is put out without shutting the owner out.
        own_window = player == room.owner.player
        if not own_window:
            room.banned.add(player)
        for member in list(room.members):
            if member.id == person_id or (member.player == player and not own_window):
                self.leave(member, now, f"{room.owner.name} has removed you from the room")

    def _repair(self, person: Person, tick: int | None, now: float) -> None:
        room = self._room(person)
        if tick is not None and room.state != "waiting":
            self.repairs += 1
            log.warning(
                "room %d: %r differs from the server at step %d", room.id, person.name, tick
            )
        room.sync(person, now)

    def _press(self, person: Person, keys: asks.Keys, now: float) -> None:
        room = self._room(person)
        if (seat := room.members[person]) is None:
            raise Refused("a spectator cannot play", "spectator")
        if not isinstance(match := room.running().match, ClockMatch):
            raise Refused("this game takes orders, not keys")
        match.heard(seat, now)
        match.press(seat, keys.tick, keys.bits)

    def _order(self, person: Person, order: asks.Order) -> None:
        room = self._owned(person) if order.seat == OWNER else self._room(person)
        if order.seat not in (OWNER, room.members[person]):
            watching = room.members[person] is None
            raise Refused(
                "a spectator cannot play" if watching else "that is not your seat", "spectator"
            )
        room.running().order(person, order)
