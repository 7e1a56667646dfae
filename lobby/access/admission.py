"""From a first message to a person, and from a request to join to a way into a room."""

import hmac
import secrets
from dataclasses import dataclass

from lobby.access.bars import AddressBars
from lobby.access.knocks import Knocks
from lobby.access.locks import INVITED, Guesses, lock_for
from lobby.access.pairing import Offer, Pairings
from lobby.access.passes import Passes
from lobby.access.reach import Reach
from lobby.access.tickets import invitation_behind
from lobby.cluster.peers import Peers
from lobby.limits import Limits, Rate
from lobby.people import Connection, People, Person
from lobby.storage.folder import Storage
from shared import VERSION
from shared.codec import unpack
from shared.errors import Refused
from shared.text import NAME_MAX, checked, one_line
from shared.wire.credentials import key_of
from shared.wire.links import pairing_code
from shared.wire.requests import PROTOCOL, Hello, Join, Versions

_STALE = "that invitation has expired or been withdrawn: ask for a new one, or knock"


@dataclass(frozen=True)
class ServerKeys:
    fingerprint: str  # Of its certificate.
    password: str = ""
    host_key: str = ""  # Whoever shows it is the host.
    pass_key: bytes = b""  # Shared by the servers of one lobby.


class Admission:
    def __init__(
        self, people: People, peers: Peers, storage: Storage, limits: Limits, keys: ServerKeys
    ) -> None:
        self.reach, self.fingerprint = Reach(), keys.fingerprint
        self.password = lock_for(keys.password)
        self.knocks, self.pairings = Knocks(peers), Pairings(peers)
        self.passes, self._peers = Passes(keys.pass_key, lambda: self.lock), peers
        self.guesses = Guesses(limits.wrong_passwords)
        self.bars = AddressBars(peers, storage.players)
        self._people, self._players = people, storage.players
        self._guests, self._invitations = storage.guests, storage.invitations
        self._host_key, self._limits = keys.host_key, limits
        self._newcomers = Rate(limits.connections_per_address, 60)
        self._players.use_certificate(keys.fingerprint)

    @property
    def lock(self) -> bytes:
        return self.password or (INVITED if self.reach.invited_only else b"")

    def check_reader(self, address: str, given: str, now: float) -> None:
        """Raises Refused unless a program has given the password, or an invitation's ticket."""
        if not invitation_behind(given, self._invitations, self.lock):
            self.guesses.check(address, given, self.lock, "this server", now)

    def forget_old(self, now: float) -> None:
        for part in self.guesses, self.knocks, self.pairings, self.passes, self._newcomers:
            part.forget_old(now)
        self.bars.forget_old(now)

    def player_of(self, hello: Hello) -> str:
        """Raises Refused."""
        return self._players.identify(key_of(hello.secret), hello.proofs)

    def by_pass(self, connection: Connection, hello: Hello) -> Person | None:
        """Someone whom another server has let in, and sent here. Raises Refused."""
        person = self.passes.redeem(hello.moved, self._peers.id)
        if not person or self._players.is_banned(person.player_id):
            return None
        if person.name and self._players.owner_of(person.name) != person.player_id:
            # Their claim may not be stored yet, and may still lose to another server's.
            self._players.claim(person.name, person.player_id)
        connection.moved = True
        if self._people.get(person.id):  # A room that they had left has been taken up here.
            person.id, person.token = self._people.next_id(), secrets.token_bytes(16)
        return person

    def admit(self, connection: Connection, hello: Hello, now: float) -> Person:
        """The person, new or returning, whom a first message speaks for."""
        key = key_of(hello.secret)
        player_id = self._players.identify(key, hello.proofs)
        offer = self._offer(connection, hello.ticket, key, player_id, now)
        if self._players.is_banned(offer.player_id if offer else player_id):
            raise Refused("the host has banned you from this server", "banned")
        if connection.address in self.bars and not self._players.name_of(player_id):
            raise Refused("the host has banned someone at your address", "banned")
        if offer:
            self.pairings.take(offer, key, now)
            player_id = offer.player_id
        person = self._people.with_token(player_id, hello.token)
        if not person:
            name = offer.name if offer else _checked_name(hello.name)
            if offer:
                self._guests.admit(player_id, self.lock)
            else:
                self._check_entry(connection, hello, player_id, name, now)
            if name and self._players.owner_of(name) != player_id:
                self._players.check_free(name, player_id)
                self._ration(connection, now)
                self._players.claim(name, player_id)
            person = Person(self._people.next_id(), name, player_id, secrets.token_bytes(16))
        self._players.sign_in(player_id, key, hello.proofs, person.name)
        self._players.go_by(player_id, person.name)
        return person

    def check_room_entry(
        self, person: Person, room_id: int, lock: bytes, join: Join, now: float
    ) -> None:
        """Raises Refused unless they have a way in."""
        assert person.connection
        address = person.connection.address
        if not lock or self._invitations.find(room_id, lock, join.ticket):
            return
        if join.knock:
            self.knocks.ask(person.player_id, person.name, address, room_id, now)
        elif join.ticket and not join.password:
            raise Refused(_STALE, "ticket")
        else:
            self.guesses.check(address, join.password, lock, "that room", now)

    def _offer(
        self, connection: Connection, ticket: str, key: str, player_id: str, now: float
    ) -> Offer | None:
        if not pairing_code(ticket):
            return None
        self.guesses.check_allowed(connection.address, b"pairing", now)
        if not (offer := self.pairings.find(ticket, key, now)):
            self.guesses.count_wrong(connection.address, b"pairing", now)
            raise Refused("that code is wrong, used or out of date: ask for a new one", "ticket")
        if player_id != offer.player_id and (name := self._players.name_of(player_id)):
            raise Refused(
                f"this device already plays here as {name}: to be {name} on both, "
                "get the code on this one and type it on the other",
                "ticket",
            )
        return offer

    def _check_entry(
        self, connection: Connection, hello: Hello, player_id: str, name: str, now: float
    ) -> None:
        guests, ticket = self._guests, hello.ticket
        if self._host_key and hmac.compare_digest(ticket.encode(), self._host_key.encode()):
            guests.make_host(player_id)
        elif self.lock and invitation_behind(ticket, self._invitations, self.lock):
            if not guests.may_enter(player_id, self.lock):
                self._ration(connection, now)
            guests.admit(player_id, self.lock, ticket)
        elif self.lock and not guests.may_enter(player_id, self.lock):
            if hello.knock:
                self._players.check_free(name, player_id)  # Or they could knock as a friend.
                self.knocks.ask(player_id, name, connection.address, None, now)
                guests.admit(player_id, self.lock)
            elif ticket and not (hello.password and self.password):
                raise Refused(_STALE, "ticket")
            else:
                self.guesses.check(
                    connection.address, hello.password, self.lock, "this server", now
                )

    def _ration(self, connection: Connection, now: float) -> None:
        """Each new name and guest is kept for good."""
        source = self._limits.source(connection.address)
        if source and not self._newcomers.allow(source, now):
            raise Refused("too many new names from your address: wait a minute", "rate")


def read_hello(body: bytes) -> Hello:
    versions = unpack(body, Versions, "the first message, which must be a hello,")
    if versions.protocol != PROTOCOL:
        raise Refused(
            f"the server speaks protocol {PROTOCOL} (Zedcade {VERSION}) and you speak "
            f"protocol {versions.protocol} (Zedcade {one_line(versions.version[:20])}): "
            "upgrade the older one",
            "version",
        )
    return unpack(body, Hello, "the hello")


def _checked_name(asked: str) -> str:
    try:
        return asked and checked(asked, "a name", NAME_MAX)
    except Refused as refusal:
        raise Refused(str(refusal), "name") from None
