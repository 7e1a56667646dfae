"""One player's link: TLS under the server's own certificate, over TCP or through a WebSocket."""

import logging
import ssl
import time
from collections import deque
from contextlib import suppress
from typing import Any, Protocol

from twisted.internet import protocol
from twisted.python.failure import Failure

from lobby.net.framed import FramedConnection
from lobby.net.sender import Sender
from lobby.net.wrong_port import is_browser, redirection
from lobby.people import host_of
from lobby.service.server import LobbyServer
from shared.wire.tls import RECORD_BYTES, Tls

log = logging.getLogger(__name__)

CLOSE_S = 2.0


class Carrier(Protocol):
    """What takes a link's encrypted bytes to the peer."""

    def carry(self, data: bytes) -> bool:
        """False if the peer has stopped reading, and has been dropped."""

    def close_soon(self) -> None:
        """The peer has a while to hang up first: a reset could cost it our last words."""

    def hang_up(self) -> None: ...


class TlsFactory(protocol.Factory[Any]):
    """Makes the game port's links, and sends what any link has gathered."""

    noisy = False

    def __init__(self, reactor: Any, server: LobbyServer, context: ssl.SSLContext) -> None:
        self.reactor, self.server, self.context = reactor, server, context
        self.web_port = 0  # Where a browser that has come to the wrong port is sent.
        self.written_to: deque[TlsLink] = deque()

    def buildProtocol(self, addr: Any) -> "_TcpCarrier":
        return _TcpCarrier(self)

    def flush(self) -> None:
        links = self.written_to
        while links:
            links.popleft().flush()


class TlsLink:
    """A Link."""

    __slots__ = (
        "_address", "_carrier", "_carry", "_closing", "_factory", "_finished", "_gathered",
        "_heard", "_spoken_to", "_tls", "connection",
    )  # fmt: skip

    def __init__(self, factory: TlsFactory, carrier: Carrier, address: str) -> None:
        self._factory, self._carrier, self._address = factory, carrier, address
        self._carry, self._tls = carrier.carry, Tls(factory.context)
        self._gathered = b""
        self._closing = self._finished = False
        self._heard = self._spoken_to = False  # At all, and through TLS.
        self.connection = FramedConnection(factory.server, self, address, time.perf_counter())

    def received(self, data: bytes) -> None:
        if self._finished:
            return
        if not self._heard and is_browser(data):
            self._carry(redirection(data, self._factory.web_port))
            self._hang_up()
            return
        self._heard = True
        try:
            if (said := self._tls.receive(data)) and self._spoken_to:
                self.connection.feed(said, time.perf_counter())
            else:
                self._factory.written_to.append(self)  # TLS itself may have something to say.
                if said:
                    self._hear_first(said)
            if self._tls.ended:
                self._hang_up()
        except ssl.SSLError:
            self._hang_up()
        if self._factory.written_to:
            self._factory.flush()

    def _hear_first(self, said: bytes) -> None:
        if is_browser(said):
            self.write(redirection(said, self._factory.web_port))
            self._hang_up()
        else:
            self._spoken_to = True
            self.connection.feed(said, time.perf_counter())

    def lost(self) -> None:
        self._closing = self._finished = True
        self.connection.lost(time.perf_counter())
        # They refer back to us, and the buffers should not wait to be freed.
        del self.connection, self._carrier, self._carry

    def write(self, data: bytes) -> None:
        if self._closing:
            return
        if not self._gathered:  # Otherwise it is listed, or will be when its handshake ends.
            self._factory.written_to.append(self)
        self._gathered += data
        if len(self._gathered) > RECORD_BYTES:  # Only the carrier limits what is held.
            self.flush()

    def close(self) -> None:
        if not self._closing:
            self._closing = True
            self._carrier.close_soon()
            self._factory.written_to.append(self)

    def _hang_up(self) -> None:
        """The peer has said goodbye, or something that is not TLS."""
        self.close()
        self.flush()
        self._finished = True
        self._carrier.hang_up()

    def flush(self) -> None:
        if self._finished:
            return
        tls = self._tls
        if tls.ready:
            tls.send(self._gathered)
            self._gathered = b""
            if self._closing:
                self._finished = True
                tls.close()
        if (sealed := tls.outgoing()) and not self._carry(sealed):
            log.info("%s dropped: it has stopped reading", self._address)
            self._closing = self._finished = True


class _TcpCarrier(protocol.Protocol):
    transport: Any

    def __init__(self, factory: TlsFactory) -> None:
        self._factory = factory
        self._abort: Any = None

    def connectionMade(self) -> None:
        with suppress(OSError):  # It has been reset already, and will soon be reported lost.
            self.transport.setTcpNoDelay(True)
        self.carry = Sender(self.transport).send  # Not methods, which would each cost a call.
        self._link = TlsLink(self._factory, self, host_of(self.transport.getPeer()))
        self.dataReceived = self._link.received  # type: ignore[method-assign]

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        if self._abort and self._abort.active():
            self._abort.cancel()
        self._link.lost()

    def close_soon(self) -> None:
        self._abort = self._factory.reactor.callLater(CLOSE_S, self.transport.abortConnection)

    def hang_up(self) -> None:
        self.transport.unregisterProducer()
        self.transport.loseConnection()
