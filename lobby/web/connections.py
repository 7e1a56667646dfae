"""HTTP connections, bounded in number, rate, size and time."""

# Twisted's base classes have no annotations.
# mypy: allow-untyped-calls

import socket
import ssl
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from twisted.internet.interfaces import IPushProducer
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.python.failure import Failure
from twisted.web import resource, server
from wsproto.utilities import ProtocolError
from zope.interface import implementer

from lobby.limits import RATE_WINDOW_S, Limits, Rate
from lobby.net.sender import Sender
from lobby.net.tls import CLOSE_S
from lobby.people import host_of
from lobby.web.https import Https
from lobby.web.proxies import Proxies
from shared.errors import Refused
from shared.wire.framing import REQUEST_BYTES_MAX as MESSAGE_BYTES_MAX
from shared.wire.tls import Tls

CONNECTIONS_MAX = 256
PER_ADDRESS_MAX = 64  # Through a tunnel, one browser may ask for half as many files at once.
FAIR_SHARE = 8  # Of a full port. A browser opens six.
REQUESTS_MAX = 300  # From one address in RATE_WINDOW_S.
REQUEST_BYTES_MAX = 16 * 1024
SLICE_BYTES = 16 * 1024
REQUEST_S = 10.0  # To ask, and to read the answer.
STALLED_S = 30.0  # For a viewer that reads nothing.
# Small buffers, so that a slow viewer soon shows as one, and has few old pictures to get through.
KERNEL_BYTES, TWISTED_BYTES = 32 * 1024, 4 * 1024

_TLS_HANDSHAKE = b"\x16"


class HttpConnection(ProtocolWrapper):
    transport: Any

    def __init__(self, factory: "Connections", wrapped: Any) -> None:
        super().__init__(factory, wrapped)
        self._connections, self._reactor = factory, factory.reactor
        self._received, self._received_max = 0, REQUEST_BYTES_MAX
        self._sender: Sender | None = None  # Once it carries a WebSocket.
        self._deadline: Any = None
        self._heard = False
        self.tls: Tls | None = None

    def makeConnection(self, transport: Any) -> None:
        self.host = host_of(transport.getPeer())  # The visitor's, once a proxy has named one.
        super().makeConnection(transport)
        self.abort_in(REQUEST_S)

    def abort_in(self, seconds: float | None) -> None:
        if self._deadline and self._deadline.active():
            self._deadline.cancel()
        if seconds is not None:
            self._deadline = self._reactor.callLater(seconds, self.transport.abortConnection)

    def identify(self, request: Any) -> None:
        """Raises Refused if a proxy's visitor is over the limits."""
        self._connections.identify(self, request)

    def upgraded(self) -> None:
        """From now on the server's own limits count it and time it."""
        self._connections.release(self)
        self.abort_in(None)
        self._received, self._received_max = 0, MESSAGE_BYTES_MAX + 2 * SLICE_BYTES
        self.transport.unregisterProducer()
        self._sender = Sender(self.transport, drained=False)
        with suppress(OSError):  # It has been reset already, and will soon be reported lost.
            self.transport.setTcpNoDelay(True)

    def message_received(self) -> None:
        self._received = 0

    def close_soon(self) -> None:
        self.abort_in(CLOSE_S)

    def dataReceived(self, data: bytes) -> None:
        https = self._connections.https
        if https and not self._heard and data.startswith(_TLS_HANDSHAKE):
            self.tls = Tls(https.context())
        self._heard = True
        for at in range(0, len(data), SLICE_BYTES):
            piece = data[at : at + SLICE_BYTES]
            self._received += len(piece)
            # Twisted would store a body, or a message, of any size.
            if self._received > self._received_max:
                self.transport.abortConnection()
                return
            try:
                if piece := self._decrypted(piece):
                    super().dataReceived(piece)
            except (ProtocolError, ssl.SSLError):  # Such as more of a WebSocket after its end.
                self.transport.abortConnection()
                return

    def _decrypted(self, piece: bytes) -> bytes:
        if self.tls:
            piece = self.tls.receive(piece)
            self.send(b"")  # The handshake's answers.
        return piece

    def write(self, data: bytes) -> None:
        self.send(data)

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.send(b"".join(data))

    def send(self, data: bytes) -> bool:
        """False if the peer has stopped reading, and has been dropped."""
        if self.tls:
            self.tls.send(data)
            if not (data := self.tls.outgoing()):
                return True
        if self._sender:
            return bool(self.disconnecting) or self._sender.send(data)
        self.transport.write(data)
        return True

    def loseConnection(self) -> None:
        if self.tls and self.tls.ready and not self.disconnecting:
            self.tls.close()
            self.send(b"")
        if self._sender and not self.disconnecting:  # Twisted would wait for more from it.
            self.transport.unregisterProducer()
        super().loseConnection()

    def connectionLost(self, reason: Failure | None = None) -> None:
        self.abort_in(None)
        super().connectionLost(reason)


