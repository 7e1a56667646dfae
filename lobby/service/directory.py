"""The lobby's public lists of people and rooms, and telling everyone how they change."""

from lobby.people import Connection, Outgoing, People
from lobby.rooms import views
from lobby.rooms.room_service import RoomService
from shared.wire import replies

PUBLISH_EVERY_S = 0.2  # Changes are gathered, so that a crowd costs one message each.
TOLD_PER_TICK = 100  # A full lobby told at once would make the matches late.


class Directory:
    def __init__(self, people: People, rooms: RoomService) -> None:
        self._people, self._rooms = people, rooms
        self._published_at = float("-inf")
        self._news = Outgoing(replies.Directory())
        self._untold: list[Connection] = []

    def everything(self) -> replies.Directory:
        people = [person.record() for person in self._people.named()]
        return replies.Directory(people, [views.listing(room) for room in self._rooms])

    def publish(self, now: float) -> None:
        if not self._untold and now - self._published_at >= PUBLISH_EVERY_S:
            self._gather_news(now)
        for connection in self._untold[:TOLD_PER_TICK]:
            if connection.person:
                connection.send(self._news)
        del self._untold[:TOLD_PER_TICK]

    def _gather_news(self, now: float) -> None:
        people = {key: self._people.get(key) for key in self._people.take_changes()}
        rooms = {key: self._rooms.get(key) for key in self._rooms.take_changes()}
        if not (people or rooms):
            return
        news = replies.Directory(
            [person.record() for person in people.values() if person],
            [views.listing(room) for room in rooms.values() if room],
            [key for key, person in people.items() if not person],
            [key for key, room in rooms.items() if not room],
        )
        self._news, self._published_at = Outgoing(news), now
        self._untold = [person.connection for person in self._people if person.connection]
