"""Listening, and the server's timer, on Twisted's reactor."""

import errno
import logging
import socket
import time
from contextlib import suppress
from typing import Any

from twisted.internet import task, tcp
from twisted.internet.error import CannotListenError, ReactorNotRunning

from lobby.net.arrivals import Accepted, arrivals_at
from lobby.net.garbage import Collector
from lobby.net.tls import TlsFactory
from shared import system
from shared.errors import Refused, ZedcadeError, cause
from shared.simulation import TICK_S
from shared.wire.address import Address

log = logging.getLogger(__name__)

BACKLOG = 512
WAITING_MAX = 32  # More arrivals stay in the backlog, where no time limit runs for them.
LAST_ANSWER_S = 0.2  # For the admin command that has drained it.


class _Port(tcp.Port):
    transport = Accepted

    def doRead(self) -> None:
        reactor: Any = self.reactor
        limit, waiting = system.SOCKETS_MAX, len(arrivals_at(reactor))
        if waiting >= WAITING_MAX:
            return
        if limit is None or len({*reactor.getReaders(), *reactor.getWriters()}) + waiting < limit:
            self.numberAccepts = 1  # Twisted would take ever more of a rush in one turn.
            super().doRead()  # type: ignore[no-untyped-call]
        else:
            with suppress(OSError):
                self.socket.accept()[0].close()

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


def serve(factory: TlsFactory, where: Address) -> Address:
    """Listen, and keep the server's time, once the reactor runs. Returns the address in use."""
    reactor, server = factory.reactor, factory.server
    address = listen(reactor, *where, factory)

    timer: Any = None
    collector = Collector(time.perf_counter())

    def idle() -> bool:
        return not any(room.series.match for room in server.rooms())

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
        collector.advance(now, idle)
        server.end_tick(time.perf_counter())
        if server.handed_over or server.given_up:
            reactor.callLater(LAST_ANSWER_S, stop)

    def stop() -> None:
        with suppress(ReactorNotRunning):
            reactor.stop()

    def shut_down() -> Any:
        timer.cancel()
        server.shut_down(time.perf_counter())
        factory.flush()
        return task.deferLater(reactor, 0.2)  # Time for the goodbyes to leave.

    reactor.callWhenRunning(tick)
    reactor.addSystemEventTrigger("before", "shutdown", shut_down)
    return address
