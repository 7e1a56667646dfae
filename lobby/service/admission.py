"""Who may come in."""

import hashlib
import hmac
import secrets

from lobby.limits import Limits, Rate
from lobby.people import Connection, People, Person
from lobby.storage.folder import Storage
from shared import VERSION
from shared.codec import unpack
from shared.errors import Refused
from shared.text import NAME_MAX, checked, one_line
from shared.wire.credentials import key_of
from shared.wire.requests import PROTOCOL, Hello, Versions


def lock_for(password: str) -> bytes:
    """What is kept in place of a password. Empty for none."""
    return hashlib.sha256(password.encode(errors="replace")).digest() if password else b""


class Admission:
    def __init__(
        self, people: People, storage: Storage, limits: Limits, password: str, fingerprint: str
    ) -> None:
        self._people, self._players, self._archive = people, storage.players, storage.archive
        self._players.use_certificate(fingerprint)
        self._lock = lock_for(password)
        self._wrong_passwords = Rate(limits.wrong_passwords, 60)
        self._new_names = Rate(limits.connections_per_address, 60)

    @property
    def locked(self) -> bool:
        return bool(self._lock)

    def forget_old(self, now: float) -> None:
        self._wrong_passwords.forget_old(now)
        self._new_names.forget_old(now)

    def check_password(self, address: str, given: str, lock: bytes, what: str, now: float) -> None:
        if not lock:
            return
        if not given:
            raise Refused(f"{what} needs a password", "password")
        if self._wrong_passwords.spent((address, lock), now):
            raise Refused("too many wrong passwords: wait a minute", "rate")
        if not hmac.compare_digest(lock_for(given), lock):
            self._wrong_passwords.allow((address, lock), now)
            raise Refused(f"that is not the password of {what}", "password")

    def check_entry(self, address: str, password: str, now: float) -> None:
        self.check_password(address, password, self._lock, "this server", now)

    def admit(self, connection: Connection, body: bytes, now: float) -> Person:
        """The person, new or returning, whom a first message speaks for."""
        versions = unpack(body, Versions, "the first message, which must be a hello,")
        if versions.protocol != PROTOCOL:
            raise Refused(
                f"the server speaks protocol {PROTOCOL} (Zedcade {VERSION}) and you speak "
                f"protocol {versions.protocol} (Zedcade {one_line(versions.version[:20])}): "
                "upgrade the older one",
                "version",
            )
        hello = unpack(body, Hello, "the hello")
        connection.pictures = hello.pictures
        key = key_of(hello.secret)
        player_id = self._players.identify(key, hello.proofs)
        if self._players.is_banned(player_id):
            raise Refused("the host has banned you from this server", "banned")
        person = self._returning(player_id, hello.token)
        if not person:
            self.check_entry(connection.address, hello.password, now)
            name = hello.name and self._claim(connection, hello.name, player_id, now)
            person = Person(self._people.next_id(), name, player_id, secrets.token_bytes(16))
        if self._players.sign_in(player_id, key, bool(hello.proofs), person.name):
            self._archive.rename()
        return person

    def _returning(self, player_id: str, token: bytes) -> Person | None:
        theirs = (person for person in self._people if person.player_id == player_id)
        return next((one for one in theirs if hmac.compare_digest(one.token, token)), None)

    def _claim(self, connection: Connection, asked: str, player_id: str, now: float) -> str:
        try:
            name = checked(asked, "a name", NAME_MAX)
        except Refused as refusal:
            raise Refused(str(refusal), "name") from None
        # Each new name is kept for good, so they are rationed.
        known = connection.local or self._players.owner_of(name)
        if not (known or self._new_names.allow(connection.address, now)):
            raise Refused("too many new names from your address: wait a minute", "rate")
        self._players.claim(name, player_id)
        return name