class _Request(server.Request):
    channel: Any

    def process(self) -> None:
        # One request to a connection: a queue of them would be one more thing to bound.
        self.channel.persistent = False
        self.setHeader("Connection", "close")
        super().process()


class _Site(server.Site):
    def log(self, request: Any) -> None:
        """No access log: it would hold whatever strangers care to put in a URL."""


class Connections(WrappingFactory[Any]):
    protocol: Any = HttpConnection
    noisy = False

    def __init__(
        self,
        reactor: Any,
        root: resource.Resource,
        limits: Limits,
        proxies: Proxies,
        https: Https | None,
    ) -> None:
        site = _Site(root, _Request, reactor=reactor)
        site.noisy = False
        super().__init__(site)
        self.reactor, self.https = reactor, https
        self._limits, self._proxies = limits, proxies
        self._open: Counter[str | None] = Counter()
        self._counted: dict[HttpConnection, str | None] = {}  # With their sources.
        self._rate = Rate(REQUESTS_MAX)
        self._swept_at = reactor.seconds()

    def buildProtocol(self, addr: Any) -> Any:
        host, now = host_of(addr), self.reactor.seconds()
        if now - self._swept_at > RATE_WINDOW_S:
            self._swept_at = now
            self._rate.forget_old(now)
        if not (host in self._proxies or self._allow(host)):
            return None
        if len(self._counted) >= CONNECTIONS_MAX and not self._make_room(host):
            return None
        return super().buildProtocol(addr)

    def _make_room(self, host: str) -> bool:
        """At the cost of whoever has most, so that a few addresses cannot shut the rest out."""
        greediest = max(filter(None, self._open), key=self._open.__getitem__, default=None)
        source = None if host in self._proxies else self._limits.source(host)
        asker_has = self._open[source] if source else 0
        if not greediest or not asker_has < FAIR_SHARE < self._open[greediest]:
            return False
        oldest = next(one for one, whose in self._counted.items() if whose == greediest)
        self.release(oldest)
        oldest.transport.abortConnection()
        return True

    def identify(self, connection: HttpConnection, request: Any) -> None:
        peer = connection.host
        connection.host = self._proxies.visitor(peer, request)
        if peer in self._proxies:
            if not self._allow(connection.host):
                raise Refused("too many requests from your address: wait a moment", "rate")
            self._count(connection, self._limits.source(connection.host))

    def _allow(self, host: str) -> bool:
        if not (source := self._limits.source(host)):
            return True
        now = self.reactor.seconds()
        return self._open[source] < PER_ADDRESS_MAX and self._rate.allow(source, now)

    def _count(self, connection: HttpConnection, source: str | None) -> None:
        self.release(connection)
        self._counted[connection] = source
        self._open[source] += 1

    def registerProtocol(self, p: Any) -> None:
        super().registerProtocol(p)
        self._count(p, None if p.host in self._proxies else self._limits.source(p.host))

    def unregisterProtocol(self, p: Any) -> None:
        super().unregisterProtocol(p)
        self.release(p)

    def release(self, connection: HttpConnection) -> None:
        if connection in self._counted:
            self._open -= Counter([self._counted.pop(connection)])


def address_of(request: Any) -> str:
    return str(request.channel.transport.host)


@implementer(IPushProducer)
class Stream:
    """An answer that does not end: a Viewer. As a producer it hears of a full buffer."""

    def __init__(self, request: Any) -> None:
        self.ready = True
        self._request = request
        self._connection: HttpConnection = request.channel.transport
        transport = self._connection.transport
        transport.bufferSize = TWISTED_BYTES
        transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BYTES)
        self._connection.abort_in(None)
        request.registerProducer(self, True)

    def send(self, data: bytes) -> None:
        self._request.write(data)

    def close(self) -> None:
        self._connection.abort_in(REQUEST_S)
        self._request.unregisterProducer()
        self._request.finish()

    def pauseProducing(self) -> None:
        if self.ready:
            self.ready = False
            self._connection.abort_in(STALLED_S)

    def resumeProducing(self) -> None:
        self.ready = True
        self._connection.abort_in(None)

    def stopProducing(self) -> None:
        self.ready = False
