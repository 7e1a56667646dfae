"""One player's link: TLS over a Twisted TCP transport.

The TLS is the standard library's. For messages of a few bytes Twisted's own costs five times as
much, and a busy server sends thousands a second.
"""

import logging
import ssl
import time
from contextlib import suppress
from typing import Any

from twisted.internet import protocol
from twisted.python.failure import Failure

from lobby.net.framed import FramedConnection
from lobby.net.sender import Sender
from lobby.net.wrong_port import is_browser, redirection
from lobby.people import host_of
from lobby.service.server import LobbyServer

log = logging.getLogger(__name__)

RECORD_BYTES = 16 * 1024
GATHERED_BYTES_MAX = 64 * 1024
CLOSE_S = 2.0


class TlsFactory(protocol.Factory[Any]):
    """Makes the links, and sends what they have gathered."""

    noisy = False

    def __init__(
        self, reactor: Any, server: LobbyServer, context: ssl.SSLContext, web_port: int
    ) -> None:
        self.reactor, self.server, self.context, self.web_port = reactor, server, context, web_port
        self.written_to: dict[TlsProtocol, None] = {}

    def buildProtocol(self, addr: Any) -> "TlsProtocol":
        return TlsProtocol(self)

    def flush(self) -> None:
        links, self.written_to = self.written_to, {}
        for link in links:
            link.flush()


class TlsProtocol(protocol.Protocol):
    """A Link."""

    transport: Any

    def __init__(self, factory: TlsFactory) -> None:
        self._factory = factory
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = factory.context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._gathered = bytearray()
        self._abort: Any = None
        self._secure = self._closing = self._finished = False
        self._heard = self._spoken_to = False  # At all, and through TLS.

    def connectionMade(self) -> None:
        with suppress(OSError):  # It has been reset already, and will soon be reported lost.
            self.transport.setTcpNoDelay(True)
        self._sender = Sender(self.transport)
        address = host_of(self.transport.getPeer())
        self._connection = FramedConnection(
            self._factory.server, self, address, time.perf_counter()
        )

    def dataReceived(self, data: bytes) -> None:
        if self._finished:
            return
        if not self._heard and is_browser(data):
            self._send(redirection(data, self._factory.web_port))
            self._hang_up()
            return
        self._heard = True
        self._incoming.write(data)
        try:
            self._read()
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLError:
            self._hang_up()
        if self._outgoing.pending or self._gathered:
            self.flush()
        self._factory.flush()

    def _read(self) -> None:
        if not self._secure:
            self._tls.do_handshake()
            self._secure = True
        while self._incoming.pending and not self._closing:
            if not (data := self._tls.read(RECORD_BYTES)):
                self._hang_up()
                return
            if not self._spoken_to and is_browser(data):
                self.write(redirection(data, self._factory.web_port))
                self._hang_up()
                return
            self._spoken_to = True
            self._connection.feed(data, time.perf_counter())

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        self._closing = self._finished = True
        if self._abort and self._abort.active():
            self._abort.cancel()
        self._connection.lost(time.perf_counter())
        del self._connection  # It refers back to us, and the buffers should not wait to be freed.

    def write(self, data: bytes) -> None:
        if not self._closing:
            self._gathered += data
            self._factory.written_to[self] = None
            if len(self._gathered) > GATHERED_BYTES_MAX:  # Only `_send` limits what is held.
                self.flush()

    def close(self) -> None:
        """The peer has a while to hang up first: a reset could cost it our last words."""
        if not self._closing:
            self._closing = True
            self._abort = self._factory.reactor.callLater(CLOSE_S, self.transport.abortConnection)
            self._factory.written_to[self] = None

    def _hang_up(self) -> None:
        """The peer has said goodbye, or something that is not TLS."""
        self.close()
        self.flush()
        self._finished = True
        self.transport.unregisterProducer()
        self.transport.loseConnection()

    def flush(self) -> None:
        if self._finished:
            return
        if self._secure:
            with suppress(ssl.SSLError):  # A goodbye not yet answered, or a stream that is broken.
                while self._gathered:
                    del self._gathered[: self._tls.write(self._gathered)]
                if self._closing:
                    self._finished = True
                    self._tls.unwrap()
        if sealed := self._outgoing.read():
            self._send(sealed)

    def _send(self, sealed: bytes) -> None:
        if not self._sender.send(sealed):
            log.info("%s dropped: it has stopped reading", self._connection.address)
            self._closing = self._finished = True
