"""The web port: the page, its WebSocket, and routes for programs. See docs/web.md."""

from pathlib import Path

from msgspec import structs

from lobby.config import Config
from lobby.net.ports import listen
from lobby.net.tls import TlsFactory
from lobby.web.connections import Connections
from lobby.web.https import Https
from lobby.web.metrics import Metrics
from lobby.web.png_stream import PngStreams
from lobby.web.proxies import Proxies
from lobby.web.routes import Routes
from shared.wire.address import Address
from shared.wire.links import Site


def serve_web(links: TlsFactory, config: Config, where: Address) -> Address:
    """Listen, and return the address in use. Raises ZedcadeError."""
    reactor, server = links.reactor, links.server
    https = None
    if certificate := config.https_certificate:
        https = Https(Path(certificate), Path(config.https_key or certificate))
        config = structs.replace(config, web_hosts=(*config.web_hosts, *https.names))
    streams = PngStreams(server)
    metrics = Metrics(server, streams)
    routes = Routes(links, streams, metrics, config)
    connections = Connections(reactor, routes, config.limits, Proxies(config.proxies), https)
    address = listen(reactor, *where, connections)
    reach = server.access.reach
    reach.configured = config.public_site
    if https and https.names and not reach.configured:
        reach.configured = Site.parse(f"https://{Address(https.names[0], address.port)}/")
    server.after_tick(metrics.tick)
    return address
