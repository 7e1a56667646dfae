"""Who may come in."""

import hashlib
import hmac
import ipaddress
import secrets
from collections.abc import Collection

from lobby.directory import Directory
from lobby.limits import Limits, Rate
from lobby.people import Peer, Person
from shared import VERSION
from shared.codec import unpack
from shared.errors import Refused
from shared.wire.requests import PROTOCOL, Hello, Versions
from shared.wire.text import NAME_MAX, checked, one_line


class Door:
    def __init__(self, directory: Directory, limits: Limits, password: str) -> None:
        self._directory, self._limits, self._password = directory, limits, password
        self.wrong_passwords = Rate(limits.wrong_passwords, 60)

    def check_room_for(self, peer: Peer, others: Collection[Peer]) -> None:
        limits = self._limits
        if len(others) >= limits.connections:
            raise Refused(f"the server is full, at {limits.connections} connections", "full")
        if ipaddress.ip_address(peer.address).is_loopback:
            return
        if sum(other.address == peer.address for other in others) >= limits.connections_per_address:
            raise Refused("the server has too many connections from your address", "full")

    def check_password(self, peer: Peer, given: str, wanted: str, what: str, now: float) -> None:
        if not wanted:
            return
        if not given:
            raise Refused(f"{what} needs a password", "password")
        if self.wrong_passwords.spent(peer.address, now):
            raise Refused("too many wrong passwords: wait a minute", "rate")
        if not hmac.compare_digest(given.encode(), wanted.encode(errors="replace")):
            self.wrong_passwords.allow(peer.address, now)
            raise Refused(f"that is not the password of {what}", "password")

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
        people = self._directory.people.values()
        for person in people:
            if person.player == player and hmac.compare_digest(person.token, hello.token):
                return person
        self.check_password(peer, hello.password, self._password, "this server", now)
        try:
            name = hello.name and checked(hello.name, "a name", NAME_MAX)
        except Refused as refusal:
            raise Refused(str(refusal), "name") from None
        if name and any(
            p.name.casefold() == name.casefold() and p.player != player for p in people
        ):
            raise Refused(f"someone else here is called {name}: choose another name", "name")
        return Person(next(self._directory.person_ids), name, player, secrets.token_bytes(16))
