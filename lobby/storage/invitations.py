"""Invitations to the server, and to locked rooms. It answers from memory."""

import hmac
import secrets
import time
from typing import NamedTuple

from lobby.storage.cached_table import CachedTable
from lobby.storage.changes import Changes

LASTS_S = 12 * 3600
RENEWED_WITH_S = 3600  # With less left, a code on a screen could expire before it is scanned.

_SERVER = 0  # In place of a room's number.


class Invitation(NamedTuple):
    token: str
    room: int
    lock: bytes  # A change of password withdraws it.
    expires: float  # Unix time.


class Invitations:
    """A room of None means the server."""

    def __init__(self, changes: Changes) -> None:
        self._all = CachedTable(changes, "invitations", Invitation)

    def find(self, room: int | None, lock: bytes, ticket: str) -> Invitation | None:
        given = ticket.encode()
        live = self._live(room, lock)
        return next((one for one in live if hmac.compare_digest(one.token.encode(), given)), None)

    def current(self, room: int | None, lock: bytes) -> Invitation:
        """One that has a while to run, and is new if need be."""
        now = time.time()
        for one in self._live(room, lock):
            if one.expires - now > RENEWED_WITH_S:
                return one
        new = Invitation(secrets.token_urlsafe(12), room or _SERVER, lock, now + LASTS_S)
        self._all.delete(*(one.token for one in self._all if not _outlives(one, new, now)))
        self._all.put(new)
        return new

    def withdraw(self, room: int | None) -> None:
        self._all.delete(*(one.token for one in self._all if one.room == (room or _SERVER)))

    def live(self) -> list[Invitation]:
        """The server's have room 0."""
        now = time.time()
        return [one for one in self._all if one.expires > now]

    def _live(self, room: int | None, lock: bytes) -> list[Invitation]:
        door, now = (room or _SERVER, lock), time.time()
        return [one for one in self._all if (one.room, one.lock) == door and one.expires > now]


def _outlives(old: Invitation, new: Invitation, now: float) -> bool:
    return old.expires > now and (old.room != new.room or old.lock == new.lock)
