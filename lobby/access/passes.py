"""What lets someone into the server that they are sent to, as who they were."""

import hmac
import time
from collections.abc import Callable

from msgspec import Struct

from lobby.people import Person
from shared.codec import pack, unpack

LASTS_S = 120

_SIGNATURE_BYTES = 32


class _Pass(Struct, array_like=True):
    server: int
    expires: float  # Unix time.
    person: int
    name: str
    player: str
    token: bytes


class Passes:
    def __init__(self, secret: bytes, lock: Callable[[], bytes]) -> None:
        """Only the lobby's servers know `secret`. One with another `lock` takes no pass."""
        self._secret, self._lock = secret, lock
        self._used: dict[bytes, float] = {}
        self._withdrawn: dict[str, float] = {}  # By player: when their last such pass expires.

    def write(self, person: Person, server: int) -> bytes:
        who = person.id, person.name, person.player_id, person.token
        body = pack(_Pass(server, time.time() + LASTS_S, *who))
        return self._signature(body) + body

    def redeem(self, shown: bytes, server: int) -> Person | None:
        """Each works once, at the server that it is for."""
        signature, body = shown[:_SIGNATURE_BYTES], shown[_SIGNATURE_BYTES:]
        if not (self._secret and hmac.compare_digest(signature, self._signature(body))):
            return None
        found = unpack(body, _Pass, "the pass")
        if found.server != server or found.expires < time.time() or signature in self._used:
            return None
        if found.expires <= self._withdrawn.get(found.player, 0):
            return None
        self._used[signature] = found.expires
        return Person(found.person, found.name, found.player, found.token)

    def withdraw(self, player_id: str) -> None:
        """All that they have been given so far."""
        self._withdrawn[player_id] = time.time() + LASTS_S

    def voucher_for(self, origin: str) -> str:
        return hmac.digest(self._secret, f"origin {origin}".encode(), "sha256").hex()[:32]

    def _signature(self, body: bytes) -> bytes:
        return hmac.digest(self._secret + self._lock(), body, "sha256")

    def forget_old(self, now: float) -> None:
        today = time.time()
        self._used = {one: expires for one, expires in self._used.items() if expires >= today}
        self._withdrawn = {one: until for one, until in self._withdrawn.items() if until >= today}
