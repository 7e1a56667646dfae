"""Who need not give a locked server's password: its hosts, and those who have been let in."""

from functools import partial
from typing import NamedTuple

from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker


class _Guest(NamedTuple):
    lock: bytes = b""  # That they were let past. A new password shuts them out again.
    ticket: str = ""  # The invitation that they came by, which they may pass on.
    host: bool = False


class Guests:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk
        rows = database.rows("SELECT player, lock, ticket, host FROM guests")
        self._guests = {row[0]: _Guest(row[1], row[2], bool(row[3])) for row in rows}

    def is_host(self, player_id: str) -> bool:
        return self._of(player_id).host

    def may_enter(self, player_id: str, lock: bytes) -> bool:
        return self.is_host(player_id) or self._of(player_id).lock == lock

    def ticket_of(self, player_id: str) -> str:
        return self._of(player_id).ticket

    def make_host(self, player_id: str) -> None:
        self._set(player_id, self._of(player_id)._replace(host=True))

    def admit(self, player_id: str, lock: bytes, ticket: str = "") -> None:
        guest = self._of(player_id)
        self._set(player_id, guest._replace(lock=lock, ticket=ticket or guest.ticket))

    def forget(self, player_id: str) -> None:
        self._set(player_id, _Guest())

    def _of(self, player_id: str) -> _Guest:
        return self._guests.get(player_id, _Guest())

    def _set(self, player_id: str, guest: _Guest) -> None:
        if guest != self._of(player_id):
            self._guests[player_id] = guest
            statement = "INSERT OR REPLACE INTO guests VALUES (?, ?, ?, ?)"
            self._disk.write(partial(self._database.change, statement, player_id, *guest))
