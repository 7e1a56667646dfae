"""A room's parts as they are stored."""

from collections.abc import Iterable, Mapping

from msgspec import structs

from lobby.people import Person
from lobby.rooms.match import RunningMatch
from lobby.rooms.seats import Seat
from lobby.storage.saved import RoomSettings, SavedMatch, SavedMember, SavedSeat
from shared.codec import pack, unpack
from shared.wire.records import File


def saved_member(person: Person) -> SavedMember:
    return SavedMember(person.id, person.name, person.player_id, person.token)


def saved_seats(seats: Iterable[Seat]) -> list[SavedSeat]:
    return [
        SavedSeat(
            one.person.id if one.person else None,
            one.bot,
            one.name,
            one.player_id,
            one.ready,
            one.ghost,
        )
        for one in seats
    ]


def restored_seats(seats: list[SavedSeat], people: Mapping[int, Person]) -> list[Seat]:
    """The seat of anyone who is not among `people` is kept for them."""
    return [
        Seat(people.get(one.person or 0), one.bot, one.ready, one.name, one.player, ghost=one.ghost)
        for one in seats
    ]


def saved_match(
    match: RunningMatch,
    files: dict[str, File],
    settings: RoomSettings,
    banned: Iterable[str],
    seats: Iterable[Seat],
    fast: bool,
) -> SavedMatch:
    header, credits = match.header, match.credits.saved
    return SavedMatch(
        match.id,
        structs.replace(header, recipe=structs.replace(header.recipe, content={})),
        files,
        settings,
        sorted(banned),
        saved_seats(seats),
        unpack(pack(credits), type(credits), "a copy"),  # The disk's thread reads it later.
        list(match.orders.values()),
        match.recorded_ticks,
        fast,
        match.paused,
    )
