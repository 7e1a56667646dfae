"""`zedcade bot` at a server's web port, as a real process."""

import socket
import socketserver
import ssl
import sys
import threading
from contextlib import contextmanager, suppress
from select import select

import pytest
from wsproto.frame_protocol import FrameProtocol

from client.headless.connect import connect, wait
from client.net import identity
from shared.wire.address import Address
from shared.wire.links import PageLink, Site
from shared.wire.records import Setup
from shared.wire.requests import Create, Invite
from tests.authority import Authority
from tests.processes import Server, complaint, finish, printed, start


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "data") as running:
        yield running


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("locked") / "data", ZEDCADE_PASSWORD="sesame") as running:
        yield running


def bot(address, flags, **env):
    return start("client", "bot", address, *flags.split(), "--fast", "--json", **env)


@contextmanager
def proxy(server, tls=None):
    """Gives its port, and what has passed up and down."""
    up, down = bytearray(), bytearray()

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            near, site = self.request, Site.parse(server.web)
            with (
                suppress(OSError),
                tls.wrap_socket(near, server_side=True) if tls else near as near,
                socket.create_connection((site.host, site.port)) as far,
            ):
                while data := (source := select([near, far], [], [])[0][0]).recv(65536):
                    (up if source is near else down).extend(data)
                    (far if source is near else near).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.02,)).start()
        try:
            yield listener.server_address[1], up, down
        finally:
            listener.shutdown()


def unmasked(up):
    """What a client has said in its WebSocket."""
    frames = FrameProtocol(client=False, extensions=[])
    frames.receive_bytes(bytes(up).partition(b"\r\n\r\n")[2])
    return b"".join(it.payload for it in frames.received_frames() if it.opcode.name == "BINARY")


def test_a_player_is_the_same_by_either_road_and_a_proxy_reads_nothing(locked, monkeypatch):
    monkeypatch.setenv("ZEDCADE_PASSWORD", "sesame")
    connect(Address.parse(locked.address), "Adelaide").close()
    with proxy(locked) as (port, up, down):
        site = Site.parse(f"http://127.0.0.1:{port}")
        connect(site, "Adelaide").close()  # Nobody else could have that name.
    assert identity.pinned(site) == identity.pinned(Address.parse(locked.address))
    assert unmasked(up).startswith(b"\x16\x03")  # A TLS handshake.
    assert not [word for word in (b"sesame", b"Adelaide") if word in unmasked(up) + down]


def test_bots_follow_the_log_over_a_websocket(server):
    result = printed(bot(server.web, "--game percy --seats 2 --spectators 1 --ticks 2"))
    assert (result["ticks"], len(result["digests"]), len(set(result["digests"]))) == (2, 3, 1)
    assert "received_bytes" not in result


def test_bots_take_pictures_and_count_what_they_receive(server):
    flags = "--game digger --mode shared --seats 1 --spectators 2 --ticks 50 --pictures"
    with proxy(server) as (port, _, down):
        result = printed(bot(f"http://127.0.0.1:{port}/", flags))
    _, first, second = result["digests"]
    assert first == second and result["ticks"] >= 25 and len(result["received_bytes"]) == 3
    assert 0.3 * len(down) < sum(result["received_bytes"]) < len(down)


def test_bots_play_a_war_to_its_end_by_pictures(server):
    result = printed(
        bot(server.web, "--game percy --option battles=1 --option armour=1 --pictures")
    )
    assert result["outcome"]["winners"] and result["ticks"] > 1


def test_the_keys_of_a_bot_that_takes_pictures_reach_the_program_that_it_brings(server, tmp_path):
    def last_picture(second_line):
        (path := tmp_path / "keys.bas").write_text(f'10 IF INKEY$="" THEN 10\n20 {second_line}\n')
        flags = f"--file {path} --option machine=vz200 --ticks 90 --pictures"
        return printed(bot(server.web, flags))["digests"]

    assert last_picture('PRINT "A"\n30 GOTO 30') != last_picture('PRINT "B"\n30 GOTO 30')


def test_an_invitations_link_opens_a_locked_server_and_room(locked, monkeypatch):
    assert "invitation's link" in complaint(bot(locked.web, "--game percy"))
    link = PageLink.parse(next(w for w in printed(locked.admin("invite")).split() if "#" in w))
    owner = connect(Site.parse(str(link)), "Ann")
    try:
        owner.send(Create(Setup("percy"), locked=True))
        wait([owner], lambda: owner.room)
        assert "invitation" in complaint(bot(link, f"--room {owner.room.id}"))
        owner.send(Invite(owner.room.id))
        wait([owner], lambda: owner.invitations)
        guest = bot(owner.invitations[owner.room.id].link, "")
        try:
            wait([owner], lambda: owner.room.seats[1].ready)
        finally:
            guest.kill()
            finish(guest)
    finally:
        owner.close()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes SSL_CERT_FILE's authority")
def test_a_password_goes_over_https_only_to_a_certificate_that_is_trusted(locked, tmp_path):
    flags, env = "--game percy --ticks 1", {"ZEDCADE_PASSWORD": "sesame"}
    authority, context = Authority(tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    (tmp_path / "site.pem").write_bytes(b"".join(authority.issue("localhost")))
    context.load_cert_chain(tmp_path / "site.pem")
    with proxy(locked, context) as (port, up, _):
        assert "certificate" in complaint(bot(f"https://localhost:{port}", flags, **env))
        env["SSL_CERT_FILE"] = str(authority.file)
        assert "certificate" in complaint(bot(f"https://127.0.0.1:{port}", flags, **env))
        assert not up
        assert printed(bot(f"https://localhost:{port}", flags, **env))["ticks"] == 1


def test_a_wrong_address_is_explained(server):
    for address, advice in [
        (f"http://{server.address}", "moved"),
        (f"{server.web}elsewhere", "HTTP 404"),
        ("ftp://127.0.0.1", "write http://"),
        ("http://127.0.0.1:x", "write http://"),
    ]:
        assert advice in complaint(bot(address, "--game percy"))
    assert "--game" in complaint(bot(server.web, ""))
