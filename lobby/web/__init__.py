"""The web port: the page, its WebSocket, and routes for programs. See docs/web.md."""

from collections.abc import Iterable

from lobby.net.ports import listen
from lobby.net.tls import TlsFactory
from lobby.web.connections import Connections
from lobby.web.metrics import Metrics
from lobby.web.origins import Origins
from lobby.web.png_stream import PngStreams
from lobby.web.routes import Routes
from shared.wire.address import Address


def serve_web(links: TlsFactory, web_hosts: Iterable[str], where: Address) -> Address:
    """Listen, and return the address in use. Raises ZedcadeError."""
    reactor, server = links.reactor, links.server
    streams = PngStreams(server)
    metrics = Metrics(server, streams)
    routes = Routes(links, streams, metrics, Origins(web_hosts))
    address = listen(reactor, *where, Connections(reactor, routes))
    server.after_tick(metrics.tick)
    return address
