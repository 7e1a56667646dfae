"""HTTP connections, bounded in number, rate, size and time."""

# Twisted's base classes have no annotations.
# mypy: allow-untyped-calls

import socket
from collections import Counter
from contextlib import suppress
from typing import Any

from twisted.internet.interfaces import IPushProducer
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.python.failure import Failure
from twisted.web import resource, server
from wsproto.utilities import ProtocolError
from zope.interface import implementer

from lobby.limits import RATE_WINDOW_S, Rate
from lobby.net.sender import Sender
from lobby.net.tls import CLOSE_S
from lobby.people import host_of, is_loopback
from shared.wire.framing import REQUEST_BYTES_MAX as MESSAGE_BYTES_MAX

CONNECTIONS_MAX = 256
PER_ADDRESS_MAX = 32  # Loopback is exempt from this and the next.
REQUESTS_MAX = 300  # From one address in RATE_WINDOW_S.
REQUEST_BYTES_MAX = 16 * 1024
SLICE_BYTES = 16 * 1024
REQUEST_S = 10.0  # To ask, and to read the answer.
STALLED_S = 30.0  # For a viewer that reads nothing.
# Small buffers, so that a slow viewer soon shows as one, and has few old pictures to get through.
KERNEL_BYTES, TWISTED_BYTES = 32 * 1024, 4 * 1024


class HttpConnection(ProtocolWrapper):
    transport: Any

    def __init__(self, factory: "Connections", wrapped: Any) -> None:
        super().__init__(factory, wrapped)
        self._connections, self._reactor = factory, factory.reactor
        self._received, self._received_max = 0, REQUEST_BYTES_MAX
        self._sender: Sender | None = None  # Once it carries a WebSocket.
        self._deadline: Any = None

    def makeConnection(self, transport: Any) -> None:
        self.host = host_of(transport.getPeer())
        super().makeConnection(transport)
        self.abort_in(REQUEST_S)

    def abort_in(self, seconds: float | None) -> None:
        if self._deadline and self._deadline.active():
            self._deadline.cancel()
        if seconds is not None:
            self._deadline = self._reactor.callLater(seconds, self.transport.abortConnection)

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
        for at in range(0, len(data), SLICE_BYTES):
            piece = data[at : at + SLICE_BYTES]
            self._received += len(piece)
            # Twisted would store a body, or a message, of any size.
            if self._received > self._received_max:
                self.transport.abortConnection()
                return
            try:
                super().dataReceived(piece)
            except ProtocolError:  # Such as more of a WebSocket after its end.
                self.transport.abortConnection()
                return

    def write(self, data: bytes) -> None:
        self.send(data)

    def send(self, data: bytes) -> bool:
        """False if the peer has stopped reading, and has been dropped."""
        if self._sender:
            return bool(self.disconnecting) or self._sender.send(data)
        self.transport.write(data)
        return True

    def loseConnection(self) -> None:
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

    def __init__(self, reactor: Any, root: resource.Resource) -> None:
        site = _Site(root, _Request, reactor=reactor)
        site.noisy = False
        super().__init__(site)
        self.reactor = reactor
        self._open: Counter[str] = Counter()
        self._counted: set[HttpConnection] = set()
        self._rate = Rate(REQUESTS_MAX)
        self._swept_at = reactor.seconds()

    def buildProtocol(self, addr: Any) -> Any:
        host, now = host_of(addr), self.reactor.seconds()
        if now - self._swept_at > RATE_WINDOW_S:
            self._swept_at = now
            self._rate.forget_old(now)
        if len(self._counted) >= CONNECTIONS_MAX:
            return None
        if not is_loopback(host) and (
            self._open[host] >= PER_ADDRESS_MAX or not self._rate.allow(host, now)
        ):
            return None
        return super().buildProtocol(addr)

    def registerProtocol(self, p: Any) -> None:
        super().registerProtocol(p)
        self._counted.add(p)
        self._open[p.host] += 1

    def unregisterProtocol(self, p: Any) -> None:
        super().unregisterProtocol(p)
        self.release(p)

    def release(self, connection: HttpConnection) -> None:
        if connection in self._counted:
            self._counted.remove(connection)
            self._open -= Counter([connection.host])


def address_of(request: Any) -> str:
    return host_of(request.getClientAddress())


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
