"""Connections, and the people at the other end of them."""

import hmac
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from lobby.limits import Allowance
from shared.wire import records
from shared.wire.framing import frame

ID_BITS = 32  # Above these, an id has the number of the server that gave it.


def host_of(address: Any) -> str:
    """Of one of Twisted's addresses. IPv4 looks the same, whichever kind of port it came to."""
    return str(address.host).removeprefix("::ffff:")


class Connection(ABC):
    """One client's way in, whatever carries it. It has a person once its Hello is accepted."""

    __slots__ = (
        "address", "follows", "heard_at", "messages", "moved", "opened_at", "page", "person",
        "pictures",
    )  # fmt: skip

    messages: Allowance  # Once the server has taken it.

    def __init__(self, address: str, now: float) -> None:
        self.address = address
        self.opened_at = self.heard_at = now
        self.person: Person | None = None
        self.page = ""  # Where a browser found the web port, if others could find it there.
        self.pictures = False  # It takes matches as pictures and sound, in place of the log.
        self.follows = False  # It can be sent to another server.
        self.moved = False  # It has come from one.

    @abstractmethod
    def send(self, message: bytes) -> None:
        """As `frame` makes it, once for any number of connections."""

    def send_all(self, messages: Sequence[bytes]) -> None:
        """A link may do that for less than one at a time."""
        for message in messages:
            self.send(message)

    @abstractmethod
    def close(self) -> None: ...


@dataclass(eq=False, slots=True)
class Person:
    """One window or bot. It outlives a connection that drops, for as long as a seat is held."""

    id: int
    name: str  # Empty for a visitor who only looks at the lists.
    player_id: str  # Whose results these are. Several people can be the same player.
    token: bytes
    connection: Connection | None = None
    dropped_at: float = 0.0
    room: int | None = None
    ping_ms: int = 0
    server: int = 0  # If they are on another.

    @property
    def takes_pictures(self) -> bool:
        return self.connection is not None and self.connection.pictures

    def send(self, message: Struct) -> None:
        if self.connection:
            self.connection.send(frame(message))

    def record(self) -> records.Person:
        return records.Person(self.id, self.name, self.room, self.connection is not None)


def tell(people: Iterable[Person], message: Struct) -> None:
    data = b""
    for person in people:
        if person.connection:
            data = data or frame(message)
            person.connection.send(data)


class People:
    """Everyone who is on the server, or whose seat is being held."""

    def __init__(self) -> None:
        self._by_id: dict[int, Person] = {}
        self._by_player: dict[str, dict[int, Person]] = {}
        self._last_id = 0
        self._changed: set[int] = set()

    def __iter__(self) -> Iterator[Person]:
        return iter(self._by_id.values())

    def named(self) -> list[Person]:
        return [person for person in self if person.name]

    def get(self, person_id: int) -> Person | None:
        return self._by_id.get(person_id)

    def of_player(self, player_id: str) -> list[Person]:
        return list(self._by_player.get(player_id, {}).values())

    def with_token(self, player_id: str, token: bytes) -> Person | None:
        theirs = self.of_player(player_id)
        return next((one for one in theirs if hmac.compare_digest(one.token, token)), None)

    def number_from(self, server: int) -> None:
        """So that no other server gives the same ids."""
        self._last_id = server << ID_BITS

    def next_id(self) -> int:
        return self._last_id + 1

    def add(self, person: Person) -> None:
        self._by_id[person.id] = person
        self._by_player.setdefault(person.player_id, {})[person.id] = person
        if person.id >> ID_BITS == self._last_id >> ID_BITS:
            self._last_id = max(self._last_id, person.id)
        self.changed(person)

    def remove(self, person: Person) -> None:
        del self._by_id[person.id], self._by_player[person.player_id][person.id]
        if not self._by_player[person.player_id]:
            del self._by_player[person.player_id]
        self.changed(person)

    def changed(self, person: Person) -> None:
        self._changed.add(person.id)

    def take_changes(self) -> list[int]:
        """The ids of those who have come, changed or gone since the last call."""
        changed, self._changed = self._changed, set()
        return sorted(changed)
