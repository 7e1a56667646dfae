"""Passwords, and how often they may be guessed."""

import hashlib
import hmac
import secrets

from lobby.addresses import source_of
from lobby.limits import Rate
from shared.errors import Refused

INVITED = b"invited"  # A lock that no password fits, and that is the same after a restart.


def lock_for(password: str, locked: bool = False) -> bytes:
    """What is kept in place of a password. With none it is empty, or if `locked` fits nothing."""
    if password:
        return hashlib.sha256(password.encode(errors="replace")).digest()
    return secrets.token_bytes(32) if locked else b""


class Guesses:
    def __init__(self, per_minute: int) -> None:
        self._wrong = Rate(per_minute, 60)

    def check(self, address: str, given: str, lock: bytes, what: str, now: float) -> None:
        """Raises Refused unless `given` opens the lock."""
        if not lock:
            return
        if lock == INVITED:
            raise Refused(f"{what} admits only the invited: ask its host for a link", "uninvited")
        if not given:
            raise Refused(f"{what} needs a password, or an invitation", "password")
        self.check_allowed(address, lock, now)
        if not hmac.compare_digest(lock_for(given), lock):
            self.count_wrong(address, lock, now)
            raise Refused(f"that is not the password of {what}", "password")

    def check_allowed(self, address: str, lock: bytes, now: float) -> None:
        if self._wrong.spent((source_of(address), lock), now):
            raise Refused("too many wrong guesses: wait a minute", "rate")

    def count_wrong(self, address: str, lock: bytes, now: float) -> None:
        self._wrong.allow((source_of(address), lock), now)

    def forget_old(self, now: float) -> None:
        self._wrong.forget_old(now)
