"""Real links: TLS over TCP, or a WebSocket, on Twisted's reactor in a thread of its own.

The window must have the main thread, so every client is arranged this way.
"""

import atexit
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from twisted.internet import error, protocol, ssl
from twisted.internet.endpoints import (
    HostnameEndpoint,
    TCP4ClientEndpoint,
    connectProtocol,
    wrapClientTLS,
)
from twisted.internet.interfaces import IHandshakeListener
from twisted.logger import globalLogBeginner
from twisted.python.failure import Failure
from zope.interface import implementer

from client.net.channel import HANDSHAKE_S, Closed, LinkEvent, Opened, Received, silent_advice
from shared.wire.address import Address
from shared.wire.framing import Link
from shared.wire.pinning import fingerprint

CLOSE_S = 1.0

_open_links: set["SocketLink"] = set()


@cache
def _reactor() -> Any:
    from twisted.internet import reactor

    running: Any = reactor
    # Failures reach the user through Closed, not as Twisted's tracebacks.
    globalLogBeginner.beginLoggingTo([], redirectStandardIO=False)
    threading.Thread(target=running.run, args=(False,), name="network", daemon=True).start()
    atexit.register(_finish, running)
    return running


def _finish(reactor: Any) -> None:
    """Let a last Bye leave before the process ends."""
    deadline = time.perf_counter() + CLOSE_S
    while any(link.closing for link in _open_links.copy()) and time.perf_counter() < deadline:
        time.sleep(0.005)
    reactor.callFromThread(reactor.stop)


@implementer(IHandshakeListener)
class _Wire(protocol.Protocol):
    transport: Any

    def __init__(self, link: "SocketLink") -> None:
        self._link = link

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        _open_links.add(self._link)
        # A web server, for one, accepts and then waits. The channel would blame a firewall.
        _reactor().callLater(0 if self._link.closing else HANDSHAKE_S - 2, self._give_up)
        self._link.connected()

    def _give_up(self) -> None:
        if self._link in _open_links and (self._link.closing or not self._link.opened):
            self.transport.abortConnection()

    def handshakeCompleted(self) -> None:
        self._link.secured()

    def dataReceived(self, data: bytes) -> None:
        self._link.received(data, time.perf_counter())

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        _open_links.discard(self._link)
        link = self._link
        lost = (
            f"the connection to {link.address} was lost: check the network, and that the host is up"
        )
        link.report(Closed(lost if link.opened else link.not_opened()))


class SocketLink:
    """To the game port. Apart from `write` and `close`, all happens on the reactor's thread."""

    def __init__(self, address: Address, report: Callable[[LinkEvent], None]) -> None:
        self.address, self.report = address, report
        self.opened = self.closing = False
        self._wire = _Wire(self)
        _reactor().callFromThread(self._connect)

    @property
    def transport(self) -> Any:
        return self._wire.transport

    def tls_options(self) -> Any:
        """Any certificate passes here. The channel checks it before it says anything."""
        return ssl.CertificateOptions()

    def connected(self) -> None:
        pass

    def secured(self) -> None:
        self.opened = True
        certificate = ssl.Certificate(self.transport.getPeerCertificate())
        self.report(Opened(fingerprint(certificate.dump())))

    def received(self, data: bytes, at: float) -> None:
        self.report(Received(data, at))

    def transmit(self, data: bytes) -> None:
        self.transport.write(data)

    def not_opened(self) -> str:
        return f"{self.address} answers, but not as a Zedcade server: check the port"

    def _connect(self) -> None:
        # HostnameEndpoint loses the zone of a link-local address. The other takes IPv6 as it is.
        kind = TCP4ClientEndpoint if "%" in self.address.host else HostnameEndpoint
        endpoint: Any = kind(_reactor(), *self.address, timeout=HANDSHAKE_S)
        if options := self.tls_options():
            endpoint = wrapClientTLS(options, endpoint)
        connectProtocol(endpoint, self._wire).addErrback(self._failed)

    def _failed(self, failure: Failure) -> None:
        address = self.address
        if isinstance(failure.value, error.ConnectionRefusedError):
            advice = (
                f"connection refused at {address}: check the address and port, "
                "and that the host has started the server"
            )
        elif isinstance(failure.value, error.DNSLookupError | ValueError):
            advice = f"no computer is named {address.host}: check the spelling, or use its number"
        else:
            advice = silent_advice(address)
        self.report(Closed(advice))

    def write(self, data: bytes) -> None:
        _reactor().callFromThread(self._if_open, lambda: self.transmit(data))

    def close(self) -> None:
        self.closing = True
        _reactor().callFromThread(self._if_open, self._close)

    def _close(self) -> None:
        transport = self._wire.transport
        transport.loseConnection()
        _reactor().callLater(CLOSE_S, self._if_open, transport.abortConnection)

    def _if_open(self, action: Callable[[], None]) -> None:
        if self in _open_links:
            action()


def dial(address: Address, report: Callable[[LinkEvent], None]) -> Link:
    """A `Dial` whose times are those of `time.perf_counter`: `monotonic` is coarse on Windows."""
    return SocketLink(address, report)
