"""What servers share through Redis: a directory, leases and messages. Nothing here waits."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

LEASE_S = 5.0

Entries = Mapping[str, bytes | None]  # None for one that has gone.


class Listed(NamedTuple):
    """A server has changed its part of the directory."""

    server: int
    entries: Entries
    whole: bool  # Any others have gone, and messages may have been lost.


class Received(NamedTuple):
    server: int
    message: bytes


class Leases(NamedTuple):
    """It comes every second, while the broker can be reached."""

    holders: frozenset[int]


Event = Listed | Received | Leases


class Broker(ABC):
    @abstractmethod
    def start(self, server: int) -> None: ...

    @abstractmethod
    def publish(self, entries: Entries) -> None:
        """Change this server's part of the directory, and renew its lease."""

    @abstractmethod
    def send(self, server: int | None, message: bytes) -> None:
        """To one of the others, or all. It follows what has been published, or is lost."""

    @abstractmethod
    def poll(self) -> list[Event]: ...
