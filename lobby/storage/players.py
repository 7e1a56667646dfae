"""Who each key is, who owns which name, and who is banned. It answers from memory."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from lobby.storage.database import Database
from lobby.storage.disk import DiskWorker
from shared.bot_names import is_bot_name, ranked_as
from shared.errors import Refused
from shared.text import folded, lookalikes
from shared.wire.credentials import proof


class _Key(NamedTuple):
    player_id: str  # It is the first key that they had.
    certificate: str  # The server's, if the key's secret is made for that alone.


class PlayerRegister:
    def __init__(self, database: Database, disk: DiskWorker) -> None:
        self._database, self._disk = database, disk
        self._last_names: dict[str, str] = dict(database.rows("SELECT id, name FROM players"))
        self._keys = {row[0]: _Key(*row[1:]) for row in database.rows("SELECT * FROM keys")}
        self._by_proof: dict[bytes, str] = {}  # The keys that each would prove.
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
        earlier = (key for key, held in self._keys.items() if held.certificate != fingerprint)
        self._by_proof = {proof(key, fingerprint): key for key in earlier}

    def identify(self, key: str, proofs: Sequence[bytes]) -> str:
        """The id of the player, known or new, who has sent these. Raises Refused."""
        if held := self._keys.get(key) or self._keys.get(self._proved(proofs)):
            return held.player_id
        if key in self._last_names:
            raise Refused(
                "this identity has since been used by a newer Zedcade: upgrade this one", "version"
            )
        return key

    def _proved(self, proofs: Sequence[bytes]) -> str:
        return next((self._by_proof[one] for one in proofs if one in self._by_proof), "")

    def sign_in(self, player_id: str, key: str, proofs: Sequence[bytes], name: str) -> None:
        """From now on `key` is this player, in place of any that they have proved."""
        held = _Key(player_id, self._certificate if proofs else "")
        if self._keys.get(key) == held or not (name or player_id in self._last_names):
            return
        replaced = key if key in self._keys else self._proved(proofs)
        if replaced:
            del self._keys[replaced]
            self._by_proof.pop(proof(replaced, self._certificate), None)
        self._keys[key] = held
        if not held.certificate:
            self._by_proof[proof(key, self._certificate)] = key
        self._disk.write(partial(self._store_key, key, held, replaced))

    def _store_key(self, key: str, held: _Key, replaced: str) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM keys WHERE key = ?", (replaced,))
            db.execute("INSERT OR REPLACE INTO keys VALUES (?, ?, ?)", (key, *held))

    def name_of(self, player_id: str) -> str:
        return self._last_names.get(player_id, "")

    def go_by(self, player_id: str, name: str) -> bool:
        """Returns whether that is a change from an earlier name."""
        bot, player_id = is_bot_name(name), ranked_as(player_id, name)
        before = self.name_of(player_id)
        if name in ("", before) or (bot and before.startswith("Bot")):
            return False
        self._last_names[player_id] = name
        self._write("INSERT OR REPLACE INTO players VALUES (?, ?)", player_id, name)
        return bool(before)

    def owner_of(self, name: str) -> str | None:
        return self._owners.get(folded(name))

    def check_free(self, name: str, player_id: str) -> None:
        """Raises Refused if the name is another player's, or looks like one that is."""
        if not name or (owner := self.owner_of(name)) == player_id:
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

    def claim(self, name: str, player_id: str) -> None:
        self.check_free(name, player_id)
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
