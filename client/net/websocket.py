"""A WebSocket as a stream of bytes, apart from whatever carries it."""

from http import HTTPStatus
from urllib.parse import urlencode

from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState

from shared.errors import Refused
from shared.wire.links import Site

MESSAGE_BYTES = 32 * 1024


class WebSocket:
    def __init__(self, site: Site) -> None:
        self.ready = self.ended = False
        self._site = site
        self._socket = WSConnection(ConnectionType.CLIENT)
        self._outgoing = bytearray()
        self._put(events.Request(site.netloc, f"{site.path}ws/tls?{urlencode({'page': site})}"))

    def receive(self, data: bytes) -> bytes:
        """Raises Refused, or wsproto's ProtocolError."""
        if data:  # To the library, none is the end of the stream.
            self._socket.receive_data(data)
        said = bytearray()
        for event in self._socket.events():
            match event:
                case events.AcceptConnection():
                    self.ready = True
                case events.RejectConnection(status_code=status):
                    raise Refused(f"{self._site} answers HTTP {status}: {_advice(status)}")
                case events.BytesMessage():
                    said += event.data
                case events.Ping() if self._socket.state is ConnectionState.OPEN:
                    self._put(event.response())
                case events.CloseConnection() | events.Message():
                    self.ended = True
        return bytes(said)

    def send(self, data: bytes) -> None:
        if not self.ended:
            for at in range(0, len(data), MESSAGE_BYTES):
                self._put(events.BytesMessage(data[at : at + MESSAGE_BYTES]))

    def close(self) -> None:
        if not self.ended:
            self._put(events.CloseConnection(1000))
            self.ended = True

    def outgoing(self) -> bytes:
        data, self._outgoing = self._outgoing, bytearray()
        return bytes(data)

    def _put(self, event: events.Event) -> None:
        self._outgoing += self._socket.send(event)


def _advice(status: int) -> str:
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return "its proxy or tunnel does not reach the server, which may be stopped"
    if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
        return "it has moved, so try https://, or open it in a browser and copy the address"
    return {
        HTTPStatus.BAD_REQUEST.value: "the host's proxy must pass WebSockets on",
        HTTPStatus.FORBIDDEN.value: "the host must give the server this address as its public_url",
        HTTPStatus.TOO_MANY_REQUESTS.value: "too many come from your address, so wait a moment",
    }.get(status, "check that this is the address of a Zedcade server's page")
