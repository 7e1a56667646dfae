"""The WebSocket, spoken from RFC 6455 and docs/protocol.md."""

import msgpack
import pytest

from lobby.net.sender import UNSENT_BYTES_MAX
from lobby.web import connections
from shared.wire.framing import REQUEST_BYTES_MAX
from tests.websockets import ACCEPT, BINARY, CLOSE, PING, TEXT, frame, handshake, read_frames

HELLO = ("hello", 1, "mine", "Ada", bytes(16))


class Socket:
    def __init__(self, web, host="127.0.0.1", site="192.168.1.5:8049"):
        self.web, self.call = web, web.call(host)
        self.write(handshake(site))

    def write(self, data):
        self.call.protocol.dataReceived(data)

    def send(self, *message):
        self.write(frame(BINARY, msgpack.packb(message)))

    def last(self, tag):
        messages = [msgpack.unpackb(b) for kind, b in read_frames(self.call.body) if kind == BINARY]
        return [message for message in messages if message[0] == tag][-1]


def test_a_browser_is_a_person_like_any_other(web):
    bob, socket = web.world.connect("Bob"), Socket(web)
    assert socket.call.status == 101 and ACCEPT in socket.call.head
    socket.send(*HELLO)
    socket.send("create", {"game": "bids"})
    socket.send("no such request")
    web.world.run(1)
    assert socket.last("refused")[1:3] == ["no such request", "malformed"]
    assert [room.name for room in bob.rooms.values()] == ["Ada's room"]


def test_a_message_may_come_in_fragments_with_a_ping_between(web):
    socket, body = Socket(web), msgpack.packb(HELLO)
    pieces = frame(BINARY, body[:9], last=False) + frame(PING, b"hi") + frame(0, body[9:])
    for byte in pieces:
        socket.write(bytes([byte]))
    assert socket.last("welcome")
    assert read_frames(socket.call.body)[0] == (10, b"hi")


def test_an_invitation_names_the_address_that_the_browser_used_unless_it_is_its_own(web):
    web.world.server.access.reach.nearby = "http://10.0.0.1:8049/"
    for site, link in ("den.local:8049", "den.local:8049"), ("localhost:8049", "10.0.0.1:8049"):
        socket = Socket(web, site=site)
        socket.send(*HELLO)
        socket.send("invite")
        assert socket.last("invitation")[3] == link
        assert socket.last("invitation")[2].startswith(f"http://{link}/#")


@pytest.mark.parametrize(
    "bad",
    [frame(TEXT, b"hello"), frame(BINARY, bytes(REQUEST_BYTES_MAX + 1)), frame(BINARY, b"")],
    ids=["text", "large", "empty"],
)
def test_a_bad_first_message_is_told_why(web, bad):
    socket = Socket(web)
    socket.write(bad)
    assert socket.last("goodbye")[1] == "malformed"
    assert socket.call.disconnecting and web.world.server.connections == 0


@pytest.mark.parametrize(
    "bad",
    [
        frame(BINARY, bytes(50_000), last=False) + frame(0, bytes(50_000), last=False) * 3,
        b"\x82\xff" + (2**62).to_bytes(8, "big") + bytes(200_000),
        frame(PING, bytes(125)) * 2000,
        b"\x82\x01x",
        frame(3, b""),
        frame(CLOSE, b"") + frame(BINARY, b"more") * 9000,
    ],
    ids=["endless", "huge", "pings", "unmasked", "opcode", "after its end"],
)
def test_what_breaks_the_rules_of_websockets_ends_the_connection(web, bad):
    socket = Socket(web)
    socket.send(*HELLO)
    socket.write(bad)
    assert socket.call.closed or socket.call.disconnecting


@pytest.mark.parametrize("headers", [{}, {"Host": "den"}, {"Host": "dén", "Upgrade": "websocket"}])
def test_a_request_that_is_no_handshake_is_refused(web, headers):
    assert web.get("/ws", **headers).status == 400


def test_the_limits_of_the_game_port_hold(make_web):
    web = make_web(connections_per_address=2)
    sockets = [Socket(web, "192.0.2.1") for _ in range(3)]
    assert sockets[2].last("goodbye")[1] == "full"
    web.world.run(11)
    assert sockets[0].last("goodbye")[1] == "timeout"


def test_players_behind_one_router_do_not_use_up_its_share_of_the_page(web):
    for _ in range(connections.PER_ADDRESS_MAX + 1):
        Socket(web, "192.0.2.1")
    assert web.get("/", "192.0.2.1").status == 200


def test_a_browser_that_stops_reading_is_dropped(web):
    socket = Socket(web)
    socket.send(*HELLO)
    for _ in range(UNSENT_BYTES_MAX // 100_000 + 2):
        web.world.server.announce("x" * 100_000)
    assert socket.call.closed
