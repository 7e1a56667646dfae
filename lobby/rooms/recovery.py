"""Bringing back what was stored: the rooms of a server that has stopped, and adjourned matches."""

import logging
import secrets
from collections.abc import Iterable

from msgspec import structs

from lobby.cluster.everyone import Everyone
from lobby.people import Person
from lobby.rooms.members import Members
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from lobby.rooms.saving import restored_seats
from lobby.rooms.seats import Seating
from lobby.rooms.setup import CheckedSetup
from lobby.storage.database import Unreachable
from lobby.storage.replays import Replays
from lobby.storage.salvage import Salvaged
from lobby.storage.saved import SavedMatch, SavedMember
from lobby.storage.saved_rooms import RoomState, SavedRooms
from shared.errors import ZedcadeError
from shared.wire.records import Setup

log = logging.getLogger(__name__)

StoredRoom = tuple[RoomState, Salvaged | None]


def read_rooms(numbers: Iterable[int], saved: SavedRooms, replays: Replays) -> list[StoredRoom]:
    """A room that cannot come back stays stored as it is, since the cause may pass."""
    found = []
    for room_id in numbers:
        try:
            state = saved.read(room_id)
            match = replays.salvage(state.match, state.content) if state.match else None
            found.append((state, match))
        except Unreachable:
            raise
        except Exception as error:
            _report(room_id, error)
    return found


def restore_rooms(
    stored: list[StoredRoom], rooms: RoomService, everyone: Everyone, now: float
) -> None:
    for state, found in stored:
        try:
            _restore(rooms, everyone, state, found, now)
        except Exception as error:
            _report(state.room.id, error)


def _report(room_id: int, error: Exception) -> None:
    log.error(
        "room %d cannot go on: %s. It will be tried at the next start, and its players can "
        "try its match under Adjourned",
        room_id,
        error,
        exc_info=None if isinstance(error, ZedcadeError) else error,
    )


def _restore(
    rooms: RoomService, everyone: Everyone, state: RoomState, found: Salvaged | None, now: float
) -> None:
    """Everyone comes back as dropped, and so has as long to return as after any other drop."""
    saved = state.room

    def dropped(one: SavedMember) -> Person:
        return Person(one.id, one.name, one.player, one.token, dropped_at=now, room=saved.id)

    present = {one.id: dropped(one) for one in saved.members}
    members = Members(
        present.get(saved.owner.id) or dropped(saved.owner), present.values(), saved.banned
    )
    setup = CheckedSetup.of(saved.setup, dict(state.content))
    seats = restored_seats(saved.seats, present)
    room = rooms.build(saved.settings, setup, members, Seating(seats, members.ownerless), saved.id)
    room.series.remember(saved.outcome, saved.played_by, saved.fast)
    for number in (number for number in saved.queue if number in present):
        room.queue.put(present[number], True)
    if saved.settings.rotation != "off" and saved.outcome:
        room.queue.rotated(now)
    if state.match and found:
        room.series.resume(state.match, found, seats, now)
        room.running().do_without_owner(members.ownerless or saved.settings.rotation != "off")
    elif saved.playing:  # Its match has ended, or been adjourned, since the room was stored.
        room.series.configure(setup)
    for person in present.values():
        if everyone.get(person.id):  # They have moved on, or the room has missed a start.
            person.id, person.token = everyone.here.next_id(), secrets.token_bytes(16)
        everyone.here.add(person)
    rooms.open(room)


def resume(
    rooms: RoomService, owner: Person, saved: SavedMatch, found: Salvaged, now: float
) -> Room:
    """Open a room for an adjourned match. Its owner has still to enter. Raises ZedcadeError."""
    recipe, seats = found.header.recipe, restored_seats(saved.seats, {})
    asked = Setup(
        recipe.game, recipe.mode, recipe.seats, recipe.options, saved.files, found.header.title
    )
    setup = CheckedSetup.of(asked, recipe.content)
    settings = structs.replace(saved.settings, tournament=None, rotation="off")
    room = rooms.build(settings, setup, Members(owner, (), saved.banned), Seating(seats))
    saved.paused = False
    room.series.resume(saved, found, seats, now)
    rooms.open(room)
    return room
