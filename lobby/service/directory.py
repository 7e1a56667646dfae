"""The lobby's public lists of people and rooms, and telling everyone how they change."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lobby.cluster.everyone import Everyone
from lobby.cluster.peers import Peers
from lobby.people import Connection, Person
from lobby.rooms import views
from lobby.rooms.room_service import RoomService
from lobby.service.public_list import PublicList
from shared.wire import records, replies
from shared.wire.framing import frame
from shared.wire.requests import Find

PUBLISH_EVERY_S = 0.2  # Changes are gathered, so that a crowd costs one message each.
TOTALS_EVERY_S = 3.0
TOLD_PER_TICK = 100  # A full lobby told at once would make the matches late.
PEOPLE_IN_FRONT, ROOMS_IN_FRONT = 200, 36
FOUND_MAX = 50


@dataclass
class _Reader:
    """Of the front pages, and of what concerns them or they have looked for."""

    found_people: set[int] = field(default_factory=set)
    found_rooms: set[int] = field(default_factory=set)
    people: set[int] = field(default_factory=set)  # What they have been sent beyond the front.
    rooms: set[int] = field(default_factory=set)
    room: int | None = None  # Where they were then.


@dataclass
class _Round:
    whole: bytes | None
    front: bytes | None
    people: set[int]  # All that has changed.
    rooms: set[int]
    players: set[str]


class Directory:
    def __init__(self, everyone: Everyone, rooms: RoomService, peers: Peers) -> None:
        self.people = PublicList[records.Person](PEOPLE_IN_FRONT)
        self.rooms = PublicList[records.Room](ROOMS_IN_FRONT)
        self._everyone, self._own_rooms, self._peers = everyone, rooms, peers
        self._elsewhere = peers.listing("room", records.Room)
        self._elsewhere.on_change = self._update_room
        self._readers: dict[Connection, _Reader] = {}
        self._player_of: dict[int, str] = {}
        self._changed_players: set[str] = set()
        self._published_at = self._totalled_at = float("-inf")
        self._totals: tuple[int, int] | None = None  # What every reader has been told.
        self._round = _Round(None, None, set(), set(), set())
        self._untold: list[Connection] = []

    @property
    def crowded(self) -> bool:
        return self.people.beyond_front > 0

    def _count(self) -> tuple[int, int]:
        return len(self.people.all), len(self.rooms.all)

    def server_of(self, room_id: int) -> int | None:
        return (
            self._peers.id if self._own_rooms.get(room_id) else self._elsewhere.server_of(room_id)
        )

    def update(self) -> None:
        for key in self._everyone.take_changes():
            self._changed_players.add(self._player_of.pop(key, ""))
            if (person := self._everyone.get(key)) and person.name:
                self._player_of[key] = person.player_id
                self._changed_players.add(person.player_id)
            self.people.put(key, person.record() if person and person.name else None)
        for key in self._own_rooms.take_changes():
            room = self._own_rooms.get(key)
            self._elsewhere.put(key, listing := views.listing(room) if room else None)
            self.rooms.put(key, listing or self._elsewhere.get(key))

    def _update_room(self, key: int) -> None:
        if not self._own_rooms.get(key):
            self.rooms.put(key, self._elsewhere.get(key))

    def greet(self, person: Person, words: str | None) -> None:
        """With `words`, even none, they are not sent all of a long list."""
        self.update()
        if words is None:
            person.send(replies.Directory([*self.people.all.values()], [*self.rooms.all.values()]))
            return
        assert person.connection
        reader = self._readers[person.connection] = self._searched(_Reader(), words)
        news = self._beyond_front(person, reader, None)
        news.people[:0], news.rooms[:0] = self.people.front(), self.rooms.front()
        news.totals = self._count()
        self._totals = self._totals if self._totals == news.totals else None
        person.send(news)

    def forget(self, connection: Connection) -> None:
        self._readers.pop(connection, None)

    def find(self, person: Person, request: Find, now: float) -> None:
        if person.connection and (reader := self._readers.get(person.connection)):
            self.update()
            person.send(self._beyond_front(person, self._searched(reader, request.words), None))

    def _searched(self, reader: _Reader, words: str) -> _Reader:
        reader.found_people = self.people.search(words, FOUND_MAX)
        reader.found_rooms = self.rooms.search(words, FOUND_MAX)
        return reader

    def _beyond_front(
        self, person: Person, reader: _Reader, changed: _Round | None
    ) -> replies.Directory:
        """Their own room and its people, any other that holds a seat of theirs, and their finds."""
        room, selves = self._own_rooms.room_of(person), self._everyone.of_player(person.player_id)
        people = reader.found_people | _ids(selves) | _ids(room.members if room else ())
        rooms = reader.found_rooms | {one.room for one in selves if one.room is not None}
        reader.room = person.room
        new_people, people_gone = self.people.extras(
            reader.people, people, changed.people if changed else people
        )
        new_rooms, rooms_gone = self.rooms.extras(
            reader.rooms, rooms, changed.rooms if changed else rooms
        )
        return replies.Directory(new_people, new_rooms, people_gone, rooms_gone)

    def publish(self, now: float) -> None:
        self.update()
        if not self._untold:
            stale = self.people.changed or self.rooms.changed or self._totals != self._count()
            if not (stale and now - self._published_at >= PUBLISH_EVERY_S):
                return
            self._gather_news(now)
        for connection in self._untold[:TOLD_PER_TICK]:
            if connection.person:
                self._tell(connection.person, connection, self._round)
        del self._untold[:TOLD_PER_TICK]

    def _tell(self, person: Person, connection: Connection, news: _Round) -> None:
        reader = self._readers.get(connection)
        if shared := news.front if reader else news.whole:
            connection.send(shared)
        if not (
            reader and (reader.people or reader.rooms or self.crowded or self.rooms.beyond_front)
        ):
            return
        concerned = person.player_id in news.players or person.room != reader.room
        touched = not (
            reader.people.isdisjoint(news.people) and reader.rooms.isdisjoint(news.rooms)
        )
        if concerned or touched or person.room in news.rooms:
            own = self._beyond_front(person, reader, news)
            if own != replies.Directory():
                person.send(own)

    def _gather_news(self, now: float) -> None:
        (people, front_people), (rooms, front_rooms) = self.people.take(), self.rooms.take()
        front = self._news(front_people, front_rooms)
        totals = self._count()
        due = front or now - self._totalled_at >= TOTALS_EVERY_S
        if due and totals != self._totals:
            front = front or replies.Directory()
            front.totals, self._totals, self._totalled_at = totals, totals, now
        whole = self._news(people, rooms)
        if not (whole or front):
            return
        players, self._changed_players = self._changed_players, set()
        to_all, to_readers = (frame(news) if news else None for news in (whole, front))
        self._round = _Round(to_all, to_readers, people, rooms, players)
        self._published_at = now
        self._untold = [person.connection for person in self._everyone.here if person.connection]

    def _news(self, people: set[int], rooms: set[int]) -> replies.Directory | None:
        if not (people or rooms):
            return None
        (new_people, people_gone), (new_rooms, rooms_gone) = (
            self.people.news(people),
            self.rooms.news(rooms),
        )
        return replies.Directory(new_people, new_rooms, people_gone, rooms_gone)


def _ids(people: Iterable[Person]) -> set[int]:
    return {person.id for person in people}
