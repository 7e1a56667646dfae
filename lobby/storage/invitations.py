"""Invitations to the server, and to locked rooms. It answers from memory."""

import hmac
import secrets
import time
from functools import partial
from typing import NamedTuple

from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker

LASTS_S = 12 * 3600
RENEWED_WITH_S = 3600  # With less left, a code on a screen could expire before it is scanned.

_SERVER = 0  # In place of a room's number.


class Invitation(NamedTuple):
    room: int
    token: str
    lock: bytes  # A change of password withdraws it.
    expires: float  # Unix time.


class Invitations:
    """A room of None means the server."""

    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk
        rows = database.rows("SELECT room, token, lock, expires FROM invitations")
        self._all = [Invitation(*row) for row in rows]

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
        new = Invitation(room or _SERVER, secrets.token_urlsafe(12), lock, now + LASTS_S)
        self._all = [*(one for one in self._all if _outlives(one, new, now)), new]
        self._disk.write(partial(self._store, new, now))
        return new

    def withdraw(self, room: int | None) -> None:
        self._all = [one for one in self._all if one.room != (room or _SERVER)]
        statement = "DELETE FROM invitations WHERE room = ?"
        self._disk.write(partial(self._database.change, statement, room or _SERVER))

    def _live(self, room: int | None, lock: bytes) -> list[Invitation]:
        door, now = (room or _SERVER, lock), time.time()
        return [one for one in self._all if (one.room, one.lock) == door and one.expires > now]

    def _store(self, new: Invitation, now: float) -> None:
        with self._database.transaction() as db:
            stale = "expires <= ? OR (room = ? AND lock != ?)"
            db.execute(f"DELETE FROM invitations WHERE {stale}", (now, new.room, new.lock))
            db.execute("INSERT OR REPLACE INTO invitations VALUES (?, ?, ?, ?)", new)


def _outlives(old: Invitation, new: Invitation, now: float) -> bool:
    return old.expires > now and (old.room != new.room or old.lock == new.lock)
