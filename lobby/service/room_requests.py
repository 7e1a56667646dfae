"""Requests about a room and its match: whether their sender may make them, and what they do."""

import logging
from typing import assert_never

from msgspec import structs

from lobby.access.admission import Admission
from lobby.access.locks import lock_for
from lobby.people import Person
from lobby.rooms import rotation, stopping
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from lobby.rooms.setup import CheckedSetup
from lobby.service.attendance import Attendance
from lobby.service.transfers import ContentTransfers
from lobby.storage.saved import RoomSettings
from shared import catalogue
from shared.errors import Refused
from shared.inserting import check_insertion
from shared.simulation import INSERT, OWNER, TICKS_PER_SECOND
from shared.text import TITLE_MAX, checked, one_line
from shared.wire import requests as asks

log = logging.getLogger(__name__)

UNREAD_TICKS_MAX = 20 * TICKS_PER_SECOND


class RoomRequests:
    def __init__(
        self,
        rooms: RoomService,
        admission: Admission,
        attendance: Attendance,
        transfers: ContentTransfers,
    ) -> None:
        self.repairs = 0
        self._rooms, self._transfers = rooms, transfers
        self._admission, self._attendance = admission, attendance

    def room_of(self, person: Person) -> Room:
        if not (room := self._rooms.room_of(person)):
            raise Refused("you are not in a room")
        return room

    def owned(self, person: Person) -> Room:
        room = self.room_of(person)
        if room.members.ownerless:
            raise Refused("this room is a tournament's heat, which the server runs", "owner")
        if (owner := room.members.owner) is not person:
            raise Refused(f"only the room's owner, {owner.name}, can do that", "owner")
        return room

    def handle(self, person: Person, request: asks.RoomRequest, now: float) -> None:
        match request:
            case asks.Create():
                self._create(person, request, now)
            case asks.Join():
                self._join(person, request, now)
            case asks.Leave():
                self._rooms.leave(person, now)
            case asks.Sit(seat):
                self._displace(self.room_of(person).sit(person, seat, now), now)
            case asks.Stand(heir):
                self.room_of(person).stand(person, heir, now)
            case asks.Ready(ready):
                self.room_of(person).set_ready(person, ready)
            case asks.Rematch():
                self.room_of(person).rematch(person)
            case asks.Repair(tick):
                self._repair(person, tick, now)
            case asks.SetBot(seat, bot):
                self.owned(person).set_bot(seat, bot, now)
            case asks.Configure():
                self._configure(person, request, now)
            case asks.Start(fast):
                self.owned(person).start(fast, now)
            case asks.Remove(person_id):
                self._remove(person, person_id, now)
            case asks.Queue(waiting):
                rotation.wait(self.room_of(person), person, waiting)
            case asks.Reseat(person_id, seat):
                self._reseat(self.owned(person), person_id, seat, now)
            case asks.Settings():
                self._change_settings(self.owned(person), request)
            case asks.Propose(what):
                stopping.propose(self.room_of(person), person, what)
            case asks.Pause(paused):
                self.owned(person).pause(paused, now)
            case asks.Command(kind, seat):
                stopping.command(self.owned(person), kind, seat)
            case asks.Insert():
                self._insert(person, request, now)
            case _:
                assert_never(request)

    def press(self, person: Person, keys: asks.Keys, now: float) -> None:
        room = self.room_of(person)
        if (seat := room.seating.seat_of(person)) is None:
            raise Refused("a spectator cannot play", "spectator")
        room.running().press(seat, keys.tick, keys.bits, now)

    def order(self, person: Person, order: asks.Order) -> None:
        room = self.owned(person) if order.seat == OWNER else self.room_of(person)
        if order.seat not in (OWNER, seat := room.seating.seat_of(person)):
            text = "a spectator cannot play" if seat is None else "that is not your seat"
            raise Refused(text, "spectator")
        room.order(person, order)

    def heartbeat(self, person: Person, tick: int, now: float) -> None:
        room = self._rooms.room_of(person)
        if room and person.connection and room.series.heard(person, tick, now) > UNREAD_TICKS_MAX:
            text = "you have stopped reading the match"
            self._attendance.dismiss(person.connection, "slow", text, now)

    def _create(self, person: Person, create: asks.Create, now: float) -> None:
        self._rooms.check_can_create()
        name = checked(create.name or f"{person.name}'s room", "a room's name", TITLE_MAX)
        settings = RoomSettings(name, lock_for(create.password, create.locked), create.watchable)

        def make(setup: CheckedSetup, now: float) -> None:
            self._rooms.create(person, settings, setup, now)

        self._transfers.gather(person, create.setup, make, now)

    def _configure(self, person: Person, configure: asks.Configure, now: float) -> None:
        def change(setup: CheckedSetup, now: float) -> None:
            self.owned(person).configure(setup)  # The room may have changed hands meanwhile.

        room, setup = self.owned(person), configure.setup
        if setup.seats is None:
            here = sum(bool(member.name) for member in room.members)
            setup = structs.replace(
                setup, seats=catalogue.find(setup.game).seats_for(setup.mode, here)
            )
        self._transfers.gather(person, setup, change, now)

    def _insert(self, person: Person, asked: asks.Insert, now: float) -> None:
        match = self.owned(person).running()
        check_insertion(match.timeline.game, match.timeline.recipe, asked.file.size)

        def insert(content: dict[str, bytes], now: float) -> None:
            if (room := self.owned(person)).running() is not match:
                raise Refused("the match that it was for has ended")
            match.insert(content[INSERT])
            title = one_line(asked.title[:TITLE_MAX]) or "another tape or disk"
            room.members.say(f"{person.name} has put in a tape or disk: {title}")

        self._transfers.fetch(person, {INSERT: asked.file}, insert, now)

    def _change_settings(self, room: Room, asked: asks.Settings) -> None:
        settings = room.settings
        if asked.name is not None:
            settings = structs.replace(
                settings, name=checked(asked.name, "a room's name", TITLE_MAX)
            )
        if asked.password is not None or asked.locked not in (None, bool(settings.lock)):
            lock = lock_for(asked.password or "", bool(asked.locked))
            settings = structs.replace(settings, lock=lock)
        if asked.rotation not in (None, settings.rotation):
            if settings.rotation == "off":
                rotation.begin(room)
            settings = structs.replace(settings, rotation=asked.rotation)
        room.change_settings(settings)

    def _reseat(self, room: Room, person_id: int, seat: int | None, now: float) -> None:
        """Between matches only: during one, nobody can be put out of their seat unrated."""
        room.series.check_between_matches("move people")
        if not (person := next((m for m in room.members if m.id == person_id and m.name), None)):
            raise Refused("that person is not in this room")
        if seat is None:
            room.stand(person, None, now)
            return
        if 0 <= seat < len(room.seating) and (sitter := list(room.seating)[seat].person):
            room.stand(sitter, None, now)
        room.sit(person, seat, now)

    def _remove(self, owner: Person, person_id: int, now: float) -> None:
        for member in self.owned(owner).ban(person_id):
            self._rooms.leave(member, now, f"{owner.name} has removed you from the room")

    def _join(self, person: Person, join: asks.Join, now: float) -> None:
        if not (room := self._rooms.get(join.room)):
            raise Refused(f"there is no room {join.room}: it may have closed")
        if person in room.members:
            raise Refused("you are in that room already")
        if person.player_id in room.members.banned:
            raise Refused("the owner of that room has removed you from it", "banned")
        seat = None if join.watch else room.seating.awaiting(person, now)
        if seat is None:
            self._admission.check_room_entry(person, room.id, room.settings.lock, join, now)
            seat = None if join.watch else room.seating.first_free()
            if seat is None and not room.settings.watchable:
                raise Refused("that room has no seat to take, and admits no spectators", "full")
        if seat is None and not join.watch and room.settings.rotation != "off":
            room.queue.put(person, True)
        self._displace(self._rooms.enter(person, room, seat, now), now)

    def _displace(self, earlier: Person | None, now: float) -> None:
        if earlier:
            text = "you have taken your seat from another window"
            self._rooms.leave(earlier, now, text)
            self._attendance.expel(earlier, "displaced", text, now)

    def _repair(self, person: Person, tick: int | None, now: float) -> None:
        room = self.room_of(person)
        if tick is not None and room.series.state != "waiting":
            self.repairs += 1
            log.warning(
                "room %d: %r differs from the server at step %d", room.id, person.name, tick
            )
        room.sync(person, now)
