"""The one live invitation to the server, and to each locked room. It answers from memory."""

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
    token: str
    lock: bytes  # A change of password withdraws it.
    expires: float  # Unix time.


class Invitations:
    """A room of None means the server."""

    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk
        rows = database.rows("SELECT room, token, lock, expires FROM invitations")
        self._by_room = {row[0]: Invitation(*row[1:]) for row in rows}

    def live(self, room: int | None, lock: bytes) -> Invitation | None:
        found = self._by_room.get(room or _SERVER)
        return found if found and found.lock == lock and found.expires > time.time() else None

    def opens(self, room: int | None, lock: bytes, ticket: str) -> bool:
        found = self.live(room, lock)
        return found is not None and hmac.compare_digest(found.token.encode(), ticket.encode())

    def current(self, room: int | None, lock: bytes) -> Invitation:
        """The live one, or else a new one."""
        now = time.time()
        found = self.live(room, lock)
        if not found or found.expires - now < RENEWED_WITH_S:
            found = Invitation(secrets.token_urlsafe(12), lock, now + LASTS_S)
            self._by_room = {key: one for key, one in self._by_room.items() if one.expires > now}
            self._by_room[room or _SERVER] = found
            self._disk.write(partial(self._store, room or _SERVER, found, now))
        return found

    def withdraw(self, room: int | None) -> None:
        if self._by_room.pop(room or _SERVER, None):
            statement = "DELETE FROM invitations WHERE room = ?"
            self._disk.write(partial(self._database.change, statement, room or _SERVER))

    def _store(self, room: int, invitation: Invitation, now: float) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM invitations WHERE expires < ?", (now,))
            db.execute(
                "INSERT OR REPLACE INTO invitations VALUES (?, ?, ?, ?)", (room, *invitation)
            )
