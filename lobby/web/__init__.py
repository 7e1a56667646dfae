"""The web port: a page for watching matches, and routes for programs. See docs/web.md."""

from typing import Any

from lobby.hub import Hub
from lobby.network import listen
from lobby.web.connections import Connections
from lobby.web.metrics import Metrics
from lobby.web.routes import Routes
from lobby.web.studio import Studio
from shared.wire.address import Address


def serve_web(reactor: Any, hub: Hub, where: Address) -> Address:
    """Listen, and return the address in use. Raises ZedcadeError."""
    studio = Studio(hub.directory)
    metrics = Metrics(hub, studio)
    address = listen(reactor, *where, Connections(reactor, Routes(hub, studio, metrics)))
    # Drawing comes straight after a tick, when the next is furthest off.
    hub.after_tick += [metrics.tick, studio.advance]
    return address
