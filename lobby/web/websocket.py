"""A browser's way into the server: each WebSocket message is one of the protocol's."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import h11
from msgspec import Struct
from twisted.python.failure import Failure
from twisted.web.websocket import WebSocketResource
from wsproto import ConnectionType
from wsproto.frame_protocol import FrameProtocol
from wsproto.handshake import H11Handshake
from wsproto.utilities import LocalProtocolError, RemoteProtocolError

from lobby.people import Connection, Outgoing
from lobby.service.server import LobbyServer
from lobby.web.connections import HttpConnection, address_of
from lobby.web.origins import page_of
from shared.codec import pack
from shared.errors import BadData, Refused
from shared.wire.framing import REQUEST_BYTES_MAX

_FRAMES = FrameProtocol(client=False, extensions=[])


def _framed(message: Struct) -> bytes:
    """A server's frames have no mask, so one will do for all who are sent a message."""
    return bytes(_FRAMES.send_data(pack(message)))


class WebSockets:
    def __init__(self, server: LobbyServer) -> None:
        self._server = server
        self._resource = WebSocketResource(self)

    def upgrade(self, request: Any) -> None:
        """Raises Refused. Twisted would write a bad handshake into the log, or fail on it."""
        raw = request.requestHeaders.getAllRawHeaders()
        headers = [(name, value) for name, values in raw for value in values]
        try:
            H11Handshake(ConnectionType.SERVER).initiate_upgrade_connection(headers, request.path)
        except (RemoteProtocolError, h11.ProtocolError, UnicodeError):
            raise Refused("this address takes only a WebSocket", "handshake") from None
        self._resource.render_GET(request)

    def buildProtocol(self, request: Any) -> "WebSocketConnection":
        return WebSocketConnection(self._server, request)


class WebSocketConnection(Connection):
    """Also a WebSocketProtocol of Twisted's."""

    def __init__(self, server: LobbyServer, request: Any) -> None:
        super().__init__(address_of(request), time.perf_counter())
        self.page = page_of(request)
        self._server = server
        self._http: HttpConnection = request.channel.transport
        self._socket: Any = None
        self._open = False

    def negotiationStarted(self, transport: Any) -> None:
        self._socket = transport

    def negotiationFinished(self) -> None:
        self._open = True
        self._http.upgraded()
        self._server.connect(self, time.perf_counter())

    def bytesMessageReceived(self, data: bytes | bytearray) -> None:
        self._http.message_received()
        if len(data) > REQUEST_BYTES_MAX:
            self._reject(f"a message of {len(data):,} bytes is over the limit")
        else:
            self._server.receive(self, bytes(data), time.perf_counter())

    def textMessageReceived(self, message: str) -> None:
        self._reject("messages are binary")

    def pongReceived(self, payload: bytes) -> None:
        pass

    def connectionLost(self, reason: Failure) -> None:
        self._open = False
        self._server.disconnect(self, time.perf_counter())

    def send(self, message: Outgoing) -> None:
        self.send_all([message])

    def send_all(self, messages: Sequence[Outgoing]) -> None:
        if self._open:
            self._http.write(b"".join([message.encoded(_framed) for message in messages]))

    def close(self) -> None:
        if self._open:
            self._open = False
            self._http.close_soon()
            with suppress(LocalProtocolError):
                self._socket.loseConnection()

    def _reject(self, why: str) -> None:
        self._server.reject(self, BadData(why), time.perf_counter())
