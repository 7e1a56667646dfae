"""Bringing back the matches that were running when the server stopped."""

import logging
from itertools import count

from msgspec import Struct, structs

from lobby.directory import Directory
from lobby.people import Person
from lobby.resources import Resources
from lobby.room import Plan, Room
from lobby.seats import Seat
from lobby.table import Table
from shared.codec import pack, unpack
from shared.errors import ZedcadeError
from shared.replay import Replay
from shared.wire.records import files_of

log = logging.getLogger(__name__)


class _Member(Struct):
    id: int
    name: str
    player: str
    token: bytes


class _Seat(Struct):
    person: int | None
    bot: bool
    name: str
    player: str


class _Room(Struct):
    """Kept in the database, whose schema version covers it. New fields need defaults."""

    id: int
    name: str
    lock: bytes
    watchable: bool
    owner: int
    members: list[_Member]
    seats: list[_Seat]
    planned_seats: int
    banned: list[str]
    fast: bool
    paused: bool
    credits: dict[int, tuple[str, str]]


def keep(room: Room, resources: Resources) -> None:
    """Store what a running match's replay does not say: who is in the room."""
    if not (room.table and room.members):
        return
    saved = _Room(
        room.id,
        room.name,
        room.lock,
        room.watchable,
        (room.absent_owner or room.owner).id,
        [_Member(one.id, one.name, one.player, one.token) for one in room.members],
        [_Seat(s.person.id if s.person else None, s.bot, s.name, s.player) for s in room.seats],
        room.plan.recipe.seats,
        sorted(room.banned),
        room.fast,
        room.paused,
        room.credits,
    )
    resources.archive.keep_room(room.table.id, pack(saved))


def recover(directory: Directory, resources: Resources, now: float) -> None:
    """Everyone comes back as dropped, and so has as long to return as after any other drop."""
    for match, data in resources.archive.store.running():
        try:
            room = _revive(match, unpack(data, _Room, "its room"), directory, resources, now)
        except Exception as error:
            fault = not isinstance(error, ZedcadeError)
            log.error("match %s cannot go on: %s", match, error, exc_info=fault)
            resources.archive.give_up(match)
            continue
        directory.rooms[room.id] = room
        directory.people.update((person.id, person) for person in room.members)
        log.info("room %d: match %s waits for its players", room.id, match)
    directory.room_ids = count(max(directory.rooms, default=0) + 1)
    directory.person_ids = count(max(directory.people, default=0) + 1)


def _revive(
    match: str, saved: _Room, directory: Directory, resources: Resources, now: float
) -> Room:
    archive = resources.archive
    replay = Replay.read(archive.replay_path(match))
    header = replay.header
    people = {
        one.id: Person(one.id, one.name, one.player, one.token, dropped_at=now, room=saved.id)
        for one in saved.members
    }
    if saved.id in directory.rooms or people.keys() & directory.people.keys():
        raise ZedcadeError("its players went on to another match while the disk was failing")
    timeline = replay.latest()
    journal = archive.journal(match, header, timeline, replay.size)
    recipe = structs.replace(header.recipe, seats=saved.planned_seats)
    plan = Plan(recipe, files_of(recipe.content), header.title)
    table = Table(match, timeline, plan.files, journal, resources, saved.fast, now)
    room = Room(
        saved.id,
        saved.name,
        plan,
        people[saved.owner],
        resources,
        directory.note_room,
        saved.lock,
        saved.watchable,
    )
    room.members, room.banned = dict.fromkeys(people.values()), set(saved.banned)
    room.visitors = {person.id: person.player for person in people.values()}
    room.fast, room.paused, room.credits = saved.fast, saved.paused, saved.credits
    seats = [Seat(people.get(s.person or 0), s.bot, False, s.name, s.player) for s in saved.seats]
    table.restore_orders(archive.store.orders(match))
    room.go_on(table, seats, now)
    return room
