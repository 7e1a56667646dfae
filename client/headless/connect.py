"""Connecting, and waiting for the server, from a command."""

import os
import time
from collections.abc import Callable, Sequence

from client.net.channel import Channel
from client.net.network import dial
from client.net.session import Session
from client.net.websocket import Site
from shared.errors import Refused, ZedcadeError
from shared.wire.address import Address
from shared.wire.replies import Refusal

POLL_S = 0.004
ANSWER_S = 30.0
_ADVICE = {
    "certificate": ", then add --trust-new-certificate",
    "password": ": set ZEDCADE_PASSWORD",
}
_USE_A_LINK = "give an invitation's link as the address"


def check_private(server: Address | Site, password: str) -> None:
    """Raises Refused if the whole network could read the password."""
    if password and _plain(server):
        raise Refused(f"a password is never sent over plain HTTP: {_USE_A_LINK}", "password")


def _plain(server: Address | Site) -> bool:
    return isinstance(server, Site) and not server.link.secure


def _channel(server: Address | Site, name: str, pictures: bool) -> Channel:
    password, now = os.environ.get("ZEDCADE_PASSWORD", ""), time.perf_counter()
    if isinstance(server, Address):
        return Channel(server, name, password, dial, now, pictures=pictures)
    ticket = server.link.invite
    password = "" if ticket else password
    check_private(server, password)
    return Channel(
        server.address, name, password, server.dial, now, ticket=ticket, pictures=pictures
    )


def connect(
    server: Address | Site, name: str, trust_new: bool = False, pictures: bool = False
) -> Session:
    """A session that has heard the lobby's lists. Raises ZedcadeError."""
    session = Session(_channel(server, name, pictures))
    try:
        wait([session], lambda: session.listed)
    except Refused as refusal:
        if refusal.code == "certificate" and trust_new:
            session.trust_certificate()
            return connect(server, name, pictures=pictures)
        advice = _ADVICE | ({"password": f": {_USE_A_LINK}"} if _plain(server) else {})
        raise Refused(f"{refusal}{advice.get(refusal.code, '')}", refusal.code) from None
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
