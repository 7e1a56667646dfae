"""The two WebSockets: a browser's carries the protocol's messages, a window's a whole TLS link."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import h11
from twisted.python.failure import Failure
from twisted.web.websocket import WebSocketResource
from wsproto import ConnectionType
from wsproto.frame_protocol import FrameProtocol
from wsproto.handshake import H11Handshake
from wsproto.utilities import LocalProtocolError, RemoteProtocolError

from lobby.net.tls import TlsFactory, TlsLink
from lobby.people import Connection
from lobby.service.server import LobbyServer
from lobby.web.connections import HttpConnection, address_of
from lobby.web.origins import page_of, voucher_for
from shared.errors import BadData, Refused
from shared.wire.framing import REQUEST_BYTES_MAX, body_of, frame
from shared.wire.replies import Voucher

_FRAMES = FrameProtocol(client=False, extensions=[])


@lru_cache(maxsize=32)
def _for_browsers(message: bytes) -> bytes:
    """A server's frames have no mask, so one will do for all who are sent a message."""
    return bytes(_FRAMES.send_data(body_of(message)))


class _WebSocket:
    """Twisted's WebSocketProtocol, and the factory of just itself."""

    def __init__(self, request: Any) -> None:
        self._http: HttpConnection = request.channel.transport
        self._socket: Any = None
        self._open = False

    def upgrade(self, request: Any) -> None:
        """Raises Refused. Twisted would write a bad handshake into the log, or fail on it."""
        raw = request.requestHeaders.getAllRawHeaders()
        headers = [(name, value) for name, values in raw for value in values]
        try:
            H11Handshake(ConnectionType.SERVER).initiate_upgrade_connection(headers, request.path)
        except (RemoteProtocolError, h11.ProtocolError, UnicodeError):
            raise Refused("this address takes only a WebSocket", "handshake") from None
        WebSocketResource(self).render_GET(request)

    def buildProtocol(self, request: Any) -> Any:
        return self

    def negotiationStarted(self, transport: Any) -> None:
        self._socket = transport

    def negotiationFinished(self) -> None:
        self._open = True
        self._http.upgraded()

    def pongReceived(self, payload: bytes) -> None:
        pass

    def connectionLost(self, reason: Failure) -> None:
        self._open = False

    def close_soon(self) -> None:
        self._http.close_soon()

    def hang_up(self) -> None:
        if self._open:
            self._open = False
            self.close_soon()
            with suppress(LocalProtocolError):
                self._socket.loseConnection()


class BrowserSocket(_WebSocket, Connection):
    def __init__(self, server: LobbyServer, request: Any) -> None:
        _WebSocket.__init__(self, request)
        Connection.__init__(self, address_of(request), time.perf_counter())
        self.page = page_of(request)
        self._server, self._voucher = server, voucher_for(request, server)

    def negotiationFinished(self) -> None:
        super().negotiationFinished()
        if self._voucher:
            self.send(frame(Voucher(self._voucher)))
        self._server.connect(self, time.perf_counter())

    def bytesMessageReceived(self, data: bytes | bytearray) -> None:
        self._http.message_received()
        if len(data) > REQUEST_BYTES_MAX:
            self._reject(f"a message of {len(data):,} bytes is over the limit")
        else:
            self._server.receive(self, bytes(data), time.perf_counter())

    def textMessageReceived(self, message: str) -> None:
        self._reject("messages are binary")

    def connectionLost(self, reason: Failure) -> None:
        super().connectionLost(reason)
        self._server.disconnect(self, time.perf_counter())

    def send(self, message: bytes) -> None:
        self.send_all([message])

    def send_all(self, messages: Sequence[bytes]) -> None:
        if self._open:
            self._http.write(b"".join(map(_for_browsers, messages)))

    def close(self) -> None:
        self.hang_up()

    def _reject(self, why: str) -> None:
        self._server.reject(self, BadData(why), time.perf_counter())


class TlsSocket(_WebSocket):
    """A Carrier. No proxy can read the link, and it shows the certificate that players know."""

    def __init__(self, links: TlsFactory, request: Any) -> None:
        super().__init__(request)
        self._links, self._address, self._page = links, address_of(request), page_of(request)

    def negotiationFinished(self) -> None:
        super().negotiationFinished()
        self._link = TlsLink(self._links, self, self._address)
        self._link.connection.page = self._page

    def bytesMessageReceived(self, data: bytes | bytearray) -> None:
        self._http.message_received()
        self._link.received(bytes(data))

    def textMessageReceived(self, message: str) -> None:
        self.hang_up()

    def connectionLost(self, reason: Failure) -> None:
        super().connectionLost(reason)
        self._link.lost()

    def carry(self, data: bytes) -> bool:
        return not self._open or self._http.send(bytes(_FRAMES.send_data(data)))
