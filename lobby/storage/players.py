"""Who owns which name, and who is banned. It answers from memory."""

from functools import partial

from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker
from shared.errors import Refused
from shared.text import folded


class PlayerRegister:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk
        self._names, self._bans = database.names(), database.bans()

    def owner_of(self, name: str) -> str | None:
        return self._names.get(folded(name))

    def claim(self, name: str, player_id: str) -> None:
        """Raises Refused if the name is another player's."""
        key = folded(name)
        if key not in self._names:
            self._names[key] = player_id
            self._disk.owe(partial(self._database.claim, key, name, player_id))
        elif self._names[key] != player_id:
            raise Refused(
                f"the name {name} is someone else's on this server: choose another", "name"
            )

    def release(self, name: str) -> None:
        del self._names[folded(name)]
        self._disk.owe(partial(self._database.release, folded(name)))

    def is_banned(self, player_id: str) -> bool:
        return player_id in self._bans

    def bans(self) -> dict[str, str]:
        """The name under which each player id was banned."""
        return dict(self._bans)

    def ban(self, player_id: str, name: str) -> None:
        self._bans[player_id] = name
        self._disk.owe(partial(self._database.ban, player_id, name))

    def unban(self, player_id: str) -> None:
        del self._bans[player_id]
        self._disk.owe(partial(self._database.unban, player_id))
