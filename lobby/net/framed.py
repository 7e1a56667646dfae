"""A connection over a stream of bytes, in which each message follows its length."""

from lobby.people import Connection
from lobby.service.server import LobbyServer
from shared.errors import BadData
from shared.wire.framing import REQUEST_BYTES_MAX, Frames, Link


class FramedConnection(Connection):
    __slots__ = ("_closed", "_frames", "_link", "_server")

    def __init__(self, server: LobbyServer, link: Link, address: str, now: float) -> None:
        super().__init__(address, now)
        self._server, self._link = server, link
        self._frames = Frames(REQUEST_BYTES_MAX)
        self._closed = False
        server.connect(self, now)

    def feed(self, data: bytes, now: float) -> None:
        """Bytes have arrived."""
        if self._closed:
            return
        try:
            for body in self._frames.feed(data):
                self._server.receive(self, body, now)
        except BadData as error:
            self._server.reject(self, error, now)

    def lost(self, now: float) -> None:
        self._closed = True
        self._server.disconnect(self, now)

    def send(self, message: bytes) -> None:
        self._link.write(message)

    def close(self) -> None:
        self._closed = True
        self._link.close()
