"""The server's TLS, over a transport that takes bytes only when the test lets it."""

import ssl
import time
from contextlib import suppress

import msgpack
import pytest
from twisted.internet.address import IPv4Address
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport

from lobby.net.certificate import FILE_NAME, load_certificate
from lobby.net.sender import UNSENT_BYTES_MAX
from lobby.net.tls import CLOSE_S, TlsFactory
from shared.errors import BadData
from shared.wire.content import Fetch
from shared.wire.framing import Frames, frame
from shared.wire.requests import PROTOCOL, Borrow, Hello, Ping
from tests.processes import trusting_context


class Socket(StringTransport):
    """The system takes `room` more bytes. What is written beyond that waits for `drain`."""

    def __init__(self):
        super().__init__(peerAddress=IPv4Address("TCP", "127.0.0.1", 1))
        self.room, self.sent = 2**30, b""

    def setTcpNoDelay(self, on):
        pass

    def writeSomeData(self, data):
        taken = data[: self.room]
        self.room, self.sent = self.room - len(taken), self.sent + taken
        return len(taken)

    def drain(self):
        self.room, self.sent = 2**30, self.sent + self.value()
        self.clear()
        self.producer.resumeProducing()


class Caller:
    def __init__(self, factory):
        self.socket, self.connection = Socket(), factory.buildProtocol(None)
        self.connection.makeConnection(self.socket)
        self._in, self._out = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = trusting_context().wrap_bio(self._in, self._out)
        self._frames = Frames(2**20)
        self.ended = False
        for _ in range(2):
            self._in.write(self._arrived())
            with suppress(ssl.SSLWantReadError):
                self._tls.do_handshake()
            self.connection.dataReceived(self._out.read())

    def _arrived(self):
        data, self.socket.sent = self.socket.sent, b""
        return data

    def send(self, *messages, piece_bytes=2**20):
        for message in messages:
            self._tls.write(frame(message))
        while piece := self._out.read(piece_bytes):
            self.connection.dataReceived(piece)

    def heard(self):
        self._in.write(self._arrived())
        data = b""
        with suppress(ssl.SSLWantReadError):
            while part := self._tls.read(2**16):
                data += part
            self.ended = True
        return [msgpack.unpackb(body) for body in self._frames.feed(data)]


HELLO = Hello(PROTOCOL, "", "Ada", bytes(16))


@pytest.fixture
def factory(make_world, tmp_path):
    factory = TlsFactory(Clock(), make_world(connections=1).server, load_certificate(tmp_path)[0])
    factory.web_port = 8049
    return factory


@pytest.mark.parametrize("piece_bytes", [1, 7, 2**20])
def test_answers_keep_their_order_when_the_system_takes_only_part(factory, piece_bytes):
    caller = Caller(factory)
    caller.send(HELLO, piece_bytes=piece_bytes)
    assert caller.heard()[0][0] == "welcome"
    caller.socket.room = 10
    caller.send(Ping(1), piece_bytes=piece_bytes)
    caller.socket.room = 1000  # The rest of the first answer is still waiting.
    caller.send(Ping(2), Ping(3), piece_bytes=piece_bytes)
    assert caller.heard() == []
    caller.socket.drain()
    caller.send(Ping(4))
    assert caller.heard() == [["P", stamp] for stamp in (1, 2, 3, 4)]


def test_one_burst_of_questions_cannot_pile_up_answers(factory, tmp_path):
    library = tmp_path / "server-0" / "library"
    library.mkdir()
    (library / "big").write_bytes(bytes(100_000))
    caller = Caller(factory)
    caller.send(HELLO, Borrow("big"))
    factory.server.advance(time.perf_counter())
    factory.flush()
    wanted = next(one[2]["hash"] for one in caller.heard() if one[0] == "lent")
    caller.socket.room = 0
    caller.send(*[Fetch(wanted, 0)] * 500)
    assert caller.socket.disconnected
    assert len(caller.socket.value()) < 1.1 * UNSENT_BYTES_MAX


def test_one_message_over_the_limit_on_unsent_bytes_does_not_drop_a_slow_link(factory):
    caller = Caller(factory)
    caller.send(HELLO)
    caller.socket.room = 0
    factory.server.announce("x" * 2 * UNSENT_BYTES_MAX)
    caller.send(Ping(1))
    assert not caller.socket.disconnected


def test_a_fault_in_one_link_does_not_silence_the_next(make_world, tmp_path):
    factory = TlsFactory(Clock(), make_world().server, load_certificate(tmp_path)[0])
    broken, sound = Caller(factory), Caller(factory)
    broken.send(HELLO)
    sound.send(Hello(PROTOCOL, "", "Bo", b"b" * 16))
    sound.heard()
    broken.socket.writeSomeData = None
    factory.server.announce("tea")
    with pytest.raises(TypeError):
        factory.flush()
    factory.flush()
    assert "tea" in sound.heard()[-1]


def test_someone_turned_away_before_the_handshake_is_told_why_after_it(factory):
    Caller(factory)
    second = Caller(factory)
    assert [message[:2] for message in second.heard()] == [["goodbye", "full"]]
    assert second.ended and not second.socket.disconnected
    factory.reactor.advance(CLOSE_S)
    assert second.socket.disconnected


@pytest.mark.parametrize("after_handshake", [False, True])
def test_what_is_not_tls_ends_the_connection(factory, after_handshake):
    if after_handshake:
        connection = Caller(factory).connection
    else:
        (connection := factory.buildProtocol(None)).makeConnection(Socket())
    connection.dataReceived(b"GET / HTTP/1.1\r\nHost: zedcade\r\n\r\n")
    assert connection.transport.disconnecting
    connection.connectionLost()
    assert not factory.server.connections and not factory.reactor.getDelayedCalls()


@pytest.mark.parametrize("part", [slice(0), slice(200), slice(-400, None)])
def test_a_damaged_certificate_is_named(tmp_path, part):
    load_certificate(tmp_path)
    path = tmp_path / FILE_NAME
    path.write_bytes(path.read_bytes()[part])
    with pytest.raises(BadData, match=r"server\.pem is damaged"):
        load_certificate(tmp_path)


@pytest.mark.parametrize(
    ("host", "answer"),
    [
        (b"den.local:8048", b"Location: http://den.local:8049/\r\n"),
        (b"[fe80::1]:8048", b"Location: http://[fe80::1]:8049/\r\n"),
        (b"a\nSet-Cookie: b", b"Its page is at port 8049"),
    ],
)
def test_a_browser_at_the_game_port_is_shown_the_way_to_the_page(factory, host, answer):
    socket, connection = Socket(), factory.buildProtocol(None)
    connection.makeConnection(socket)
    connection.dataReceived(b"GET / HTTP/1.1\r\nHost: " + host + b"\r\n\r\n")
    assert answer in socket.sent and b"Cookie" not in socket.sent
    assert socket.disconnecting
