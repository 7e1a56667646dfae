"""A room as its members see it, as the lobby lists it, and as it is stored."""

from msgspec import structs

from lobby.rooms.room import Room
from lobby.rooms.saving import saved_member, saved_seats
from lobby.storage.saved import SavedRoom
from lobby.storage.saved_rooms import RoomState
from shared.wire import records


def record(room: Room) -> records.Room:
    series, match, game = room.series, room.series.match, room.series.setup.game
    watching = (one for one in room.members if room.seating.seat_of(one) is None)
    return records.Room(
        room.id,
        room.settings.name,
        series.setup.record(len(room.seating)),
        series.state,
        room.members.owner.id,
        room.seating.places(series.setup),
        sum(bool(person.connection) for person in watching),
        bool(room.settings.lock),
        room.settings.watchable,
        game.rules,
        game.engine,
        series.outcome,
        series.played_by,
        bool(match and match.halted),
        bool(match and match.credits.at_stake),
        room.settings.tournament,
        tuple(person.id for person in room.queue.waiting),
        room.settings.rotation,
        room.queue.starts_at is not None,
    )


def listing(room: Room) -> records.Room:
    """For outsiders. A file's hash is as good as the file, so a private room shows none."""
    whole = record(room)
    hidden = structs.replace(whole.setup, files={})
    return structs.replace(whole, setup=hidden) if room.settings.private else whole


def saved(room: Room) -> RoomState:
    series, setup = room.series, room.series.setup
    stored = SavedRoom(
        room.id,
        room.settings,
        setup.record(setup.recipe.seats),
        saved_member(room.members.rightful_owner),
        [saved_member(person) for person in room.members],
        saved_seats(room.seating),
        sorted(room.members.banned),
        series.fast,
        series.match is not None,
        series.outcome,
        series.played_by,
        [person.id for person in room.queue.waiting],
    )
    return RoomState(stored, series.saved(room.settings), setup.recipe.content)
