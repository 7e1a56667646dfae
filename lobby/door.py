"""Who may come in."""

import hashlib
import hmac
import secrets
from collections.abc import Collection

from lobby.archive.folder import Archive
from lobby.directory import Directory
from lobby.limits import Limits, Rate
from lobby.people import Peer, Person
from shared import VERSION
from shared.codec import unpack
from shared.errors import Refused
from shared.wire.requests import PROTOCOL, Hello, Versions
from shared.wire.text import NAME_MAX, checked, folded, one_line


def lock_for(password: str) -> bytes:
    """What is kept in place of a password. Empty for none."""
    return hashlib.sha256(password.encode(errors="replace")).digest() if password else b""


class Door:
    def __init__(
        self, directory: Directory, archive: Archive, limits: Limits, password: str
    ) -> None:
        self._directory, self._archive, self._limits = directory, archive, limits
        self.lock = lock_for(password)
        self._wrong_passwords = Rate(limits.wrong_passwords, 60)
        self._new_names = Rate(limits.connections_per_address, 60)

    @property
    def locked(self) -> bool:
        return bool(self.lock)

    def forget_old(self, now: float) -> None:
        self._wrong_passwords.forget_old(now)
        self._new_names.forget_old(now)

    def check_room_for(self, peer: Peer, others: Collection[Peer]) -> None:
        limits = self._limits
        if len(others) >= limits.connections:
            raise Refused(f"the server is full, at {limits.connections} connections", "full")
        if peer.local:
            return
        if sum(other.address == peer.address for other in others) >= limits.connections_per_address:
            raise Refused("the server has too many connections from your address", "full")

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
        self.check_password(address, password, self.lock, "this server", now)

    def admit(self, peer: Peer, body: bytes, now: float) -> Person:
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
        player = hashlib.sha256(hello.secret).hexdigest()
        if player in self._archive.bans:
            raise Refused("the host has banned you from this server", "banned")
        for person in self._directory.people.values():
            if person.player == player and hmac.compare_digest(person.token, hello.token):
                return person
        self.check_entry(peer.address, hello.password, now)
        name = ""
        if hello.name:
            try:
                name = checked(hello.name, "a name", NAME_MAX)
            except Refused as refusal:
                raise Refused(str(refusal), "name") from None
            # Each new name is kept for good, so they are rationed.
            known = peer.local or folded(name) in self._archive.names
            if not (known or self._new_names.allow(peer.address, now)):
                raise Refused("too many new names from your address: wait a minute", "rate")
            self._archive.claim(name, player)
        return Person(next(self._directory.person_ids), name, player, secrets.token_bytes(16))
