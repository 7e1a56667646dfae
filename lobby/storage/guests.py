"""Who need not give a locked server's password: its hosts, and those who have been let in."""

from typing import NamedTuple

from lobby.storage.cached_table import CachedTable
from lobby.storage.changes import Changes


class _Guest(NamedTuple):
    player: str
    lock: bytes = b""  # That they were let past. A new password shuts them out again.
    ticket: str = ""  # The invitation that they came by, which they may pass on.
    host: bool = False


class Guests:
    def __init__(self, changes: Changes) -> None:
        self._guests = CachedTable(changes, "guests", _Guest)

    def is_host(self, player_id: str) -> bool:
        return bool(self._of(player_id).host)

    def may_enter(self, player_id: str, lock: bytes) -> bool:
        return self.is_host(player_id) or self._of(player_id).lock == lock

    def ticket_of(self, player_id: str) -> str:
        return self._of(player_id).ticket

    def make_host(self, player_id: str) -> None:
        self._set(self._of(player_id)._replace(host=True))

    def admit(self, player_id: str, lock: bytes, ticket: str = "") -> None:
        guest = self._of(player_id)
        self._set(guest._replace(lock=lock, ticket=ticket or guest.ticket))

    def forget(self, player_id: str) -> None:
        self._set(_Guest(player_id))

    def _of(self, player_id: str) -> _Guest:
        return self._guests.get(player_id) or _Guest(player_id)

    def _set(self, guest: _Guest) -> None:
        if guest != self._of(guest.player):
            self._guests.put(guest)
