"""Making, entering and closing rooms, for whoever asks: a request, the host or a restart."""

from collections.abc import Iterator
from functools import partial

from lobby.people import People, Person, tell
from lobby.rooms import rotation, stopping, views
from lobby.rooms.faults import guard
from lobby.rooms.load import FULL, LoadMonitor
from lobby.rooms.match_service import MatchService
from lobby.rooms.members import Members
from lobby.rooms.room import Room
from lobby.rooms.schedule import Schedule
from lobby.rooms.seats import Seating
from lobby.rooms.series import Series
from lobby.rooms.setup import CheckedSetup
from lobby.storage.saved import RoomSettings, SavedMatch
from lobby.storage.saved_rooms import RoomState, SavedRooms
from shared.errors import Refused
from shared.wire.replies import Inside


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
        self._schedule = Schedule(self._rooms.values(), load.budget)
        self._changed: set[int] = set()

    def __iter__(self) -> Iterator[Room]:
        return iter(self._rooms.values())

    def __len__(self) -> int:
        return len(self._rooms)

    @property
    def fill(self) -> float:
        """At 1 there is room for no more."""
        return max(len(self) / self._rooms_max, self._load.busy / FULL)

    def get(self, room_id: int) -> Room | None:
        return self._rooms.get(room_id)

    def room_of(self, person: Person) -> Room | None:
        return None if person.room is None else self._rooms[person.room]

    def playing(self, match_id: str) -> Room | None:
        return next((r for r in self if r.series.match and r.series.match.id == match_id), None)

    def take_changes(self) -> list[int]:
        """The ids of the rooms that have opened, changed or closed since the last call."""
        changed, self._changed = self._changed, set()
        return sorted(changed)

    def check_can_create(self) -> None:
        if len(self._rooms) >= self._rooms_max:
            raise Refused(f"the server has all its {self._rooms_max} rooms in use", "full")
        self._load.check_not_full()

    def build(
        self,
        settings: RoomSettings,
        setup: CheckedSetup,
        members: Members,
        seating: Seating,
        room_id: int | None = None,
    ) -> Room:
        """A room that is not open yet. Without an id it is a new one, and may be refused."""
        if room_id is None:
            self.check_can_create()
            room_id = self._saved.numbers.next()
        store = partial(self._saved.match_changed, room_id)
        series = Series(room_id, setup, members, seating, self._matches, store)
        return Room(room_id, settings, members, seating, series, self._tell)

    def open(self, room: Room) -> None:
        self._rooms[room.id] = room
        self._note(room)

    def create(
        self, owner: Person, settings: RoomSettings, setup: CheckedSetup, now: float
    ) -> Room:
        room = self.build(settings, setup, Members(owner), Seating.empty(setup))
        self.open(room)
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
        stopping.leave(room, person, now, reason)
        if room.abandoned(now):
            self._remove(room)

    def _remove(self, room: Room) -> None:
        del self._rooms[room.id]
        for visitor in list(room.members):
            visitor.room = None
            visitor.send(Inside(None, "the room has closed"))
        room.series.close_feed()
        self._note(room)

    def put_out(self, person: Person, now: float, reason: str) -> None:
        """The host's doing, so it costs them nothing."""
        if (room := self.room_of(person)) and room.series.match:
            room.series.match.credits.put_out(person.player_id, by="")
        self.leave(person, now, reason)

    def close(self, room: Room, now: float, reason: str) -> None:
        stopping.put_away(room)
        for person in reversed(list(room.members)):
            self.leave(person, now, reason)
        if room.id in self._rooms:
            self._remove(room)

    def link_changed(self, person: Person, now: float) -> None:
        """Someone has connected, or has dropped."""
        if room := self.room_of(person):
            guard(room, room.link_changed, person, now)
        else:
            person.send(Inside(None))

    def advance(self, now: float) -> None:
        self._schedule.play(now)
        for room in self._schedule.idle():
            guard(room, room.idle, now)
            guard(room, rotation.advance, room, now)
            if not room.members.owned and room.abandoned(now):
                self._remove(room)
        self._saved.advance(self, now)

    def sweep(self, now: float) -> None:
        self._schedule.outdate()  # What each match costs drifts.
        for room in self:
            guard(room, room.find_deputy, now)

    def shut_down(self) -> None:
        """Rooms and their matches stay stored, and go on at the next start."""
        for room in self:
            if room.series.match:
                room.series.match.flush()
        self._saved.flush(self)

    def state_of(self, room_id: int) -> RoomState | None:
        return views.saved(room) if (room := self.get(room_id)) else None

    def match_of(self, room_id: int) -> SavedMatch | None:
        return room.series.saved(room.settings) if (room := self.get(room_id)) else None

    def _tell(self, room: Room) -> None:
        tell(room.members, Inside(views.record(room)))
        self._note(room)

    def _note(self, room: Room) -> None:
        self._schedule.outdate()
        self._changed.add(room.id)
        self._saved.changed(room.id)
