"""Listening, and the server's timer, on Twisted's reactor."""

import errno
import logging
import socket
import ssl
import sys
import time
from typing import Any

from twisted.internet import task, tcp
from twisted.internet.error import CannotListenError

from lobby.net.tls import TlsFactory
from lobby.service.server import LobbyServer
from shared.errors import Refused, ZedcadeError, cause
from shared.simulation import TICK_S
from shared.wire.address import Address

log = logging.getLogger(__name__)

BACKLOG = 512
FILES_SPARE = 300  # For browsers and the database.


def connections_possible(wanted: int, replays: int) -> int:
    """Raise the limit on open files as far as that takes, and say how many fit."""
    if sys.platform == "win32":
        return min(wanted, 512 - FILES_SPARE // 2)  # All that select() can watch.
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    spare = FILES_SPARE + replays
    needed = wanted + spare
    if sys.platform != "linux":
        needed = min(needed, 1024)  # Likewise.
    if hard != resource.RLIM_INFINITY:
        needed = min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < needed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
    return max(needed - spare, min(wanted, needed // 2))


class _Port(tcp.Port):
    def createInternetSocket(self) -> socket.socket:
        opened: socket.socket = super().createInternetSocket()  # type: ignore[no-untyped-call]
        if self.interface == "::":  # Windows would otherwise leave IPv4 out.
            opened.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        return opened


def listen(reactor: Any, host: str, port: int, factory: Any) -> Address:
    """Serve a port. An empty `host` means every interface, by IPv4 and where possible IPv6."""
    host = host or ("::" if socket.has_dualstack_ipv6() else "0.0.0.0")
    try:
        host = str(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][4][0])
        listener: Any = _Port(port, factory, BACKLOG, host, reactor)
        listener.startListening()
    except (OSError, UnicodeError, CannotListenError) as failure:
        error = getattr(failure, "socketError", failure)
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refused(
                f"port {port} is in use, perhaps by another Zedcade server: choose another port",
            ) from None
        raise ZedcadeError(f"cannot listen on {Address(host, port)}: {cause(error)}") from None
    return Address(host, listener.getHost().port)


def serve(
    reactor: Any, server: LobbyServer, context: ssl.SSLContext, where: Address, web_port: int
) -> Address:
    """Listen, and keep the server's time, once the reactor runs. Returns the address in use."""
    factory = TlsFactory(reactor, server, context, web_port)
    address = listen(reactor, *where, factory)

    timer: Any = None

    def tick() -> None:
        nonlocal timer
        now = time.perf_counter()
        # Not a LoopingCall: after a tick that overruns, that would idle until the one after next.
        timer = reactor.callLater(TICK_S - now % TICK_S, tick)
        try:
            server.advance(now)
        except Exception:
            log.exception("a tick failed")
        factory.flush()
        server.end_tick(time.perf_counter())

    def shut_down() -> Any:
        timer.cancel()
        server.shut_down(time.perf_counter())
        factory.flush()
        return task.deferLater(reactor, 0.2)  # Time for the goodbyes to leave.

    reactor.callWhenRunning(tick)
    reactor.addSystemEventTrigger("before", "shutdown", shut_down)
    return address
