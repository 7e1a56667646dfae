"""Connecting, and waiting for the server, from a command."""

import os
import time
from collections.abc import Callable, Sequence

from client.net.channel import Channel
from client.net.network import dial
from client.net.session import Session
from shared.errors import Refused, ZedcadeError
from shared.wire.address import Address
from shared.wire.replies import Refusal

POLL_S = 0.004
ANSWER_S = 30.0
# Input that crosses a deadline or the end of the match on its way is refused, and that is no fault.
_HARMLESS = {"late"}
_ADVICE = {
    "certificate": ", then add --trust-new-certificate",
    "password": ": set ZEDCADE_PASSWORD",
}


def connect(address: Address, name: str, trust_new: bool = False) -> Session:
    """A session that has heard the lobby's lists. Raises ZedcadeError."""
    password = os.environ.get("ZEDCADE_PASSWORD", "")
    session = Session(Channel(address, name, password, dial, time.perf_counter()))
    try:
        wait([session], lambda: session.listed)
    except Refused as refusal:
        if refusal.code == "certificate" and trust_new:
            session.trust_certificate()
            return connect(address, name)
        raise Refused(f"{refusal}{_ADVICE.get(refusal.code, '')}", refusal.code) from None
    return session


def wait(
    sessions: Sequence[Session], done: Callable[[], object], patience_s: float | None = ANSWER_S
) -> None:
    """Poll until `done`. Raises whatever the server refuses meanwhile."""
    since = time.perf_counter()
    while True:
        now = time.perf_counter()
        for session in sessions:
            for notice in session.poll(now):
                if isinstance(notice, Refusal) and notice.code not in _HARMLESS:
                    raise Refused(notice.text, notice.code)
            if failure := session.take_failure():
                raise failure
            if session.progress is not None:
                since = now
        if done():
            return
        if patience_s and now - since > patience_s:
            raise ZedcadeError(f"{sessions[0].login.address} has not answered in {patience_s:g} s")
        time.sleep(POLL_S)
