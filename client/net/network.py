"""Real links, on Twisted's reactor in a thread of its own.

The window must have the main thread, so every client is arranged this way.
"""

import atexit
import ssl
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import truststore
from twisted.internet import error, protocol
from twisted.internet.endpoints import HostnameEndpoint, TCP4ClientEndpoint, connectProtocol
from twisted.logger import globalLogBeginner
from twisted.python.failure import Failure
from wsproto.utilities import ProtocolError

from client.net.channel import HANDSHAKE_S, Closed, LinkEvent, Opened, Received, silent_advice
from client.net.websocket import WebSocket
from shared.errors import Refused
from shared.wire.framing import Link
from shared.wire.links import ServerAddress, Site
from shared.wire.tls import Tls, any_certificate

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


def _layers_around(server: ServerAddress) -> list[Tls | WebSocket]:
    """What carries the server's own TLS, from the outside in."""
    if not isinstance(server, Site):
        return []
    if not server.secure:
        return [WebSocket(server)]
    # The system's authorities: OpenSSL knows nothing of those of macOS.
    return [Tls(truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), server.host), WebSocket(server)]


class SocketLink(protocol.Protocol):
    """Apart from `write` and `close`, all happens on the reactor's thread."""

    transport: Any

    def __init__(self, server: ServerAddress, report: Callable[[LinkEvent], None]) -> None:
        self.closing = False
        self._server, self._report = server, report
        self._trouble = ""
        _reactor().callFromThread(self._connect)

    def _connect(self) -> None:
        host, port = self._server.host, self._server.port
        # HostnameEndpoint loses the zone of a link-local address. The other takes IPv6 as it is.
        kind = TCP4ClientEndpoint if "%" in host else HostnameEndpoint
        endpoint: Any = kind(_reactor(), host, port, timeout=HANDSHAKE_S)
        self._tls = Tls(any_certificate())  # The channel checks it before it says anything.
        self._layers = [*_layers_around(self._server), self._tls]
        connectProtocol(endpoint, self).addErrback(self._failed)

    def _failed(self, failure: Failure) -> None:
        server = self._server
        if isinstance(failure.value, error.ConnectionRefusedError):
            advice = (
                f"connection refused at {server}: check the address and port, "
                "and that the host has started the server"
            )
        elif isinstance(failure.value, error.DNSLookupError | ValueError):
            advice = f"no computer is named {server.host}: check the spelling, or use its number"
        else:
            advice = silent_advice(server)
        self._report(Closed(advice))

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        _open_links.add(self)
        # A web server, for one, accepts and then waits. The channel would blame a firewall.
        _reactor().callLater(0 if self.closing else HANDSHAKE_S - 2, self._give_up)
        self.dataReceived(b"")

    def _give_up(self) -> None:
        if self in _open_links and (self.closing or not self._tls.ready):
            self.transport.abortConnection()

    def dataReceived(self, data: bytes) -> None:
        at, was_open = time.perf_counter(), self._tls.ready
        try:
            for layer in self._layers:
                data = layer.receive(data)
                if not layer.ready:
                    break
        except (ssl.SSLError, ProtocolError, Refused) as failure:
            self._trouble = self._explained(failure)
            self.transport.abortConnection()
            return
        self._transmit(b"")
        if self._tls.ready and not was_open:
            self._report(Opened(self._tls.fingerprint))
        if data:
            self._report(Received(data, at))
        if any(layer.ended for layer in self._layers):
            self.transport.loseConnection()

    def _explained(self, failure: Exception) -> str:
        if isinstance(failure, ssl.SSLCertVerificationError):
            why = failure.verify_message.rstrip(".")
            return f"this computer does not trust the certificate of {self._server} ({why})"
        return str(failure) if isinstance(failure, Refused) else ""

    def _transmit(self, data: bytes, last: bool = False) -> None:
        begun = 1 + sum(layer.ready for layer in self._layers)  # Each waits for the one around it.
        for layer in reversed(self._layers[:begun]):
            layer.send(data)
            if last and layer.ready:
                layer.close()
            data = layer.outgoing()
        self.transport.write(data)

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        _open_links.discard(self)
        self._report(Closed(self._trouble or self._why_lost()))

    def _why_lost(self) -> str:
        server = self._server
        if self._tls.ready:
            return (
                f"the connection to {server} was lost: check the network, and that the host is up"
            )
        if isinstance(server, Site):
            return f"{server} answers, but not as a Zedcade server's page: check the address"
        return (
            f"{server} answers, but not as a Zedcade server: check the port, "
            f"or write http://{server} if that is its page"
        )

    def write(self, data: bytes) -> None:
        _reactor().callFromThread(self._if_open, lambda: self._transmit(data))

    def close(self) -> None:
        self.closing = True
        _reactor().callFromThread(self._if_open, self._close)

    def _close(self) -> None:
        self._transmit(b"", last=True)
        self.transport.loseConnection()
        _reactor().callLater(CLOSE_S, self._if_open, self.transport.abortConnection)

    def _if_open(self, action: Callable[[], None]) -> None:
        if self in _open_links:
            action()


def dial(server: ServerAddress, report: Callable[[LinkEvent], None]) -> Link:
    """A `Dial` whose times are those of `time.perf_counter`: `monotonic` is coarse on Windows."""
    return SocketLink(server, report)
