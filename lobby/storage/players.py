"""Who each key is, who owns which name, and who is banned. It answers from memory."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lobby.storage.cached_table import CachedTable
from lobby.storage.changes import Changes
from shared.bot_names import is_bot_name, ranked_as
from shared.errors import Refused
from shared.text import folded, lookalikes
from shared.wire.credentials import proof


class _Player(NamedTuple):
    id: str  # It is the first key that they had.
    name: str  # Their latest.


class _Key(NamedTuple):
    key: str
    player: str
    certificate: str  # The server's, if the key's secret is made for that alone.


class _Name(NamedTuple):
    folded: str
    name: str
    player: str
    at: float


class _Ban(NamedTuple):
    player: str
    name: str


class PlayerRegister:
    def __init__(self, changes: Changes) -> None:
        self.on_rename: Callable[[], None] = lambda: None
        self.on_ban: Callable[[str], None] = lambda player_id: None
        # Two have claimed it at once, on different servers.
        self.on_name_lost: Callable[[str, str], None] = lambda player_id, name: None
        self._certificate = ""
        self._by_proof: dict[bytes, str] = {}  # The keys that each would prove.
        self._spellings: dict[str, set[_Name]] = {}  # The stored names that fold to each.
        self._alike: dict[str, set[_Name]] = {}  # Those that have each look.
        self._players = CachedTable(changes, "players", _Player, lambda *_: self.on_rename())
        self._keys = CachedTable(changes, "keys", _Key, self._index_key)
        self._names = CachedTable(changes, "names", _Name, self._index_name)
        self._bans = CachedTable(changes, "bans", _Ban, self._note_ban)

    def _note_ban(self, before: _Ban | None, after: _Ban | None) -> None:
        if after:
            self.on_ban(after.player)

    def _index_key(self, before: _Key | None, after: _Key | None) -> None:
        if before:
            self._by_proof.pop(proof(before.key, self._certificate), None)
        if after and self._certificate and after.certificate != self._certificate:
            self._by_proof[proof(after.key, self._certificate)] = after.key

    def _index_name(self, before: _Name | None, after: _Name | None) -> None:
        for row, change in (before, set.discard), (after, set.add):
            if row:
                change(self._spellings.setdefault(folded(row.name), set()), row)
                for look in lookalikes(row.name):
                    change(self._alike.setdefault(look, set()), row)
        if before and after and before.player != after.player:
            self.on_name_lost(before.player, before.name)

    def use_certificate(self, fingerprint: str) -> None:
        """Whoever has not yet been seen under this certificate may prove their earlier key."""
        self._certificate, self._by_proof = fingerprint, {}
        for row in self._keys:
            self._index_key(None, row)

    def identify(self, key: str, proofs: Sequence[bytes]) -> str:
        """The id of the player, known or new, who has sent these. Raises Refused."""
        if held := self._keys.get(key) or self._keys.get(self._proved(proofs)):
            return held.player
        if key in self._players:
            raise Refused(
                "this identity has since been used by a newer Zedcade: upgrade this one", "version"
            )
        return key

    def _proved(self, proofs: Sequence[bytes]) -> str:
        return next((self._by_proof[one] for one in proofs if one in self._by_proof), "")

    def sign_in(self, player_id: str, key: str, proofs: Sequence[bytes], name: str) -> None:
        """From now on `key` is this player, in place of any that they have proved."""
        held = _Key(key, player_id, self._certificate if proofs else "")
        if self._keys.get(key) != held and (name or player_id in self._players):
            self._keys.put(held, None if key in self._keys else self._proved(proofs) or None)

    def name_of(self, player_id: str) -> str:
        return player.name if (player := self._players.get(player_id)) else ""

    def go_by(self, player_id: str, name: str) -> None:
        bot, player_id = is_bot_name(name), ranked_as(player_id, name)
        before = self.name_of(player_id)
        if name not in ("", before) and not (bot and before.startswith("Bot")):
            self._players.put(_Player(player_id, name))

    def _first(self, name: str) -> _Name | None:
        """Of stored copies of a name, the first counts."""
        return min(self._spellings.get(folded(name), ()), key=lambda it: it.at, default=None)

    def owner_of(self, name: str) -> str | None:
        return first.player if (first := self._first(name)) else None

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
                if (taken := self._first(other.name)) and taken.player != player_id:
                    text = f"{name} looks like {taken.name}, who is someone else"
                    raise Refused(f"{text}: choose another name", "name")

    def claim(self, name: str, player_id: str) -> None:
        self.check_free(name, player_id)
        self._names.add(_Name(folded(name), name, player_id, time.time()))

    def release(self, name: str) -> None:
        self._names.delete(*(row.folded for row in self._spellings[folded(name)]))

    def is_banned(self, player_id: str) -> bool:
        return player_id in self._bans

    def bans(self) -> dict[str, str]:
        """The name under which each player id was banned."""
        return {ban.player: ban.name for ban in self._bans}

    def ban(self, player_id: str, name: str) -> None:
        self._bans.put(_Ban(player_id, name))

    def unban(self, player_id: str) -> None:
        self._bans.delete(player_id)
