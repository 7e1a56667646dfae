"""A room as it is stored, and made again from that."""

from collections.abc import Callable

from lobby.people import Person
from lobby.rooms.match_service import MatchService
from lobby.rooms.members import Members
from lobby.rooms.room import Room, RoomSettings
from lobby.rooms.seats import Seat, Seating
from lobby.rooms.series import Series
from lobby.storage.saved_rooms import SavedMember, SavedRoom, SavedSeat


def saved_form(room: Room) -> SavedRoom:
    """What the replay of its running match does not say: who is in the room."""
    match, settings = room.running(), room.settings
    return SavedRoom(
        room.id,
        settings.name,
        settings.lock,
        settings.watchable,
        room.members.rightful_owner.id,
        [SavedMember(one.id, one.name, one.player_id, one.token) for one in room.members],
        [
            SavedSeat(s.person.id if s.person else None, s.bot, s.name, s.player_id)
            for s in room.seating
        ],
        room.series.setup.recipe.seats,
        sorted(room.members.banned),
        room.series.fast,
        match.paused,
        match.credits,
    )


def restored(
    match_id: str,
    saved: SavedRoom,
    service: MatchService,
    on_change: Callable[[Room], None],
    now: float,
) -> Room:
    """Everyone comes back as dropped, and so has as long to return as after any other drop."""
    people = {
        one.id: Person(one.id, one.name, one.player, one.token, dropped_at=now, room=saved.id)
        for one in saved.members
    }
    match, setup = service.resume(match_id, saved, now)
    members, seating = Members(people[saved.owner], people.values(), saved.banned), Seating(0)
    series = Series(saved.id, setup, members, seating, service, saved.fast)
    seats = [Seat(people.get(s.person or 0), s.bot, False, s.name, s.player) for s in saved.seats]
    series.play(match, seats, now)
    settings = RoomSettings(saved.name, saved.lock, saved.watchable)
    return Room(saved.id, settings, members, seating, series, on_change)
