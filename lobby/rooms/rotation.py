"""Between a room's matches: seating those who queue, and going on by itself if it rotates."""

from lobby.people import Person
from lobby.rooms.room import Room
from shared.errors import Refused, ZedcadeError


def wait(room: Room, person: Person, waiting: bool) -> None:
    """Join the queue, or leave it."""
    if room.members.ownerless:
        raise Refused("the seats of a tournament's heat are drawn")
    if room.seating.seat_of(person) is not None:
        raise Refused("you have a seat")
    room.queue.put(person, waiting)
    room.changed()


def begin(room: Room) -> None:
    """As a room starts to rotate, all who watch join its queue."""
    if not room.settings.watchable:
        raise Refused("a room that admits no spectators has nobody to rotate")
    for member in room.members:
        room.queue.put(member, bool(member.name) and room.seating.seat_of(member) is None)


def advance(room: Room, now: float) -> None:
    queue, rotating = room.queue, room.settings.rotation != "off"
    if room.series.match or not (queue.waiting or rotating):
        return
    if rotating and queue.places is not None:
        if now < queue.rotates_at:
            return
        _rotate(room, queue.places, now)
        queue.rotated(now)
        room.changed()
    while (person := _next_in_line(room)) and (number := room.seating.first_free()) is not None:
        room.sit(person, number, now)
    if rotating and queue.starts_at is not None:
        _start_if_due(room, queue.starts_at, now)


def _next_in_line(room: Room) -> Person | None:
    """Someone who is cut off keeps their place, and lets others by."""
    return next((person for person in room.queue.waiting if person.connection), None)


def _rotate(room: Room, places: dict[Person, int], now: float) -> None:
    """As many give way as are waiting: bots, then those cut off, and then by the room's rule."""
    seats, played = list(room.seating), room.queue.played
    wanted = sum(bool(person.connection) for person in room.queue.waiting)
    wanted -= sum(seat.holder == "free" for seat in seats)
    for number in [n for n, seat in enumerate(seats) if seat.bot and not seat.ghost][
        : max(0, wanted)
    ]:
        room.set_bot(number, False, now)
        wanted -= 1

    by_place = room.settings.rotation == "winner stays"

    def turn(person: Person) -> tuple[bool, int, int]:
        place, run = places.get(person, 0), played.get(person, 0)
        return not person.connection, place * by_place, run

    going = sorted((seat.person for seat in seats if seat.person), key=turn, reverse=True)
    if by_place and going and places.get(going[-1]) == 1:
        going.pop()  # Of those who share first place, the one who has played least.
    going = going[: max(0, wanted)]
    for person in reversed(going) if by_place else going:
        room.unseat(person, now)
        room.queue.put(person, True)


def _start_if_due(room: Room, starts_at: float, now: float) -> None:
    """If nobody gets ready, the seats go to the next in line."""
    seated = [seat for seat in room.seating if seat.holder == "person"]
    if not (seated and all(seat.ready for seat in seated)) and now < starts_at:
        return
    if not any(seat.ready for seat in seated):
        room.queue.match_over({seat.person: 2 for seat in room.seating if seat.person}, now)
        return
    try:
        room.start(room.series.fast, now, all_ready=False)
    except ZedcadeError as error:
        room.queue.stop_clock()
        room.members.say(str(error))
        room.changed()
