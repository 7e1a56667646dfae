"""The web port of a simulated world: real HTTP, with no sockets."""

import io
import json
from types import SimpleNamespace

import pytest
from PIL import Image
from twisted.internet.address import IPv4Address
from twisted.internet.error import ConnectionDone
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

from lobby.config import Config
from lobby.net.tls import TlsFactory
from lobby.web import routes, websocket
from lobby.web.connections import Connections
from lobby.web.metrics import Metrics
from lobby.web.png_stream import PngStreams
from lobby.web.proxies import Proxies
from shared.wire.framing import Frames


class Call(StringTransport):
    """One connection. HTTP/1.0 keeps a stream free of chunks."""

    def __init__(self, web, host):
        super().__init__(peerAddress=IPv4Address("TCP", host, 5000))
        self.protocol = web.connections.buildProtocol(self.peerAddr)
        self.closed = self.protocol is None
        if self.protocol:
            self.protocol.makeConnection(self)

    def getHandle(self):
        return SimpleNamespace(setsockopt=lambda *option: None)

    def setTcpNoDelay(self, on):
        pass

    def abortConnection(self):
        if not self.closed:
            self.closed = True
            self.protocol.connectionLost(Failure(ConnectionDone()))

    @property
    def head(self):
        return self.value().partition(b"\r\n\r\n")[0].decode()

    @property
    def status(self):
        return int(self.head.split()[1])

    @property
    def body(self):
        return self.value().partition(b"\r\n\r\n")[2]

    @property
    def json(self):
        return json.loads(self.body)

    def parts(self, number):
        return [part[1:] for part in Frames(2**20).feed(self.body) if part[0] == number]

    @property
    def standings(self):
        return [json.loads(part) for part in self.parts(255)]

    def picture(self, screen=0):
        return Image.open(io.BytesIO(self.parts(screen)[-1])).convert("RGB")


class Web:
    def __init__(self, world, config):
        self.world, self.clock = world, Clock()
        self.time = SimpleNamespace(perf_counter=lambda: world.now)
        self.streams = PngStreams(world.server)
        metrics = Metrics(world.server, self.streams)
        world.server.after_tick(metrics.tick)
        links = TlsFactory(self.clock, world.server, None)
        root = routes.Routes(links, self.streams, metrics, config)
        proxies = Proxies(config.proxies)
        self.connections = Connections(self.clock, root, world.limits, proxies, None)
        world.server.access.reach.configured = config.public_site

    def call(self, host="127.0.0.1"):
        return Call(self, host)

    def get(self, path, host="127.0.0.1", method="GET", **headers):
        call = self.call(host)
        lines = [f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items()]
        call.protocol.dataReceived(f"{method} {path} HTTP/1.0\r\n{''.join(lines)}\r\n".encode())
        if call.disconnecting:
            call.abortConnection()
        return call

    def watch(self, client, **how):
        call = self.get(f"/api/rooms/{client.room.id}/watch", **how)
        self.world.run(0.1)
        return call


@pytest.fixture
def make_web(make_world, monkeypatch):
    def make(config=None, **settings):
        web = Web(
            make_world(**settings),
            Config(**{"web_hosts": ("games.example",)} if config is None else config),
        )
        for module in routes, websocket:
            monkeypatch.setattr(module, "time", web.time)
        return web

    return make


@pytest.fixture
def web(make_web):
    return make_web()
