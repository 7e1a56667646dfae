"""Connections, and the people at the other end of them."""

import ipaddress
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from shared.wire import records
from shared.wire.framing import REQUEST_BYTES_MAX, Frames, Link, frame


def host_of(address: Any) -> str:
    """Of one of Twisted's addresses. IPv4 looks the same, whichever kind of port it came to."""
    return str(address.host).removeprefix("::ffff:")


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(host).is_loopback


@dataclass(eq=False)
class Peer:
    """One connection. It has a person once its Hello is accepted."""

    link: Link
    address: str
    opened_at: float
    heard_at: float
    frames: Frames = field(default_factory=lambda: Frames(REQUEST_BYTES_MAX))
    person: "Person | None" = None

    @property
    def local(self) -> bool:
        return is_loopback(self.address)


@dataclass(eq=False)
class Person:
    """One window or bot. It outlives a connection that drops, for as long as a seat is held."""

    id: int
    name: str  # Empty for a visitor who only looks at the lists.
    player: str  # A hash of the secret. Several people can be the same player.
    token: bytes
    peer: Peer | None = None
    dropped_at: float = 0.0
    room: int | None = None
    ping_ms: int = 0
    synced_tick: int = 0
    ticks_behind: int = 0

    def send(self, message: Struct) -> None:
        tell([self], message)

    def record(self) -> records.Person:
        return records.Person(self.id, self.name, self.room, self.peer is not None)


def tell(people: Iterable[Person], message: Struct) -> None:
    data = frame(message)
    for person in people:
        if person.peer:
            person.peer.link.write(data)
