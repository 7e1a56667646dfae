"""The hub's sockets and clock: TLS over TCP, on Twisted's reactor."""

import errno
import logging
import socket
import sys
import time
from typing import Any

from twisted.internet import protocol, ssl, task, tcp
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IPushProducer
from twisted.protocols.tls import TLSMemoryBIOFactory
from twisted.python.failure import Failure
from zope.interface import implementer

from lobby.hub import Hub
from shared.errors import Refused, ZedcadeError, cause
from shared.simulation import TICKS_PER_SECOND
from shared.wire.address import Address

log = logging.getLogger(__name__)

UNSENT_BYTES_MAX = 2 * 1024 * 1024
CLOSE_S = 2.0
BACKLOG = 512
FILES_SPARE = 300  # For browsers, the database and replays.


@implementer(IPushProducer)
class _Connection(protocol.Protocol):
    """A Link. As its transport's producer it learns when the peer stops reading."""

    transport: Any

    def __init__(self, hub: Hub, reactor: Any) -> None:
        self._hub, self._reactor = hub, reactor
        self._unsent: int | None = None  # Bytes written since the transport filled up.
        self._abort: Any = None
        self._closing = False

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.registerProducer(self, True)
        address = self.transport.getPeer().host.removeprefix("::ffff:")
        self._peer = self._hub.connect(self, address, time.perf_counter())

    def dataReceived(self, data: bytes) -> None:
        self._hub.receive(self._peer, data, time.perf_counter())

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        self._closing = True
        if self._abort and self._abort.active():
            self._abort.cancel()
        self._hub.disconnect(self._peer, time.perf_counter())

    def write(self, data: bytes) -> None:
        if self._closing:
            return
        if self._unsent is not None:
            self._unsent += len(data)
            if self._unsent > UNSENT_BYTES_MAX:
                log.info("%s dropped: it has stopped reading", self._peer.address)
                self._closing = True
                self.transport.abortConnection()
                return
        self.transport.write(data)

    def close(self) -> None:
        if not self._closing:
            self._closing = True
            # A registered producer, or a peer that does not read, would hold the close up for good.
            self._abort = self._reactor.callLater(CLOSE_S, self.transport.abortConnection)
            self.transport.unregisterProducer()
            self.transport.loseConnection()

    def pauseProducing(self) -> None:
        self._unsent = self._unsent or 0

    def resumeProducing(self) -> None:
        self._unsent = None

    def stopProducing(self) -> None:
        pass


def connections_possible(wanted: int) -> int:
    """Raise the limit on open files as far as that takes, and say how many fit."""
    if sys.platform == "win32":
        return min(wanted, 512 - FILES_SPARE // 2)  # All that select() can watch.
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = wanted + FILES_SPARE
    if sys.platform != "linux":
        needed = min(needed, 1024)  # Likewise.
    if hard != resource.RLIM_INFINITY:
        needed = min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < needed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
    return max(needed - FILES_SPARE, min(wanted, needed // 2))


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


def serve(reactor: Any, hub: Hub, certificate: ssl.PrivateCertificate, where: Address) -> Address:
    """Listen, and keep the hub's time, once the reactor runs. Returns the address in use."""
    plain: Any = protocol.Factory.forProtocol(lambda: _Connection(hub, reactor))
    plain.noisy = False
    address = listen(reactor, *where, TLSMemoryBIOFactory(certificate.options(), False, plain))

    def advance() -> None:
        try:
            hub.advance(time.perf_counter())
        except Exception:  # Uncaught, it would stop the loop, and so every match, for good.
            log.exception("a tick failed")

    def shut_down() -> Any:
        loop.stop()
        hub.shut_down(time.perf_counter())
        return task.deferLater(reactor, 0.2)  # Time for the goodbyes to leave.

    loop = task.LoopingCall(advance)
    reactor.callWhenRunning(loop.start, 1 / TICKS_PER_SECOND)
    reactor.addSystemEventTrigger("before", "shutdown", shut_down)
    return address
