"""A link to a server's web port, as a browser has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

from twisted.internet import ssl
from wsproto import ConnectionType, WSConnection, events
from wsproto.utilities import ProtocolError

from client.net.channel import Closed, LinkEvent, OpenedPage, Received
from client.net.network import SocketLink
from shared.errors import Refused
from shared.wire.address import Address
from shared.wire.framing import LENGTH_BYTES, REPLY_BYTES_MAX, Link, framed
from shared.wire.links import PageLink


@dataclass(frozen=True)
class Site:
    """Where a server's page is."""

    link: PageLink
    address: Address
    path: str

    @classmethod
    def parse(cls, text: str) -> "Site":
        """From the page's address, or an invitation's link. Raises Refused."""
        link = PageLink.parse(text)
        try:
            parts = urlsplit(link.page)
            usual = {"http": 80, "https": 443}[parts.scheme]
            netloc = parts.netloc if parts.port is not None else f"{parts.netloc}:{usual}"
        except (ValueError, KeyError):
            raise Refused(f"{link.page[:60]!r} is not an address: write http://HOST:PORT") from None
        return cls(link, Address.parse(netloc), quote(parts.path or "/", safe="/%"))

    def __str__(self) -> str:
        return f"{'https' if self.link.secure else 'http'}://{self.address}{self.path}"

    def dial(self, address: Address, report: Callable[[LinkEvent], None]) -> Link:
        return _WebSocketLink(self, report)


class _WebSocketLink(SocketLink):
    """The channel puts a length before each message, and a WebSocket has its own way."""

    def __init__(self, site: Site, report: Callable[[LinkEvent], None]) -> None:
        self._site = site
        self._socket = WSConnection(ConnectionType.CLIENT)
        self._message = bytearray()
        self._secured = False
        super().__init__(site.address, report)

    def tls_options(self) -> Any:
        return ssl.optionsForClientTLS(self.address.host) if self._site.link.secure else None

    def connected(self) -> None:
        self._send(events.Request(str(self.address), f"{self._site.path}ws"))

    def secured(self) -> None:
        self._secured = True

    def transmit(self, data: bytes) -> None:
        self._send(events.BytesMessage(data[LENGTH_BYTES:]))

    def _send(self, event: events.Event) -> None:
        try:
            self.transport.write(self._socket.send(event))
        except ProtocolError:  # The server has just closed it.
            self.transport.loseConnection()

    def received(self, data: bytes, at: float) -> None:
        try:
            self._socket.receive_data(data)
            whole = b"".join(map(self._take, self._socket.events()))
        except ProtocolError:
            self.transport.abortConnection()
        else:
            self.report(Received(whole, at, len(data) - len(whole)))

    def _take(self, event: events.Event) -> bytes:
        """Gives the message that the event completes, if it does."""
        match event:
            case events.AcceptConnection():
                self.opened = True
                self.report(OpenedPage(str(self._site)))
            case events.RejectConnection(status_code=status):
                advice = "give the address of the server's page, by a name that it goes by"
                self.report(Closed(f"{self._site} refuses a WebSocket (HTTP {status}): {advice}"))
            case events.BytesMessage() if len(self._message) <= REPLY_BYTES_MAX:
                self._message += event.data
                if event.message_finished:
                    message, self._message = self._message, bytearray()
                    return framed(bytes(message))
            case events.Ping():
                self._send(event.response())
            case events.CloseConnection() | events.Message():
                self.transport.loseConnection()
        return b""

    def not_opened(self) -> str:
        if self._site.link.secure and not self._secured:
            return f"{self._site} shows no certificate for that name that this computer trusts"
        return f"{self._site} answers, but not as a Zedcade server's page: check the port"
