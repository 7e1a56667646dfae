"""Making, entering and closing rooms, for whoever asks: a request, the host or a restart."""

import logging
from collections.abc import Callable, Iterator
from functools import partial

from lobby.people import People, Person
from lobby.rooms.load import LoadMonitor
from lobby.rooms.match_service import MatchService
from lobby.rooms.members import Members
from lobby.rooms.room import Room, RoomSettings
from lobby.rooms.saving import restored, saved_form
from lobby.rooms.seats import Seating
from lobby.rooms.series import Series
from lobby.rooms.setup import CheckedSetup
from lobby.storage.saved_rooms import SavedRoom, SavedRooms
from shared.errors import Refused, ZedcadeError
from shared.wire.replies import Inside

log = logging.getLogger(__name__)


class RoomService:
    def __init__(
        self,
        people: People,
        matches: MatchService,
        saved: SavedRooms,
        load: LoadMonitor,
        rooms_max: int,
    ) -> None:
        self._people, self._matches, self._saved, self._load = people, matches, saved, load
        self._rooms_max = rooms_max
        self._rooms: dict[int, Room] = {}
        self._last_id = 0
        self._changed: set[int] = set()

    def __iter__(self) -> Iterator[Room]:
        return iter(self._rooms.values())

    def get(self, room_id: int) -> Room | None:
        return self._rooms.get(room_id)

    def room_of(self, person: Person) -> Room | None:
        return None if person.room is None else self._rooms[person.room]

    def take_changes(self) -> list[int]:
        """The ids of the rooms that have opened, changed or closed since the last call."""
        changed, self._changed = self._changed, set()
        return sorted(changed)

    def check_can_create(self) -> None:
        if len(self._rooms) >= self._rooms_max:
            raise Refused(f"the server has all its {self._rooms_max} rooms in use", "full")
        self._load.check_not_full()

    def create(
        self, owner: Person, settings: RoomSettings, setup: CheckedSetup, now: float
    ) -> Room:
        self.check_can_create()
        room_id = self._last_id + 1
        members, seating = Members(owner), Seating(setup.recipe.seats)
        series = Series(room_id, setup, members, seating, self._matches)
        room = Room(room_id, settings, members, seating, series, self._note)
        self._add(room)
        self.enter(owner, room, 0, now)
        return room

    def enter(self, person: Person, room: Room, seat: int | None, now: float) -> Person | None:
        """Returns the dead window of their own whose seat they took, if any."""
        self.leave(person, now)
        person.room = room.id
        self._people.changed(person)
        return room.enter(person, seat, now)

    def leave(self, person: Person, now: float, reason: str = "") -> None:
        if not (room := self.room_of(person)):
            return
        person.room = None
        self._people.changed(person)
        room.leave(person, now, reason)
        if not room.members:
            del self._rooms[room.id]
            room.finish()  # It may be in the last animation of a match that has its outcome.
            room.series.close_feed()

    def close(self, room: Room, now: float, reason: str) -> None:
        for person in reversed(list(room.members)):
            self.leave(person, now, reason)

    def link_changed(self, person: Person, now: float) -> None:
        """Someone has connected, or has dropped."""
        if room := self.room_of(person):
            self._guard(room, partial(room.link_changed, person, now))
        else:
            person.send(Inside(None))

    def advance(self, now: float) -> None:
        # Whoever has used least goes first, so that it is the costliest who find no time left.
        for room in sorted(self, key=_load):
            self._guard(room, partial(room.advance, now))

    def recover(self, now: float) -> None:
        """Bring back the matches that were running when the server stopped."""
        for match_id in self._saved.running():
            try:
                room = self._restore(match_id, self._saved.room(match_id), now)
            except Exception as error:
                fault = not isinstance(error, ZedcadeError)
                log.error("match %s cannot go on: %s", match_id, error, exc_info=fault)
                self._saved.give_up(match_id)
                continue
            log.info("room %d: match %s waits for its players", room.id, match_id)

    def shut_down(self) -> None:
        """Running matches stay stored, and go on at the next start."""
        for room in self:
            if room.series.match:
                room.series.match.flush()

    def _restore(self, match_id: str, saved: SavedRoom, now: float) -> Room:
        if saved.id in self._rooms or any(self._people.get(one.id) for one in saved.members):
            raise ZedcadeError("its players went on to another match while the disk was failing")
        room = restored(match_id, saved, self._matches, self._note, now)
        self._add(room)
        for person in room.members:
            self._people.add(person)
        return room

    def _add(self, room: Room) -> None:
        self._rooms[room.id] = room
        self._last_id = max(self._last_id, room.id)

    def _note(self, room: Room) -> None:
        self._changed.add(room.id)
        if room.series.match and room.members:
            self._saved.keep(room.series.match.id, saved_form(room))

    def _guard(self, room: Room, action: Callable[[], None]) -> None:
        """A fault in one match ends only that match."""
        try:
            action()
        except Exception:
            log.exception("room %d: its match failed", room.id)
            room.members.say(
                "The match has stopped because of a fault: the server's log has the details"
            )
            room.finish(broken=True)


def _load(room: Room) -> float:
    return room.series.match.load if room.series.match else 0.0
