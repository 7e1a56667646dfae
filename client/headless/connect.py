"""Connecting, and waiting for the server, from a command."""

import os
import time
from collections.abc import Callable, Sequence

from client.net.channel import Channel
from client.net.network import dial
from client.net.session import Session
from shared.errors import Refused, ZedcadeError
from shared.wire.links import ServerAddress
from shared.wire.replies import Refusal

POLL_S = 0.004
ANSWER_S = 30.0
_ADVICE = {
    "certificate": ", then add --trust-new-certificate",
    "password": ": set ZEDCADE_PASSWORD, or give the invitation's link as the address",
    "uninvited": ", and give that as the address, in quotes",
}


def connect(
    server: ServerAddress, name: str, trust_new: bool = False, pictures: bool = False
) -> Session:
    """A session that has heard the lobby's lists. Raises ZedcadeError."""
    password = os.environ.get("ZEDCADE_PASSWORD", "")
    session = Session(Channel(server, name, password, dial, time.perf_counter(), pictures=pictures))
    try:
        wait([session], lambda: session.listed)
    except Refused as refusal:
        if refusal.code == "certificate" and trust_new:
            session.trust_certificate()
            return connect(server, name, pictures=pictures)
        raise Refused(f"{refusal}{_ADVICE.get(refusal.code, '')}", refusal.code) from None
    return session


def _harmless(refusal: Refusal) -> bool:
    """A request can cross a match's start, a deadline or its end, and a key be one too many."""
    return refusal.code == "late" or refusal.request in ("ready", "key")


def wait(
    sessions: Sequence[Session],
    done: Callable[[], object],
    patience_s: float | None = ANSWER_S,
    harmless: Callable[[Refusal], bool] = _harmless,
) -> None:
    """Poll until `done`. Raises whatever the server refuses meanwhile."""
    since = time.perf_counter()
    while True:
        now = time.perf_counter()
        for session in sessions:
            for notice in session.poll(now):
                if isinstance(notice, Refusal) and not harmless(notice):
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
