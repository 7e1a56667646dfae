"""The people and rooms of the lobby, and telling everyone how they change."""

from collections.abc import Callable
from itertools import count

from lobby.people import Peer, Person
from lobby.room import Room
from shared.wire import replies
from shared.wire.framing import frame

PUBLISH_EVERY_S = 0.2  # Changes are gathered, so that a crowd costs one message each.
TOLD_PER_TICK = 100  # A full lobby told at once would make the matches late.


class Directory:
    def __init__(self, keep: Callable[[Room], None]) -> None:
        """`keep` is given each room that changes."""
        self._keep = keep
        self.people: dict[int, Person] = {}
        self.rooms: dict[int, Room] = {}
        self.person_ids, self.room_ids = count(1), count(1)
        self._people_changed: set[int] = set()
        self._rooms_changed: set[int] = set()
        self._published_at = float("-inf")
        self._news = b""
        self._untold: list[Peer] = []

    def room_of(self, person: Person) -> Room | None:
        return None if person.room is None else self.rooms[person.room]

    def note_person(self, person: Person) -> None:
        if person.name:
            self._people_changed.add(person.id)

    def note_room(self, room: Room) -> None:
        self._rooms_changed.add(room.id)
        self._keep(room)

    def everything(self) -> replies.Directory:
        people = [person.record() for person in self.people.values() if person.name]
        return replies.Directory(people, [room.listing() for room in self.rooms.values()])

    def publish(self, now: float) -> None:
        if not self._untold:
            self._gather_news(now)
        for peer in self._untold[:TOLD_PER_TICK]:
            if peer.person:
                peer.link.write(self._news)
        del self._untold[:TOLD_PER_TICK]

    def _gather_news(self, now: float) -> None:
        people, rooms = self._people_changed, self._rooms_changed
        if not (people or rooms) or now - self._published_at < PUBLISH_EVERY_S:
            return
        news = replies.Directory(
            [self.people[key].record() for key in sorted(people & self.people.keys())],
            [self.rooms[key].listing() for key in sorted(rooms & self.rooms.keys())],
            sorted(people - self.people.keys()),
            sorted(rooms - self.rooms.keys()),
        )
        self._people_changed, self._rooms_changed, self._published_at = set(), set(), now
        self._news = frame(news)
        self._untold = [person.peer for person in self.people.values() if person.peer]
