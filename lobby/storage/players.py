"""Who each key is, who owns which name, and who is banned. It answers from memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker
from shared.errors import Refused
from shared.text import folded, lookalikes
from shared.wire.credentials import proof


@dataclass
class _Player:
    key: str  # The hash of the secret that they now send. Their id is their first.
    certificate: str  # The server's, if that secret is made for it alone.
    name: str  # The last that they went by.


class PlayerRegister:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk
        self._players = {
            row[0]: _Player(*row[1:]) for row in database.rows("SELECT * FROM players")
        }
        self._by_key = {player.key: player_id for player_id, player in self._players.items()}
        self._by_proof: dict[bytes, str] = {}
        self._certificate = ""
        self._bans: dict[str, str] = dict(database.rows("SELECT player, name FROM bans"))
        self._owners: dict[str, str] = {}  # By folded name.
        self._spellings: dict[str, list[str]] = {}  # The stored names that fold to each.
        self._alike: dict[str, set[str]] = {}  # The folded names that have each look.
        for name, player_id in database.rows("SELECT name, player FROM names ORDER BY rowid"):
            self._note_name(name, player_id)

    def use_certificate(self, fingerprint: str) -> None:
        """Whoever has not yet been seen under this certificate may prove their earlier key."""
        self._certificate = fingerprint
        self._by_proof = {
            proof(player.key, fingerprint): player_id
            for player_id, player in self._players.items()
            if player.certificate != fingerprint
        }

    def identify(self, key: str, proofs: Sequence[bytes]) -> str:
        """The id of the player, known or new, who has sent these. Raises Refused."""
        proved = (self._by_proof[one] for one in proofs if one in self._by_proof)
        if player_id := self._by_key.get(key) or next(proved, None):
            return player_id
        if key in self._players:
            raise Refused(
                "this identity has since been used by a newer Zedcade: upgrade this one", "version"
            )
        return key

    def sign_in(self, player_id: str, key: str, per_server: bool, name: str) -> bool:
        """From now on only `key` is this player. Returns whether they have changed their name."""
        before = self._players.get(player_id)
        if not (before or name):
            return False
        name = name or (before.name if before else "")
        player = _Player(key, self._certificate if per_server else "", name)
        if player == before:
            return False
        if before:
            del self._by_key[before.key]
            self._by_proof.pop(proof(before.key, self._certificate), None)
        if not per_server:
            self._by_proof[proof(key, self._certificate)] = player_id
        self._players[player_id], self._by_key[key] = player, player_id
        row = (player_id, key, player.certificate, name)
        self._write("INSERT OR REPLACE INTO players VALUES (?, ?, ?, ?)", *row)
        return before is not None and before.name != name

    def owner_of(self, name: str) -> str | None:
        return self._owners.get(folded(name))

    def claim(self, name: str, player_id: str) -> None:
        """Raises Refused if the name is another player's, or looks like one that is."""
        if (owner := self.owner_of(name)) == player_id:
            return
        if owner:
            raise Refused(
                f"the name {name} is someone else's on this server: choose another", "name"
            )
        for look in lookalikes(name):
            for other in self._alike.get(look, ()):
                if self._owners[other] != player_id:
                    taken = self._spellings[other][0]
                    text = f"{name} looks like {taken}, who is someone else: choose another name"
                    raise Refused(text, "name")
        self._note_name(name, player_id)
        self._write("INSERT OR REPLACE INTO names VALUES (?, ?, ?)", folded(name), name, player_id)

    def _note_name(self, name: str, player_id: str) -> None:
        key = folded(name)
        self._owners.setdefault(key, player_id)  # Of stored copies of a name, the first counts.
        self._spellings.setdefault(key, []).append(name)
        for look in lookalikes(name):
            self._alike.setdefault(look, set()).add(key)

    def release(self, name: str) -> None:
        key = folded(name)
        del self._owners[key]
        for spelling in self._spellings.pop(key):
            for look in lookalikes(spelling):
                self._alike[look].discard(key)
            self._write("DELETE FROM names WHERE name = ?", spelling)

    def is_banned(self, player_id: str) -> bool:
        return player_id in self._bans

    def bans(self) -> dict[str, str]:
        """The name under which each player id was banned."""
        return dict(self._bans)

    def ban(self, player_id: str, name: str) -> None:
        self._bans[player_id] = name
        self._write("INSERT OR REPLACE INTO bans VALUES (?, ?)", player_id, name)

    def unban(self, player_id: str) -> None:
        del self._bans[player_id]
        self._write("DELETE FROM bans WHERE player = ?", player_id)

    def _write(self, statement: str, *values: object) -> None:
        self._disk.write(partial(self._database.change, statement, *values))
